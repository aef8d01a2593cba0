/* Launch plans for resize: plain.cl, tile.cl, or passes.cl where no tile fits. */
#include "common/opencl.h"
#include "resize/resize.h"

#include <stdlib.h>

extern const char pxg_resize_chunk_cl[];
extern const char pxg_resize_formula_cl[];
extern const char pxg_resize_passes_cl[];
extern const char pxg_resize_plain_cl[];
extern const char pxg_resize_tile_cl[];

enum {
    STEEP_RATIO = 3,
    GPU_GROUP_ITEMS = 128,
    WINDOWS_PER_TILE = 8, /* at least, if there is a wider tile: neighbours overlap by a window */
    GROUPS_PER_UNIT = 4,  /* a small image is cut finer, to keep a GPU busy */
    WARP_ITEMS = 32,      /* runs are multiples of this, so that stores fill their sectors */
    CPU_CHUNK_ELEMENTS = 16,
};

typedef struct {
    const pxg_launch_request *request;
    pxg_launch *launch;
    const resize_formula *formula;
    pxg_shape input;
    pxg_shape output;
} resize_plan;

/* See tile.cl. */
typedef struct {
    int32_t rows;
    int32_t row_bytes;
    int32_t band;
} tile_shape;

/* For a GPU, from the least work for an output to the most. */
enum { BLEND_TILE, USUAL_TILE, STEEP_TILE, WIDEST_TILE };
static const tile_shape gpu_tiles[] = {
    [BLEND_TILE] = {12, 1024, 3},
    [USUAL_TILE] = {8, 2048, 0},
    [STEEP_TILE] = {4, 2048, 0},
    [WIDEST_TILE] = {2, 4096, 0},
};
static const tile_shape cpu_tile = {4, 4096, 0};

static bool append_table(pxg_launch *launch, const void *table, size_t bytes) {
    void *copy = malloc(bytes);
    if (!copy) {
        return false;
    }
    memcpy(copy, table, bytes);
    pxg_launch_argument(launch, PXG_ARGUMENT_BUFFER, pxg_launch_buffer(launch, bytes, copy));
    return true;
}

/* Appends the arguments behind an AXIS(name) parameter. False when memory runs out. */
static bool append_axis(const resize_plan *plan, const resize_axis *axis) {
    size_t weights = resize_axis_index(axis, axis->scale.outputs, 0);
    if (!append_table(plan->launch, axis->windows,
                      (size_t)axis->scale.outputs * sizeof *axis->windows) ||
        !append_table(plan->launch, axis->weights,
                      weights * resize_value_bytes(plan->formula->arithmetic))) {
        return false;
    }
    pxg_launch_int(plan->launch, axis->taps);
    pxg_launch_int(plan->launch, axis->shift);
    return true;
}

static bool append_axes(const resize_plan *plan) {
    return append_axis(plan, &plan->formula->x) && append_axis(plan, &plan->formula->y);
}

static bool plan_plain(const resize_plan *plan) {
    pxg_launch_source(plan->launch, pxg_resize_plain_cl);
    pxg_opencl_pixel_pass(plan->launch, plan->request, "resize_plain", plan->output);
    return append_axes(plan);
}

/* Starts a pass with an item for each element of a row of `shape`, in each output row. */
static void element_pass(const resize_plan *plan, const char *entry, pxg_shape shape,
                         size_t middles) {
    const size_t items[2] = {pxg_shape_row_elements(shape), (size_t)plan->output.height};
    const size_t group[2] = {64, 1};
    pxg_launch_pass(plan->launch, plan->request, entry, items, group);
    pxg_launch_argument(plan->launch, PXG_ARGUMENT_BUFFER, middles);
    pxg_launch_int(plan->launch, (int32_t)pxg_shape_row_elements(plan->input));
    pxg_launch_int(plan->launch, plan->output.height);
}

