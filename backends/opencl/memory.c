#include "opencl/memory.h"

enum { MAX_IMAGE_FORMATS = 512 };

/* Bytes of a frame: `rows` runs of `row_bytes`, `pitch_bytes` apart. */
typedef struct {
    size_t start_bytes;
    size_t row_bytes;
    size_t pitch_bytes;
    size_t rows;
} region;

static size_t region_span_bytes(region part) {
    return (part.rows - 1) * part.pitch_bytes + part.row_bytes;
}

static region one_run(size_t start_bytes, size_t bytes) {
    return (region){start_bytes, bytes, bytes, 1};
}

static region rows_of(const pxg_frame *frame) {
    return (region){pxg_frame_start_bytes(frame), pxg_shape_row_bytes(frame->shape),
                    frame->layout.pitch_bytes, (size_t)frame->shape.height};
}

static size_t image_width(pxg_shape shape) {
    return shape.channels == 4 ? (size_t)shape.width : pxg_shape_row_elements(shape);
}

pxg_status pxg_cl_memory_fits(const pxg_cl_device *device, size_t bytes, pxg_error *error) {
    if (bytes <= device->max_allocation_bytes) {
        return PXG_OK;
    }
    return pxg_unsupported(error,
                           "a buffer of %zu bytes is over the device's "
                           "CL_DEVICE_MAX_MEM_ALLOC_SIZE of %llu",
                           bytes, (unsigned long long)device->max_allocation_bytes);
}

static bool takes_format(const pxg_cl_device *device, cl_mem_flags access, cl_image_format format) {
    cl_image_format formats[MAX_IMAGE_FORMATS];
    cl_uint count = 0;
    (void)clGetSupportedImageFormats(device->context, access, CL_MEM_OBJECT_IMAGE2D,
                                     MAX_IMAGE_FORMATS, formats, &count);
    for (size_t i = 0; i < count && i < MAX_IMAGE_FORMATS; i++) {
        if (memcmp(&formats[i], &format, sizeof format) == 0) {
            return true;
        }
    }
    return false;
}

static pxg_status create_image(pxg_cl_memory *memory, bool is_output, pxg_error *error) {
    static const cl_channel_type types[PXG_TYPE_COUNT] = {
        CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_FLOAT, CL_SIGNED_INT16, CL_UNSIGNED_INT32};
    const pxg_cl_device *device = memory->device;
    pxg_shape shape = memory->frame->shape;
    cl_mem_flags written = memory->is_link ? CL_MEM_READ_WRITE : CL_MEM_WRITE_ONLY;
    cl_mem_flags access = is_output ? written : CL_MEM_READ_ONLY;
    cl_image_format format = {shape.channels == 4 ? CL_RGBA : CL_R, types[shape.type]};
    cl_image_desc size = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                          .image_width = image_width(shape),
                          .image_height = (size_t)shape.height};
    if (!device->has_images) {
        return pxg_unsupported(error, "the device has no image support");
    }
    if (size.image_width > device->max_image_size[0] ||
        size.image_height > device->max_image_size[1]) {
        return pxg_unsupported(error, "an image of %zux%zu is over the device's limit of %zux%zu",
                               size.image_width, size.image_height, device->max_image_size[0],
                               device->max_image_size[1]);
    }
    if (!takes_format(device, access, format)) {
        return pxg_unsupported(error, "the device has no %s image format for this type",
                               shape.channels == 4 ? "CL_RGBA" : "CL_R");
    }
    cl_int code = CL_SUCCESS;
    memory->whole = clCreateImage(device->context, access, &format, &size, NULL, &code);
    memory->argument = memory->whole;
    return pxg_cl_check(code, "clCreateImage", error);
}

static pxg_status create_staging(pxg_cl_memory *memory, pxg_error *error) {
    pxg_frame *frame = memory->frame;
    cl_int code = CL_SUCCESS;
    memory->staging =
        clCreateBuffer(memory->device->context, CL_MEM_ALLOC_HOST_PTR, frame->bytes, NULL, &code);
    if (pxg_cl_check(code, "clCreateBuffer", error) != PXG_OK) {
        return PXG_FAILED;
    }
    memory->staging_memory =
        clEnqueueMapBuffer(memory->device->queue, memory->staging, CL_TRUE,
                           CL_MAP_READ | CL_MAP_WRITE, 0, frame->bytes, 0, NULL, NULL, &code);
    frame->base = memory->staging_memory;
    return pxg_cl_check(code, "clEnqueueMapBuffer", error);
}

