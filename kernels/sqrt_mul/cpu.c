#include "common/isa.h"
#include "common/pointwise_rows.h"

PXG_INLINE pxg_u8v scaled_roots(const void *context, size_t offset) {
    const pxg_pointwise_run *run = context;
    const float *scale = run->constants;
    return (pxg_u8v)(pxg_square_root((pxg_f32v)pxg_load(run->inputs[0] + offset)) * *scale);
}

static void sqrt_mul_rows(const pxg_call *call, int32_t first, int32_t end) {
    const float scale = (float)call->problem->params[0].number;
    pxg_pointwise_rows(call, first, end, 1, scaled_roots, &scale);
}

pxg_status PXG_ISA_NAME(pxg_sqrt_mul_cpu)(const pxg_problem *problem, pxg_cpu_code *code,
                                          pxg_error *error) {
    (void)error;
    pxg_pointwise_code(code, sqrt_mul_rows, problem->input, 1, problem->input);
    return PXG_OK;
}
