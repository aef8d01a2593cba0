#include "common/isa.h"
#include "common/vector_float.h"

enum {
    CHAINS = 4,
    STEP = CHAINS * PXG_LANES_32,
    RUN = 8 * STEP, /* elements summed plainly: 15 roundings at most, and 4 across the lanes */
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

pxg_status PXG_ISA_NAME(pxg_dot_cpu)(const pxg_problem *problem, pxg_cpu_code *code,
                                     pxg_error *error) {
    (void)error;
    code->rows = dot_rows;
    code->rows_per_thread =
        (int32_t)(BYTES_PER_THREAD / (pxg_shape_row_bytes(problem->input) + PXG_VECTOR_BYTES)) + 1;
    return PXG_OK;
}
