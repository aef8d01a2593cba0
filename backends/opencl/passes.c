#include "opencl/passes.h"

#include "opencl/signature.h"

#include <stdlib.h>

static size_t group_items(const size_t local_size[2]) {
    return local_size[0] * local_size[1];
}

static pxg_launch_request make_request(const pxg_cl_device *device, const pxg_task *task) {
    pxg_launch_request request = device->limits;
    request.plain = task->options.variant == PXG_VARIANT_PLAIN;
    request.images = task->options.memory == PXG_MEMORY_IMAGE;
    request.local_size[0] = (size_t)task->options.local_size[0];
    request.local_size[1] = (size_t)task->options.local_size[1];
    size_t input_count = task->frame_count - 1;
    for (size_t i = 0; i < input_count; i++) {
        request.inputs[i] = task->frames[i].layout;
    }
    request.output = task->frames[input_count].layout;
    return request;
}

static pxg_status check_local_size(const pxg_launch_request *request, pxg_error *error) {
    const size_t *size = request->local_size;
    if (group_items(size) <= request->max_group_items && size[0] <= request->max_group_size[0] &&
        size[1] <= request->max_group_size[1]) {
        return PXG_OK;
    }
    return pxg_unsupported(error, "local_size %zux%zu is over the limit of %zu items, and %zux%zu",
                           size[0], size[1], request->max_group_items, request->max_group_size[0],
                           request->max_group_size[1]);
}

static pxg_status make_plan(const pxg_task *task, const pxg_launch_request *request,
                            const pxg_signature *signatures, pxg_launch *launch, pxg_error *error) {
    if (task->planner.plan) {
        return task->planner.plan(task->planner.context, request, signatures, launch, error);
    }
    const pxg_operation *operation = task->operation;
    if (!operation->opencl) {
        return pxg_unsupported(error, "%s has no OpenCL code", operation->name);
    }
    pxg_status status = check_local_size(request, error);
    if (status == PXG_OK) {
        status = operation->opencl(&task->problem, request, launch, error);
    }
    if (status == PXG_OK && (launch->overfull || !launch->source_count || !launch->pass_count)) {
        return pxg_fail(error,
                        "the launch plan of %s is empty, or over a limit of "
                        "pixelgate/launch.h",
                        operation->name);
    }
    return status;
}

/* Lowers `*limit` to the group size of any kernel that cannot take its pass's. */
static pxg_status make_kernels(pxg_cl_passes *passes, cl_program program, size_t *limit,
                               pxg_error *error) {
    for (size_t i = 0; i < passes->launch.pass_count; i++) {
        const pxg_pass *pass = &passes->launch.passes[i];
        size_t allowed = 0;
        if (pxg_cl_kernel_create(program, pass->entry, &passes->kernels[i], error) != PXG_OK ||
            PXG_CL_CALL(error, clGetKernelWorkGroupInfo, passes->kernels[i], passes->device->id,
                        CL_KERNEL_WORK_GROUP_SIZE, sizeof allowed, &allowed, NULL) != PXG_OK) {
            return PXG_FAILED;
        }
        if (allowed > 0 && allowed < group_items(pass->local_size) && allowed < *limit) {
            *limit = allowed;
        }
    }
    return PXG_OK;
}

static pxg_status try_plan(pxg_cl_passes *passes, pxg_cl_programs *programs, pxg_task *task,
                           const pxg_launch_request *request, const pxg_signature *signatures,
                           size_t *limit, pxg_error *error) {
    cl_program program = NULL;
    *limit = request->max_group_items;
    pxg_status status = make_plan(task, request, signatures, &passes->launch, error);
    if (status == PXG_OK && programs) {
        status =
            pxg_cl_programs_get(programs, passes->device, &passes->launch, task, &program, error);
    }
    return status == PXG_OK && programs ? make_kernels(passes, program, limit, error) : status;
}

/* Builds a first plan only to learn what its kernels declare. */
static pxg_status read_signatures(pxg_cl_passes *passes, pxg_cl_programs *programs, pxg_task *task,
                                  const pxg_launch_request *request, pxg_signature *signatures,
                                  pxg_error *error) {
    size_t limit = 0;
    pxg_status status = try_plan(passes, programs, task, request, NULL, &limit, error);
    for (size_t i = 0; status == PXG_OK && i < passes->launch.pass_count; i++) {
        status =
            pxg_cl_signature_read(passes->kernels[i], passes->device->id, &signatures[i], error);
    }
    pxg_cl_passes_release(passes);
    return status;
}

