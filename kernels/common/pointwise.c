#include "common/pointwise.h"

#include "common/opencl.h"

extern const char pxg_common_pointwise_at_cl[];
extern const char pxg_common_pointwise_plain_cl[];
extern const char pxg_common_pointwise_spans_cl[];
extern const char pxg_common_pointwise_strip_cl[];

enum {
    GPU_GROUP_ITEMS = 128,
    GPU_ITEM_SPANS = 2,
    STRIP_BYTES = 64 << 10,
    STREAM_FROM_BYTES = 4 << 20
};

/* What the tuned kernels work along: each row, or all of them as one when none is padded. */
typedef struct {
    uint64_t length; /* in output elements */
    int32_t count;
} runs;

static runs runs_of(const pxg_pointwise *operation, const pxg_launch_request *request) {
    bool packed = request->output.pitch_bytes == pxg_shape_row_bytes(operation->output);
    for (size_t i = 0; i < operation->input_count; i++) {
        packed = packed && request->inputs[i].pitch_bytes == pxg_shape_row_bytes(operation->input);
    }
    size_t length = pxg_shape_row_elements(operation->output);
    int32_t height = operation->output.height;
    return packed ? (runs){length * (size_t)height, 1} : (runs){length, height};
}

static void begin(const pxg_pointwise *operation, const pxg_launch_request *request,
                  pxg_launch *launch, bool tuned) {
    pxg_shape input = operation->input;
    pxg_shape output = operation->output;
    if (tuned) { /* channels that are treated alike make a longer row, not another program */
        input.channels /= output.channels;
        output.channels = 1;
    }
    pxg_opencl_begin(launch, request, input, operation->source);
    pxg_opencl_output_shape(launch, output);
    pxg_launch_define(launch, "INPUTS", (long long)operation->input_count);
}

/* With one input, both of a kernel's sources are that one. */
static void append_operands(const pxg_pointwise *operation, const pxg_launch_request *request,
                            pxg_launch *launch) {
    pxg_opencl_input(launch, request, operation->input_count - 1);
    pxg_launch_value(launch, &operation->constants, sizeof operation->constants);
}

static void plan_tuned(const pxg_pointwise *operation, const pxg_launch_request *request,
                       pxg_launch *launch) {
    runs work = runs_of(operation, request);
    size_t element_bytes = pxg_type_bytes(operation->input.type);
    size_t operands = (size_t)(operation->input.channels / operation->output.channels);
    size_t item_elements = STRIP_BYTES / element_bytes;
    size_t group_items = 1;
    pxg_launch_source(launch, pxg_common_pointwise_at_cl);
    if (request->gpu) {
        size_t steps = pxg_divide_up(GPU_ITEM_SPANS, operands * operation->input_count);
        item_elements = steps * PXG_SPAN_BYTES / element_bytes;
        group_items = GPU_GROUP_ITEMS;
        pxg_opencl_spans(launch, pxg_opencl_rows_aligned(request, work.count), 0);
        pxg_launch_source(launch, pxg_common_pointwise_spans_cl);
        pxg_launch_define(launch, "STEPS", (long long)steps);
    } else {
        pxg_launch_source(launch, pxg_common_pointwise_strip_cl);
        pxg_launch_define(launch, "STRIP", (long long)item_elements);
        pxg_launch_define(launch, "STREAM",
                          pxg_shape_bytes(operation->output) >= STREAM_FROM_BYTES);
    }
    const size_t items[2] = {pxg_divide_up(work.length, item_elements), (size_t)work.count};
    const size_t group[2] = {group_items, 1};
    pxg_launch_pass(launch, request, request->gpu ? "pointwise_spans" : "pointwise_strip", items,
                    group);
    pxg_opencl_input(launch, request, 0);
    pxg_opencl_output(launch, request);
    pxg_launch_value(launch, &work.length, sizeof work.length);
    pxg_launch_int(launch, work.count);
}

void pxg_pointwise_plan(const pxg_pointwise *operation, const pxg_launch_request *request,
                        pxg_launch *launch) {
    bool tuned = !request->plain && !request->images;
    begin(operation, request, launch, tuned);
    if (tuned) {
        plan_tuned(operation, request, launch);
    } else {
        pxg_launch_source(launch, pxg_common_pointwise_plain_cl);
        pxg_opencl_pixel_pass(launch, request, "pointwise_plain", operation->output);
    }
    append_operands(operation, request, launch);
}
