#include "in_range/in_range.h"

#include "builtin.h"
#include "common/isa.h"
#include "common/pointwise.h"

#include <float.h>
#include <math.h>

extern const char pxg_in_range_formula_cl[];

PXG_ISA_DISPATCH(pxg_in_range_cpu)

/* PXG_IN_RANGE_LOW or PXG_IN_RANGE_HIGH for one channel. */
static double end_of(const pxg_problem *problem, size_t param, int32_t channel) {
    double end = pxg_param_numbers(problem, param)[problem->params[param].width > 1 ? channel : 0];
    return problem->input.type == PXG_F32 ? (float)end : end;
}

static pxg_status describe(const pxg_problem *problem, pxg_description *description,
                           pxg_error *error) {
    int32_t channels = problem->input.channels;
    for (size_t param = PXG_IN_RANGE_LOW; param <= PXG_IN_RANGE_HIGH; param++) {
        int32_t count = problem->params[param].width;
        if (count != 1 && count != channels) {
            return pxg_fail(error,
                            "%s has %d numbers, but the image has %d channel%s: give one number "
                            "for all, or one for each",
                            pxg_in_range_operation.params[param].name, count, channels,
                            channels == 1 ? "" : "s");
        }
    }
    for (int32_t channel = 0; channel < channels; channel++) {
        double low = end_of(problem, PXG_IN_RANGE_LOW, channel);
        double high = end_of(problem, PXG_IN_RANGE_HIGH, channel);
        if (low > high) {
            return pxg_fail(error,
                            "low (%g) is above high (%g) in channel %d, so no pixel could be in "
                            "range: state both, the smaller as low",
                            low, high, channel);
        }
    }
    description->output = pxg_pointwise_plane(problem->input, PXG_U8);
    return PXG_OK;
}

static double mask(const pxg_problem *problem, const double *pixel, const double *unused) {
    (void)unused;
    int inside = 1;
    for (int32_t channel = 0; channel < problem->input.channels; channel++) {
        inside &= pixel[channel] >= end_of(problem, PXG_IN_RANGE_LOW, channel);
        inside &= pixel[channel] <= end_of(problem, PXG_IN_RANGE_HIGH, channel);
    }
    return inside * UINT8_MAX;
}

PXG_POINTWISE_REFERENCE(reference, 1, mask)

pxg_range pxg_range_of(const pxg_problem *problem) {
    pxg_range range = {0};
    for (int32_t channel = 0; channel < problem->input.channels; channel++) {
        double low = end_of(problem, PXG_IN_RANGE_LOW, channel);
        double high = end_of(problem, PXG_IN_RANGE_HIGH, channel);
        bool empty = false;
        if (problem->input.type != PXG_F32) {
            low = fmax(ceil(low), 0);
            high = fmin(floor(high), problem->input.type == PXG_U8 ? UINT8_MAX : UINT16_MAX);
            empty = low > high;
        }
        range.low[channel] = empty ? 1 : (float)low;
        range.high[channel] = empty ? 0 : (float)high;
    }
    return range;
}

static pxg_status opencl(const pxg_problem *problem, const pxg_launch_request *request,
                         pxg_launch *launch, pxg_error *error) {
    (void)error;
    pxg_range range = pxg_range_of(problem);
    pxg_pointwise operation = {.source = pxg_in_range_formula_cl,
                               .input_count = 1,
                               .input = problem->input,
                               .output = pxg_pointwise_plane(problem->input, PXG_U8)};
    for (size_t i = 0; i < PXG_POINTWISE_CONSTANTS; i++) {
        float end = (i % 2 ? range.high : range.low)[i / 2];
        if (problem->input.type == PXG_F32) {
            operation.constants.real[i] = end;
        } else { /* an empty range becomes one that no level is in */
            operation.constants.whole[i] = range.low[i / 2] > range.high[i / 2] ? -1 : (int32_t)end;
        }
    }
    pxg_pointwise_plan(&operation, request, launch);
    return PXG_OK;
}

const pxg_operation pxg_in_range_operation = {
    .name = "in_range",
    .help = "a u8 mask: 255 where every channel is from low to high, ends included",
    .params =
        {
            [PXG_IN_RANGE_LOW] = {.name = "low",
                                  .help = "one number for all channels, or one for each",
                                  .kind = PXG_PARAM_LIST,
                                  .default_text = "0.25",
                                  .minimum = -FLT_MAX,
                                  .maximum = FLT_MAX},
            [PXG_IN_RANGE_HIGH] = {.name = "high",
                                   .help = "one number for all channels, or one for each",
                                   .kind = PXG_PARAM_LIST,
                                   .default_text = "200",
                                   .minimum = -FLT_MAX,
                                   .maximum = FLT_MAX},
        },
    .input_count = 1,
    .types = PXG_ALL_TYPES,
    .channels = PXG_ALL_CHANNELS,
    .usual_type = PXG_U8,
    .usual_channels = 3,
    .describe = describe,
    .reference = reference,
    .cpu = pxg_in_range_cpu,
    .opencl = opencl,
};
