/* vector_mix: (a + b) * (a + b) * (a / 2) for each pair of elements of two inputs. */
#include "builtin.h"
#include "common/isa.h"
#include "common/pointwise.h"

#include <float.h>

extern const char pxg_vector_mix_formula_cl[];

enum { FLOPS_PER_ELEMENT = 4 };

PXG_ISA_DISPATCH(pxg_vector_mix_cpu)

static pxg_status describe(const pxg_problem *problem, pxg_description *description,
                           pxg_error *error) {
    (void)error;
    /* Half an epsilon each for the sum, which counts twice, for two products and for the reference;
     * and 2.5 for a kernel that divides. A device may flush denormals on the way. */
    description->bound.relative = 5.5 * (double)FLT_EPSILON;
    description->bound.absolute = 4 * (double)FLT_MIN;
    description->flops =
        FLOPS_PER_ELEMENT * (double)pxg_shape_row_elements(problem->input) * problem->input.height;
    return PXG_OK;
}

static double mix(const pxg_problem *problem, const double *a, const double *b) {
    (void)problem;
    return (*a + *b) * (*a + *b) * (*a / 2);
}

PXG_POINTWISE_REFERENCE(reference, 2, mix)

static pxg_status opencl(const pxg_problem *problem, const pxg_launch_request *request,
                         pxg_launch *launch, pxg_error *error) {
    (void)error;
    const pxg_pointwise operation = {.source = pxg_vector_mix_formula_cl,
                                     .input_count = 2,
                                     .input = problem->input,
                                     .output = problem->input};
    pxg_pointwise_plan(&operation, request, launch);
    return PXG_OK;
}

const pxg_operation pxg_vector_mix_operation = {
    .name = "vector_mix",
    .help = "(a + b) * (a + b) * (a / 2) for each pair of elements of two inputs",
    .input_count = 2,
    .types = PXG_BIT(PXG_F32),
    .channels = PXG_ALL_CHANNELS,
    .usual_type = PXG_F32,
    .usual_channels = 1,
    .describe = describe,
    .reference = reference,
    .cpu = pxg_vector_mix_cpu,
    .opencl = opencl,
};
