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
    SMALL_DEEP_ROWS = 8,
    WORD_BYTES = 4,
    SECTOR_BYTES = 32, /* the least that a GPU writes to memory */
    TILE_FEWEST_ROWS = 4,
    TILE_MOST_ROWS = 16,
    TILE_ROW_BYTES = 3840,        /* of local memory, at most */
    DRIVER_LOCAL_BYTES = 1 << 10, /* it may keep arguments there */
    TILE_GROUP_ITEMS = 128,
};

/* The constants of fold_tile.cl. They serve a range of windows, since builds are dear. */
typedef struct {
    size_t rows;
    size_t max_ksize;
    size_t max_halo;
    size_t value_bytes; /* between the passes */
    size_t tile;        /* 0 when none fits */
} tiling;

/* The widest tile of whole sectors whose runs fit. The kernel pads a row by up to three spans. */
static size_t widest_tile(const tiling *tiles, pxg_shape shape, size_t local_bytes) {
    size_t element_bytes = pxg_type_bytes(shape.type);
    size_t room = MIN(local_bytes, tiles->rows * TILE_ROW_BYTES);
    size_t fixed = tiles->rows * (2 * tiles->max_halo * tiles->value_bytes + 3 * PXG_SPAN_BYTES) +
                   DRIVER_LOCAL_BYTES;
    size_t run = (tiles->rows + 1) * (size_t)shape.channels;
    size_t run_bytes = tiles->rows * run * (tiles->value_bytes + element_bytes);
    size_t runs = room > fixed ? (room - fixed) / run_bytes : 0;
    size_t sector = SECTOR_BYTES / element_bytes;
    return runs * run / sector * sector;
}

static tiling choose_tiling(pxg_fold_kind kind, pxg_shape shape, size_t ksize, size_t local_bytes) {
    tiling tiles = {.rows = TILE_FEWEST_ROWS, .value_bytes = pxg_type_bytes(shape.type)};
    if (kind == PXG_FOLD_MEAN && shape.type != PXG_F32) {
        tiles.value_bytes *= 2;
    }
    /* Single bytes take four registers a row, and more rows would leave room for too few items. */
    size_t most_rows = tiles.value_bytes == 1 ? TILE_MOST_ROWS / 2 : TILE_MOST_ROWS;
    while (tiles.rows < most_rows && 2 * tiles.rows < ksize) {
        tiles.rows *= 2;
    }
    tiles.max_ksize =
        ksize < MIN(2 * tiles.rows, TILE_MOST_ROWS) ? 2 * tiles.rows - 1 : PXG_FOLD_MAX_KSIZE;
    size_t halo = tiles.max_ksize / 2 * (size_t)shape.channels;
    tiles.max_halo = pxg_divide_up(halo, WORD_BYTES) * WORD_BYTES;
    tiles.tile = widest_tile(&tiles, shape, local_bytes);
    return tiles;
}

static void plan_tiles(tiling tiles, pxg_shape shape, int32_t ksize,
                       const pxg_launch_request *request, pxg_launch *launch) {
    bool aligned = pxg_opencl_rows_aligned(request, shape.height) &&
                   pxg_shape_row_bytes(shape) % WORD_BYTES == 0;
    pxg_opencl_begin(launch, request, shape, pxg_common_fold_cl);
    pxg_launch_source(launch, pxg_common_fold_tile_cl);
    pxg_launch_define(launch, "ALIGNED", aligned);
    pxg_launch_define(launch, "MAX_KSIZE", (long long)tiles.max_ksize);
    pxg_launch_define(launch, "ROWS", (long long)tiles.rows);
    pxg_launch_define(launch, "TILE", (long long)tiles.tile);
    pxg_launch_define(launch, "MAX_HALO", (long long)tiles.max_halo);
    pxg_launch_define(launch, "CELL_BITS", (long long)tiles.value_bytes * 8);
    const size_t groups[2] = {pxg_divide_up(pxg_shape_row_elements(shape), tiles.tile),
                              pxg_divide_up((size_t)shape.height, tiles.rows)};
    size_t items = shape.type == PXG_F32 ? 2 * TILE_GROUP_ITEMS : TILE_GROUP_ITEMS;
    pxg_opencl_group_pass(launch, request, "fold_tile", groups, request->gpu ? items : 1);
    pxg_opencl_images(launch, request, shape);
    pxg_launch_int(launch, ksize);
    pxg_divisor divisor = pxg_divisor_of(ksize, 32);
    pxg_launch_value(launch, &divisor, sizeof divisor);
}

/* More rows share more of their loads, until a GPU runs short of registers. */
static int32_t small_rows(pxg_shape shape, int32_t ksize, const pxg_launch_request *request) {
    bool light =
        shape.type != PXG_F32 && (ksize == 3 || pxg_opencl_rows_aligned(request, shape.height));
    return request->gpu && light ? SMALL_DEEP_ROWS : SMALL_ROWS;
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
        .rows = small_rows(shape, ksize, request),
        .own_block = shape.type == PXG_U8,
    };
    return pxg_stencil_plan(&stencil, shape, request, launch, error);
}
