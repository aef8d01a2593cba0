#include "median/median.h"

#include "builtin.h"
#include "common/isa.h"
#include "common/reference_runs.h"
#include "common/stencil.h"

#include <float.h>

extern const char pxg_median_formula_cl[];
extern const char pxg_median_network_cl[];
extern const char pxg_median_tuned_cl[];

PXG_ISA_DISPATCH(pxg_median_cpu)

enum {
    RUN = 128, /* elements */
    ROWS = 4,
    DEEP_ROWS = 6, /* where a GPU has the registers for them */
};

static int32_t window_side(const pxg_problem *problem) {
    return (int32_t)problem->params[PXG_MEDIAN_KSIZE].number;
}

static pxg_status describe(const pxg_problem *problem, pxg_description *description,
                           pxg_error *error) {
    if (window_side(problem) % 2 == 0) {
        return pxg_fail(error, "ksize must be odd, so that the window has a centre: use 3 or 5");
    }
    description->gain = 1;
    if (problem->input.type == PXG_F32) {
        description->bound.absolute = FLT_MIN;
    }
    return PXG_OK;
}

/* Sorts many windows side by side, by selection, until the middle rank is known. */
static void select_middle(float values[][RUN], int32_t ranks, size_t count) {
    for (int32_t rank = 0; rank <= ranks / 2; rank++) {
        for (int32_t other = rank + 1; other < ranks; other++) {
            for (size_t i = 0; i < count; i++) {
                // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): a window has rows
                float a = values[rank][i];
                float b = values[other][i];
                values[rank][i] = a < b ? a : b;
                values[other][i] = b < a ? a : b;
            }
        }
    }
}

/* `pixels` of row y, from x. A float holds an element of any type. */
static void reference_run(const pxg_call *call, int32_t x, int32_t y, int32_t pixels) {
    const pxg_shape shape = call->output.shape;
    const size_t channels = (size_t)shape.channels;
    const size_t count = (size_t)pixels * channels;
    const int32_t side = window_side(call->problem);
    float values[PXG_MEDIAN_MAX_KSIZE * PXG_MEDIAN_MAX_KSIZE][RUN];
    for (int32_t j = 0; j < side; j++) {
        double line[RUN + PXG_MEDIAN_MAX_KSIZE * PXG_MAX_CHANNELS];
        pxg_read_clamped(&call->inputs[0], x - side / 2, (int64_t)y + j - side / 2,
                         pixels + side - 1, line);
        for (int32_t i = 0; i < side; i++) {
            pxg_row_set(PXG_F32, values[j * side + i], line + (size_t)i * channels, count);
        }
    }
    select_middle(values, side * side, count);
    for (size_t i = 0; i < count; i++) {
        pxg_element_set(pxg_image_row(&call->output, y), shape.type, (size_t)x * channels + i,
                        values[side * side / 2][i]);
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
    const int32_t side = window_side(problem);
    const int32_t signs[] = {1, -1};
    const bool deep = request->gpu && side == PXG_MEDIAN_MAX_KSIZE && problem->input.channels == 1;
    const pxg_stencil stencil = {.formula = pxg_median_formula_cl,
                                 .tuned = pxg_median_tuned_cl,
                                 .more_tuned = pxg_median_network_cl,
                                 .table = signs,
                                 .table_bytes = sizeof signs,
                                 .output_type = problem->input.type,
                                 .width = side,
                                 .height = side,
                                 .rows = deep ? DEEP_ROWS : ROWS,
                                 .own_block = problem->input.type != PXG_F32};
    pxg_launch_define(launch, "KSIZE", side);
    return pxg_stencil_plan(&stencil, problem->input, request, launch, error);
}

const pxg_operation pxg_median_operation = {
    .name = "median",
    .help = "takes each channel's median over a square window",
    .params = {[PXG_MEDIAN_KSIZE] = {.name = "ksize",
                                     .help = "the window's width and height; odd",
                                     .kind = PXG_PARAM_INTEGER,
                                     .default_text = "3",
                                     .minimum = 3,
                                     .maximum = PXG_MEDIAN_MAX_KSIZE}},
    .input_count = 1,
    .types = PXG_ALL_TYPES,
    .channels = PXG_ALL_CHANNELS,
    .usual_type = PXG_U8,
    .usual_channels = 3,
    .describe = describe,
    .reference = reference,
    .cpu = pxg_median_cpu,
    .opencl = opencl,
};
