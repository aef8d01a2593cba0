/* OpenCV on the processor, with Mats that wrap the frames. */
#include "peers/opencv.h"

#include "common/keys.h"
#include "common/rows.h"

static pxg_status list(pxg_device *devices, size_t *count, pxg_error *error) {
    pxg_status status = pxg_rows_list(devices, count, error);
    pxg_opencv_version(devices->driver, sizeof devices->driver);
    return status;
}

static pxg_status prepare(void *device, pxg_task *task, void **instance, pxg_error *error) {
    (void)device;
    return pxg_opencv_prepare(task, false, instance, error);
}

static void release(void *instance) {
    if (instance) {
        pxg_peer_count_threads(instance);
    }
    pxg_opencv_free(instance);
}

const pxg_backend pxg_backend_exported = {
    .version = PXG_BACKEND_VERSION,
    .keys = pxg_keys_of_cpu_peers,
    .list = list,
    .prepare = prepare,
    .run = pxg_peer_run,
    .release = release,
};
