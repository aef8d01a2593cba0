/* dot: output(0, y) is the sum of a[i] * b[i] over all elements of row y of the two inputs,
 * whatever their channels. An element counts as 2 flops.
 *
 * Code sums short runs plainly, and the runs in a compensated or double total or in a tree. So
 * besides two such totals no product passes through more than 25 roundings, however long the row.
 * The bound is that share of the sum of the products' magnitudes: a lost product of average size
 * shows in rows of up to 500,000. */
#include "builtin.h"
#include "common/allowance.h"
#include "common/isa.h"
#include "common/opencl.h"

extern const char pxg_dot_plain_cl[];
extern const char pxg_dot_tuned_cl[];

enum { ROUNDINGS = 25 };

enum {
    RUN_VECTORS = 4,
    GPU_LANES = 4,
    GPU_GROUP_ITEMS = 256,
    GPU_TEAMS_PER_UNIT = 32,
    CPU_TEAMS_PER_UNIT = 4,
    CPU_GROUP_ELEMENTS = 1 << 13,
    /* A second launch costs more than it saves unless a team's share is this many runs an item. */
    GPU_LEAST_RUNS = 2,
    CPU_LEAST_RUNS = 1024,
    MOST_SEGMENTS = 1024,
};

PXG_ISA_DISPATCH(pxg_dot_cpu)

static pxg_shape output_of(pxg_shape input) {
    return (pxg_shape){1, input.height, 1, PXG_F32};
}

static pxg_status describe(const pxg_problem *problem, pxg_description *description,
                           pxg_error *error) {
    (void)error;
    description->output = output_of(problem->input);
    description->bound.by_element = true;
    description->flops =
        2.0 * (double)pxg_shape_row_elements(problem->input) * problem->input.height;
    return PXG_OK;
}

static void reference_rows(const pxg_call *call, int32_t first, int32_t end) {
    size_t count = pxg_shape_row_elements(call->inputs[0].shape);
    double roundings = ROUNDINGS + 2 * pxg_total_roundings((double)count);
    for (int32_t y = first; y < end; y++) {
        const float *a = pxg_image_row(&call->inputs[0], y);
        const float *b = pxg_image_row(&call->inputs[1], y);
        double sum = 0;
        double magnitude = 0;
        double flushes = 0;
        for (size_t i = 0; i < count; i++) {
            double product = (double)a[i] * b[i];
            sum += product;
            magnitude += fabs(product);
            /* A flushed factor loses FLT_MIN of the other, and each step of a total may flush. */
            flushes += fabs((double)a[i]) + fabs((double)b[i]) + 6;
        }
        pxg_store_bounded(call, y, 0, sum, pxg_allowance(magnitude, roundings, flushes));
    }
}

static pxg_status reference(const pxg_problem *problem, pxg_cpu_code *code, pxg_error *error) {
    (void)problem;
    (void)error;
    code->rows = reference_rows;
    return PXG_OK;
}

static size_t run_elements(const pxg_launch_request *request) {
    return RUN_VECTORS * (size_t)(request->gpu ? GPU_LANES : PXG_CPU_FLOAT_LANES);
}

/* Starts a pass in which teams each sum one of a row's `segments` of `length` elements. */
static void plan_teams(const pxg_launch_request *request, pxg_launch *launch, const char *entry,
                       size_t length, size_t segments, int32_t height) {
    pxg_opencl_group_pass(launch, request, entry, (const size_t[2]){1, 1},
                          request->gpu ? GPU_GROUP_ITEMS : 1);
    pxg_pass *pass = &launch->passes[launch->pass_count - 1];
    size_t items = pass->local_size[0] * pass->local_size[1];
    size_t team_bits = 0;
    while (2U << team_bits <= items && 2U << team_bits <= GPU_GROUP_ITEMS &&
           run_elements(request) << team_bits < length) {
        team_bits++;
    }
    size_t team_rows = request->gpu ? 1 : pxg_divide_up(CPU_GROUP_ELEMENTS, length);
    pass->global_size[0] *= pxg_divide_up((size_t)height, (items >> team_bits) * team_rows);
    pass->global_size[1] *= segments;
    pxg_launch_local(launch, items * sizeof(float));
    pxg_launch_int(launch, (int32_t)team_bits);
    pxg_launch_int(launch, (int32_t)team_rows);
    pxg_launch_int(launch, (int32_t)length);
    pxg_launch_int(launch, height);
}

