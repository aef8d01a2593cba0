/* For references of windows, which take a row in runs that fit on the stack. */
#ifndef PXG_KERNELS_REFERENCE_RUNS_H
#define PXG_KERNELS_REFERENCE_RUNS_H

#include "common/border.h"
#include "common/reference.h"

#include <pixelgate/pack.h>

#include <sys/param.h>

/* Computes `pixels` of the output's row y, from x. */
typedef void pxg_run_function(const pxg_call *call, int32_t x, int32_t y, int32_t pixels);

/* Covers rows [first, end) with runs of at most `elements`. */
static inline void pxg_reference_runs(const pxg_call *call, int32_t first, int32_t end,
                                      int32_t elements, pxg_run_function *run) {
    const pxg_shape shape = call->output.shape;
    for (int32_t y = first; y < end; y++) {
        for (int32_t x = 0, pixels = 0; x < shape.width; x += pixels) {
            pixels = MIN(elements / shape.channels, shape.width - x);
            run(call, x, y, pixels);
        }
    }
}

/* The elements of `pixels` from (x, y). Beyond an edge they are those
 * of the edge pixel. */
static inline void pxg_read_clamped(const pxg_image *image, int32_t x, int64_t y, int32_t pixels,
                                    double *values) {
    const pxg_shape shape = image->shape;
    const size_t channels = (size_t)shape.channels;
    const unsigned char *row = pxg_image_row(image, pxg_clamp(y, shape.height));
    memset(values, 0, (size_t)pixels * channels * sizeof *values);
    for (int32_t i = 0, length = 0; i < pixels; i += length) {
        int32_t column = pxg_clamp((int64_t)x + i, shape.width);
        length = column - x == i ? MIN(pixels - i, shape.width - column) : 1;
        PXG_FOR_TYPE(shape.type, pxg_row_add, values + (size_t)i * channels, 1,
                     row + (size_t)column * channels * pxg_type_bytes(shape.type),
                     (size_t)length * channels);
    }
}

#endif
