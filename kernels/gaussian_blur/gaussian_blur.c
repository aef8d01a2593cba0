#include "gaussian_blur/gaussian_blur.h"

#include "builtin.h"
#include "common/border.h"
#include "common/isa.h"
#include "common/ksize.h"
#include "common/reference.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

PXG_ISA_DISPATCH(pxg_gaussian_cpu)

enum { MOST_BORDER_ELEMENTS = PXG_GAUSSIAN_MAX_RADIUS * PXG_MAX_CHANNELS };

static pxg_status describe(const pxg_problem *problem, pxg_description *description,
                           pxg_error *error) {
    int ksize = (int)problem->params[PXG_GAUSSIAN_KSIZE].number;
    description->gain = 1;
    if (problem->input.type == PXG_F32) {
        /* In each of two passes a term is rounded once as a weight and at most ksize times on its
         * way into the sum, by half an epsilon each; the reference is rounded too. A device may
         * also flush every product and sum that is denormal. */
        description->bound.of_input_peak = (ksize + 2) * (double)FLT_EPSILON;
        description->bound.absolute = 4 * ksize * (double)FLT_MIN;
    }
    return pxg_check_ksize(ksize, error);
}

/* Doubles hold the integer formula exactly: its sums stay below 2^49. */
static double weight(const pxg_gaussian *weights, pxg_type type, int32_t k) {
    return type == PXG_F32 ? weights->real[abs(k)] : weights->whole[abs(k)];
}

/* No sum is negative, so the cast rounds down. */
static void round_sums(double *sums, size_t count, pxg_type type, int32_t shift) {
    const double half = 0.5;
    double scale = ldexp(1, -shift);
    for (size_t i = 0; type != PXG_F32 && i < count; i++) {
        sums[i] = (int32_t)(sums[i] * scale + half);
    }
}

static void reference_down(const pxg_image *input, const pxg_gaussian *weights, int32_t y,
                           double *middle) {
    pxg_shape shape = input->shape;
    size_t count = pxg_shape_row_elements(shape);
    memset(middle, 0, count * sizeof *middle);
    for (int32_t k = -weights->radius; k <= weights->radius; k++) {
        const void *row = pxg_image_row(input, pxg_clamp((int64_t)y + k, shape.height));
        PXG_FOR_TYPE(shape.type, pxg_row_add, middle, weight(weights, shape.type, k), row, count);
    }
    round_sums(middle, count, shape.type, weights->weight_bits - weights->middle_bits);
}

/* `middle` has room for a radius of pixels on either side, where the edge pixels are repeated. */
static void reference_along(double *middle, const pxg_gaussian *weights, pxg_shape shape,
                            double *restrict sums) {
    ptrdiff_t count = (ptrdiff_t)pxg_shape_row_elements(shape);
    ptrdiff_t channels = shape.channels;
    for (ptrdiff_t i = 0; i < weights->radius * channels; i++) {
        middle[-1 - i] = middle[channels - 1 - i];
        middle[count + i] = middle[count - channels + i];
    }
    memset(sums, 0, (size_t)count * sizeof *sums);
    for (int32_t k = -weights->radius; k <= weights->radius; k++) {
        double tap = weight(weights, shape.type, k);
        for (ptrdiff_t i = 0; i < count; i++) {
            sums[i] += tap * middle[i + k * channels];
        }
    }
    round_sums(sums, (size_t)count, shape.type, weights->weight_bits + weights->middle_bits);
}

static void reference_rows(const pxg_call *call, int32_t first, int32_t end) {
    pxg_shape shape = call->output.shape;
    size_t count = pxg_shape_row_elements(shape);
    double *sums = call->scratch;
    double *middle = sums + count + MOST_BORDER_ELEMENTS;
    for (int32_t y = first; y < end; y++) {
        reference_down(&call->inputs[0], call->tables, y, middle);
        reference_along(middle, call->tables, shape, sums);
        PXG_FOR_TYPE(shape.type, pxg_row_set, pxg_image_row(&call->output, y), sums, count);
    }
}

static pxg_status reference(const pxg_problem *problem, pxg_cpu_code *code, pxg_error *error) {
    code->rows = reference_rows;
    code->scratch_bytes =
        2 * (pxg_shape_row_elements(problem->input) + MOST_BORDER_ELEMENTS) * sizeof(double);
    return pxg_gaussian_tables(problem, code, error);
}

const pxg_operation pxg_gaussian_blur_operation = {
    .name = "gaussian_blur",
    .help = "blurs with a sampled, normalised Gaussian",
    .params =
        {
            [PXG_GAUSSIAN_KSIZE] = {.name = "ksize",
                                    .help = "the window's width and height; odd",
                                    .kind = PXG_PARAM_INTEGER,
                                    .default_text = "3",
                                    .minimum = 3,
                                    .maximum = 2 * PXG_GAUSSIAN_MAX_RADIUS + 1},
            [PXG_GAUSSIAN_SIGMA] = {.name = "sigma",
                                    .help = "in pixels; 0 means 0.15 * ksize + 0.35",
                                    .kind = PXG_PARAM_REAL,
                                    .default_text = "0",
                                    .minimum = 0,
                                    .maximum = 1000},
        },
    .input_count = 1,
    .types = PXG_ALL_TYPES,
    .channels = PXG_ALL_CHANNELS,
    .usual_type = PXG_U8,
    .usual_channels = 3,
    .describe = describe,
    .reference = reference,
    .cpu = pxg_gaussian_cpu,
    .opencl = pxg_gaussian_opencl,
};
