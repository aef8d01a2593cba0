/* The CPU side of pointwise.h. Threads share the output's bytes, not its rows, so that one long row
 * keeps them all busy. */
#ifndef PXG_KERNELS_POINTWISE_ROWS_H
#define PXG_KERNELS_POINTWISE_ROWS_H

#include "common/pointwise.h"
#include "common/stream.h"

#include <sys/param.h>

enum {
    PXG_POINTWISE_PART_BYTES = 4096,
    PXG_POINTWISE_THREAD_BYTES = 128 << 10, /* read and written */
    PXG_POINTWISE_CACHED_BYTES = 2 << 20,   /* a thread that moves less keeps it in its own cache */
    PXG_POINTWISE_LARGEST_RATIO = PXG_MAX_CHANNELS * sizeof(float),
};

/* The context of an operation's pxg_vector_source. */
typedef struct {
    const unsigned char *inputs[PXG_POINTWISE_INPUTS]; /* at the start of the run */
    const void *constants;
} pxg_pointwise_run;

static inline void pxg_pointwise_code(pxg_cpu_code *code, pxg_rows_function *rows, pxg_shape input,
                                      size_t input_count, pxg_shape output) {
    size_t ratio = pxg_shape_row_bytes(input) / pxg_shape_row_bytes(output);
    code->rows = rows;
    code->parts = (int32_t)howmany(pxg_shape_bytes(output), PXG_POINTWISE_PART_BYTES);
    code->rows_per_thread = (int32_t)howmany(PXG_POINTWISE_THREAD_BYTES,
                                             PXG_POINTWISE_PART_BYTES * (input_count * ratio + 1));
}

static inline bool pxg_image_is_packed(const pxg_image *image) {
    return image->pitch_bytes == pxg_shape_row_bytes(image->shape);
}

/* The body of the row function given to pxg_pointwise_code. */
PXG_INLINE void pxg_pointwise_rows(const pxg_call *call, int32_t first, int32_t end,
                                   size_t input_count, pxg_vector_source *source,
                                   const void *constants) {
    size_t total_bytes = pxg_shape_bytes(call->output.shape);
    size_t row_bytes = pxg_shape_row_bytes(call->output.shape);
    size_t ratio = pxg_shape_row_bytes(call->inputs[0].shape) / row_bytes;
    bool packed = pxg_image_is_packed(&call->output) && pxg_image_is_packed(&call->inputs[0]) &&
                  pxg_image_is_packed(&call->inputs[input_count - 1]);
    size_t run_bytes = packed ? total_bytes : row_bytes;
    size_t start = (size_t)first * PXG_POINTWISE_PART_BYTES;
    size_t left = MIN((size_t)end * PXG_POINTWISE_PART_BYTES, total_bytes) - start;
    size_t traffic = input_count * ratio + 1;
    bool streaming = total_bytes * traffic >= 2 * (size_t)PXG_STREAM_FROM_BYTES &&
                     left * traffic >= PXG_POINTWISE_CACHED_BYTES &&
                     run_bytes >= PXG_STREAM_FROM_ROW_BYTES;

    /* A run that is shorter than a vector goes through these. */
    unsigned char short_inputs[PXG_POINTWISE_INPUTS]
                              [PXG_POINTWISE_LARGEST_RATIO * PXG_VECTOR_BYTES];
    unsigned char short_output[PXG_VECTOR_BYTES];

    size_t offset = start % run_bytes;
    for (int32_t y = (int32_t)(start / run_bytes); left > 0; y++, offset = 0) {
        size_t bytes = MIN(run_bytes - offset, left);
        bool is_short = bytes < PXG_VECTOR_BYTES;
        unsigned char *target = (unsigned char *)pxg_image_row(&call->output, y) + offset;
        pxg_pointwise_run run = {.constants = constants};
        for (size_t i = 0; i < input_count; i++) {
            run.inputs[i] = (unsigned char *)pxg_image_row(&call->inputs[i], y) + offset * ratio;
            if (is_short) {
                memset(short_inputs[i], 0, PXG_VECTOR_BYTES * ratio);
                run.inputs[i] = memcpy(short_inputs[i], run.inputs[i], bytes * ratio);
            }
        }
        pxg_write_run(is_short ? short_output : target, MAX(bytes, PXG_VECTOR_BYTES), streaming,
                      source, &run);
        if (is_short) {
            memcpy(target, short_output, bytes);
        }
        left -= bytes;
    }
    if (streaming) {
        pxg_stream_finish();
    }
}

#endif
