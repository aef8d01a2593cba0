#include "sobel/sobel.h"

#include "builtin.h"
#include "common/isa.h"
#include "common/reference_runs.h"
#include "common/stencil.h"

#include <float.h>

extern const char pxg_sobel_formula_cl[];
extern const char pxg_sobel_tuned_cl[];

PXG_ISA_DISPATCH(pxg_sobel_cpu)

enum { SIDE = 3, ROWS = 4, RUN = 1024 /* elements */ };

static pxg_status describe(const pxg_problem *problem, pxg_description *description,
                           pxg_error *error) {
    (void)error;
    description->output.type = pxg_sobel_output_type(problem->input.type);
    description->gain = 8;
    if (problem->input.type == PXG_F32) {
        /* In any order, five additions and the reference each round by half an epsilon of at most
         * 8 peaks. A device may also flush denormal inputs, whose weights come to 8, and sums. */
        description->bound.of_input_peak = 24 * (double)FLT_EPSILON;
        description->bound.absolute = 16 * (double)FLT_MIN;
    }
    return PXG_OK;
}

static void reference_run(const pxg_call *call, int32_t x, int32_t y, int32_t pixels) {
    static const double along_x[SIDE][SIDE] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
    const bool transposed = call->problem->params[PXG_SOBEL_AXIS].choice == PXG_SOBEL_Y;
    const pxg_shape shape = call->output.shape;
    const size_t channels = (size_t)shape.channels;
    const size_t count = (size_t)pixels * channels;
    double sums[RUN] = {0};
    for (size_t j = 0; j < SIDE; j++) {
        double line[RUN + SIDE * PXG_MAX_CHANNELS];
        pxg_read_clamped(&call->inputs[0], x - 1, y + (int64_t)j - 1, pixels + SIDE - 1, line);
        for (size_t i = 0; i < SIDE; i++) {
            double weight = transposed ? along_x[i][j] : along_x[j][i];
            for (size_t n = 0; n < count; n++) {
                sums[n] += weight * line[n + i * channels];
            }
        }
    }
    for (size_t n = 0; n < count; n++) {
        pxg_element_set(pxg_image_row(&call->output, y), shape.type, (size_t)x * channels + n,
                        sums[n]);
    }
}

static void reference_rows(const pxg_call *call, int32_t first, int32_t end) {
    pxg_reference_runs(call, first, end, RUN, reference_run);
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
                                 .output_type = pxg_sobel_output_type(problem->input.type),
                                 .width = SIDE,
                                 .height = SIDE,
                                 .rows = ROWS};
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
    .cpu = pxg_sobel_cpu,
    .opencl = opencl,
};
