#include "sobel/sobel.h"

#include "builtin.h"
#include "common/border.h"
#include "common/stencil.h"

#include <float.h>

extern const char pxg_sobel_formula_cl[];
extern const char pxg_sobel_tuned_cl[];

static pxg_type output_type(pxg_type input) {
    return input == PXG_U8 ? PXG_S16 : PXG_F32;
}

static pxg_status describe(const pxg_problem *problem, pxg_description *description,
                           pxg_error *error) {
    (void)error;
    description->output.type = output_type(problem->input.type);
    if (problem->input.type == PXG_F32) {
        /* In any order, five additions and the reference each round by half an epsilon of at most
         * 8 peaks. A device may also flush denormal inputs, whose weights come to 8, and sums. */
        description->bound.of_input_peak = 24 * (double)FLT_EPSILON;
        description->bound.absolute = 16 * (double)FLT_MIN;
    }
    return PXG_OK;
}

static void reference_rows(const pxg_call *call, int32_t first, int32_t end) {
    const pxg_image *input = &call->inputs[0];
    const pxg_shape shape = input->shape;
    const bool along_x = call->problem->params[PXG_SOBEL_AXIS].choice == PXG_SOBEL_X;
    const size_t channels = (size_t)shape.channels;
    for (int32_t y = first; y < end; y++) {
        const void *rows[3];
        for (int32_t k = 0; k < 3; k++) {
            rows[k] = pxg_image_row(input, pxg_clamp(y + k - 1L, shape.height));
        }
        for (int32_t x = 0; x < shape.width; x++) {
            const int32_t columns[3] = {pxg_clamp(x - 1, shape.width), x,
                                        pxg_clamp(x + 1, shape.width)};
            for (size_t channel = 0; channel < channels; channel++) {
                double sum = 0;
                for (int across = 0; across < 3; across++) {
                    size_t before = (size_t)columns[along_x ? 0 : across] * channels + channel;
                    size_t after = (size_t)columns[along_x ? 2 : across] * channels + channel;
                    sum += (pxg_element_get(rows[along_x ? across : 2], shape.type, after) -
                            pxg_element_get(rows[along_x ? across : 0], shape.type, before)) *
                           (across == 1 ? 2 : 1);
                }
                pxg_element_set(pxg_image_row(&call->output, y), call->output.shape.type,
                                (size_t)x * channels + channel, sum);
            }
        }
    }
}

static pxg_status reference(const pxg_problem *problem, pxg_cpu_code *code, pxg_error *error) {
    (void)problem;
    (void)error;
    code->rows = reference_rows;
    return PXG_OK;
}

static pxg_status opencl(const pxg_problem *problem, const pxg_launch_request *request,
                         pxg_launch *launch, pxg_error *error) {
    const pxg_stencil stencil = {.formula = pxg_sobel_formula_cl,
                                 .tuned = pxg_sobel_tuned_cl,
                                 .output_type = output_type(problem->input.type),
                                 .width = 3,
                                 .height = 3,
                                 .rows = request->gpu ? 8 : 4,
                                 .loads_first = true};
    pxg_launch_define(launch, "AXIS", problem->params[PXG_SOBEL_AXIS].choice);
    return pxg_stencil_plan(&stencil, problem->input, request, launch, error);
}

static const char *const axes[] = {[PXG_SOBEL_X] = "x", [PXG_SOBEL_Y] = "y", NULL};

const pxg_operation pxg_sobel_operation = {
    .name = "sobel",
    .help = "takes the 3x3 derivative; u8 gives s16, and the other types f32",
    .params = {[PXG_SOBEL_AXIS] = {.name = "axis",
                                   .help = "the direction of the derivative",
                                   .kind = PXG_PARAM_CHOICE,
                                   .default_text = "x",
                                   .choices = axes}},
    .input_count = 1,
    .types = PXG_ALL_TYPES,
    .channels = PXG_ALL_CHANNELS,
    .usual_type = PXG_U8,
    .usual_channels = 1,
    .describe = describe,
    .reference = reference,
    .opencl = opencl,
};
