#include "peers/watch.h"

#include <CL/cl_layer.h>
#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

static const cl_icd_dispatch *below;
static cl_icd_dispatch layer;

/* Of the current run. The libraries enqueue from the thread that calls them. */
static struct {
    int64_t launches;
    int64_t reads;
    size_t input_bytes;
    cl_device_id wanted;
    cl_device_id stray;
    cl_device_id device;
    cl_command_queue queue; /* retained */
} seen;

static cl_int note_launch(cl_command_queue queue, cl_int code) {
    if (code != CL_SUCCESS) {
        return code;
    }
    if (queue != seen.queue) {
        if (seen.queue) {
            (void)below->clFinish(seen.queue);
            (void)below->clReleaseCommandQueue(seen.queue);
        }
        seen.queue = queue;
        (void)below->clRetainCommandQueue(queue);
        (void)below->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id),
                                           &seen.device, NULL);
    }
    seen.launches++;
    if (seen.wanted && seen.device != seen.wanted) {
        seen.stray = seen.device;
    }
    return code;
}

/* Before it launches anything, a library may map a small buffer to fill it with a table. */
static void note_read(size_t bytes) {
    seen.reads += seen.launches > 0 || bytes >= seen.input_bytes;
}

#define EVENT_PARAMETERS cl_uint waits, const cl_event *awaited, cl_event *event
#define PITCH_PARAMETERS size_t row_a, size_t slice_a, size_t row_b, size_t slice_b

static cl_int launch_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                            const size_t *offset, const size_t *global, const size_t *local,
                            EVENT_PARAMETERS) {
    return note_launch(queue, below->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset,
                                                            global, local, waits, awaited, event));
}

static cl_int copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                          size_t to_offset, size_t bytes, EVENT_PARAMETERS) {
    return note_launch(queue, below->clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset,
                                                         bytes, waits, awaited, event));
}

static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                        size_t offset, size_t bytes, EVENT_PARAMETERS, cl_int *code) {
    note_read(bytes);
    return below->clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, bytes, waits, awaited,
                                     event, code);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                          size_t bytes, void *host, EVENT_PARAMETERS) {
    note_read(bytes);
    return below->clEnqueueReadBuffer(queue, buffer, blocks, offset, bytes, host, waits, awaited,
                                      event);
}

static cl_int read_rectangle(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                             const size_t *origin, const size_t *host_origin, const size_t *region,
                             PITCH_PARAMETERS, void *host, EVENT_PARAMETERS) {
    note_read(region[0] * region[1] * region[2]);
    return below->clEnqueueReadBufferRect(queue, buffer, blocks, origin, host_origin, region, row_a,
                                          slice_a, row_b, slice_b, host, waits, awaited, event);
}

PXG_EXPORT cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
                                 void *param_value, size_t *param_value_size_ret) {
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version)) {
        return CL_INVALID_VALUE;
    }
    if (param_value) {
        memcpy(param_value, &version, sizeof version);
    }
    if (param_value_size_ret) {
        *param_value_size_ret = sizeof version;
    }
    return CL_SUCCESS;
}

/* The loader fills the entries that are left empty with those of the layer below. */
PXG_EXPORT cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                              cl_uint *num_entries_ret,
                              const cl_icd_dispatch **layer_dispatch_ret) {
    below = target_dispatch;
    layer.clEnqueueNDRangeKernel = launch_kernel;
    layer.clEnqueueCopyBuffer = copy_buffer;
    layer.clEnqueueMapBuffer = map_buffer;
    layer.clEnqueueReadBuffer = read_buffer;
    layer.clEnqueueReadBufferRect = read_rectangle;
    *num_entries_ret = MIN(num_entries, (cl_uint)(sizeof layer / sizeof(void *)));
    *layer_dispatch_ret = &layer;
    return CL_SUCCESS;
}

pxg_status pxg_watch_start(pxg_error *error) {
    Dl_info module = {0};
    char *layers = NULL;
    const char *others = getenv("OPENCL_LAYERS");
    bool stacked = others && *others;
    if (!dladdr(&layer, &module) || asprintf(&layers, "%s%s%s", stacked ? others : "",
                                             stacked ? ":" : "", module.dli_fname) < 0) {
        return pxg_fail(error, "cannot name the backend's module as an OpenCL layer");
    }
    (void)setenv("OPENCL_LAYERS", layers, 1);
    free(layers);
    cl_uint platforms = 0;
    (void)clGetPlatformIDs(0, NULL, &platforms);
    if (platforms > 0 && !below) {
        return pxg_unsupported(
            error,
            "the OpenCL loader did not load %s as a layer, so nothing could "
            "prove where the work ran; use ocl-icd 2.3 or later, and a path without a colon",
            module.dli_fname);
    }
    return PXG_OK;
}

pxg_status pxg_watch_finish(pxg_peer *peer, pxg_error *error) {
    (void)peer;
    return seen.queue ? PXG_CL_CALL(error, clFinish, seen.queue) : PXG_OK;
}

static void name_device(cl_device_id device, pxg_offload *offload) {
    (void)clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof offload->device - 1, offload->device,
                          NULL);
}

pxg_status pxg_watch_run(pxg_peer *peer, cl_device_id device, const char *cause, double calls,
                         int64_t *event_ns, pxg_error *error) {
    seen.launches = seen.reads = 0;
    seen.input_bytes = pxg_shape_bytes(peer->problem.input);
    seen.wanted = device;
    seen.stray = NULL;
    pxg_status status = pxg_peer_run(peer, calls, event_ns, error);
    if (status != PXG_OK) {
        return status;
    }
    pxg_offload *offload = &peer->task->offload;
    offload->watched = true;
    offload->launches = (double)seen.launches / fmax(floor(calls), 1);
    offload->fell_back = offload->launches < 1 || seen.reads > 0;
    if (seen.stray || (seen.launches > 0 && !*offload->device)) {
        name_device(seen.stray ? seen.stray : seen.device, offload);
    }
    peer->ran = !seen.stray && !offload->fell_back;
    if (seen.stray) {
        return pxg_fail(error, "%s sent the work to another device: \"%s\"", peer->library,
                        offload->device);
    }
    if (offload->launches < 1) {
        return pxg_unsupported(
            error, "%s was asked for OpenCL and fell back to the CPU, launching no kernel: %s",
            peer->library, cause);
    }
    if (offload->fell_back) {
        return pxg_unsupported(error,
                               "%s was asked for OpenCL and fell back to the CPU in part: each "
                               "call launches kernels, but also takes an image back to the host",
                               peer->library);
    }
    return PXG_OK;
}
