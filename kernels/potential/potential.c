#include "potential/potential.h"

#include "builtin.h"
#include "common/isa.h"

#include <stdlib.h>

extern const char pxg_potential_law_cl[];

enum { PAIR_FLOPS = 15 };

PXG_ISA_DISPATCH(pxg_potential_cpu)

float pxg_potential_spacing(pxg_shape shape) {
    int64_t side = 1;
    while (side < shape.width || side < shape.height) {
        side *= 2;
    }
    return 1 / (float)side;
}

static float share_of_turn(uint32_t atom, uint32_t step) {
    return (float)((atom + 1) * step >> 9) * 0x1p-23F;
}

pxg_status pxg_potential_atoms(const pxg_problem *problem, void **atoms, pxg_error *error) {
    uint32_t count = (uint32_t)pxg_potential_atom_count(problem);
    pxg_source *table = malloc(count * sizeof *table);
    if (!table) {
        return pxg_fail(error, "no memory for the atoms");
    }
    /* The steps are powers of 1 / p, where p^5 = p + 1: their multiples neither cluster nor align.
     */
    for (uint32_t j = 0; j < count; j++) {
        table[j] = (pxg_source){share_of_turn(j, 0xDB4F0B91), share_of_turn(j, 0xBBE05633),
                                share_of_turn(j, 0xA0F2EC75),
                                (1 + share_of_turn(j, 0x89E18285)) * (j % 2 ? -0.5F : 0.5F)};
    }
    *atoms = table;
    return PXG_OK;
}

static pxg_status describe(const pxg_problem *problem, pxg_description *description,
                           pxg_error *error) {
    (void)error;
    description->bound.by_element = true;
    description->flops = (double)PAIR_FLOPS * pxg_potential_atom_count(problem) *
                         problem->input.width * problem->input.height;
    return PXG_OK;
}

static void reference_point(const pxg_call *call, int32_t x, int32_t y, float spacing) {
    const pxg_source *atoms = call->tables;
    int32_t count = pxg_potential_atom_count(call->problem);
    double kappa = pxg_potential_kappa(call->problem);
    pxg_source point = pxg_potential_point(call, x, y, spacing);
    double roundings = PXG_POTENTIAL_TERM_ROUNDINGS + pxg_pairs_roundings(count);
    double sum = 0;
    double allowance = 0;
    for (int32_t j = 0; j < count; j++) {
        double dx = (double)atoms[j].x - point.x;
        double dy = (double)atoms[j].y - point.y;
        double dz = (double)atoms[j].z - point.z;
        double r = sqrt(dx * dx + dy * dy + dz * dz + PXG_POTENTIAL_RADIUS_SQUARED);
        double term = atoms[j].strength * exp(-kappa * r) / r;
        sum += term;
        /* A flushed exponential costs up to 16 FLT_MIN, and the steps after it one each. */
        allowance +=
            pxg_allowance(fabs(term), roundings + PXG_POTENTIAL_EXPONENT_ROUNDINGS * kappa * r, 40);
    }
    bool overflows = (double)point.z * point.z > PXG_SAFE_MAGNITUDE;
    pxg_store_bounded(call, y, (size_t)x, sum, overflows ? INFINITY : allowance);
}

static void reference_rows(const pxg_call *call, int32_t first, int32_t end) {
    float spacing = pxg_potential_spacing(call->output.shape);
    for (int32_t y = first; y < end; y++) {
        for (int32_t x = 0; x < call->output.shape.width; x++) {
            reference_point(call, x, y, spacing);
        }
    }
}

static pxg_status reference(const pxg_problem *problem, pxg_cpu_code *code, pxg_error *error) {
    code->rows = reference_rows;
    return pxg_potential_atoms(problem, &code->tables, error);
}

static pxg_status opencl(const pxg_problem *problem, const pxg_launch_request *request,
                         pxg_launch *launch, pxg_error *error) {
    void *atoms = NULL;
    if (pxg_potential_atoms(problem, &atoms, error) != PXG_OK) {
        return PXG_FAILED;
    }
    const pxg_pairs_work work = {
        .law = pxg_potential_law_cl,
        .output = problem->input,
        .source_count = pxg_potential_atom_count(problem),
        .table = atoms,
        .constants = {pxg_potential_spacing(problem->input), PXG_POTENTIAL_RADIUS_SQUARED,
                      -pxg_potential_kappa(problem), pxg_potential_decay(problem)}};
    pxg_pairs_plan(&work, problem->input, request, launch);
    return PXG_OK;
}

const pxg_operation pxg_potential_operation = {
    .name = "potential",
    .help =
        "sums the screened Coulomb potential of atoms over a surface, whose heights are the input",
    .params =
        {
            [PXG_POTENTIAL_ATOMS] = {.name = "atoms",
                                     .help = "how many charges fill the unit cube",
                                     .kind = PXG_PARAM_INTEGER,
                                     .default_text = "256",
                                     .minimum = 1,
                                     .maximum = PXG_PAIRS_MOST_SOURCES},
            [PXG_POTENTIAL_KAPPA] = {.name = "kappa",
                                     .help = "the inverse of the Debye length; 0 is no screening",
                                     .kind = PXG_PARAM_REAL,
                                     .default_text = "1",
                                     .minimum = 0,
                                     .maximum = 100},
        },
    .input_count = 1,
    .types = PXG_BIT(PXG_F32),
    .channels = PXG_BIT(1),
    .usual_type = PXG_F32,
    .usual_channels = 1,
    .describe = describe,
    .reference = reference,
    .cpu = pxg_potential_cpu,
    .opencl = opencl,
};
