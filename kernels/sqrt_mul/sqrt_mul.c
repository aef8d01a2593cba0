/* sqrt_mul: sqrt(a) * scale for each element, with `scale` rounded to float. */
#include "builtin.h"
#include "common/isa.h"
#include "common/pointwise.h"

#include <float.h>
#include <math.h>

extern const char pxg_sqrt_mul_formula_cl[];

enum { FLOPS_PER_ELEMENT = 2 };

PXG_ISA_DISPATCH(pxg_sqrt_mul_cpu)

static float scale_of(const pxg_problem *problem) {
    return (float)problem->params[0].number;
}

static pxg_status describe(const pxg_problem *problem, pxg_description *description,
                           pxg_error *error) {
    (void)error;
    /* OpenCL's root may be off by 3 ulp, and the product and the reference are rounded by half an
     * epsilon each. A device may flush a denormal input or product. */
    description->bound.relative = 4.5 * (double)FLT_EPSILON;
    description->bound.absolute = fmax(sqrt((double)FLT_MIN) * fabsf(scale_of(problem)), FLT_MIN);
    description->flops =
        FLOPS_PER_ELEMENT * (double)pxg_shape_row_elements(problem->input) * problem->input.height;
    return PXG_OK;
}

static double scaled_root(const pxg_problem *problem, const double *a, const double *unused) {
    (void)unused;
    return sqrt(*a) * scale_of(problem);
}

PXG_POINTWISE_REFERENCE(reference, 1, scaled_root)

static pxg_status opencl(const pxg_problem *problem, const pxg_launch_request *request,
                         pxg_launch *launch, pxg_error *error) {
    (void)error;
    const pxg_pointwise operation = {.source = pxg_sqrt_mul_formula_cl,
                                     .input_count = 1,
                                     .input = problem->input,
                                     .output = problem->input,
                                     .constants.real = {scale_of(problem)}};
    pxg_pointwise_plan(&operation, request, launch);
    return PXG_OK;
}

const pxg_operation pxg_sqrt_mul_operation = {
    .name = "sqrt_mul",
    .help = "sqrt(a) * scale for each element",
    .params = {{.name = "scale",
                .help = "multiplies each root",
                .kind = PXG_PARAM_REAL,
                .default_text = "2.5",
                .minimum = -1e18, /* no product can overflow */
                .maximum = 1e18}},
    .input_count = 1,
    .types = PXG_BIT(PXG_F32),
    .channels = PXG_ALL_CHANNELS,
    .usual_type = PXG_F32,
    .usual_channels = 1,
    .describe = describe,
    .reference = reference,
    .cpu = pxg_sqrt_mul_cpu,
    .opencl = opencl,
};
