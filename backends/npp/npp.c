/* NVIDIA Performance Primitives: devices, memory and timing. Everything is on the default stream.
 */
#include "common/keys.h"
#include "npp/calls.h"

#include <nppcore.h>
#include <stdlib.h>

/* Of the one device that a worker opens. */
static NppStreamContext context;
static cudaEvent_t start;
static cudaEvent_t stop;

typedef struct {
    pxg_npp npp;
    void *pinned[PXG_MAX_INPUTS + 1];
} job;

pxg_status pxg_cuda_check(cudaError_t code, const char *call, pxg_error *error) {
    return code == cudaSuccess ? PXG_OK
                               : pxg_fail(error, "%s failed with %s: %s", call,
                                          cudaGetErrorName(code), cudaGetErrorString(code));
}

pxg_status pxg_cuda_copy_rows(void *to, const void *from, const pxg_frame *frame,
                              pxg_error *error) {
    size_t row_bytes = pxg_shape_row_bytes(frame->shape);
    size_t pitch_bytes = frame->layout.pitch_bytes;
    if (pitch_bytes == row_bytes) {
        return PXG_CUDA_CALL(error, cudaMemcpyAsync, to, from, pxg_shape_bytes(frame->shape),
                             cudaMemcpyDefault, NULL);
    }
    return PXG_CUDA_CALL(error, cudaMemcpy2DAsync, to, pitch_bytes, from, pitch_bytes, row_bytes,
                         (size_t)frame->shape.height, cudaMemcpyDefault, NULL);
}

static pxg_status list(pxg_device *devices, size_t *count, pxg_error *error) {
    int found = 0;
    cudaError_t code = cudaGetDeviceCount(&found);
    if (code != cudaSuccess || found == 0) {
        return pxg_unsupported(error, "CUDA finds no GPU: %s", cudaGetErrorString(code));
    }
    const NppLibraryVersion *version = nppGetLibVersion();
    for (*count = 0; *count < (size_t)found && *count < PXG_MAX_DEVICES; ++*count) {
        struct cudaDeviceProp properties;
        if (PXG_CUDA_CALL(error, cudaGetDeviceProperties, &properties, (int)*count) != PXG_OK) {
            return PXG_FAILED;
        }
        pxg_device *device = &devices[*count];
        *device = (pxg_device){.platform = "NVIDIA CUDA", .kind = "gpu"};
        (void)snprintf(device->name, sizeof device->name, "%s", properties.name);
        (void)snprintf(device->driver, sizeof device->driver, "NPP %d.%d.%d", version->major,
                       version->minor, version->build);
    }
    return PXG_OK;
}

static pxg_status open_device(size_t index, void **device, pxg_error *error) {
    struct cudaDeviceProp properties;
    *device = &context;
    if (PXG_CUDA_CALL(error, cudaSetDevice, (int)index) != PXG_OK ||
        PXG_CUDA_CALL(error, cudaGetDeviceProperties, &properties, (int)index) != PXG_OK ||
        PXG_CUDA_CALL(error, cudaEventCreate, &start) != PXG_OK) {
        return PXG_FAILED;
    }
    context =
        (NppStreamContext){.nCudaDeviceId = (int)index,
                           .nMultiProcessorCount = properties.multiProcessorCount,
                           .nMaxThreadsPerMultiProcessor = properties.maxThreadsPerMultiProcessor,
                           .nMaxThreadsPerBlock = properties.maxThreadsPerBlock,
                           .nSharedMemPerBlock = properties.sharedMemPerBlock,
                           .nCudaDevAttrComputeCapabilityMajor = properties.major,
                           .nCudaDevAttrComputeCapabilityMinor = properties.minor};
    return PXG_CUDA_CALL(error, cudaEventCreate, &stop);
}

