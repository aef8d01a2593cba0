#include "common/opencl.h"

#include "fft/fft.h"

#include <stdlib.h>

extern const char pxg_fft_complex_cl[];
extern const char pxg_fft_plain_cl[];
extern const char pxg_fft_tile_cl[];

enum {
    COMPLEX_BYTES = 2 * sizeof(float),
    PLAIN_LEVELS = 2, /* a pass: with one, long rows would need more passes than a plan has */
    ITEM_LEVELS = 4,
    SMALL_TILE_BITS = 11,
    LARGE_TILE_BITS = 12,
    LEAST_RUN_BITS = 3, /* of the neighbours that a tile of a long row reads or writes together */
    DRIVER_LOCAL_BYTES = 1024,
};

typedef struct {
    const pxg_launch_request *request;
    pxg_launch *launch;
    pxg_shape shape;
    int levels;
    size_t twiddles;
} planner;

/* Packed rows between passes, or a placeholder. */
static size_t add_scratch(const planner *plan, bool needed) {
    return pxg_launch_buffer(plan->launch, needed ? pxg_shape_bytes(plan->shape) : COMPLEX_BYTES,
                             NULL);
}

static void plan_plain(const planner *plan) {
    pxg_launch *launch = plan->launch;
    const size_t scratch[2] = {add_scratch(plan, plan->levels > PLAIN_LEVELS),
                               add_scratch(plan, plan->levels > 2 * PLAIN_LEVELS)};
    pxg_launch_source(launch, pxg_fft_plain_cl);
    for (int done = 0; done < plan->levels || done == 0; done += PLAIN_LEVELS) {
        int turn = done / PLAIN_LEVELS % 2;
        pxg_opencl_pixel_pass(launch, plan->request, "fft_plain", plan->shape);
        pxg_launch_argument(launch, PXG_ARGUMENT_BUFFER, plan->twiddles);
        pxg_launch_argument(launch, PXG_ARGUMENT_BUFFER, scratch[1 - turn]);
        pxg_launch_argument(launch, PXG_ARGUMENT_BUFFER, scratch[turn]);
        pxg_launch_int(launch, 1 << done);
        pxg_launch_int(
            launch, 1 << (done + PLAIN_LEVELS < plan->levels ? done + PLAIN_LEVELS : plan->levels));
    }
}

/* Appends a SOURCE or TARGET that is the scratch buffer. */
static void append_scratch(const planner *plan, size_t scratch) {
    pxg_launch_argument(plan->launch, PXG_ARGUMENT_BUFFER, scratch);
    pxg_launch_int(plan->launch, 0);
    pxg_launch_int(plan->launch, (int32_t)pxg_shape_row_bytes(plan->shape));
}

static bool holds_whole_numbers(pxg_layout layout) {
    return layout.offset_bytes % COMPLEX_BYTES == 0 && layout.pitch_bytes % COMPLEX_BYTES == 0;
}

static void plan_tiles(const planner *plan, int tile_bits) {
    const pxg_launch_request *request = plan->request;
    pxg_launch *launch = plan->launch;
    size_t passes = plan->levels <= tile_bits
                        ? 1
                        : pxg_divide_up((size_t)plan->levels, (size_t)(tile_bits - LEAST_RUN_BITS));
    size_t scratch = add_scratch(plan, passes > 1);
    const size_t groups[2] = {
        pxg_divide_up(pxg_shape_bytes(plan->shape) / COMPLEX_BYTES, (size_t)1 << tile_bits), 1};
    pxg_launch_source(launch, pxg_fft_tile_cl);
    pxg_launch_define(launch, "TILE_BITS", tile_bits);
    pxg_launch_define(launch, "ALIGNED",
                      holds_whole_numbers(request->inputs[0]) &&
                          holds_whole_numbers(request->output));
    pxg_launch_define(launch, "PASSES", request->gpu ? (long long)passes : 0);
    for (int left = plan->levels, later = (int)passes - 1; later >= 0; later--) {
        int levels = left - plan->levels * later / (int)passes;
        pxg_opencl_group_pass(launch, request, "fft_tile", groups,
                              request->gpu ? (size_t)1 << (tile_bits - ITEM_LEVELS) : 1);
        if (left == plan->levels) {
            pxg_opencl_input(launch, request, 0);
        } else {
            append_scratch(plan, scratch);
        }
        left -= levels;
        if (left == 0) {
            pxg_opencl_output(launch, request);
        } else {
            append_scratch(plan, scratch);
        }
        pxg_launch_int(launch, plan->shape.height);
        pxg_launch_argument(launch, PXG_ARGUMENT_BUFFER, plan->twiddles);
        pxg_launch_int(launch, plan->levels);
        pxg_launch_int(launch, levels);
        pxg_launch_int(launch, left);
    }
    if (request->gpu) {
        const size_t *group = launch->passes[0].local_size;
        pxg_launch_define(launch, "ITEMS", (long long)group[0] * (long long)group[1]);
        pxg_launch_define(launch, "ROW_BITS", plan->levels);
    }
}

static bool tile_fits(const pxg_launch_request *request, int bits) {
    return ((size_t)COMPLEX_BYTES << bits) + DRIVER_LOCAL_BYTES <= request->local_memory_bytes;
}

pxg_status pxg_fft_opencl(const pxg_problem *problem, const pxg_launch_request *request,
                          pxg_launch *launch, pxg_error *error) {
    size_t width = (size_t)problem->input.width;
    float *twiddles = malloc(width * COMPLEX_BYTES);
    if (!twiddles) {
        return pxg_fail(error, "no memory for the twiddles");
    }
    for (size_t entry = 0; entry < width; entry++) {
        pxg_complex twiddle = pxg_fft_twiddle(entry);
        twiddles[2 * entry] = (float)twiddle.real;
        twiddles[2 * entry + 1] = (float)twiddle.imaginary;
    }
    const planner plan = {request, launch, problem->input, pxg_fft_levels(width),
                          pxg_launch_buffer(launch, width * COMPLEX_BYTES, twiddles)};
    pxg_opencl_begin(launch, request, problem->input, pxg_fft_complex_cl);
    if (request->plain || request->images || !tile_fits(request, SMALL_TILE_BITS)) {
        plan_plain(&plan);
    } else if (plan.levels > SMALL_TILE_BITS && tile_fits(request, LARGE_TILE_BITS)) {
        plan_tiles(&plan, LARGE_TILE_BITS);
    } else {
        plan_tiles(&plan, SMALL_TILE_BITS);
    }
    return PXG_OK;
}
