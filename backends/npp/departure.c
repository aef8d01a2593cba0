/* Where NPP's operations differ from Pixelgate's. */
#include "npp/calls.h"
#include "peers/allowance.h"

#include <float.h>
#include <math.h>

static void allow_lanczos(const pxg_peer *peer, double drift) {
    static const char *const gradient[] = {"gradient", NULL};
    const double radius = 3;
    const double gain = 2.5;   /* of the two passes together */
    const double steepest = 5; /* `gradient` crosses its range at most this often along an axis */
    pxg_shape input = peer->problem.input;
    pxg_shape output = peer->problem.output;
    pxg_departure *departure = &peer->task->departure;
    departure->margin[0] = (int32_t)ceil(radius * fmax(1, (double)output.width / input.width));
    departure->margin[1] = (int32_t)ceil(radius * fmax(1, (double)output.height / input.height));
    if (output.width >= input.width && output.height >= input.height) {
        pxg_peer_allow(peer, "NPP replicates the border, and holds positions as floats",
                       gain * drift);
        return;
    }
    /* On a ramp both give the ramp; at a fold they part by under its rise over half an output
     * pixel. */
    departure->inputs = gradient;
    pxg_peer_allow(peer,
                   "NPP's Lanczos does not widen with the reduction, and replicates the border",
                   steepest / 2 * (1.0 / output.width + 1.0 / output.height) +
                       1 / pxg_peer_full_scale(PXG_U8));
}

static pxg_status admit_resize(const pxg_peer *peer, pxg_error *error) {
    const pxg_peer_problem *problem = &peer->problem;
    double drift = ((double)problem->input.width + problem->input.height) * 2 * FLT_EPSILON;
    switch (problem->filter) {
    case PXG_PEER_NEAREST:
        return pxg_peer_admit_nearest(peer, drift, error);
    case PXG_PEER_MITCHELL:
        return pxg_peer_lacks(peer, "Mitchell filter", error);
    case PXG_PEER_LANCZOS3:
        allow_lanczos(peer, drift);
        return PXG_OK;
    case PXG_PEER_BOX:
        if (!pxg_peer_shrinks_evenly(problem)) {
            return pxg_peer_lacks(peer, "box filter, except to shrink by whole factors", error);
        }
        /* fall through */
    case PXG_PEER_AREA:
        if (problem->output.width >= problem->input.width ||
            problem->output.height >= problem->input.height) {
            return pxg_peer_lacks(peer, "area filter, except to shrink both axes", error);
        }
        /* fall through */
    default:
        pxg_peer_allow(peer, "NPP holds positions as floats", drift);
        return PXG_OK;
    }
}

pxg_status pxg_npp_admit(const pxg_peer *peer, pxg_error *error) {
    const pxg_peer_problem *problem = &peer->problem;
    pxg_peer_operation operation = problem->operation;
    int32_t memory = peer->task->options.memory;
    bool by_element = operation == PXG_PEER_COPY || operation == PXG_PEER_SQRT_MUL ||
                      operation == PXG_PEER_VECTOR_MIX;
    pxg_peer_expect_exact(peer);
    if (memory != PXG_MEMORY_COPY && memory != PXG_MEMORY_PINNED) {
        return pxg_unsupported(error, "the backend npp has the memory modes `copy` and `pinned`");
    }
    if (operation == PXG_PEER_DOT || operation == PXG_PEER_FFT) {
        return pxg_peer_lacks(peer, "function that does this for each row of an image", error);
    }
    if (problem->input.channels == 2 && !by_element) {
        return pxg_peer_lacks(peer, "images of 2 channels", error);
    }
    for (size_t i = 0; i < peer->task->frame_count; i++) {
        if (peer->task->frames[i].bytes > INT32_MAX) {
            return pxg_peer_lacks(peer, "images of over 2 GiB: its steps and offsets are ints",
                                  error);
        }
    }
    if (operation == PXG_PEER_SOBEL && problem->input.type == PXG_U16) {
        return pxg_peer_lacks(peer, "filter from u16 to a signed type", error);
    }
    if ((operation == PXG_PEER_GAUSSIAN_BLUR || operation == PXG_PEER_BOX_BLUR ||
         operation == PXG_PEER_CONVOLVE) &&
        problem->input.type != PXG_F32) {
        pxg_peer_allow(peer, "NPP truncates the sum, and so is half a level low on average", 0);
        peer->task->departure.bias = 0.75;
    }
    return operation == PXG_PEER_RESIZE ? admit_resize(peer, error) : PXG_OK;
}
