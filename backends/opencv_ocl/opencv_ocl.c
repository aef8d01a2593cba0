/* OpenCV's T-API, with UMats on an OpenCL device that Pixelgate chooses and watches. */
#include "opencl/device.h"
#include "peers/opencv.h"
#include "peers/watch.h"

#include <stdlib.h>

/* A worker opens one device. It stays open to the end, since OpenCV never lets go of a context. */
static pxg_cl_device opened;

static pxg_status start(pxg_error *error) {
    /* OpenCV would try libOpenCL.so first, which may be another loader than the watched one. */
    (void)setenv("OPENCV_OPENCL_RUNTIME", "libOpenCL.so.1", 0);
    pxg_status status = pxg_watch_start(error);
    if (status == PXG_OK && !pxg_opencv_has_opencl()) {
        return pxg_unsupported(error, "OpenCV has no OpenCL here: it was built without, finds no "
                                      "platform, or OPENCV_OPENCL_RUNTIME disables it");
    }
    return status;
}

static pxg_status list(pxg_device *devices, size_t *count, pxg_error *error) {
    pxg_status status = start(error);
    status = status == PXG_OK ? pxg_cl_device_list(devices, count, error) : status;
    for (size_t i = 0; status == PXG_OK && i < *count; i++) {
        const pxg_device listed = devices[i];
        char library[48];
        pxg_opencv_version(library, sizeof library);
        (void)snprintf(devices[i].driver, sizeof listed.driver, "%s on %.72s", library,
                       listed.driver);
    }
    return status;
}

static pxg_status open_device(size_t index, void **device, pxg_error *error) {
    char platform[1024] = "";
    *device = &opened;
    if (start(error) != PXG_OK || pxg_cl_device_open(&opened, index, error) != PXG_OK ||
        PXG_CL_CALL(error, clGetPlatformInfo, opened.platform, CL_PLATFORM_NAME,
                    sizeof platform - 1, platform, NULL) != PXG_OK) {
        return PXG_FAILED;
    }
    return pxg_opencv_attach(platform, opened.platform, opened.context, opened.id, error);
}

static pxg_status prepare(void *device, pxg_task *task, void **instance, pxg_error *error) {
    (void)device;
    pxg_status status = pxg_opencv_prepare(task, true, instance, error);
    if (status == PXG_OK) {
        ((pxg_peer *)*instance)->finish = pxg_watch_finish;
    }
    return status;
}

static pxg_status run(void *instance, double calls, int64_t *event_ns, pxg_error *error) {
    return pxg_watch_run(
        instance, opened.id,
        "it has no kernel for this case and device, or that did not build or start", calls,
        event_ns, error);
}

const pxg_backend pxg_backend_exported = {
    .version = PXG_BACKEND_VERSION,
    .keys = (const char *const[]){NULL},
    .list = list,
    .open = open_device,
    .prepare = prepare,
    .transfer = pxg_opencv_transfer,
    .run = run,
    .release = pxg_opencv_free,
};
