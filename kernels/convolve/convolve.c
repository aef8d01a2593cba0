#include "convolve/convolve.h"

#include "builtin.h"
#include "common/isa.h"
#include "common/reference_runs.h"

#include <float.h>
#include <math.h>
#include <sys/param.h>

PXG_ISA_DISPATCH(pxg_convolve_cpu)

enum { LARGEST_TAP = 1000, RUN = 1024 /* elements */ };

static pxg_status describe(const pxg_problem *problem, pxg_description *description,
                           pxg_error *error) {
    pxg_convolve_weights weights;
    pxg_status status = pxg_convolve_weigh(problem, &weights, error);
    if (status != PXG_OK) {
        return status;
    }
    const int32_t count = weights.width * weights.height;
    double gain = 0;
    for (int32_t i = 0; i < count; i++) {
        gain += fabs(weights.real[i]);
    }
    description->gain = gain;
    if (problem->input.type == PXG_F32) {
        /* A term is rounded once as a weight and at most `count` times on its way into the sum, by
         * half an epsilon each; the reference is rounded too. A device may also flush every weight,
         * input, product and sum that is denormal. */
        description->bound.of_input_peak =
            gain * (count + 3) * (double)FLT_EPSILON / 2 + count * (double)FLT_MIN;
        description->bound.absolute = (2 * count + gain) * (double)FLT_MIN;
    }
    return PXG_OK;
}

static double finished(double sum, pxg_type type) {
    if (type == PXG_F32) {
        return sum;
    }
    double peak = type == PXG_U8 ? UINT8_MAX : UINT16_MAX;
    return rint(sum < 0 ? 0 : MIN(sum, peak));
}

/* `pixels` of row y, from x. Doubles hold the integer formula exactly. */
static void reference_run(const pxg_call *call, int32_t x, int32_t y, int32_t pixels) {
    const pxg_convolve_weights *weights = call->tables;
    const pxg_shape shape = call->output.shape;
    const size_t channels = (size_t)shape.channels;
    const size_t count = (size_t)pixels * channels;
    double sums[RUN] = {0};
    for (int32_t j = 0; j < weights->height; j++) {
        double line[RUN + PXG_CONVOLVE_MAX_SIDE * PXG_MAX_CHANNELS];
        pxg_read_clamped(&call->inputs[0], x - weights->width / 2,
                         (int64_t)y + j - weights->height / 2, pixels + weights->width - 1, line);
        for (int32_t i = 0; i < weights->width; i++) {
            double weight = weights->real[i * weights->height + j];
            for (size_t n = 0; n < count; n++) {
                sums[n] += weight * line[n + (size_t)i * channels];
            }
        }
    }
    for (size_t n = 0; n < count; n++) {
        pxg_element_set(pxg_image_row(&call->output, y), shape.type, (size_t)x * channels + n,
                        finished(sums[n], shape.type));
    }
}

static void reference_rows(const pxg_call *call, int32_t first, int32_t end) {
    pxg_reference_runs(call, first, end, RUN, reference_run);
}

static pxg_status reference(const pxg_problem *problem, pxg_cpu_code *code, pxg_error *error) {
    code->rows = reference_rows;
    return pxg_convolve_tables(problem, code, error);
}

const pxg_operation pxg_convolve_operation = {
    .name = "convolve",
    .help = "correlates with a matrix of taps; integers saturate",
    .params = {[PXG_CONVOLVE_TAPS] = {.name = "taps",
                                      .help = "up to 31x31, anchored at half their size",
                                      .kind = PXG_PARAM_MATRIX,
                                      .default_text = "[[0,-1,0],[-1,5,-1],[0,-1,0]]",
                                      .minimum = -LARGEST_TAP,
                                      .maximum = LARGEST_TAP}},
    .input_count = 1,
    .types = PXG_ALL_TYPES,
    .channels = PXG_ALL_CHANNELS,
    .usual_type = PXG_U8,
    .usual_channels = 3,
    .describe = describe,
    .reference = reference,
    .cpu = pxg_convolve_cpu,
    .opencl = pxg_convolve_opencl,
};
