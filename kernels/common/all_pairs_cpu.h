/* For cpu*.c files: blocks of points stay in vectors while every source passes by. */
#ifndef PXG_KERNELS_ALL_PAIRS_CPU_H
#define PXG_KERNELS_ALL_PAIRS_CPU_H

#include "common/all_pairs.h"
#include "common/vector_float.h"

enum {
    PXG_PAIRS_VECTORS = PXG_VECTOR_BYTES == 64 ? 4 : 2,
    PXG_PAIRS_BLOCK = PXG_PAIRS_VECTORS * PXG_LANES_32,
    PXG_PAIRS_AXES = 3, /* also the most channels of an output */
};

/* Both functions must be PXG_INLINE. */
typedef struct {
    const pxg_source *sources;
    int32_t source_count;
    size_t channels;
    float constants[4];
    pxg_source (*point_at)(const pxg_call *call, int32_t x, int32_t y, const float *constants);
    /* `offset` leads from the points to the source. */
    void (*add_pair)(pxg_f32v *sums, const pxg_f32v offset[PXG_PAIRS_AXES], float strength,
                     const float *constants);
} pxg_pairs_law;

typedef pxg_f32v pxg_pairs_block[PXG_PAIRS_VECTORS][PXG_PAIRS_AXES];

PXG_INLINE void pxg_pairs_run(const pxg_pairs_law *law, pxg_pairs_block points, int32_t first,
                              pxg_total totals[PXG_PAIRS_VECTORS][PXG_PAIRS_AXES]) {
    int32_t end =
        first + PXG_PAIRS_RUN < law->source_count ? first + PXG_PAIRS_RUN : law->source_count;
    pxg_pairs_block sums = {0};
    for (const pxg_source *source = law->sources + first; source < law->sources + end; source++) {
#pragma GCC unroll 4
        for (size_t i = 0; i < PXG_PAIRS_VECTORS; i++) {
            const pxg_f32v offset[] = {source->x - points[i][0], source->y - points[i][1],
                                       source->z - points[i][2]};
            law->add_pair(sums[i], offset, source->strength, law->constants);
        }
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < PXG_PAIRS_VECTORS; i++) {
#pragma GCC unroll 3
        for (size_t channel = 0; channel < law->channels; channel++) {
            pxg_total_add(&totals[i][channel], sums[i][channel]);
        }
    }
}

/* A block runs on over the ends of rows, so narrow images waste no lanes. */
PXG_INLINE void pxg_pairs_rows(const pxg_pairs_law *law, const pxg_call *call, int32_t first,
                               int32_t end) {
    int32_t x = 0;
    int32_t y = first;
    while (y < end) {
        pxg_pairs_block points = {0};
        float *pixels[PXG_PAIRS_BLOCK];
        size_t count = 0;
        for (; count < PXG_PAIRS_BLOCK && y < end; count++) {
            pxg_source point = law->point_at(call, x, y, law->constants);
            points[count / PXG_LANES_32][0][count % PXG_LANES_32] = point.x;
            points[count / PXG_LANES_32][1][count % PXG_LANES_32] = point.y;
            points[count / PXG_LANES_32][2][count % PXG_LANES_32] = point.z;
            pixels[count] = (float *)pxg_image_row(&call->output, y) + (size_t)x * law->channels;
            if (++x == call->output.shape.width) {
                x = 0;
                y++;
            }
        }
        pxg_total totals[PXG_PAIRS_VECTORS][PXG_PAIRS_AXES] = {0};
        for (int32_t source = 0; source < law->source_count; source += PXG_PAIRS_RUN) {
            pxg_pairs_run(law, points, source, totals);
        }
        for (size_t i = 0; i < count; i++) {
            for (size_t channel = 0; channel < law->channels; channel++) {
                pixels[i][channel] = totals[i / PXG_LANES_32][channel].sum[i % PXG_LANES_32];
            }
        }
    }
}

static inline int32_t pxg_pairs_rows_per_thread(pxg_shape shape, int32_t source_count) {
    enum { PAIRS_PER_THREAD = 1 << 15 };
    return PAIRS_PER_THREAD / source_count / shape.width + 1;
}

#endif
