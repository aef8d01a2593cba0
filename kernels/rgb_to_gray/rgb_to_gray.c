#include "rgb_to_gray/rgb_to_gray.h"

#include "builtin.h"
#include "common/isa.h"
#include "common/pointwise.h"

#include <float.h>

extern const char pxg_rgb_to_gray_formula_cl[];

PXG_ISA_DISPATCH(pxg_rgb_to_gray_cpu)

static pxg_status describe(const pxg_problem *problem, pxg_description *description,
                           pxg_error *error) {
    (void)error;
    description->output.channels = 1;
    description->gain = 1;
    if (problem->input.type == PXG_F32) {
        /* A term is rounded as a weight, as a product and in two sums, by half an epsilon each, and
         * so is the reference. A device may flush each denormal operand, product and sum. */
        description->bound.of_input_peak = 3 * (double)FLT_EPSILON;
        description->bound.absolute = 6 * (double)FLT_MIN;
    }
    return PXG_OK;
}

static double gray(const pxg_problem *problem, const double *pixel, const double *unused) {
    (void)unused;
    pxg_type type = problem->input.type;
    if (type != PXG_F32) {
        return pxg_gray_level(type, (uint32_t)pixel[0], (uint32_t)pixel[1], (uint32_t)pixel[2]);
    }
    pxg_gray_weights weights = pxg_gray_weights_of(type);
    return weights.real[0] * pixel[0] + weights.real[1] * pixel[1] + weights.real[2] * pixel[2];
}

PXG_POINTWISE_REFERENCE(reference, 1, gray)

static pxg_status opencl(const pxg_problem *problem, const pxg_launch_request *request,
                         pxg_launch *launch, pxg_error *error) {
    (void)error;
    pxg_shape shape = problem->input;
    pxg_gray_weights weights = pxg_gray_weights_of(shape.type);
    pxg_pointwise operation = {.source = pxg_rgb_to_gray_formula_cl,
                               .input_count = 1,
                               .input = shape,
                               .output = pxg_pointwise_plane(shape, shape.type)};
    for (size_t i = 0; i < PXG_COUNT(weights.real); i++) {
        if (shape.type == PXG_F32) {
            operation.constants.real[i] = (float)weights.real[i];
        } else {
            operation.constants.whole[i] = (int32_t)weights.whole[i];
        }
    }
    pxg_launch_define(launch, "WEIGHT_BITS", weights.bits);
    pxg_pointwise_plan(&operation, request, launch);
    return PXG_OK;
}

const pxg_operation pxg_rgb_to_gray_operation = {
    .name = "rgb_to_gray",
    .help = "0.299 R + 0.587 G + 0.114 B; a fourth channel is ignored",
    .input_count = 1,
    .types = PXG_ALL_TYPES,
    .channels = PXG_BIT(3) | PXG_BIT(4),
    .usual_type = PXG_U8,
    .usual_channels = 3,
    .describe = describe,
    .reference = reference,
    .cpu = pxg_rgb_to_gray_cpu,
    .opencl = opencl,
};
