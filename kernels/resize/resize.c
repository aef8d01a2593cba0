/* resize: its description and reference. The formula is in resize.h. */
#include "resize/resize.h"

#include "builtin.h"
#include "common/border.h"
#include "common/isa.h"

#include <float.h>

PXG_ISA_DISPATCH(pxg_resize_cpu)

/* A sum of n products rounds each term n times at most, and its weight once. Each rounding moves
 * the result by under an ulp of the terms' magnitudes, or flushes a denormal. */
static pxg_bound float_bound(resize_scale x, resize_scale y, double gain) {
    double roundings = (resize_scale_taps(x) + 1) + (resize_scale_taps(y) + 1) + 1;
    return (pxg_bound){
        .absolute = 2 * roundings * gain * FLT_MIN,
        .of_input_peak = x.filter == RESIZE_NEAREST ? 0 : roundings * gain * FLT_EPSILON,
    };
}

static pxg_status describe(const pxg_problem *problem, pxg_description *description,
                           pxg_error *error) {
    resize_scale x = resize_scale_x(problem);
    resize_scale y = resize_scale_y(problem);
    if (x.inputs > RESIZE_MAX_SIDE || y.inputs > RESIZE_MAX_SIDE || x.outputs > RESIZE_MAX_SIDE ||
        y.outputs > RESIZE_MAX_SIDE) {
        return pxg_fail(error, "resize takes sides of up to %d pixels, not %dx%d to %dx%d",
                        RESIZE_MAX_SIDE, x.inputs, y.inputs, x.outputs, y.outputs);
    }
    description->output.width = x.outputs;
    description->output.height = y.outputs;
    description->gain = resize_filter_overshoots(x.filter) ? RESIZE_MAX_GAIN * RESIZE_MAX_GAIN : 1;
    if (problem->input.type == PXG_F32) {
        description->bound = float_bound(x, y, description->gain);
    }
    return PXG_OK;
}

static int64_t round_shift(int64_t sum, int32_t shift) {
    return (sum + ((int64_t)1 << (shift - 1))) >> shift;
}

static inline void add_row(pxg_type type, int64_t *restrict sums, int64_t weight, const void *row,
                           size_t count) {
    for (size_t i = 0; i < count; i++) {
        sums[i] +=
            weight * (type == PXG_U8 ? ((const uint8_t *)row)[i] : ((const uint16_t *)row)[i]);
    }
}

static void integer_down(const pxg_image *input, const resize_formula *formula, int32_t y,
                         int64_t *restrict middle) {
    size_t elements = pxg_shape_row_elements(input->shape);
    resize_window rows = formula->y.windows[y];
    memset(middle, 0, elements * sizeof *middle);
    for (int32_t tap = 0; tap < rows.count; tap++) {
        add_row(input->shape.type, middle, resize_formula_weight(formula, &formula->y, y, tap),
                pxg_image_row(input, rows.first + tap), elements);
    }
    for (size_t i = 0; i < elements; i++) {
        middle[i] = round_shift(middle[i], formula->y.shift);
    }
}

static void integer_along(const int64_t *middle, const resize_formula *formula, pxg_shape shape,
                          void *restrict output) {
    size_t channels = (size_t)shape.channels;
    int32_t levels = shape.type == PXG_U8 ? UINT8_MAX + 1 : UINT16_MAX + 1;
    for (int32_t x = 0; x < shape.width; x++) {
        resize_window columns = formula->x.windows[x];
        for (size_t channel = 0; channel < channels; channel++) {
            int64_t sum = 0;
            for (int32_t tap = 0; tap < columns.count; tap++) {
                sum += resize_formula_weight(formula, &formula->x, x, tap) *
                       middle[(size_t)(columns.first + tap) * channels + channel];
            }
            pxg_element_set(output, shape.type, (size_t)x * channels + channel,
                            pxg_clamp(round_shift(sum, formula->x.shift), levels));
        }
    }
}

static void float_row(const pxg_call *call, int32_t y) {
    const resize_formula *formula = call->tables;
    size_t channels = (size_t)call->output.shape.channels;
    size_t elements = pxg_shape_row_elements(call->inputs[0].shape);
    double *middle = call->scratch;

    memset(middle, 0, elements * sizeof *middle);
    resize_window rows = formula->y.windows[y];
    for (int32_t tap = 0; tap < rows.count; tap++) {
        const float *row = pxg_image_row(&call->inputs[0], rows.first + tap);
        double weight = formula->y.real_weights[resize_axis_index(&formula->y, y, tap)];
        for (size_t i = 0; i < elements; i++) {
            middle[i] += weight * row[i];
        }
    }

    float *output = pxg_image_row(&call->output, y);
    for (int32_t x = 0; x < call->output.shape.width; x++) {
        resize_window columns = formula->x.windows[x];
        for (size_t channel = 0; channel < channels; channel++) {
            double sum = 0;
            for (int32_t tap = 0; tap < columns.count; tap++) {
                sum += formula->x.real_weights[resize_axis_index(&formula->x, x, tap)] *
                       middle[(size_t)(columns.first + tap) * channels + channel];
            }
            output[(size_t)x * channels + channel] = (float)sum;
        }
    }
}

static void reference_rows(const pxg_call *call, int32_t first, int32_t end) {
    for (int32_t y = first; y < end; y++) {
        if (call->output.shape.type == PXG_F32) {
            float_row(call, y);
        } else {
            integer_down(&call->inputs[0], call->tables, y, call->scratch);
            integer_along(call->scratch, call->tables, call->output.shape,
                          pxg_image_row(&call->output, y));
        }
    }
}

pxg_status resize_reference(const pxg_problem *problem, pxg_cpu_code *code, pxg_error *error) {
    code->rows = reference_rows;
    code->scratch_bytes = pxg_shape_row_elements(problem->input) * sizeof(int64_t);
    code->tables = resize_formula_new(problem, error);
    return code->tables ? PXG_OK : PXG_FAILED;
}

static const char *const filter_names[RESIZE_FILTER_COUNT + 1] = {
    [RESIZE_NEAREST] = "nearest", [RESIZE_BILINEAR] = "bilinear", [RESIZE_AREA] = "area",
    [RESIZE_BOX] = "box",         [RESIZE_MITCHELL] = "mitchell", [RESIZE_LANCZOS3] = "lanczos3",
};

const pxg_operation pxg_resize_operation = {
    .name = "resize",
    .help = "resamples the image to another size",
    .params =
        {
            [RESIZE_PARAM_TO] = {.name = "to",
                                 .help = "the output's exact size: WxH, or a percentage",
                                 .kind = PXG_PARAM_SIZE,
                                 .default_text = "50%"},
            [RESIZE_PARAM_FILTER] = {.name = "filter",
                                     .help = "how input pixels are weighted",
                                     .kind = PXG_PARAM_CHOICE,
                                     .default_text = "bilinear",
                                     .choices = filter_names},
        },
    .input_count = 1,
    .types = PXG_ALL_TYPES,
    .channels = PXG_ALL_CHANNELS,
    .usual_type = PXG_U8,
    .usual_channels = 3,
    .describe = describe,
    .reference = resize_reference,
    .cpu = pxg_resize_cpu,
    .opencl = resize_opencl,
};
