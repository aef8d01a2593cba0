/* copy: the output is the input. Its speed is the bandwidth ceiling of every other operation. */
#include "builtin.h"
#include "common/isa.h"
#include "common/pointwise.h"

extern const char pxg_copy_formula_cl[];

PXG_ISA_DISPATCH(pxg_copy_cpu)

static pxg_status describe(const pxg_problem *problem, pxg_description *description,
                           pxg_error *error) {
    (void)problem;
    (void)error;
    description->gain = 1;
    return PXG_OK;
}

static void reference_rows(const pxg_call *call, int32_t first, int32_t end) {
    size_t row_bytes = pxg_shape_row_bytes(call->output.shape);
    for (int32_t y = first; y < end; y++) {
        memcpy(pxg_image_row(&call->output, y), pxg_image_row(&call->inputs[0], y), row_bytes);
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
    (void)error;
    pxg_shape shape = problem->input;
    if (!request->plain && !request->images) { /* one program serves every type */
        shape = (pxg_shape){(int32_t)pxg_shape_row_bytes(shape), shape.height, 1, PXG_U8};
    }
    const pxg_pointwise copy = {
        .source = pxg_copy_formula_cl, .input_count = 1, .input = shape, .output = shape};
    pxg_pointwise_plan(&copy, request, launch);
    return PXG_OK;
}

const pxg_operation pxg_copy_operation = {
    .name = "copy",
    .help = "copies the input: the bandwidth ceiling",
    .input_count = 1,
    .types = PXG_ALL_TYPES,
    .channels = PXG_ALL_CHANNELS,
    .usual_type = PXG_U8,
    .usual_channels = 3,
    .describe = describe,
    .reference = reference,
    .cpu = pxg_copy_cpu,
    .opencl = opencl,
};