static pxg_status create_buffer(pxg_cl_memory *memory, bool is_output, pxg_error *error) {
    const pxg_frame *frame = memory->frame;
    cl_mem_flags flags = is_output ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
    void *host = NULL;
    if (memory->mode == PXG_MEMORY_MAPPED) {
        flags |= CL_MEM_ALLOC_HOST_PTR;
    } else if (memory->mode == PXG_MEMORY_HOST_PTR) {
        flags |= CL_MEM_USE_HOST_PTR;
        host = frame->base;
    }
    cl_int code = CL_SUCCESS;
    memory->whole = clCreateBuffer(memory->device->context, flags, frame->bytes, host, &code);
    memory->argument = memory->whole;
    if (code != CL_SUCCESS || frame->guard_bytes == 0) {
        return pxg_cl_check(code, "clCreateBuffer", error);
    }
    cl_buffer_region inner = {frame->guard_bytes, frame->bytes - 2 * frame->guard_bytes};
    memory->argument =
        clCreateSubBuffer(memory->whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &inner, &code);
    return pxg_cl_check(code, "clCreateSubBuffer", error);
}

pxg_status pxg_cl_memory_create(pxg_cl_memory *memory, bool is_output, pxg_error *error) {
    pxg_status status = pxg_cl_memory_fits(memory->device, memory->frame->bytes, error);
    if (status == PXG_OK && memory->mode == PXG_MEMORY_PINNED) {
        status = create_staging(memory, error);
    }
    if (status != PXG_OK) {
        return status;
    }
    return memory->mode == PXG_MEMORY_IMAGE ? create_image(memory, is_output, error)
                                            : create_buffer(memory, is_output, error);
}

/* Waits for the command that `call` enqueued with the result `code`, and checks how it ended. */
static pxg_status await(cl_command_queue queue, const char *call, cl_int code, cl_event event,
                        pxg_error *error) {
    if (pxg_cl_check(code, call, error) != PXG_OK) {
        return PXG_FAILED;
    }
    pxg_status status = PXG_CL_CALL(error, clFinish, queue);
    if (status == PXG_OK) {
        status = pxg_cl_check_event(event, queue, call, error);
    }
    (void)clReleaseEvent(event);
    return status;
}

static pxg_status move_image(const pxg_cl_memory *memory, bool to_device, pxg_error *error) {
    cl_command_queue queue = memory->device->queue;
    pxg_image host = pxg_frame_image(memory->frame);
    const size_t origin[3] = {0};
    const size_t size[3] = {image_width(host.shape), (size_t)host.shape.height, 1};
    cl_event event = NULL;
    if (to_device) {
        cl_int code = clEnqueueWriteImage(queue, memory->whole, CL_TRUE, origin, size,
                                          host.pitch_bytes, 0, host.data, 0, NULL, &event);
        return await(queue, "clEnqueueWriteImage", code, event, error);
    }
    cl_int code = clEnqueueReadImage(queue, memory->whole, CL_TRUE, origin, size, host.pitch_bytes,
                                     0, host.data, 0, NULL, &event);
    return await(queue, "clEnqueueReadImage", code, event, error);
}

static pxg_status move_run(const pxg_cl_memory *memory, bool to_device, region part,
                           pxg_error *error) {
    cl_command_queue queue = memory->device->queue;
    unsigned char *host = memory->frame->base + part.start_bytes;
    size_t bytes = region_span_bytes(part);
    cl_event event = NULL;
    if (to_device) {
        cl_int code = clEnqueueWriteBuffer(queue, memory->whole, CL_TRUE, part.start_bytes, bytes,
                                           host, 0, NULL, &event);
        return await(queue, "clEnqueueWriteBuffer", code, event, error);
    }
    cl_int code = clEnqueueReadBuffer(queue, memory->whole, CL_TRUE, part.start_bytes, bytes, host,
                                      0, NULL, &event);
    return await(queue, "clEnqueueReadBuffer", code, event, error);
}

