#include "common/isa.h"
#include "common/pointwise_rows.h"

PXG_INLINE pxg_u8v copied(const void *context, size_t offset) {
    const pxg_pointwise_run *run = context;
    return pxg_load(run->inputs[0] + offset);
}

static void copy_rows(const pxg_call *call, int32_t first, int32_t end) {
    pxg_pointwise_rows(call, first, end, 1, copied, NULL);
}

pxg_status PXG_ISA_NAME(pxg_copy_cpu)(const pxg_problem *problem, pxg_cpu_code *code,
                                      pxg_error *error) {
    (void)error;
    pxg_pointwise_code(code, copy_rows, problem->input, 1, problem->input);
    return PXG_OK;
}