static pxg_status allocate(job *self, size_t index, pxg_error *error) {
    pxg_task *task = self->npp.peer.task;
    pxg_frame *frame = &task->frames[index];
    cudaError_t code = cudaMalloc((void **)&self->npp.frames[index], frame->bytes);
    if (code == cudaErrorMemoryAllocation) {
        (void)cudaGetLastError();
        return pxg_unsupported(error, "the GPU has no room for an image of %zu bytes",
                               frame->bytes);
    }
    pxg_status status = pxg_cuda_check(code, "cudaMalloc", error);
    if (status == PXG_OK && task->options.memory == PXG_MEMORY_PINNED) {
        status = PXG_CUDA_CALL(error, cudaMallocHost, &self->pinned[index], frame->bytes);
        frame->base = status == PXG_OK ? self->pinned[index] : frame->base;
    }
    return status;
}

static pxg_status finish(pxg_peer *peer, pxg_error *error) {
    (void)peer;
    return PXG_CUDA_CALL(error, cudaEventRecord, stop, NULL) == PXG_OK
               ? PXG_CUDA_CALL(error, cudaStreamSynchronize, NULL)
               : PXG_FAILED;
}

static pxg_status prepare(void *device, pxg_task *task, void **instance, pxg_error *error) {
    (void)device;
    pxg_status status = pxg_peer_new(sizeof(job), "NPP", task, instance, error);
    job *self = *instance;
    status = status == PXG_OK ? pxg_npp_admit(&self->npp.peer, error) : status;
    for (size_t i = 0; status == PXG_OK && i < task->frame_count; i++) {
        status = allocate(self, i, error);
    }
    if (status != PXG_OK) {
        return status;
    }
    self->npp.peer.call = pxg_npp_call;
    self->npp.peer.finish = finish;
    self->npp.context = context;
    return pxg_npp_equip(&self->npp, error);
}

static pxg_status transfer(void *instance, pxg_transfer what, pxg_error *error) {
    const pxg_npp *self = instance;
    pxg_peer_move move = pxg_peer_move_of(&self->peer, what);
    bool whole = what == PXG_STORE_FRAMES || what == PXG_FETCH_FRAMES;
    pxg_status status = PXG_OK;
    for (size_t i = move.first; status == PXG_OK && i < move.end; i++) {
        const pxg_frame *frame = &self->peer.task->frames[i];
        size_t skipped = whole ? 0 : pxg_frame_start_bytes(frame);
        unsigned char *to = (move.to_device ? self->frames[i] : frame->base) + skipped;
        unsigned char *from = (move.to_device ? frame->base : self->frames[i]) + skipped;
        status = whole ? PXG_CUDA_CALL(error, cudaMemcpyAsync, to, from, frame->bytes,
                                       cudaMemcpyDefault, NULL)
                       : pxg_cuda_copy_rows(to, from, frame, error);
    }
    return status == PXG_OK ? PXG_CUDA_CALL(error, cudaStreamSynchronize, NULL) : status;
}

static pxg_status run(void *instance, double calls, int64_t *event_ns, pxg_error *error) {
    const double ns_per_ms = 1e6;
    float elapsed_ms = 0;
    if (PXG_CUDA_CALL(error, cudaEventRecord, start, NULL) != PXG_OK ||
        pxg_peer_run(instance, calls, event_ns, error) != PXG_OK ||
        PXG_CUDA_CALL(error, cudaEventElapsedTime, &elapsed_ms, start, stop) != PXG_OK) {
        return PXG_FAILED;
    }
    *event_ns = (int64_t)(elapsed_ms * ns_per_ms);
    return PXG_OK;
}

static void release(void *instance) {
    job *self = instance;
    if (!self) {
        return;
    }
    for (size_t i = 0; i < PXG_COUNT(self->pinned); i++) {
        (void)cudaFree(self->npp.frames[i]);
        (void)cudaFreeHost(self->pinned[i]);
    }
    (void)cudaFree(self->npp.window);
    (void)cudaFree(self->npp.scratch);
    free(self);
}

const pxg_backend pxg_backend_exported = {
    .version = PXG_BACKEND_VERSION,
    .keys = pxg_keys_of_npp,
    .list = list,
    .open = open_device,
    .prepare = prepare,
    .transfer = transfer,
    .run = run,
    .release = release,
};
