#include "common/opencl.h"

extern const char pxg_common_floats_cl[];
extern const char pxg_common_prelude_cl[];
extern const char pxg_common_span_cl[];

void pxg_opencl_begin(pxg_launch *launch, const pxg_launch_request *request, pxg_shape shape,
                      const char *source) {
    pxg_launch_source(launch, pxg_common_prelude_cl);
    pxg_launch_source(launch, source);
    pxg_launch_define(launch, "TYPE", shape.type);
    pxg_launch_define(launch, "CHANNELS", shape.channels);
    pxg_launch_define(launch, "IMAGES", request->images);
}

void pxg_opencl_output_shape(pxg_launch *launch, pxg_shape output) {
    pxg_launch_define(launch, "OUTPUT_TYPE", output.type);
    pxg_launch_define(launch, "OUTPUT_CHANNELS", output.channels);
}

void pxg_opencl_floats(pxg_launch *launch, size_t lanes, const char *source) {
    pxg_launch_source(launch, pxg_common_floats_cl);
    pxg_launch_source(launch, source);
    pxg_launch_define(launch, "LANES", (long long)lanes);
}

static void append_layout(pxg_launch *launch, const pxg_launch_request *request,
                          pxg_layout layout) {
    if (!request->images) {
        pxg_launch_int(launch, (int32_t)layout.offset_bytes);
        pxg_launch_int(launch, (int32_t)layout.pitch_bytes);
    }
}

void pxg_opencl_input(pxg_launch *launch, const pxg_launch_request *request, size_t index) {
    pxg_launch_argument(launch, PXG_ARGUMENT_INPUT, index);
    append_layout(launch, request, request->inputs[index]);
}

void pxg_opencl_output(pxg_launch *launch, const pxg_launch_request *request) {
    pxg_launch_argument(launch, PXG_ARGUMENT_OUTPUT, 0);
    append_layout(launch, request, request->output);
}

void pxg_opencl_images(pxg_launch *launch, const pxg_launch_request *request, pxg_shape output) {
    pxg_opencl_input(launch, request, 0);
    pxg_opencl_output(launch, request);
    pxg_launch_int(launch, output.width);
    pxg_launch_int(launch, output.height);
}

void pxg_opencl_pixel_pass(pxg_launch *launch, const pxg_launch_request *request, const char *entry,
                           pxg_shape output) {
    const size_t items[2] = {(size_t)output.width, (size_t)output.height};
    const size_t group[2] = {32, 8};
    pxg_launch_pass(launch, request, entry, items, group);
    pxg_opencl_images(launch, request, output);
}

void pxg_opencl_group_pass(pxg_launch *launch, const pxg_launch_request *request, const char *entry,
                           const size_t groups[2], size_t items) {
    const size_t group[2] = {items, 1};
    pxg_pass *pass = pxg_launch_pass(launch, request, entry, groups, group);
    for (size_t axis = 0; axis < 2; axis++) {
        pass->global_size[axis] = groups[axis] * pass->local_size[axis];
    }
}

static bool layout_aligned(pxg_layout layout, int32_t height) {
    return layout.offset_bytes % PXG_SPAN_BYTES == 0 &&
           (height == 1 || layout.pitch_bytes % PXG_SPAN_BYTES == 0);
}

bool pxg_opencl_rows_aligned(const pxg_launch_request *request, int32_t height) {
    bool aligned = layout_aligned(request->output, height);
    for (size_t i = 0; i < PXG_MAX_INPUTS; i++) { /* an absent input's layout is zeros */
        aligned = aligned && layout_aligned(request->inputs[i], height);
    }
    return aligned;
}

void pxg_opencl_spans(pxg_launch *launch, bool aligned, size_t margin_words) {
    pxg_launch_source(launch, pxg_common_span_cl);
    pxg_launch_define(launch, "ALIGNED", aligned);
    pxg_launch_define(launch, "MARGIN", (long long)margin_words);
}
