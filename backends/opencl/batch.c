#include "opencl/batch.h"

#include <math.h>

/* Events cost time, so only the first and the last call of a batch have them. */
typedef struct {
    cl_event events[2 * PXG_MAX_STEPS * PXG_MAX_PASSES];
    size_t count;
} watched;

/* Cuts a launch down to about `share` of its groups, along the axis that has more. */
static void take_share(const pxg_pass *pass, double share, size_t global_size[2]) {
    size_t groups[2] = {global_size[0] / pass->local_size[0], global_size[1] / pass->local_size[1]};
    size_t axis = groups[0] > groups[1] ? 0 : 1;
    global_size[axis] = (size_t)lround((double)groups[axis] * share) * pass->local_size[axis];
}

static pxg_status enqueue_call(const pxg_cl_passes *passes, double share, watched *watch,
                               pxg_error *error) {
    for (size_t i = 0; i < passes->launch.pass_count; i++) {
        const pxg_pass *pass = &passes->launch.passes[i];
        size_t global_size[2] = {pass->global_size[0], pass->global_size[1]};
        if (share < 1) {
            take_share(pass, share, global_size);
        }
        if (global_size[0] == 0 || global_size[1] == 0) {
            continue;
        }
        if (PXG_CL_CALL(error, clEnqueueNDRangeKernel, passes->device->queue, passes->kernels[i], 2,
                        NULL, global_size, pass->local_size, 0, NULL,
                        watch ? &watch->events[watch->count] : NULL) != PXG_OK) {
            return PXG_FAILED;
        }
        if (watch) {
            watch->count++;
        }
    }
    return PXG_OK;
}

static int64_t elapsed_ns(const watched *watch) {
    cl_ulong start = 0;
    cl_ulong end = 0;
    if (watch->count == 0 ||
        clGetEventProfilingInfo(watch->events[0], CL_PROFILING_COMMAND_START, sizeof start, &start,
                                NULL) != CL_SUCCESS ||
        clGetEventProfilingInfo(watch->events[watch->count - 1], CL_PROFILING_COMMAND_END,
                                sizeof end, &end, NULL) != CL_SUCCESS ||
        end <= start || end - start > INT64_MAX) {
        return PXG_BAD_EVENT_TIME;
    }
    return (int64_t)(end - start);
}

pxg_status pxg_cl_batch_run(const pxg_schedule *schedule, int64_t *event_ns, pxg_error *error) {
    const pxg_cl_passes *any = schedule->instances[0];
    cl_command_queue queue = any->device->queue;
    watched watch;
    watch.count = 0;
    size_t calls = (size_t)ceil(schedule->calls);
    size_t first_whole = calls - (size_t)schedule->calls;
    pxg_status status = PXG_OK;
    for (size_t call = 0; status == PXG_OK && call < calls; call++) {
        bool at_an_end = call >= first_whole && (call == first_whole || call == calls - 1);
        for (size_t step = 0; status == PXG_OK && step < schedule->step_count; step++) {
            status =
                enqueue_call(pxg_schedule_instance(schedule, call, step),
                             pxg_schedule_share(schedule, call), at_an_end ? &watch : NULL, error);
        }
    }
    if (status == PXG_OK) {
        status = PXG_CL_CALL(error, clFinish, queue);
    }
    /* Rusticl 22 may mark earlier events complete only after clFinish. That is a finding within
     * one call, but must not make batches untimeable. A failure shows in the events below. */
    if (status == PXG_OK && calls - first_whole > 1) {
        (void)clWaitForEvents((cl_uint)watch.count / 2, watch.events);
    }
    for (size_t i = 0; status == PXG_OK && i < watch.count; i++) {
        status = pxg_cl_check_event(watch.events[i], queue, "clEnqueueNDRangeKernel", error);
    }
    *event_ns = status == PXG_OK ? elapsed_ns(&watch) : PXG_NO_EVENT_TIME;
    for (size_t i = 0; i < watch.count; i++) {
        (void)clReleaseEvent(watch.events[i]);
    }
    return status;
}