static bool plan_passes(const resize_plan *plan) {
    size_t bytes = pxg_shape_row_elements(plan->input) * (size_t)plan->output.height *
                   resize_value_bytes(plan->formula->arithmetic);
    size_t middles = pxg_launch_buffer(plan->launch, bytes, NULL);
    pxg_launch_source(plan->launch, pxg_resize_passes_cl);

    element_pass(plan, "resize_down", plan->input, middles);
    pxg_opencl_input(plan->launch, plan->request, 0);
    if (!append_axis(plan, &plan->formula->y)) {
        return false;
    }
    element_pass(plan, "resize_along", plan->output, middles);
    pxg_launch_int(plan->launch, (int32_t)pxg_shape_row_elements(plan->output));
    pxg_opencl_output(plan->launch, plan->request);
    return append_axis(plan, &plan->formula->x);
}

static bool blends(const resize_formula *formula) {
    return formula->arithmetic == RESIZE_NARROW && formula->x.blends && formula->y.blends;
}

/* How many output elements a group makes in each row, given room for `pixels` of input. */
static int32_t choose_run(const resize_plan *plan, int32_t pixels, int32_t rows) {
    size_t channels = (size_t)plan->input.channels;
    int64_t outputs = resize_scale_outputs_within(plan->formula->x.scale, pixels);
    size_t whole_pixels = (size_t)(outputs < pixels ? outputs : pixels) * channels;
    /* A run of whole warps may start and end inside a pixel. */
    size_t most_warps = (whole_pixels - channels + 1) / WARP_ITEMS;
    if (most_warps < 2) {
        return (int32_t)whole_pixels;
    }
    size_t warps = pxg_divide_up(pxg_shape_row_elements(plan->output), WARP_ITEMS);
    size_t needed = pxg_divide_up(warps, most_warps);
    size_t wanted = pxg_divide_up(plan->request->compute_units * GROUPS_PER_UNIT,
                                  pxg_divide_up((size_t)plan->output.height, (size_t)rows));
    return (int32_t)(pxg_divide_up(warps, needed > wanted ? needed : wanted) * WARP_ITEMS);
}

static int32_t chunk_elements(const resize_plan *plan) {
    return plan->request->gpu ? (int32_t)(PXG_SPAN_BYTES / pxg_type_bytes(plan->input.type))
                              : CPU_CHUNK_ELEMENTS;
}

static int32_t tile_columns(const resize_plan *plan, tile_shape tile) {
    return tile.row_bytes / (int32_t)resize_value_bytes(plan->formula->arithmetic);
}

/* How many input pixels are sure to fit, wherever in a chunk the first one lies. */
static int32_t tile_pixels(const resize_plan *plan, tile_shape tile) {
    return (tile_columns(plan, tile) - chunk_elements(plan) + 1) / plan->input.channels;
}

/* How far past its first byte a chunk may read. */
static size_t chunk_reach(const resize_plan *plan) {
    return (size_t)chunk_elements(plan) * pxg_type_bytes(plan->input.type) + sizeof(uint32_t);
}

static bool takes_bands(const resize_plan *plan) {
    const pxg_launch_request *request = plan->request;
    return blends(plan->formula) && pxg_shape_row_bytes(plan->input) >= chunk_reach(plan) &&
           !request->local_size[0] && request->max_group_items >= GPU_GROUP_ITEMS &&
           request->max_group_size[0] >= GPU_GROUP_ITEMS;
}

static tile_shape choose_tile(const resize_plan *plan) {
    if (!plan->request->gpu) {
        return cpu_tile;
    }
    if (takes_bands(plan)) {
        return gpu_tiles[BLEND_TILE];
    }
    /* A steep reduction leaves few output rows, each of them much work. */
    bool steep = plan->input.height / plan->output.height >= STEEP_RATIO;
    tile_shape tile = gpu_tiles[steep ? STEEP_TILE : USUAL_TILE];
    bool roomy = plan->formula->x.taps <= tile_pixels(plan, tile) / WINDOWS_PER_TILE;
    return roomy ? tile : gpu_tiles[WIDEST_TILE];
}

