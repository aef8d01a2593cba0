#include "common/fold.h"
#include "common/opencl.h"
#include "common/stencil.h"

#include <sys/param.h>

extern const char pxg_common_fold_cl[];
extern const char pxg_common_fold_small_cl[];
extern const char pxg_common_fold_tile_cl[];

enum {
    LARGEST_SMALL_KSIZE = 5,
    SMALL_ROWS = 4,
    WORD_BYTES = 4,
    TILE_FEWEST_ROWS = 4,
    TILE_MOST_ROWS = 16,
    TILE_GROUP_ITEMS = 256,
    TILE_LOCAL_BYTES = 48 << 10,
    DRIVER_LOCAL_BYTES = 1 << 10, /* it may keep arguments there */
};

/* The constants of fold_tile.cl. */
typedef struct {
    size_t rows;
    size_t tile; /* 0 when none fits */
    size_t max_halo;
    size_t cell_bytes; /* of one value */
} tiling;

static tiling choose_tiling(pxg_fold_kind kind, pxg_shape shape, size_t ksize, size_t local_bytes) {
    size_t element_bytes = pxg_type_bytes(shape.type);
    size_t channels = (size_t)shape.channels;
    tiling chosen = {.rows = TILE_FEWEST_ROWS, .cell_bytes = element_bytes};
    while (chosen.rows < TILE_MOST_ROWS && 2 * chosen.rows < ksize) {
        chosen.rows *= 2;
    }
    if (kind == PXG_FOLD_MEAN && shape.type != PXG_F32) {
        chosen.cell_bytes *= 2;
    }
    size_t max_radius = chosen.rows < TILE_MOST_ROWS ? chosen.rows - 1 : PXG_FOLD_MAX_KSIZE / 2;
    chosen.max_halo = pxg_divide_up(max_radius * channels, WORD_BYTES) * WORD_BYTES;

    /* A tile is whole runs and whole spans, and needs no more than a word for each item. */
    size_t run = (chosen.rows + 1) * channels;
    for (size_t tile = run;; tile += run) {
        size_t columns = tile + 2 * chosen.max_halo;
        size_t row_bytes = columns * chosen.cell_bytes + tile * element_bytes + PXG_SPAN_BYTES;
        if (chosen.rows * row_bytes + DRIVER_LOCAL_BYTES > MIN(local_bytes, TILE_LOCAL_BYTES) ||
            (chosen.tile >= 2 * chosen.max_halo &&
             columns * element_bytes > TILE_GROUP_ITEMS * WORD_BYTES)) {
            return chosen;
        }
        chosen.tile = tile * element_bytes % PXG_SPAN_BYTES == 0 ? tile : chosen.tile;
    }
}

static void plan_tiles(tiling tiles, pxg_shape shape, int32_t ksize,
                       const pxg_launch_request *request, pxg_launch *launch) {
    bool aligned = pxg_opencl_rows_aligned(request, shape.height) &&
                   pxg_shape_row_bytes(shape) % WORD_BYTES == 0;
    pxg_opencl_begin(launch, request, shape, pxg_common_fold_cl);
    pxg_launch_source(launch, pxg_common_fold_tile_cl);
    pxg_launch_define(launch, "ALIGNED", aligned);
    pxg_launch_define(launch, "NARROW", ksize <= PXG_FOLD_MAX_NARROW_KSIZE);
    pxg_launch_define(launch, "ROWS", (long long)tiles.rows);
    pxg_launch_define(launch, "TILE", (long long)tiles.tile);
    pxg_launch_define(launch, "MAX_HALO", (long long)tiles.max_halo);
    pxg_launch_define(launch, "CELL_BITS", (long long)tiles.cell_bytes * 8);
    const size_t groups[2] = {pxg_divide_up(pxg_shape_row_elements(shape), tiles.tile),
                              pxg_divide_up((size_t)shape.height, tiles.rows)};
    pxg_opencl_group_pass(launch, request, "fold_tile", groups,
                          request->gpu ? TILE_GROUP_ITEMS : 1);
    pxg_opencl_images(launch, request, shape);
    pxg_launch_int(launch, ksize);
    pxg_divisor divisor = pxg_divisor_of(ksize, 32);
    pxg_launch_value(launch, &divisor, sizeof divisor);
}

pxg_status pxg_fold_opencl(pxg_fold_kind kind, const pxg_problem *problem,
                           const pxg_launch_request *request, pxg_launch *launch,
                           pxg_error *error) {
    pxg_shape shape = problem->input;
    int32_t ksize = pxg_fold_ksize(problem);
    pxg_launch_define(launch, "FOLD", kind);
    pxg_launch_define(launch, "HEADROOM", PXG_FOLD_HEADROOM);

    bool small = ksize <= LARGEST_SMALL_KSIZE;
    if (!small && !request->plain && !request->images && pxg_shape_row_bytes(shape) >= WORD_BYTES) {
        tiling tiles = choose_tiling(kind, shape, (size_t)ksize, request->local_memory_bytes);
        if (tiles.tile > 0) {
            plan_tiles(tiles, shape, ksize, request, launch);
            return PXG_OK;
        }
    }
    int32_t radius = ksize / 2;
    const pxg_stencil stencil = {
        .formula = pxg_common_fold_cl,
        .tuned = small ? pxg_common_fold_small_cl : NULL,
        .table = &radius,
        .table_bytes = sizeof radius,
        .output_type = shape.type,
        .width = ksize,
        .height = ksize,
        .rows = SMALL_ROWS,
        .own_block = kind == PXG_FOLD_MEAN && shape.type == PXG_U8,
    };
    return pxg_stencil_plan(&stencil, shape, request, launch, error);
}
