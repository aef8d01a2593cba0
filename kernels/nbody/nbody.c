#include "nbody/nbody.h"

#include "builtin.h"
#include "common/isa.h"

extern const char pxg_nbody_law_cl[];

enum { AXES = 3, PAIR_FLOPS = 20 };

PXG_ISA_DISPATCH(pxg_nbody_cpu)

static pxg_shape output_of(pxg_shape input) {
    return (pxg_shape){input.width, input.height, AXES, PXG_F32};
}

static pxg_status describe(const pxg_problem *problem, pxg_description *description,
                           pxg_error *error) {
    double bodies = (double)problem->input.width * problem->input.height;
    if (bodies > PXG_PAIRS_MOST_SOURCES) {
        return pxg_fail(error,
                        "nbody takes at most %d bodies, one a pixel, and this size has %.0f: its "
                        "work grows with their square, so try 128x128",
                        PXG_PAIRS_MOST_SOURCES, bodies);
    }
    description->output = output_of(problem->input);
    description->bound.by_element = true;
    description->flops = PAIR_FLOPS * bodies * bodies;
    return PXG_OK;
}

typedef struct {
    double sums[AXES];
    double magnitudes[AXES];
    double flushes;
} acceleration;

static void add_body(acceleration *total, const float *self, const float *other,
                     double softening_squared) {
    const double d[AXES] = {(double)other[0] - self[0], (double)other[1] - self[1],
                            (double)other[2] - self[2]};
    double square = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + softening_squared;
    double distance = sqrt(square);
    double inverse_cube = 1 / (square * distance);
    double pull = other[AXES] * inverse_cube;
    for (size_t axis = 0; axis < AXES; axis++) {
        total->sums[axis] += pull * d[axis];
        total->magnitudes[axis] += fabs(pull * d[axis]);
    }
    /* What a flush would cost of the mass, of d, of the pull or a product before it, and of a sum.
     */
    bool overflows = square > PXG_SAFE_MAGNITUDE || fabs(pull) > PXG_SAFE_MAGNITUDE;
    total->flushes +=
        overflows ? INFINITY : 3 * (distance * inverse_cube + fabs(pull) + distance + 3);
}

static void reference_body(const pxg_call *call, int32_t x, int32_t y) {
    const pxg_image *bodies = &call->inputs[0];
    const float *self = (const float *)pxg_image_row(bodies, y) + (size_t)x * (AXES + 1);
    double softening_squared = pxg_nbody_softening_squared(call->problem);
    acceleration total = {0};
    for (int32_t row = 0; row < bodies->shape.height; row++) {
        const float *others = pxg_image_row(bodies, row);
        for (size_t i = 0; i < pxg_shape_row_elements(bodies->shape); i += AXES + 1) {
            add_body(&total, self, others + i, softening_squared);
        }
    }
    double roundings =
        PXG_NBODY_TERM_ROUNDINGS + pxg_pairs_roundings(pxg_nbody_count(call->problem));
    for (size_t axis = 0; axis < AXES; axis++) {
        pxg_store_bounded(call, y, (size_t)x * AXES + axis, total.sums[axis],
                          pxg_allowance(total.magnitudes[axis], roundings, total.flushes));
    }
}

static void reference_bodies(const pxg_call *call, int32_t first, int32_t end) {
    for (int32_t body = first; body < end; body++) {
        reference_body(call, body % call->output.shape.width, body / call->output.shape.width);
    }
}

static pxg_status reference(const pxg_problem *problem, pxg_cpu_code *code, pxg_error *error) {
    (void)error;
    code->rows = reference_bodies;
    code->parts = pxg_nbody_count(problem);
    return PXG_OK;
}

static pxg_status opencl(const pxg_problem *problem, const pxg_launch_request *request,
                         pxg_launch *launch, pxg_error *error) {
    (void)error;
    const pxg_pairs_work work = {.law = pxg_nbody_law_cl,
                                 .output = output_of(problem->input),
                                 .source_count = pxg_nbody_count(problem),
                                 .constants = {pxg_nbody_softening_squared(problem)}};
    pxg_pairs_plan(&work, problem->input, request, launch);
    return PXG_OK;
}

const pxg_operation pxg_nbody_operation = {
    .name = "nbody",
    .help = "gives each body's acceleration by all the others; a pixel is x, y, z and mass",
    .params = {[PXG_NBODY_SOFTENING] = {.name = "softening",
                                        .help = "a length whose square is added to each distance's",
                                        .kind = PXG_PARAM_REAL,
                                        .default_text = "0.01",
                                        .minimum = 1e-9,
                                        .maximum = 1e15}},
    .input_count = 1,
    .types = PXG_BIT(PXG_F32),
    .channels = PXG_BIT(AXES + 1),
    .usual_type = PXG_F32,
    .usual_channels = AXES + 1,
    .describe = describe,
    .reference = reference,
    .cpu = pxg_nbody_cpu,
    .opencl = opencl,
};
