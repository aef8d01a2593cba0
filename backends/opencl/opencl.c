/* The OpenCL backend: executes the launch plans that packs describe. */
#include "common/keys.h"
#include "opencl/batch.h"
#include "opencl/export.h"

#include <stdlib.h>

typedef struct {
    pxg_cl_device device;
    pxg_cl_programs programs;
} session;

typedef struct {
    pxg_cl_passes passes; /* first: see batch.h */
    pxg_cl_memory frames[PXG_MAX_INPUTS + 1];
    size_t first_own_frame; /* those before it are an earlier step's */
    size_t frame_count;
} job;

static pxg_status open_session(size_t index, void **device, pxg_error *error) {
    session *self = calloc(1, sizeof *self);
    *device = self;
    return self ? pxg_cl_device_open(&self->device, index, error)
                : pxg_fail(error, "out of memory");
}

static pxg_status prepare(void *device, pxg_task *task, void **instance, pxg_error *error) {
    session *owner = device;
    job *self = calloc(1, sizeof *self);
    *instance = self;
    if (!self) {
        return pxg_fail(error, "out of memory");
    }
    self->frame_count = task->frame_count;
    self->passes.device = &owner->device;
    const job *feeder = task->fed_by;
    if (feeder) {
        self->frames[self->first_own_frame++] = feeder->frames[feeder->frame_count - 1];
    }
    for (size_t i = self->first_own_frame; i < task->frame_count; i++) {
        bool is_output = i == task->frame_count - 1;
        bool is_link = is_output && task->feeds_next;
        pxg_memory mode = (pxg_memory)task->options.memory;
        self->frames[i] =
            (pxg_cl_memory){.device = &owner->device,
                            .frame = &task->frames[i],
                            .mode = is_link && mode != PXG_MEMORY_IMAGE ? PXG_MEMORY_COPY : mode,
                            .is_link = is_link};
        pxg_status status = pxg_cl_memory_create(&self->frames[i], is_output, error);
        if (status != PXG_OK) {
            return status;
        }
    }
    return pxg_cl_passes_create(&self->passes, &owner->programs, task, self->frames, error);
}

static pxg_status transfer(void *instance, pxg_transfer what, pxg_error *error) {
    const job *self = instance;
    size_t first = what == PXG_DOWNLOAD ? self->frame_count - 1 : self->first_own_frame;
    size_t end = what == PXG_UPLOAD ? self->frame_count - 1 : self->frame_count;
    bool to_device = what == PXG_UPLOAD || what == PXG_STORE_FRAMES;
    bool whole_frames = what == PXG_STORE_FRAMES || what == PXG_FETCH_FRAMES;
    pxg_status status = PXG_OK;
    for (size_t i = first; status == PXG_OK && i < end; i++) {
        status = pxg_cl_memory_move(&self->frames[i], to_device, whole_frames, error);
    }
    return status;
}

static pxg_status run(void *instance, double calls, int64_t *event_ns, pxg_error *error) {
    const pxg_schedule alone = {&instance, .step_count = 1, .copy_count = 1, .calls = calls};
    return pxg_cl_batch_run(&alone, event_ns, error);
}

static void release(void *instance) {
    job *self = instance;
    if (self) {
        pxg_cl_passes_release(&self->passes);
        for (size_t i = self->first_own_frame; i < self->frame_count; i++) {
            pxg_cl_memory_release(&self->frames[i]);
        }
        free(self);
    }
}

static void close_session(void *device) {
    session *self = device;
    if (self) {
        pxg_cl_programs_clear(&self->programs);
        pxg_cl_device_close(&self->device);
        free(self);
    }
}

const pxg_backend pxg_backend_exported = {
    .version = PXG_BACKEND_VERSION,
    .keys = pxg_keys_of_opencl,
    .runs_pack_code = true,
    .list = pxg_cl_device_list,
    .open = open_session,
    .prepare = prepare,
    .transfer = transfer,
    .run = run,
    .release = release,
    .close = close_session,
    .plan = pxg_cl_export_plan,
    .run_schedule = pxg_cl_batch_run,
};
