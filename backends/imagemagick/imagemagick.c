/* ImageMagick 6. It works on pixels of its own, so import and export are the upload and download.
 * MAGICK_OCL_DEVICE asks it for OpenCL, and every run is then watched. */
#include "common/keys.h"
#include "common/rows.h"
#include "imagemagick/calls.h"
#include "peers/watch.h"

#include <stdlib.h>
#include <strings.h>

typedef struct {
    pxg_peer peer;
    ExceptionInfo *exception;
    KernelInfo *kernel;
    Image *images[2]; /* the input, and the latest call's output */
} job;

/* The variable's value, or NULL when it is not set or turns OpenCL off. */
static const char *device_asked_for(void) {
    static const char *const refusals[] = {"", "off", "false", "no", "0"};
    const char *value = getenv("MAGICK_OCL_DEVICE");
    for (size_t i = 0; value && i < PXG_COUNT(refusals); i++) {
        value = strcasecmp(value, refusals[i]) == 0 ? NULL : value;
    }
    return value;
}

static pxg_status list(pxg_device *devices, size_t *count, pxg_error *error) {
    pxg_status status = pxg_rows_list(devices, count, error);
    const char *version = GetMagickVersion(NULL);
    const char *address = strstr(version, " http");
    (void)snprintf(devices->driver, sizeof devices->driver, "%.*s",
                   (int)(address ? (size_t)(address - version) : strlen(version)), version);
    if (device_asked_for()) {
        (void)snprintf(devices->kind, sizeof devices->kind, "other");
        (void)snprintf(devices->name, sizeof devices->name, "MAGICK_OCL_DEVICE=%s",
                       device_asked_for());
        return pxg_watch_start(error);
    }
    return status;
}

static pxg_status start(size_t index, void **device, pxg_error *error) {
    (void)index;
    *device = NULL;
    if (!device_asked_for()) {
        /* Or a build with OpenCL might choose a device by itself. */
        (void)setenv("MAGICK_OCL_DEVICE", "OFF", 1);
    } else if (pxg_watch_start(error) != PXG_OK) {
        return PXG_FAILED;
    }
    MagickCoreGenesis(NULL, MagickFalse);
    return PXG_OK;
}

static pxg_status complain(const job *self, pxg_error *error) {
    const char *reason = self->exception->reason;
    return pxg_fail(error, "ImageMagick failed: %s", reason ? reason : "it gave no reason");
}

static void drop(Image **image) {
    *image = *image ? DestroyImage(*image) : NULL;
}

static pxg_status call(pxg_peer *peer, pxg_error *error) {
    job *self = (job *)peer;
    drop(&self->images[1]);
    self->images[1] =
        pxg_magick_apply(&peer->problem, self->kernel, self->images[0], self->exception);
    return self->images[1] ? PXG_OK : complain(self, error);
}

static pxg_status prepare(void *device, pxg_task *task, void **instance, pxg_error *error) {
    (void)device;
    pxg_status status = pxg_peer_new(sizeof(job), "ImageMagick", task, instance, error);
    job *self = *instance;
    status = status == PXG_OK ? pxg_magick_admit(&self->peer, error) : status;
    if (status != PXG_OK) {
        return status;
    }
    const pxg_peer_problem *problem = &self->peer.problem;
    (void)SetMagickResourceLimit(ThreadResource, (MagickSizeType)self->peer.threads);
    self->peer.call = call;
    self->peer.finish = pxg_watch_finish;
    self->exception = AcquireExceptionInfo();
    self->kernel = pxg_magick_kernel(problem);
    self->images[0] = AcquireImage(NULL);
    if (!self->kernel && (problem->ksize > 0 || problem->taps_width > 0)) {
        return pxg_fail(error, "ImageMagick does not take the window as a kernel");
    }
    if (!SetImageExtent(self->images[0], (size_t)problem->input.width,
                        (size_t)problem->input.height) ||
        !SetImageBackgroundColor(self->images[0])) {
        InheritException(self->exception, &self->images[0]->exception);
        return complain(self, error);
    }
    return PXG_OK;
}

static bool move_rows(const job *self, size_t index, bool imports) {
    static const char *const maps[] = {"", "R", "RG", "RGB"};
    pxg_image frame = pxg_peer_image(&self->peer, index);
    const char *map = maps[frame.shape.channels];
    StorageType storage = frame.shape.type == PXG_U8 ? CharPixel : ShortPixel;
    size_t width = (size_t)frame.shape.width;
    int32_t rows = frame.pitch_bytes == pxg_shape_row_bytes(frame.shape) ? frame.shape.height : 1;
    bool moved = true;
    for (int32_t y = 0; moved && y < frame.shape.height; y += rows) {
        void *row = pxg_image_row(&frame, y);
        moved = imports ? ImportImagePixels(self->images[index], 0, y, width, (size_t)rows, map,
                                            storage, row)
                        : ExportImagePixels(self->images[index], 0, y, width, (size_t)rows, map,
                                            storage, row, self->exception);
    }
    return moved;
}

static pxg_status transfer(void *instance, pxg_transfer what, pxg_error *error) {
    job *self = instance;
    pxg_peer_move move = pxg_peer_move_of(&self->peer, what);
    if (what == PXG_STORE_FRAMES) {
        drop(&self->images[1]);
    }
    for (size_t i = move.first; i < move.end; i++) {
        if (self->images[i] && !move_rows(self, i, move.to_device)) {
            InheritException(self->exception, &self->images[i]->exception);
            return complain(self, error);
        }
    }
    return PXG_OK;
}

static pxg_status run(void *instance, double calls, int64_t *event_ns, pxg_error *error) {
    if (!device_asked_for()) {
        return pxg_peer_run(instance, calls, event_ns, error);
    }
    const char *cause =
        strstr(GetMagickFeatures(), "OpenCL")
            ? "MAGICK_OCL_DEVICE has no effect on this case"
            : "MAGICK_OCL_DEVICE has no effect, since this ImageMagick was built without OpenCL";
    return pxg_watch_run(instance, NULL, cause, calls, event_ns, error);
}

static void release(void *instance) {
    job *self = instance;
    if (!self) {
        return;
    }
    if (!device_asked_for()) {
        pxg_peer_count_threads(&self->peer);
    }
    drop(&self->images[0]);
    drop(&self->images[1]);
    if (self->kernel) {
        (void)DestroyKernelInfo(self->kernel);
    }
    if (self->exception) {
        (void)DestroyExceptionInfo(self->exception);
    }
    free(self);
}

const pxg_backend pxg_backend_exported = {
    .version = PXG_BACKEND_VERSION,
    .keys = pxg_keys_of_cpu_peers,
    .list = list,
    .open = start,
    .prepare = prepare,
    .transfer = transfer,
    .run = run,
    .release = release,
};
