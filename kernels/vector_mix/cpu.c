#include "common/isa.h"
#include "common/pointwise_rows.h"

/* The sum is not squared first, which could overflow where the result does not. */
PXG_INLINE pxg_u8v mixed(const void *context, size_t offset) {
    const pxg_pointwise_run *run = context;
    pxg_f32v a = (pxg_f32v)pxg_load(run->inputs[0] + offset);
    pxg_f32v sum = a + (pxg_f32v)pxg_load(run->inputs[1] + offset);
    return (pxg_u8v)(sum * (a / 2) * sum);
}

static void vector_mix_rows(const pxg_call *call, int32_t first, int32_t end) {
    pxg_pointwise_rows(call, first, end, 2, mixed, NULL);
}

pxg_status PXG_ISA_NAME(pxg_vector_mix_cpu)(const pxg_problem *problem, pxg_cpu_code *code,
                                            pxg_error *error) {
    (void)error;
    pxg_pointwise_code(code, vector_mix_rows, problem->input, 2, problem->input);
    return PXG_OK;
}
