/* Where OpenCV's operations differ from Pixelgate's. */
#include "peers/allowance.h"
#include "peers/opencv.h"

#include <float.h>
#include <math.h>

/* Weights have as many fractional bits as the pixels have bits. They are rounded from the ends
 * inwards, each carrying its error to the next, and the centre takes what is left. */
static void allow_gaussian(const pxg_peer *peer) {
    const pxg_peer_problem *problem = &peer->problem;
    double steps = pxg_peer_full_scale(problem->input.type) + 1;
    double rounded[PXG_MAX_NUMBERS];
    double real_sum = 0;
    double rounded_sum = 0;
    int32_t radius = problem->ksize / 2;
    for (int32_t i = 0; i < radius; i++) {
        real_sum += problem->taps[i];
        rounded[i] = rint((real_sum - rounded_sum) * steps) / steps;
        rounded[problem->ksize - 1 - i] = rounded[i];
        rounded_sum += rounded[i];
    }
    rounded[radius] = 1 - 2 * rounded_sum;
    pxg_peer_allow(peer, "OpenCV rounds the weights to 8 bits for u8, and 16 for u16",
                   pxg_peer_tap_error(problem, rounded));
}

static pxg_status admit_resize(const pxg_peer *peer, pxg_error *error) {
    const double least_overlap = 1e-3;
    const pxg_peer_problem *problem = &peer->problem;
    pxg_shape input = problem->input;
    pxg_shape output = problem->output;
    double float_drift = ((double)input.width + input.height) * FLT_EPSILON;
    bool enlarges = output.width >= input.width && output.height >= input.height;
    switch (problem->filter) {
    case PXG_PEER_NEAREST: /* its step has 16 fractional bits */
        return pxg_peer_admit_nearest(peer, (fmax(output.width, output.height) + 4) * 0x1p-17,
                                      error);
    case PXG_PEER_BILINEAR:
        pxg_peer_allow(peer, "OpenCV holds positions as floats", float_drift);
        return PXG_OK;
    case PXG_PEER_AREA:
        if (!pxg_peer_shrinks(problem) && !enlarges) {
            return pxg_peer_lacks(peer, "area filter that shrinks one axis and enlarges the other",
                                  error);
        }
        if (!pxg_peer_shrinks_evenly(problem)) {
            pxg_peer_allow(
                peer, "OpenCV holds positions as floats, and drops overlaps under 0.001 of a pixel",
                float_drift + 2 * least_overlap *
                                  fmin(2, (double)output.width / input.width +
                                              (double)output.height / input.height));
        }
        return PXG_OK;
    case PXG_PEER_BOX:
        return pxg_peer_shrinks_evenly(problem)
                   ? PXG_OK
                   : pxg_peer_lacks(peer, "box filter, except to shrink by whole factors", error);
    default:
        return pxg_peer_lacks(
            peer, "Mitchell or Lanczos3 filter: its own are others, and do not widen", error);
    }
}

pxg_status pxg_opencv_admit(const pxg_peer *peer, pxg_error *error) {
    const pxg_peer_problem *problem = &peer->problem;
    pxg_departure *departure = &peer->task->departure;
    pxg_peer_expect_exact(peer);
    if (problem->operation == PXG_PEER_RESIZE) {
        return admit_resize(peer, error);
    }
    if (problem->operation == PXG_PEER_GAUSSIAN_BLUR && problem->input.type != PXG_F32) {
        allow_gaussian(peer);
    }
    if (problem->operation == PXG_PEER_RGB_TO_GRAY && problem->input.type == PXG_U16) {
        pxg_peer_allow(peer, "OpenCV rounds the weights to 14 or 15 bits", 0x1p-14);
    }
    if (problem->operation == PXG_PEER_HISTOGRAM &&
        (double)problem->input.width * problem->input.height > 2 / FLT_EPSILON) {
        *departure =
            (pxg_departure){.how = "OpenCV gives counts as floats", .bound.relative = FLT_EPSILON};
    }
    return PXG_OK;
}