static pxg_status move_rectangle(const pxg_cl_memory *memory, bool to_device, region part,
                                 pxg_error *error) {
    cl_command_queue queue = memory->device->queue;
    unsigned char *host = memory->frame->base + part.start_bytes;
    size_t pitch = part.pitch_bytes;
    const size_t origin[3] = {part.start_bytes % pitch, part.start_bytes / pitch, 0};
    const size_t host_origin[3] = {0};
    const size_t size[3] = {part.row_bytes, part.rows, 1};
    cl_event event = NULL;
    if (to_device) {
        cl_int code = clEnqueueWriteBufferRect(queue, memory->whole, CL_TRUE, origin, host_origin,
                                               size, pitch, 0, pitch, 0, host, 0, NULL, &event);
        return await(queue, "clEnqueueWriteBufferRect", code, event, error);
    }
    cl_int code = clEnqueueReadBufferRect(queue, memory->whole, CL_TRUE, origin, host_origin, size,
                                          pitch, 0, pitch, 0, host, 0, NULL, &event);
    return await(queue, "clEnqueueReadBufferRect", code, event, error);
}

static pxg_status move_mapped(const pxg_cl_memory *memory, bool to_device, region part,
                              pxg_error *error) {
    cl_command_queue queue = memory->device->queue;
    /* The padding between rows must survive, so only a single run may be invalidated. */
    cl_map_flags writing = part.rows == 1 ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_WRITE;
    cl_event event = NULL;
    cl_int code = CL_SUCCESS;
    unsigned char *mapped =
        clEnqueueMapBuffer(queue, memory->whole, CL_TRUE, to_device ? writing : CL_MAP_READ,
                           part.start_bytes, region_span_bytes(part), 0, NULL, &event, &code);
    if (await(queue, "clEnqueueMapBuffer", code, event, error) != PXG_OK) {
        return PXG_FAILED;
    }
    unsigned char *host = memory->frame->base + part.start_bytes;
    unsigned char *to = to_device ? mapped : host;
    const unsigned char *from = to_device ? host : mapped;
    for (size_t row = 0; row < part.rows; row++) {
        memcpy(to + row * part.pitch_bytes, from + row * part.pitch_bytes, part.row_bytes);
    }
    code = clEnqueueUnmapMemObject(queue, memory->whole, mapped, 0, NULL, &event);
    return await(queue, "clEnqueueUnmapMemObject", code, event, error);
}

pxg_status pxg_cl_memory_move(const pxg_cl_memory *memory, bool to_device, bool whole_frame,
                              pxg_error *error) {
    region part = whole_frame ? one_run(0, memory->frame->bytes) : rows_of(memory->frame);
    if (part.row_bytes == part.pitch_bytes) {
        part = one_run(part.start_bytes, region_span_bytes(part));
    }
    if (memory->mode == PXG_MEMORY_IMAGE) {
        return move_image(memory, to_device, error);
    }
    if (memory->mode == PXG_MEMORY_MAPPED) {
        return move_mapped(memory, to_device, part, error);
    }
    /* Reading or writing a buffer at its own host pointer is how OpenCL brings the two in step,
     * and it is defined for runs alone. */
    if (part.rows == 1 || memory->mode == PXG_MEMORY_HOST_PTR) {
        return move_run(memory, to_device, part, error);
    }
    return move_rectangle(memory, to_device, part, error);
}

void pxg_cl_memory_release(pxg_cl_memory *memory) {
    if (memory->staging_memory) {
        (void)clEnqueueUnmapMemObject(memory->device->queue, memory->staging,
                                      memory->staging_memory, 0, NULL, NULL);
        (void)clFinish(memory->device->queue);
    }
    cl_mem owned[] = {memory->argument == memory->whole ? NULL : memory->argument, memory->whole,
                      memory->staging};
    for (size_t i = 0; i < PXG_COUNT(owned); i++) {
        if (owned[i]) {
            (void)clReleaseMemObject(owned[i]);
        }
    }
}