/* Rows are cut up when they are too few to fill the device. */
static size_t segment_length(pxg_shape shape, const pxg_launch_request *request) {
    size_t count = pxg_shape_row_elements(shape);
    size_t step = run_elements(request) * (request->gpu ? GPU_GROUP_ITEMS : 1);
    size_t teams =
        request->compute_units * (request->gpu ? GPU_TEAMS_PER_UNIT : CPU_TEAMS_PER_UNIT);
    size_t segments = teams / (size_t)shape.height;
    size_t worthwhile = count / step / (request->gpu ? GPU_LEAST_RUNS : CPU_LEAST_RUNS);
    segments = segments < worthwhile ? segments : worthwhile;
    segments = segments < MOST_SEGMENTS ? segments : MOST_SEGMENTS;
    return segments > 1 ? pxg_divide_up(count, segments * step) * step : count;
}

static void plan_tuned(pxg_shape shape, const pxg_launch_request *request, pxg_launch *launch) {
    size_t count = pxg_shape_row_elements(shape);
    size_t length = segment_length(shape, request);
    size_t segments = pxg_divide_up(count, length);
    pxg_opencl_begin(launch, request, output_of(shape), "");
    pxg_opencl_floats(launch, request->gpu ? GPU_LANES : PXG_CPU_FLOAT_LANES, pxg_dot_tuned_cl);
    pxg_launch_define(launch, "RUN", RUN_VECTORS);
    plan_teams(request, launch, "dot_rows", length, segments, shape.height);
    pxg_opencl_input(launch, request, 0);
    pxg_opencl_input(launch, request, 1);
    pxg_launch_int(launch, (int32_t)count);
    if (segments > 1) {
        size_t row_bytes = segments * sizeof(float);
        size_t sums = pxg_launch_buffer(launch, row_bytes * (size_t)shape.height, NULL);
        pxg_launch_argument(launch, PXG_ARGUMENT_BUFFER, sums);
        pxg_launch_int(launch, 0);
        pxg_launch_int(launch, (int32_t)row_bytes);
        plan_teams(request, launch, "dot_segments", segments, 1, shape.height);
        pxg_launch_argument(launch, PXG_ARGUMENT_BUFFER, sums);
    }
    pxg_opencl_output(launch, request);
}

static pxg_status opencl(const pxg_problem *problem, const pxg_launch_request *request,
                         pxg_launch *launch, pxg_error *error) {
    (void)error;
    pxg_shape shape = problem->input;
    if (!request->plain && !request->images) {
        plan_tuned(shape, request, launch);
        return PXG_OK;
    }
    pxg_opencl_begin(launch, request, shape, "");
    pxg_opencl_floats(launch, 1, pxg_dot_plain_cl);
    pxg_opencl_output_shape(launch, output_of(shape));
    pxg_launch_pass(launch, request, "dot_plain", (const size_t[2]){(size_t)shape.height, 1},
                    (const size_t[2]){64, 1});
    pxg_opencl_images(launch, request, shape);
    pxg_opencl_input(launch, request, 1);
    return PXG_OK;
}

const pxg_operation pxg_dot_operation = {
    .name = "dot",
    .help = "gives the dot product of each pair of rows",
    .input_count = 2,
    .types = PXG_BIT(PXG_F32),
    .channels = PXG_ALL_CHANNELS,
    .usual_type = PXG_F32,
    .usual_channels = 1,
    .describe = describe,
    .reference = reference,
    .cpu = pxg_dot_cpu,
    .opencl = opencl,
};