pxg_status pxg_cl_passes_plan(pxg_cl_passes *passes, pxg_cl_programs *programs, pxg_task *task,
                              pxg_error *error) {
    pxg_launch_request request = make_request(passes->device, task);
    pxg_signature declared[PXG_MAX_PASSES];
    pxg_signature *signatures = task->planner.plan && programs ? declared : NULL;
    pxg_status status =
        signatures ? read_signatures(passes, programs, task, &request, signatures, error) : PXG_OK;
    while (status == PXG_OK) {
        size_t limit = 0;
        status = try_plan(passes, programs, task, &request, signatures, &limit, error);
        if (status != PXG_OK || limit == request.max_group_items) {
            break;
        }
        request.max_group_items = limit;
        pxg_cl_passes_release(passes);
    }
    return status;
}

static pxg_status make_buffers(pxg_cl_passes *passes, pxg_task *task, pxg_error *error) {
    const pxg_cl_device *device = passes->device;
    size_t total_bytes = 0;
    for (size_t i = 0; i < task->frame_count; i++) {
        total_bytes += task->frames[i].bytes;
    }
    for (size_t i = 0; i < passes->launch.buffer_count; i++) {
        const pxg_buffer *buffer = &passes->launch.buffers[i];
        if (pxg_cl_memory_fits(device, buffer->bytes, error) != PXG_OK) {
            return PXG_UNSUPPORTED;
        }
        cl_mem_flags flags = buffer->data ? CL_MEM_COPY_HOST_PTR : 0;
        flags |= buffer->data && !buffer->writable ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
        cl_int code = CL_SUCCESS;
        passes->buffers[i] =
            clCreateBuffer(device->context, flags, buffer->bytes, buffer->data, &code);
        if (pxg_cl_check(code, "clCreateBuffer", error) != PXG_OK) {
            return PXG_FAILED;
        }
        total_bytes += buffer->bytes;
        task->scratch_bytes += buffer->bytes;
    }
    if (total_bytes > device->memory_bytes) {
        return pxg_unsupported(error, "the case needs %zu bytes, and the device has %llu",
                               total_bytes, (unsigned long long)device->memory_bytes);
    }
    return PXG_OK;
}

static cl_int set_argument(const pxg_cl_passes *passes, size_t pass, cl_uint position,
                           const pxg_cl_memory *frames, size_t input_count) {
    const pxg_argument *argument = &passes->launch.passes[pass].arguments[position];
    cl_kernel kernel = passes->kernels[pass];
    cl_mem memory = NULL;
    switch (argument->kind) {
    case PXG_ARGUMENT_LOCAL:
        return clSetKernelArg(kernel, position, argument->bytes, NULL);
    case PXG_ARGUMENT_VALUE:
        return clSetKernelArg(kernel, position, argument->bytes, argument->value);
    case PXG_ARGUMENT_INPUT:
        memory = argument->index < input_count ? frames[argument->index].argument : NULL;
        break;
    case PXG_ARGUMENT_OUTPUT:
        memory = frames[input_count].argument;
        break;
    case PXG_ARGUMENT_BUFFER:
        memory = argument->index < PXG_MAX_BUFFERS ? passes->buffers[argument->index] : NULL;
    }
    return memory ? clSetKernelArg(kernel, position, sizeof(cl_mem), &memory)
                  : CL_INVALID_ARG_VALUE;
}

pxg_status pxg_cl_passes_create(pxg_cl_passes *passes, pxg_cl_programs *programs, pxg_task *task,
                                const pxg_cl_memory *frames, pxg_error *error) {
    pxg_status status = pxg_cl_passes_plan(passes, programs, task, error);
    if (status == PXG_OK) {
        status = make_buffers(passes, task, error);
    }
    for (size_t i = 0; status == PXG_OK && i < passes->launch.pass_count; i++) {
        const pxg_pass *pass = &passes->launch.passes[i];
        for (cl_uint a = 0; status == PXG_OK && a < pass->argument_count; a++) {
            char call[128];
            (void)snprintf(call, sizeof call, "clSetKernelArg(%s, %u)", pass->entry, a);
            status = pxg_cl_check(set_argument(passes, i, a, frames, task->frame_count - 1), call,
                                  error);
        }
    }
    return status;
}

void pxg_cl_passes_release(pxg_cl_passes *passes) {
    for (size_t i = 0; i < passes->launch.pass_count; i++) {
        if (passes->kernels[i]) {
            (void)clReleaseKernel(passes->kernels[i]);
        }
    }
    for (size_t i = 0; i < passes->launch.buffer_count; i++) {
        if (passes->buffers[i]) {
            (void)clReleaseMemObject(passes->buffers[i]);
        }
        free(passes->launch.buffers[i].data);
    }
    const pxg_cl_device *device = passes->device;
    memset(passes, 0, sizeof *passes);
    passes->device = device;
}
