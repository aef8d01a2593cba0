#include "common/opencl.h"
#include "common/stencil.h"
#include "gaussian_blur/gaussian_blur.h"

extern const char pxg_gaussian_blur_block_cl[];
extern const char pxg_gaussian_blur_formula_cl[];
extern const char pxg_gaussian_blur_strip_cl[];
extern const char pxg_gaussian_blur_tile_cl[];

enum {
    LARGEST_SMALL_RADIUS = 2, /* up to here, each radius has a program of its own */
    LARGEST_LIGHT_RADIUS = 3,
    WARP_ITEMS = 32,
    BLOCK_ROWS = 4,
    DEEP_BLOCK_ROWS = 8,
    DEEP_GRAY_BLOCK_ROWS = 6, /* fewer spans to a row need more items to fill a GPU */
    TILE_COLUMN_BYTES = 16,
    TILE_COLUMNS = 1024,
    TILE_GROUP_ITEMS = 128,
    STRIP_COLUMNS = 4096,
};

/* As in formula.cl. */
typedef struct {
    int32_t radius;
    uint32_t weights[PXG_GAUSSIAN_MAX_RADIUS + 1];
} blur_table;

typedef struct {
    const pxg_launch_request *request;
    pxg_launch *launch;
    pxg_shape shape;
    int32_t radius;
    pxg_stencil stencil; /* of the plain kernel */
} planner;

static pxg_status plan_plain(const planner *plan, pxg_error *error) {
    pxg_launch_define(plan->launch, "RADIUS", 0);
    return pxg_stencil_plan(&plan->stencil, plan->shape, plan->request, plan->launch, error);
}

/* Aligned rows of u8 take the fewest registers and loads. */
static bool is_light(const planner *plan) {
    return plan->shape.type == PXG_U8 && pxg_opencl_rows_aligned(plan->request, plan->shape.height);
}

static pxg_status plan_blocks(const planner *plan, pxg_error *error) {
    /* Only the lightest kernel has the registers to hold more rows, all loaded at once. */
    bool deep = is_light(plan) && plan->radius == 1;
    int32_t deep_rows = plan->shape.channels == 1 ? DEEP_GRAY_BLOCK_ROWS : DEEP_BLOCK_ROWS;
    pxg_stencil stencil = plan->stencil;
    stencil.tuned = pxg_gaussian_blur_block_cl;
    stencil.width = stencil.height = 2 * plan->radius + 1;
    stencil.rows = deep ? deep_rows : BLOCK_ROWS;
    stencil.own_block = true;
    stencil.loads_first = deep;
    pxg_launch_define(plan->launch, "RADIUS", plan->radius);
    return pxg_stencil_plan(&stencil, plan->shape, plan->request, plan->launch, error);
}

/* A kernel whose groups each take a tile through local memory. */
typedef struct {
    const char *source;
    const char *entry;
    size_t columns; /* of local memory at most, halos included */
    size_t column_bytes;
    size_t rows;
    size_t group_items;
} tiling;

static pxg_status plan_tiles(const planner *plan, tiling kernel, pxg_error *error) {
    pxg_launch *launch = plan->launch;
    size_t halos = 2 * (size_t)plan->radius * (size_t)plan->shape.channels;
    /* Half is left to the driver, which may keep arguments there. */
    size_t room = plan->request->local_memory_bytes / 2 / kernel.column_bytes;
    size_t columns = kernel.columns < room ? kernel.columns : room;
    if (columns < halos + WARP_ITEMS) {
        return plan_plain(plan, error);
    }
    size_t table = 0;
    pxg_status status =
        pxg_stencil_begin(&plan->stencil, plan->shape, plan->request, launch, &table, error);
    if (status != PXG_OK) {
        return status;
    }
    size_t tile = (columns - halos) / WARP_ITEMS * WARP_ITEMS;
    pxg_launch_source(launch, kernel.source);
    pxg_launch_define(launch, "RADIUS", plan->radius <= LARGEST_SMALL_RADIUS ? plan->radius : 0);
    const size_t groups[2] = {pxg_divide_up(pxg_shape_row_elements(plan->shape), tile),
                              pxg_divide_up((size_t)plan->shape.height, kernel.rows)};
    pxg_opencl_group_pass(launch, plan->request, kernel.entry, groups, kernel.group_items);
    pxg_opencl_images(launch, plan->request, plan->shape);
    pxg_launch_argument(launch, PXG_ARGUMENT_BUFFER, table);
    pxg_launch_int(launch, (int32_t)tile);
    pxg_launch_local(launch, (tile + halos) * kernel.column_bytes);
    return PXG_OK;
}

static pxg_status plan_kernel(const planner *plan, pxg_error *error) {
    size_t middle_bytes = plan->shape.type == PXG_U8 ? sizeof(uint16_t) : sizeof(uint32_t);
    if (plan->request->plain || plan->request->images) {
        return plan_plain(plan, error);
    }
    if (!plan->request->gpu) {
        const tiling strip = {
            pxg_gaussian_blur_strip_cl, "gaussian_strip", STRIP_COLUMNS, middle_bytes, 1, 1};
        return plan_tiles(plan, strip, error);
    }
    if (plan->radius <= (is_light(plan) ? LARGEST_LIGHT_RADIUS : LARGEST_SMALL_RADIUS)) {
        return plan_blocks(plan, error);
    }
    const tiling tile = {
        pxg_gaussian_blur_tile_cl,        "gaussian_tile", TILE_COLUMNS, TILE_COLUMN_BYTES,
        TILE_COLUMN_BYTES / middle_bytes, TILE_GROUP_ITEMS};
    return plan_tiles(plan, tile, error);
}

pxg_status pxg_gaussian_opencl(const pxg_problem *problem, const pxg_launch_request *request,
                               pxg_launch *launch, pxg_error *error) {
    pxg_shape shape = problem->input;
    pxg_gaussian weights = pxg_gaussian_weights(problem);
    blur_table table = {.radius = weights.radius};
    memcpy(table.weights, shape.type == PXG_F32 ? (void *)weights.single : weights.whole,
           sizeof table.weights);
    const pxg_stencil stencil = {.formula = pxg_gaussian_blur_formula_cl,
                                 .table = &table,
                                 .table_bytes = sizeof table,
                                 .output_type = shape.type};
    const planner plan = {request, launch, shape, weights.radius, stencil};
    pxg_launch_define(launch, "WEIGHT_BITS", weights.weight_bits);
    pxg_launch_define(launch, "MIDDLE_BITS", weights.middle_bits);
    return plan_kernel(&plan, error);
}
