#include "common/all_pairs_cpu.h"
#include "common/isa.h"
#include "potential/potential.h"

enum { SPACING, DECAY }; /* the constants */

PXG_INLINE pxg_source point_at(const pxg_call *call, int32_t x, int32_t y, const float *constants) {
    return pxg_potential_point(call, x, y, constants[SPACING]);
}

PXG_INLINE void add_atom(pxg_f32v *sum, const pxg_f32v d[PXG_PAIRS_AXES], float charge,
                         const float *constants) {
    pxg_f32v square = d[0] * d[0] + (d[1] * d[1] + (d[2] * d[2] + PXG_POTENTIAL_RADIUS_SQUARED));
    pxg_f32v inverse = pxg_inverse_root(square);
    *sum += charge * inverse * pxg_power_of_two(constants[DECAY] * (square * inverse));
}

static void potential_parts(const pxg_call *call, int32_t first, int32_t end) {
    const pxg_pairs_field field = {call->tables,
                                   pxg_potential_atom_count(call->problem),
                                   {[SPACING] = pxg_potential_spacing(call->output.shape),
                                    [DECAY] = pxg_potential_decay(call->problem)}};
    pxg_pairs_parts(&field, point_at, add_atom, 1, call, first, end);
}

pxg_status PXG_ISA_NAME(pxg_potential_cpu)(const pxg_problem *problem, pxg_cpu_code *code,
                                           pxg_error *error) {
    code->rows = potential_parts;
    pxg_pairs_share_out(problem->input, pxg_potential_atom_count(problem), code);
    return pxg_potential_atoms(problem, &code->tables, error);
}
