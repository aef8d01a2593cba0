#include "common/all_pairs.h"

#include "common/opencl.h"

extern const char pxg_common_all_pairs_cl[];

enum {
    TILE_SOURCES = 256,
    GPU_ITEM_POINTS = 4,
    GPU_GROUP_ITEMS = 128,
    GPU_GROUPS_PER_UNIT = 32,
    CPU_ITEM_VECTORS = 2,
};

/* PAIRS_PARAMETERS after the images and their size. */
static void append_sources(const pxg_pairs_work *work, pxg_launch *launch, size_t table) {
    if (work->table) {
        pxg_launch_argument(launch, PXG_ARGUMENT_BUFFER, table);
    }
    pxg_launch_int(launch, work->source_count);
    pxg_launch_value(launch, work->constants, sizeof work->constants);
}

/* Too few points to fill a GPU share out their sources too, in whole tiles. */
static size_t slice_length(const pxg_pairs_work *work, const pxg_launch_request *request,
                           size_t groups) {
    size_t slices = request->gpu ? request->compute_units * GPU_GROUPS_PER_UNIT / groups : 1;
    slices = slices < 1 ? 1 : slices < PXG_PAIRS_MOST_SLICES ? slices : PXG_PAIRS_MOST_SLICES;
    return pxg_divide_up((size_t)work->source_count, slices * TILE_SOURCES) * TILE_SOURCES;
}

static void plan_tiles(const pxg_pairs_work *work, const pxg_launch_request *request,
                       pxg_launch *launch, size_t table) {
    size_t vectors = request->gpu ? GPU_ITEM_POINTS : CPU_ITEM_VECTORS;
    size_t lanes = request->gpu ? 1 : PXG_CPU_FLOAT_LANES;
    size_t points = (size_t)work->output.width * (size_t)work->output.height;
    pxg_opencl_floats(launch, lanes, work->law);
    pxg_launch_define(launch, "VECTORS", (long long)vectors);
    pxg_launch_define(launch, "RUN", PXG_PAIRS_RUN);
    pxg_launch_define(launch, "TILE", TILE_SOURCES);

    pxg_opencl_group_pass(launch, request, "pairs_tiles", (const size_t[2]){1, 1},
                          request->gpu ? GPU_GROUP_ITEMS : 1);
    pxg_pass *pass = &launch->passes[0];
    size_t groups =
        pxg_divide_up(points, pass->local_size[0] * pass->local_size[1] * vectors * lanes);
    size_t length = slice_length(work, request, groups);
    size_t slices = pxg_divide_up((size_t)work->source_count, length);
    pass->global_size[0] *= groups;
    pass->global_size[1] *= slices;
    size_t floats = slices > 1 ? slices * points * (size_t)work->output.channels : 1;
    size_t parts = pxg_launch_buffer(launch, floats * sizeof(float), NULL);
    pxg_opencl_images(launch, request, work->output);
    append_sources(work, launch, table);
    pxg_launch_int(launch, (int32_t)length);
    pxg_launch_argument(launch, PXG_ARGUMENT_BUFFER, parts);
    if (slices > 1) {
        pxg_opencl_pixel_pass(launch, request, "pairs_slices", work->output);
        pxg_launch_int(launch, (int32_t)slices);
        pxg_launch_argument(launch, PXG_ARGUMENT_BUFFER, parts);
    }
}

void pxg_pairs_plan(const pxg_pairs_work *work, pxg_shape input, const pxg_launch_request *request,
                    pxg_launch *launch) {
    size_t table_bytes = (size_t)work->source_count * sizeof(pxg_source);
    size_t table = work->table ? pxg_launch_buffer(launch, table_bytes, work->table) : 0;
    /* Half of local memory is left to the driver. */
    bool plain = request->plain || request->images ||
                 request->local_memory_bytes / 2 < TILE_SOURCES * sizeof(pxg_source);
    if (request->gpu && !plain) {
        /* The bounds allow it, and NVIDIA's roots and powers then need no rescaling around them. */
        (void)snprintf(launch->options, sizeof launch->options, "-cl-denorms-are-zero");
    }
    pxg_opencl_begin(launch, request, input, "");
    pxg_opencl_output_shape(launch, work->output);
    pxg_launch_define(launch, "TABLE", work->table != NULL);
    pxg_launch_define(launch, "PLAIN", plain);
    if (plain) {
        pxg_opencl_floats(launch, 1, work->law);
        pxg_opencl_pixel_pass(launch, request, "pairs_plain", work->output);
        append_sources(work, launch, table);
    } else {
        plan_tiles(work, request, launch, table);
    }
    pxg_launch_source(launch, pxg_common_all_pairs_cl);
}