static bool tile_fits(const resize_plan *plan, tile_shape tile) {
    return plan->request->local_memory_bytes >= (size_t)tile.rows * (size_t)tile.row_bytes &&
           plan->formula->x.taps <= tile_pixels(plan, tile) / 2;
}

/* How many output rows read only input rows that are followed by a chunk's reach of the buffer. */
static int32_t roomy_height(const resize_plan *plan) {
    int32_t last_rows = (int32_t)pxg_divide_up(chunk_reach(plan), pxg_shape_row_bytes(plan->input));
    int32_t height = plan->output.height;
    while (height > 0 && resize_window_end(plan->formula->y.windows[height - 1]) >
                             plan->input.height - last_rows) {
        height--;
    }
    return height;
}

static bool plan_tiles(const resize_plan *plan, tile_shape tile) {
    pxg_launch *launch = plan->launch;
    pxg_layout layout = plan->request->inputs[0];
    if (plan->request->gpu) {
        pxg_opencl_spans(launch, (layout.offset_bytes | layout.pitch_bytes) % PXG_SPAN_BYTES == 0,
                         0);
    }
    pxg_launch_source(launch, pxg_resize_chunk_cl);
    pxg_launch_source(launch, pxg_resize_tile_cl);
    pxg_launch_define(launch, "ROWS", tile.rows);
    pxg_launch_define(launch, "BAND", tile.band);
    pxg_launch_define(launch, "COLUMNS", tile_columns(plan, tile));
    pxg_launch_define(launch, "CHUNK", chunk_elements(plan));
    pxg_launch_define(launch, "BLENDS", blends(plan->formula));

    int32_t run = choose_run(plan, tile_pixels(plan, tile), tile.rows);
    size_t elements = pxg_shape_row_elements(plan->output);
    const size_t groups[2] = {pxg_divide_up(elements, (size_t)run),
                              pxg_divide_up((size_t)plan->output.height, (size_t)tile.rows)};
    pxg_opencl_group_pass(launch, plan->request, "resize_tile", groups,
                          plan->request->gpu ? GPU_GROUP_ITEMS : 1);
    pxg_opencl_input(launch, plan->request, 0);
    pxg_opencl_output(launch, plan->request);
    pxg_launch_int(launch, (int32_t)pxg_shape_row_elements(plan->input));
    pxg_launch_int(launch, (int32_t)elements);
    pxg_launch_int(launch, plan->output.height);
    pxg_launch_int(launch, roomy_height(plan));
    pxg_launch_int(launch, run);
    return append_axes(plan);
}

static bool plan_kernels(const resize_plan *plan) {
    pxg_opencl_begin(plan->launch, plan->request, plan->input, pxg_resize_formula_cl);
    pxg_launch_define(plan->launch, "WIDE", plan->formula->arithmetic == RESIZE_WIDE);
    if (plan->request->plain || plan->request->images) {
        return plan_plain(plan);
    }
    tile_shape tile = choose_tile(plan);
    return tile_fits(plan, tile) ? plan_tiles(plan, tile) : plan_passes(plan);
}

pxg_status resize_opencl(const pxg_problem *problem, const pxg_launch_request *request,
                         pxg_launch *launch, pxg_error *error) {
    resize_formula *formula = resize_formula_new(problem, error);
    if (!formula) {
        return PXG_FAILED;
    }
    resize_plan plan = {request, launch, formula, problem->input, problem->input};
    plan.output.width = formula->x.scale.outputs;
    plan.output.height = formula->y.scale.outputs;
    bool planned = plan_kernels(&plan);
    free(formula);
    return planned ? PXG_OK : pxg_fail(error, "no memory for resize weights; use a smaller size");
}
