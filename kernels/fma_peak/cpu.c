#include "common/isa.h"
#include "common/vector.h"
#include "fma_peak/fma_peak.h"

enum {
    CHAINS = PXG_VECTOR_BYTES == 64 ? 16 : 12, /* vectors, in registers beside the constants */
    BLOCK = CHAINS * PXG_LANES_32,
    STEPS_PER_THREAD = 1 << 19,
};

PXG_INLINE void step_all(pxg_f32v chains[CHAINS], float factor, float addend) {
#pragma GCC unroll 16
    for (size_t i = 0; i < CHAINS; i++) {
        chains[i] = chains[i] * factor + addend;
    }
}

static void run_block(const float *source, float *target, int32_t depth) {
    const pxg_fma_constants steps = pxg_fma_steps;
    pxg_f32v chains[CHAINS];
#pragma GCC unroll 16
    for (size_t i = 0; i < CHAINS; i++) {
        pxg_u32v start = (pxg_u32v)pxg_load(source + i * PXG_LANES_32) >> PXG_FMA_START_SHIFT;
        chains[i] = __builtin_convertvector((pxg_i32v)start, pxg_f32v);
    }
    for (int32_t pair = 0; pair < depth / 2; pair++) {
        step_all(chains, steps.factors[0], steps.addend);
        step_all(chains, steps.factors[1], steps.addend);
    }
    if (depth % 2) {
        step_all(chains, steps.factors[0], steps.addend);
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < CHAINS; i++) {
        pxg_store(target + i * PXG_LANES_32, (pxg_u8v)chains[i]);
    }
}

static void fma_rows(const pxg_call *call, int32_t first, int32_t end) {
    int32_t depth = pxg_fma_depth(call->problem);
    size_t count = pxg_shape_row_elements(call->output.shape);
    size_t whole = count - count % BLOCK;
    for (int32_t y = first; y < end; y++) {
        const float *source = pxg_image_row(&call->inputs[0], y);
        float *target = pxg_image_row(&call->output, y);
        for (size_t i = 0; i < whole; i += BLOCK) {
            run_block(source + i, target + i, depth);
        }
        if (whole < count) {
            float rest[BLOCK] = {0};
            memcpy(rest, source + whole, (count - whole) * sizeof *rest);
            run_block(rest, rest, depth);
            memcpy(target + whole, rest, (count - whole) * sizeof *rest);
        }
    }
}

pxg_status PXG_ISA_NAME(pxg_fma_peak_cpu)(const pxg_problem *problem, pxg_cpu_code *code,
                                          pxg_error *error) {
    (void)error;
    enum { STEPS_LIKE_A_COPY = 16 };
    size_t steps = (size_t)pxg_fma_depth(problem) + STEPS_LIKE_A_COPY;
    code->rows = fma_rows;
    code->rows_per_thread =
        (int32_t)(STEPS_PER_THREAD / steps / pxg_shape_row_elements(problem->input)) + 1;
    return PXG_OK;
}
