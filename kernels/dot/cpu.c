#include "common/isa.h"
#include "common/vector_float.h"

enum {
    CHAINS = 4,
    STEP = CHAINS * PXG_LANES_32,
    RUN = 4 * STEP, /* elements summed plainly: 9 roundings at most, and 4 across the lanes */
    /* Fewer rows than this are cut into pieces for the threads. Their sums take 15 more roundings,
       in place of a second total. */
    MANY_ROWS = 64,
    PIECES = 16,
    BYTES_PER_THREAD = 64 << 10,
};

PXG_INLINE pxg_f32v product_at(const float *a, const float *b, size_t index) {
    return (pxg_f32v)pxg_load(a + index) * (pxg_f32v)pxg_load(b + index);
}

PXG_INLINE pxg_f32v sum_run(const float *a, const float *b, size_t count) {
    pxg_f32v chains[CHAINS] = {0};
    size_t done = 0;
    for (; done + STEP <= count; done += STEP) {
#pragma GCC unroll 4
        for (size_t i = 0; i < CHAINS; i++) {
            chains[i] += product_at(a, b, done + i * PXG_LANES_32);
        }
    }
    pxg_f32v sum = (chains[0] + chains[1]) + (chains[2] + chains[3]);
    for (; done + PXG_LANES_32 <= count; done += PXG_LANES_32) {
        sum += product_at(a, b, done);
    }
    if (done < count) {
        sum += pxg_load_first_floats(a + done, count - done) *
               pxg_load_first_floats(b + done, count - done);
    }
    return sum;
}

PXG_INLINE pxg_f32v sum_row(const float *a, const float *b, size_t count) {
    if (count <= RUN) {
        return sum_run(a, b, count);
    }
    pxg_total runs = {0};
    for (size_t done = 0; done < count; done += RUN) {
        pxg_total_add(&runs, sum_run(a + done, b + done, count - done < RUN ? count - done : RUN));
    }
    return runs.sum;
}

static void dot_rows(const pxg_call *call, int32_t first, int32_t end) {
    size_t count = pxg_shape_row_elements(call->inputs[0].shape);
    for (int32_t y = first; y < end; y++) {
        *(float *)pxg_image_row(&call->output, y) = pxg_sum_lanes(
            sum_row(pxg_image_row(&call->inputs[0], y), pxg_image_row(&call->inputs[1], y), count));
    }
}

typedef struct {
    int32_t first;
    int32_t end;
    float sums[MANY_ROWS * PIECES];
} pieces;

static void dot_pieces(const pxg_call *call, int32_t first, int32_t end) {
    size_t steps = pxg_shape_row_elements(call->inputs[0].shape) / STEP;
    pieces *own = call->scratch;
    own->first = first;
    own->end = end;
    for (int32_t part = first; part < end; part++) {
        size_t piece = (size_t)part % PIECES;
        size_t start = steps * piece / PIECES * STEP;
        size_t stop = piece + 1 < PIECES ? steps * (piece + 1) / PIECES * STEP
                                         : pxg_shape_row_elements(call->inputs[0].shape);
        const float *a = pxg_image_row(&call->inputs[0], part / PIECES);
        const float *b = pxg_image_row(&call->inputs[1], part / PIECES);
        own->sums[part] = pxg_sum_lanes(sum_row(a + start, b + start, stop - start));
    }
}

static void gather_pieces(const pxg_call *call, bool first) {
    (void)first;
    const pieces *own = call->scratch;
    for (int32_t part = own->first; part < own->end; part++) {
        float *sum = pxg_image_row(&call->output, part / PIECES);
        *sum = part % PIECES ? *sum + own->sums[part] : own->sums[part];
    }
}

pxg_status PXG_ISA_NAME(pxg_dot_cpu)(const pxg_problem *problem, pxg_cpu_code *code,
                                     pxg_error *error) {
    (void)error;
    size_t part_bytes = pxg_shape_row_bytes(problem->input);
    code->rows = dot_rows;
    if (problem->input.height < MANY_ROWS && part_bytes >= BYTES_PER_THREAD) {
        code->rows = dot_pieces;
        code->gather = gather_pieces;
        code->parts = problem->input.height * PIECES;
        code->scratch_bytes = sizeof(pieces);
        part_bytes /= PIECES;
    }
    code->rows_per_thread = (int32_t)(BYTES_PER_THREAD / (part_bytes + PXG_VECTOR_BYTES)) + 1;
    return PXG_OK;
}
