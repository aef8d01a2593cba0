/* transpose: output pixel (x, y) is input pixel (y, x), bit for bit. */
#include "builtin.h"
#include "common/isa.h"
#include "common/opencl.h"

#include <sys/param.h>

extern const char pxg_transpose_plain_cl[];
extern const char pxg_transpose_strip_cl[];
extern const char pxg_transpose_tile_cl[];

enum {
    REFERENCE_ROWS = 32,
    STRIP_SIDE = 64,
    TILE_GROUP_ITEMS = 256,
    TILE_GROUP_ITEMS_RGB = 192, /* whole rows of a tile, as the other is for 1, 2 and 4 channels */
    TILE_BYTES = 16 << 10,
    TILE_LOCAL_BYTES = 20 << 10, /* with the halo and padding of tile.cl */
};

PXG_ISA_DISPATCH(pxg_transpose_cpu)

static size_t pixel_bytes(pxg_shape shape) {
    return (size_t)shape.channels * pxg_type_bytes(shape.type);
}

static pxg_shape transposed(pxg_shape shape) {
    return (pxg_shape){shape.height, shape.width, shape.channels, shape.type};
}

static pxg_status describe(const pxg_problem *problem, pxg_description *description,
                           pxg_error *error) {
    description->output = transposed(problem->input);
    description->gain = 1;
    if (pxg_shape_row_bytes(description->output) > INT32_MAX) {
        return pxg_fail(error,
                        "the output's rows would hold 2^31 bytes or more: use at most %zu rows",
                        INT32_MAX / pixel_bytes(problem->input));
    }
    return PXG_OK;
}

/* A few rows at a time, so that not every pixel read is a miss of the cache. */
static void reference_rows(const pxg_call *call, int32_t first, int32_t end) {
    size_t bytes = pixel_bytes(call->output.shape);
    for (int32_t top = first, bottom = 0; top < end; top = bottom) {
        bottom = top + MIN(end - top, REFERENCE_ROWS);
        for (int32_t x = 0; x < call->output.shape.width; x++) {
            const unsigned char *source = pxg_image_row(&call->inputs[0], x);
            for (int32_t y = top; y < bottom; y++) {
                unsigned char *target = pxg_image_row(&call->output, y);
                memcpy(target + (size_t)x * bytes, source + (size_t)y * bytes, bytes);
            }
        }
    }
}

static pxg_status reference(const pxg_problem *problem, pxg_cpu_code *code, pxg_error *error) {
    (void)problem;
    (void)error;
    code->rows = reference_rows;
    return PXG_OK;
}

/* The largest power of two whose square of pixels fits TILE_BYTES. */
static size_t tile_side(pxg_shape shape) {
    size_t side = 1;
    while (4 * side * side * pixel_bytes(shape) <= TILE_BYTES) {
        side *= 2;
    }
    return side;
}

static void plan_tiles(pxg_shape output, const pxg_launch_request *request, pxg_launch *launch) {
    size_t side = tile_side(output);
    pxg_opencl_spans(launch, pxg_opencl_rows_aligned(request, MAX(output.width, output.height)), 0);
    pxg_launch_source(launch, pxg_transpose_tile_cl);
    pxg_launch_define(launch, "SIDE", (long long)side);
    const size_t groups[2] = {pxg_divide_up((size_t)output.height, side),
                              pxg_divide_up((size_t)output.width, side)};
    pxg_opencl_group_pass(launch, request, "transpose_tile", groups,
                          output.channels == 3 ? TILE_GROUP_ITEMS_RGB : TILE_GROUP_ITEMS);
    const size_t *group = launch->passes[launch->pass_count - 1].local_size;
    pxg_launch_define(launch, "ITEMS", (long long)group[0] * (long long)group[1]);
    pxg_opencl_images(launch, request, output);
}

static void plan_strips(pxg_shape output, const pxg_launch_request *request, pxg_launch *launch) {
    pxg_launch_source(launch, pxg_transpose_strip_cl);
    pxg_launch_define(launch, "SIDE", STRIP_SIDE);
    const size_t items[2] = {pxg_divide_up((size_t)output.width, STRIP_SIDE),
                             pxg_divide_up((size_t)output.height, STRIP_SIDE)};
    const size_t group[2] = {1, 1};
    pxg_launch_pass(launch, request, "transpose_strip", items, group);
    pxg_opencl_images(launch, request, output);
}

static pxg_status opencl(const pxg_problem *problem, const pxg_launch_request *request,
                         pxg_launch *launch, pxg_error *error) {
    (void)error;
    pxg_shape output = transposed(problem->input);
    pxg_opencl_begin(launch, request, output, "");
    if (request->plain || request->images ||
        (request->gpu && request->local_memory_bytes < TILE_LOCAL_BYTES)) {
        pxg_launch_source(launch, pxg_transpose_plain_cl);
        pxg_opencl_pixel_pass(launch, request, "transpose_plain", output);
    } else if (request->gpu) {
        plan_tiles(output, request, launch);
    } else {
        plan_strips(output, request, launch);
    }
    return PXG_OK;
}

const pxg_operation pxg_transpose_operation = {
    .name = "transpose",
    .help = "turns rows into columns",
    .input_count = 1,
    .types = PXG_ALL_TYPES,
    .channels = PXG_ALL_CHANNELS,
    .usual_type = PXG_U8,
    .usual_channels = 3,
    .describe = describe,
    .reference = reference,
    .cpu = pxg_transpose_cpu,
    .opencl = opencl,
};
