#include "common/all_pairs_cpu.h"
#include "common/isa.h"
#include "nbody/nbody.h"

PXG_INLINE pxg_source body_at(const pxg_call *call, int32_t x, int32_t y, const float *constants) {
    (void)constants;
    return ((const pxg_source *)pxg_image_row(&call->inputs[0], y))[x];
}

PXG_INLINE void add_body(pxg_f32v *sums, const pxg_f32v d[PXG_PAIRS_AXES], float mass,
                         const float *softening_squared) {
    pxg_f32v inverse =
        pxg_inverse_root(d[0] * d[0] + (d[1] * d[1] + (d[2] * d[2] + *softening_squared)));
    pxg_f32v pull = (mass * inverse) * (inverse * inverse);
    sums[0] += pull * d[0];
    sums[1] += pull * d[1];
    sums[2] += pull * d[2];
}

static void nbody_parts(const pxg_call *call, int32_t first, int32_t end) {
    pxg_shape shape = call->inputs[0].shape;
    pxg_source *bodies = call->scratch;
    for (int32_t y = 0; y < shape.height; y++) {
        memcpy(bodies + (size_t)y * (size_t)shape.width, pxg_image_row(&call->inputs[0], y),
               pxg_shape_row_bytes(shape));
    }
    const pxg_pairs_field field = {
        bodies, pxg_nbody_count(call->problem), {pxg_nbody_softening_squared(call->problem)}};
    pxg_pairs_parts(&field, body_at, add_body, PXG_PAIRS_AXES, call, first, end);
}

pxg_status PXG_ISA_NAME(pxg_nbody_cpu)(const pxg_problem *problem, pxg_cpu_code *code,
                                       pxg_error *error) {
    (void)error;
    code->rows = nbody_parts;
    code->scratch_bytes = pxg_shape_bytes(problem->input);
    pxg_pairs_share_out(problem->input, pxg_nbody_count(problem), code);
    return PXG_OK;
}
