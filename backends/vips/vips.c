/* libvips. Each call joins a new pipeline to the input frames and writes it into the output frame;
 * the operation cache is off, so nothing is kept from one call to the next. */
#include "common/keys.h"
#include "common/rows.h"
#include "vips/pipeline.h"

#include <stdlib.h>

typedef struct {
    pxg_peer peer;
    VipsImage *inputs[PXG_MAX_INPUTS];
    VipsImage *mask;
} job;

static pxg_status complain(pxg_error *error) {
    const char *text = vips_error_buffer();
    pxg_error_set(error, "libvips failed: %.*s", (int)strcspn(text, "\n"), text);
    vips_error_clear();
    return PXG_FAILED;
}

static void unref_all(VipsImage **images, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (images[i]) {
            g_object_unref(images[i]);
        }
    }
}

static pxg_status list(pxg_device *devices, size_t *count, pxg_error *error) {
    pxg_status status = pxg_rows_list(devices, count, error);
    (void)snprintf(devices->driver, sizeof devices->driver, "libvips %d.%d.%d", vips_version(0),
                   vips_version(1), vips_version(2));
    return status;
}

static pxg_status start(size_t index, void **device, pxg_error *error) {
    (void)index;
    *device = NULL;
    if (VIPS_INIT("pixelgate") != 0) {
        return complain(error);
    }
    vips_cache_set_max(0);
    return PXG_OK;
}

static VipsImage *wrap(pxg_image image) {
    return vips_image_new_from_memory(image.data, pxg_shape_bytes(image.shape), image.shape.width,
                                      image.shape.height, image.shape.channels,
                                      pxg_vips_format(image.shape.type));
}

/* A write would take the pipeline's shape for the frame's. */
static bool fits(VipsImage *result, pxg_shape shape) {
    bool same = result->Xsize == shape.width && result->Ysize == shape.height &&
                result->Bands == shape.channels && result->BandFmt == pxg_vips_format(shape.type);
    if (!same) {
        vips_error("pixelgate", "the result is %dx%dx%d of format %d", result->Xsize, result->Ysize,
                   result->Bands, result->BandFmt);
    }
    return same;
}

static pxg_status call(pxg_peer *peer, pxg_error *error) {
    job *self = (job *)peer;
    VipsImage *stages[PXG_VIPS_STAGES] = {0};
    VipsImage *output = wrap(pxg_peer_image(peer, pxg_peer_input_count(peer)));
    bool built = output && pxg_vips_build(&peer->problem, self->mask, self->inputs, stages) == 0;
    size_t last = 0;
    while (last + 1 < PXG_VIPS_STAGES && stages[last + 1]) {
        last++;
    }
    bool written = built && fits(stages[last], peer->problem.output) &&
                   vips_image_write(stages[last], output) == 0;
    unref_all(&output, 1);
    unref_all(stages, PXG_VIPS_STAGES);
    return written ? PXG_OK : complain(error);
}

static pxg_status prepare(void *device, pxg_task *task, void **instance, pxg_error *error) {
    (void)device;
    pxg_status status = pxg_peer_new(sizeof(job), "libvips", task, instance, error);
    job *self = *instance;
    status = status == PXG_OK ? pxg_vips_admit(&self->peer, error) : status;
    if (status != PXG_OK) {
        return status;
    }
    vips_concurrency_set(self->peer.threads);
    task->starts_threads = true;
    self->peer.call = call;
    self->mask = pxg_vips_mask(&self->peer.problem);
    for (size_t i = 0; i < pxg_peer_input_count(&self->peer); i++) {
        self->inputs[i] = wrap(pxg_peer_image(&self->peer, i));
        if (!self->inputs[i]) {
            return complain(error);
        }
    }
    return PXG_OK;
}

static void release(void *instance) {
    job *self = instance;
    if (self) {
        pxg_peer_count_threads(&self->peer);
        unref_all(self->inputs, PXG_MAX_INPUTS);
        unref_all(&self->mask, 1);
        free(self);
    }
}

const pxg_backend pxg_backend_exported = {
    .version = PXG_BACKEND_VERSION,
    .keys = pxg_keys_of_cpu_peers,
    .list = list,
    .open = start,
    .prepare = prepare,
    .run = pxg_peer_run,
    .release = release,
};
