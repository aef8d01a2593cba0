#include "common/stencil.h"

#include "common/opencl.h"

#include <stdlib.h>

extern const char pxg_common_stencil_cl[];
extern const char pxg_common_stencil_plain_cl[];
extern const char pxg_common_stencil_slide_cl[];
extern const char pxg_common_stencil_strip_cl[];

enum { SLIDE_GROUP_WIDTH = 32, SLIDE_GROUP_HEIGHT = 4 };

typedef struct {
    const pxg_stencil *stencil;
    const pxg_launch_request *request;
    pxg_launch *launch;
    pxg_shape input;
    pxg_shape output;
    size_t table; /* its buffer */
} planner;

static void append_table(const planner *plan) {
    pxg_launch_argument(plan->launch, PXG_ARGUMENT_BUFFER, plan->table);
}

static void plan_plain(const planner *plan) {
    pxg_launch_source(plan->launch, pxg_common_stencil_plain_cl);
    pxg_opencl_pixel_pass(plan->launch, plan->request, "stencil_plain", plan->output);
    append_table(plan);
}

/* Adds a tuned kernel to the program, and STENCIL_PARAMETERS to the newest pass. */
static void use_tuned(const planner *plan, const char *kernel) {
    pxg_launch_source(plan->launch, kernel);
    pxg_launch_source(plan->launch, plan->stencil->tuned);
    if (plan->stencil->more_tuned) {
        pxg_launch_source(plan->launch, plan->stencil->more_tuned);
    }
    pxg_launch_define(plan->launch, "WINDOW_WIDTH", plan->stencil->width);
    pxg_launch_define(plan->launch, "WINDOW_HEIGHT", plan->stencil->height);
    pxg_launch_define(plan->launch, "ROWS", plan->stencil->rows);
    pxg_opencl_images(plan->launch, plan->request, plan->output);
    append_table(plan);
}

static size_t bands(const planner *plan) {
    return pxg_divide_up((size_t)plan->input.height, (size_t)plan->stencil->rows);
}

static void plan_strip(const planner *plan) {
    const size_t items[2] = {bands(plan), 1};
    const size_t group[2] = {1, 1};
    pxg_launch_pass(plan->launch, plan->request, "stencil_strip", items, group);
    use_tuned(plan, pxg_common_stencil_strip_cl);
}

/* Spans [first, end) of a row can be loaded with their margins. */
typedef struct {
    size_t margin_words;
    size_t first;
    size_t end;
} inner_spans;

static inner_spans find_inner_spans(const planner *plan, size_t span_elements, bool aligned) {
    size_t element_bytes = pxg_type_bytes(plan->input.type);
    size_t span_bytes = span_elements * element_bytes;
    size_t halo_bytes = (size_t)(plan->stencil->width / 2 * plan->input.channels) * element_bytes;
    inner_spans spans = {.margin_words = pxg_divide_up(halo_bytes, sizeof(uint32_t))};
    size_t reach = aligned ? pxg_divide_up(halo_bytes, span_bytes) * span_bytes
                           : (spans.margin_words + 2) * sizeof(uint32_t);
    size_t row_bytes = pxg_shape_row_bytes(plan->input);
    spans.first = pxg_divide_up(reach, span_bytes);
    spans.end = spans.first;
    if (row_bytes > spans.first * span_bytes + reach) {
        spans.end = (row_bytes - reach) / span_bytes;
    }
    return spans;
}

static void plan_slide(const planner *plan) {
    pxg_launch *launch = plan->launch;
    const size_t one[2] = {1, 1};
    const size_t group[2] = {SLIDE_GROUP_WIDTH, SLIDE_GROUP_HEIGHT};
    pxg_pass *pass = pxg_launch_pass(launch, plan->request, "stencil_slide", one, group);
    const size_t *local = pass->local_size;
    size_t rows = (size_t)plan->stencil->rows;
    bool aligned = pxg_opencl_rows_aligned(plan->request, plan->input.height);
    /* In misaligned rows an item stores a span that is partly its right neighbour's work. */
    size_t overlap = aligned ? 0 : 1;
    size_t local_bytes = (aligned ? 1 : local[0] * local[1] * rows) * PXG_SPAN_BYTES;
    /* Half is left to the driver, which may keep arguments there. */
    if (local[0] == overlap || local_bytes > plan->request->local_memory_bytes / 2) {
        launch->pass_count--;
        plan_plain(plan);
        return;
    }

    size_t span_elements = PXG_SPAN_BYTES / pxg_type_bytes(plan->output.type);
    inner_spans spans = find_inner_spans(plan, span_elements, aligned);
    size_t stored = spans.end > spans.first ? spans.end - spans.first - overlap : 0;
    size_t span_groups = stored ? pxg_divide_up(spans.end - overlap, local[0] - overlap) : 0;
    size_t edge_elements = pxg_shape_row_elements(plan->output) - stored * span_elements;
    size_t edge_groups = pxg_divide_up(edge_elements * rows, local[0]);
    pass->global_size[0] = (span_groups + edge_groups) * local[0];
    pass->global_size[1] = pxg_divide_up(bands(plan), local[1]) * local[1];

    pxg_opencl_spans(launch, aligned, spans.margin_words);
    pxg_launch_define(launch, "LOAD_WORDS",
                      (long long)(span_elements * pxg_type_bytes(plan->input.type) / 4));
    pxg_launch_define(launch, "OWN_BLOCK", plan->stencil->own_block);
    pxg_launch_define(launch, "LOADS_FIRST", plan->stencil->loads_first);
    use_tuned(plan, pxg_common_stencil_slide_cl);
    pxg_launch_int(launch, (int32_t)spans.first);
    pxg_launch_int(launch, (int32_t)stored);
    pxg_launch_int(launch, (int32_t)span_groups);
    pxg_launch_local(launch, local_bytes);
}

static pxg_shape output_shape(const pxg_stencil *stencil, pxg_shape input) {
    return (pxg_shape){input.width, input.height, input.channels, stencil->output_type};
}

pxg_status pxg_stencil_begin(const pxg_stencil *stencil, pxg_shape input,
                             const pxg_launch_request *request, pxg_launch *launch,
                             size_t *table_buffer, pxg_error *error) {
    /* A buffer cannot be empty. */
    size_t table_bytes = stencil->table ? stencil->table_bytes : sizeof(uint32_t);
    void *table = calloc(table_bytes, 1);
    if (!table) {
        return pxg_fail(error, "no memory for the window's table");
    }
    if (stencil->table) {
        memcpy(table, stencil->table, table_bytes);
    }
    *table_buffer = pxg_launch_buffer(launch, table_bytes, table);
    pxg_opencl_begin(launch, request, input, pxg_common_stencil_cl);
    pxg_opencl_output_shape(launch, output_shape(stencil, input));
    pxg_launch_define(launch, "GPU", request->gpu);
    pxg_launch_source(launch, stencil->formula);
    return PXG_OK;
}

pxg_status pxg_stencil_plan(const pxg_stencil *stencil, pxg_shape input,
                            const pxg_launch_request *request, pxg_launch *launch,
                            pxg_error *error) {
    planner plan = {stencil, request, launch, input, output_shape(stencil, input), 0};
    pxg_status status = pxg_stencil_begin(stencil, input, request, launch, &plan.table, error);
    if (status != PXG_OK) {
        return status;
    }
    if (request->plain || request->images || !stencil->tuned) {
        plan_plain(&plan);
    } else if (request->gpu) {
        plan_slide(&plan);
    } else {
        plan_strip(&plan);
    }
    return PXG_OK;
}
