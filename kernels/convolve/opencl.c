#include "common/opencl.h"
#include "common/stencil.h"
#include "convolve/convolve.h"

#include <math.h>
#include <sys/param.h>

extern const char pxg_convolve_formula_cl[];
extern const char pxg_convolve_tile_cl[];
extern const char pxg_convolve_tuned_cl[];

enum {
    SMALL_SIDE = 5,          /* up to here, each window has a program of its own */
    SMALL_SIDE_OF_BYTES = 7, /* the same on a GPU, whose registers hold more rows of u8 */
    SMALL_ROWS = 4,
    GPU_PITCH = 256,
    GPU_ROWS = 16,
    CPU_PITCH = 272, /* no power of two, so that a column spreads over the cache */
    CPU_ROWS = 4,
    CPU_LANES = 16,
    NARROWEST_TILE = 32,
    DRIVER_LOCAL_BYTES = 1024, /* it may keep arguments there */
};

/* What formula.cl reads. */
typedef struct {
    int32_t width;
    int32_t height;
    int32_t bits;
    union {
        int32_t whole;
        float single;
    } columns[PXG_CONVOLVE_MAX_TAPS];
} weight_table;

typedef struct {
    size_t rows;
    size_t pitch;
    size_t bytes;
    size_t elements; /* zero when local memory is too small */
} tiling;

static tiling choose_tiling(const pxg_convolve_weights *weights, pxg_shape shape,
                            const pxg_launch_request *request) {
    tiling tile = {.rows = CPU_ROWS, .pitch = CPU_PITCH};
    if (request->gpu) {
        tile = (tiling){.rows = weights->wide ? GPU_ROWS / 2 : GPU_ROWS, .pitch = GPU_PITCH};
    }
    size_t halo = (size_t)(weights->width - 1) * (size_t)shape.channels;
    size_t lanes = request->gpu ? 1 : CPU_LANES;
    for (; tile.pitch >= halo + NARROWEST_TILE; tile.pitch -= NARROWEST_TILE) {
        tile.bytes = (tile.rows + (size_t)weights->height - 1) * tile.pitch * sizeof(float);
        if (tile.bytes + DRIVER_LOCAL_BYTES <= request->local_memory_bytes) {
            tile.elements = (tile.pitch - halo) / lanes * lanes;
            break;
        }
    }
    return tile;
}

static void plan_tiles(tiling tile, int32_t window_height, pxg_shape shape, size_t table,
                       const pxg_launch_request *request, pxg_launch *launch) {
    pxg_launch_source(launch, pxg_convolve_tile_cl);
    pxg_launch_define(launch, "HEIGHT", window_height);
    pxg_launch_define(launch, "TILE_ROWS", (long long)tile.rows);
    pxg_launch_define(launch, "PITCH", (long long)tile.pitch);
    const size_t groups[2] = {pxg_divide_up(pxg_shape_row_elements(shape), tile.elements),
                              pxg_divide_up((size_t)shape.height, tile.rows)};
    pxg_opencl_group_pass(launch, request, "convolve_tile", groups, request->gpu ? tile.pitch : 1);
    pxg_opencl_images(launch, request, shape);
    pxg_launch_argument(launch, PXG_ARGUMENT_BUFFER, table);
    pxg_launch_int(launch, (int32_t)tile.elements);
    pxg_launch_local(launch, tile.bytes);
}

pxg_status pxg_convolve_opencl(const pxg_problem *problem, const pxg_launch_request *request,
                               pxg_launch *launch, pxg_error *error) {
    pxg_convolve_weights weights;
    pxg_status status = pxg_convolve_weigh(problem, &weights, error);
    if (status != PXG_OK) {
        return status;
    }
    const size_t count = (size_t)weights.width * (size_t)weights.height;
    weight_table table = {.width = weights.width, .height = weights.height, .bits = weights.bits};
    for (size_t i = 0; i < count; i++) {
        if (weights.wide) {
            table.columns[i].whole = (int32_t)ldexp(weights.real[i], weights.bits);
        } else {
            table.columns[i].single = weights.single[i];
        }
    }
    const int32_t side = MAX(weights.width, weights.height);
    const bool light = request->gpu && problem->input.type == PXG_U8 && !weights.wide;
    const bool small = side <= (light ? SMALL_SIDE_OF_BYTES : SMALL_SIDE);
    const pxg_stencil stencil = {
        .formula = pxg_convolve_formula_cl,
        .tuned = small ? pxg_convolve_tuned_cl : NULL,
        .table = &table,
        .table_bytes = offsetof(weight_table, columns) + count * sizeof table.columns[0],
        .output_type = problem->input.type,
        .width = weights.width,
        .height = weights.height,
        .rows = side > SMALL_SIDE ? SMALL_ROWS / 2 : SMALL_ROWS,
        .own_block = true,
    };
    pxg_launch_define(launch, "WIDE", weights.wide);

    const tiling tile = choose_tiling(&weights, problem->input, request);
    if (small || request->plain || request->images || tile.elements == 0) {
        return pxg_stencil_plan(&stencil, problem->input, request, launch, error);
    }
    size_t buffer = 0;
    status = pxg_stencil_begin(&stencil, problem->input, request, launch, &buffer, error);
    if (status == PXG_OK) {
        plan_tiles(tile, weights.height, problem->input, buffer, request, launch);
    }
    return status;
}
