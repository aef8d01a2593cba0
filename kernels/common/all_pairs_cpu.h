/* For cpu*.c files: blocks of points stay in vectors while every source passes by. */
#ifndef PXG_KERNELS_ALL_PAIRS_CPU_H
#define PXG_KERNELS_ALL_PAIRS_CPU_H

#include "common/all_pairs.h"
#include "common/vector_float.h"

enum {
    PXG_PAIRS_VECTORS = PXG_VECTOR_BYTES == 64 ? 4 : 2,
    PXG_PAIRS_BLOCK = PXG_PAIRS_VECTORS * PXG_LANES_32,
    PXG_PAIRS_PART = 64, /* points, counted row by row: whole blocks */
    PXG_PAIRS_AXES = 3,  /* also the most channels of an output */
};

typedef struct {
    const pxg_source *sources;
    int32_t source_count;
    float constants[2];
} pxg_pairs_field;

/* An operation's law is these two, which must be PXG_INLINE. `offset` leads from the points to the
 * source. */
typedef pxg_source pxg_point_function(const pxg_call *call, int32_t x, int32_t y,
                                      const float *constants);
typedef void pxg_pair_function(pxg_f32v *sums, const pxg_f32v offset[PXG_PAIRS_AXES],
                               float strength, const float *constants);

typedef pxg_f32v pxg_pairs_block[PXG_PAIRS_VECTORS][PXG_PAIRS_AXES];

PXG_INLINE void pxg_pairs_run(const pxg_pairs_field *field, pxg_pair_function *add_pair,
                              size_t channels, pxg_pairs_block points, int32_t first,
                              pxg_total totals[PXG_PAIRS_VECTORS][PXG_PAIRS_AXES]) {
    int32_t end =
        first + PXG_PAIRS_RUN < field->source_count ? first + PXG_PAIRS_RUN : field->source_count;
    pxg_pairs_block sums = {0};
    for (const pxg_source *source = field->sources + first; source < field->sources + end;
         source++) {
#pragma GCC unroll 4
        for (size_t i = 0; i < PXG_PAIRS_VECTORS; i++) {
            const pxg_f32v offset[] = {source->x - points[i][0], source->y - points[i][1],
                                       source->z - points[i][2]};
            add_pair(sums[i], offset, source->strength, field->constants);
        }
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < PXG_PAIRS_VECTORS; i++) {
#pragma GCC unroll 3
        for (size_t channel = 0; channel < channels; channel++) {
            pxg_total_add(&totals[i][channel], sums[i][channel]);
        }
    }
}

/* Computes parts [first, end). A block runs on over the ends of rows, so no shape wastes lanes. */
PXG_INLINE void pxg_pairs_parts(const pxg_pairs_field *field, pxg_point_function *point_at,
                                pxg_pair_function *add_pair, size_t channels, const pxg_call *call,
                                int32_t first, int32_t end) {
    pxg_shape shape = call->output.shape;
    int32_t x = (int32_t)((int64_t)first * PXG_PAIRS_PART % shape.width);
    int32_t y = (int32_t)((int64_t)first * PXG_PAIRS_PART / shape.width);
    for (int64_t left = (int64_t)(end - first) * PXG_PAIRS_PART; left > 0 && y < shape.height;
         left -= PXG_PAIRS_BLOCK) {
        pxg_pairs_block points = {0};
        float *pixels[PXG_PAIRS_BLOCK];
        size_t count = 0;
        for (; count < PXG_PAIRS_BLOCK && y < shape.height; count++) {
            pxg_source point = point_at(call, x, y, field->constants);
            points[count / PXG_LANES_32][0][count % PXG_LANES_32] = point.x;
            points[count / PXG_LANES_32][1][count % PXG_LANES_32] = point.y;
            points[count / PXG_LANES_32][2][count % PXG_LANES_32] = point.z;
            pixels[count] = (float *)pxg_image_row(&call->output, y) + (size_t)x * channels;
            if (++x == shape.width) {
                x = 0;
                y++;
            }
        }
        pxg_total totals[PXG_PAIRS_VECTORS][PXG_PAIRS_AXES] = {0};
        for (int32_t source = 0; source < field->source_count; source += PXG_PAIRS_RUN) {
            pxg_pairs_run(field, add_pair, channels, points, source, totals);
        }
        for (size_t i = 0; i < count; i++) {
            for (size_t channel = 0; channel < channels; channel++) {
                pixels[i][channel] = totals[i / PXG_LANES_32][channel].sum[i % PXG_LANES_32];
            }
        }
    }
}

static inline void pxg_pairs_share_out(pxg_shape shape, int32_t source_count, pxg_cpu_code *code) {
    enum { PAIRS_PER_THREAD = 1 << 15 };
    code->parts = (int32_t)(((int64_t)shape.width * shape.height - 1) / PXG_PAIRS_PART + 1);
    code->rows_per_thread = PAIRS_PER_THREAD / PXG_PAIRS_PART / source_count + 1;
}

#endif
