#include "histogram/histogram.h"

#include "builtin.h"
#include "common/isa.h"
#include "common/opencl.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

extern const char pxg_histogram_deliver_cl[];
extern const char pxg_histogram_local_cl[];
extern const char pxg_histogram_plain_cl[];
extern const char pxg_histogram_strip_cl[];

enum {
    LOCAL_COLUMNS = 32, /* one for each bank of local memory */
    LOCAL_GROUP_ITEMS = 256,
    LOCAL_GROUPS_PER_UNIT = 3,
    LOCAL_GROUP_BYTES = 16 << 10, /* less does not repay clearing and adding up a group's table */
    STRIP_BYTES = 64 << 10,
    STRIPS_PER_UNIT = 4,
};

PXG_ISA_DISPATCH(pxg_histogram_cpu)

static pxg_shape output_shape(pxg_shape input) {
    return (pxg_shape){PXG_HISTOGRAM_BINS, 1, input.channels, PXG_U32};
}

static pxg_status describe(const pxg_problem *problem, pxg_description *description,
                           pxg_error *error) {
    uint64_t pixels = (uint64_t)problem->input.width * (uint64_t)problem->input.height;
    if (pixels > UINT32_MAX) {
        return pxg_fail(error, "%" PRIu64 " pixels could overflow a count: use at most %" PRIu32,
                        pixels, UINT32_MAX);
    }
    description->output = output_shape(problem->input);
    return PXG_OK;
}

void pxg_histogram_gather(const pxg_call *call, bool first) {
    const uint32_t *counts = call->scratch;
    uint32_t *totals = call->output.data;
    size_t length = pxg_shape_row_elements(call->output.shape);
    for (size_t i = 0; i < length; i++) {
        totals[i] = counts[i] + (first ? 0 : totals[i]);
    }
}

static void reference_rows(const pxg_call *call, int32_t first, int32_t end) {
    pxg_shape shape = call->inputs[0].shape;
    size_t channels = (size_t)shape.channels;
    uint32_t *counts = memset(call->scratch, 0, pxg_shape_bytes(call->output.shape));
    for (int32_t y = first; y < end; y++) {
        const uint8_t *row = pxg_image_row(&call->inputs[0], y);
        for (size_t channel = 0; channel < channels; channel++) {
            for (size_t x = 0; x < (size_t)shape.width; x++) {
                counts[row[x * channels + channel] * channels + channel]++;
            }
        }
    }
}

static pxg_status reference(const pxg_problem *problem, pxg_cpu_code *code, pxg_error *error) {
    (void)error;
    code->rows = reference_rows;
    code->gather = pxg_histogram_gather;
    code->scratch_bytes = pxg_shape_bytes(output_shape(problem->input));
    return PXG_OK;
}

/* Clears, counts and stores. The counts are in a buffer, since an image object takes no atomics. */
static void plan_plain(pxg_shape input, const pxg_launch_request *request, pxg_launch *launch) {
    pxg_shape output = output_shape(input);
    size_t counts = pxg_launch_buffer(launch, pxg_shape_bytes(output), NULL);
    pxg_launch_source(launch, pxg_histogram_plain_cl);
    pxg_opencl_pixel_pass(launch, request, "histogram_clear", output);
    pxg_launch_argument(launch, PXG_ARGUMENT_BUFFER, counts);
    pxg_opencl_pixel_pass(launch, request, "histogram_plain", input);
    pxg_launch_argument(launch, PXG_ARGUMENT_BUFFER, counts);
    pxg_opencl_pixel_pass(launch, request, "histogram_store", output);
    pxg_launch_argument(launch, PXG_ARGUMENT_BUFFER, counts);
}

static void local_pass(size_t bytes, const pxg_launch_request *request, pxg_launch *launch) {
    size_t columns = LOCAL_COLUMNS;
    while (columns * PXG_HISTOGRAM_BINS * sizeof(uint32_t) >= request->local_memory_bytes &&
           columns > PXG_MAX_CHANNELS) {
        columns /= 2;
    }
    pxg_launch_source(launch, pxg_histogram_local_cl);
    pxg_launch_define(launch, "COLUMNS", (long long)columns);
    size_t most = LOCAL_GROUPS_PER_UNIT * request->compute_units;
    const size_t groups[2] = {MIN(pxg_divide_up(bytes, LOCAL_GROUP_BYTES), most), 1};
    pxg_opencl_group_pass(launch, request, "histogram_local", groups, LOCAL_GROUP_ITEMS);
}

static void strip_pass(size_t bytes, const pxg_launch_request *request, pxg_launch *launch) {
    pxg_launch_source(launch, pxg_histogram_strip_cl);
    size_t most = STRIPS_PER_UNIT * request->compute_units;
    const size_t groups[2] = {MIN(pxg_divide_up(bytes, STRIP_BYTES), most), 1};
    pxg_opencl_group_pass(launch, request, "histogram_strip", groups, 1);
}

static pxg_status plan_tuned(pxg_shape input, const pxg_launch_request *request, pxg_launch *launch,
                             pxg_error *error) {
    size_t tally_bytes = 2 * pxg_shape_bytes(output_shape(input));
    void *zeros = calloc(tally_bytes, 1);
    if (!zeros) {
        return pxg_fail(error, "no memory for the histogram's sums");
    }
    size_t tally = pxg_launch_buffer(launch, tally_bytes, zeros);
    launch->buffers[tally].writable = true;
    pxg_launch_source(launch, pxg_histogram_deliver_cl);
    size_t bytes = pxg_shape_bytes(input);
    (request->gpu ? local_pass : strip_pass)(bytes, request, launch);

    /* Packed rows are one long run. */
    bool packed = request->inputs[0].pitch_bytes == pxg_shape_row_bytes(input);
    uint64_t run_bytes = packed ? bytes : pxg_shape_row_bytes(input);
    pxg_opencl_input(launch, request, 0);
    pxg_opencl_output(launch, request);
    pxg_launch_value(launch, &run_bytes, sizeof run_bytes);
    pxg_launch_int(launch, packed ? 1 : input.height);
    pxg_launch_argument(launch, PXG_ARGUMENT_BUFFER, tally);
    return PXG_OK;
}

static pxg_status opencl(const pxg_problem *problem, const pxg_launch_request *request,
                         pxg_launch *launch, pxg_error *error) {
    pxg_opencl_begin(launch, request, problem->input, "");
    pxg_opencl_output_shape(launch, output_shape(problem->input));
    pxg_launch_define(launch, "BINS", PXG_HISTOGRAM_BINS);
    if (request->plain || request->images) {
        plan_plain(problem->input, request, launch);
        return PXG_OK;
    }
    return plan_tuned(problem->input, request, launch, error);
}

const pxg_operation pxg_histogram_operation = {
    .name = "histogram",
    .help = "counts each channel's values, into 256x1 pixels of u32",
    .input_count = 1,
    .types = PXG_BIT(PXG_U8),
    .channels = PXG_ALL_CHANNELS,
    .usual_type = PXG_U8,
    .usual_channels = 1,
    .describe = describe,
    .reference = reference,
    .cpu = pxg_histogram_cpu,
    .opencl = opencl,
};
