/* Where libvips's operations differ from Pixelgate's. */
#include "peers/allowance.h"
#include "vips/pipeline.h"

#include <math.h>

/* The vector path keeps 8 signed bits of each weight, under an exponent shared by all, and rounds
 * each product to what leaves room for their sum in 16 bits. A separable filter rounds between its
 * passes too. */
static void allow_convolution(const pxg_peer *peer) {
    const pxg_peer_problem *problem = &peer->problem;
    size_t count = pxg_peer_tap_count(problem);
    double largest = 0x1p-20;
    for (size_t i = 0; i < count; i++) {
        largest = fmax(largest, problem->taps[i]);
    }
    double step = exp2(ceil(log2(largest)) - 6);
    double rounded[PXG_MAX_NUMBERS];
    double gain = 0;
    double real_gain = 0;
    for (size_t i = 0; i < count; i++) {
        rounded[i] = rint(problem->taps[i] / step) * step;
        gain += rounded[i];
        real_gain += problem->taps[i];
    }
    double passes = problem->operation == PXG_PEER_CONVOLVE ? 1 : 2;
    double product_step = step * exp2(ceil(log2((double)count)));
    double levels = passes * (double)count * product_step / 2 + (passes - 1) / 2;
    pxg_peer_allow(peer, "libvips rounds the weights to 8 bits, and each product",
                   pxg_peer_tap_error(problem, rounded) + levels / UINT8_MAX);
    /* Weights that no longer add up scale the mean level, and roundings go up at a tie. */
    peer->task->departure.bias =
        passes * (fabs(gain - real_gain) * UINT8_MAX / 2 + ((double)count + 2) * product_step / 4) +
        0.25;
}

/* Shares of full scale, for `muted`: independent levels within `swing` of the middle. */
static void allow_reduction(const pxg_peer *peer) {
    const double half_step = 0x1p-7;
    const double swing = 0.25;
    const double slope = 4; /* of a kernel's weights together, per output pixel */
    const double gain = 1.6;
    const double deviations = 6;
    const pxg_peer_problem *problem = &peer->problem;
    pxg_departure *departure = &peer->task->departure;
    pxg_type type = problem->input.type;
    int32_t radius = problem->filter == PXG_PEER_MITCHELL ? 2 : 3;
    double across = (double)problem->input.width / problem->output.width;
    double down = (double)problem->input.height / problem->output.height;
    double of_positions = half_step * slope * (1 / across + 1 / down) * swing * gain;
    double of_truncation = type == PXG_F32 ? 0 : 0x1p-12 * 2 * radius * (across + down);
    /* The vertical weights' errors sum to zero, and the horizontal pass averages their effect. */
    double of_coarse_weights =
        type == PXG_U8 ? deviations * swing / sqrt(3) * half_step * sqrt(2 * radius * down / across)
                       : 0;
    departure->margin[0] = departure->margin[1] = radius;
    pxg_peer_need_muted_input(peer);
    pxg_peer_allow(peer,
                   "libvips clamps between passes, replicates the border, and rounds positions to "
                   "1/64 and weights to 12 bits (6 down the columns of u8)",
                   of_positions + of_truncation * (0.5 + swing) + of_coarse_weights);
    departure->bias = 0.25 + of_truncation / 2 * pxg_peer_full_scale(type);
}

static pxg_status admit_resize(const pxg_peer *peer, pxg_error *error) {
    const pxg_peer_problem *problem = &peer->problem;
    switch (problem->filter) {
    case PXG_PEER_NEAREST:
        return pxg_peer_admit_nearest(peer, 0x1p-20, error);
    case PXG_PEER_BILINEAR:
        pxg_peer_allow(peer, "libvips rounds positions and weights to 12 bits", 0x1p-10);
        peer->task->departure.bias = 0.25 + 0x1p-12 * pxg_peer_full_scale(problem->input.type);
        return PXG_OK;
    case PXG_PEER_AREA:
    case PXG_PEER_BOX:
        pxg_peer_allow(peer, "libvips rounds between its passes, each time up at a tie", 0);
        peer->task->departure.bias = 0.5;
        return pxg_peer_shrinks_evenly(problem)
                   ? PXG_OK
                   : pxg_peer_lacks(peer, "area or box filter, except to shrink by whole factors",
                                    error);
    default:
        if (!pxg_peer_shrinks(problem)) {
            return pxg_peer_lacks(peer, "Mitchell or Lanczos3 filter that enlarges", error);
        }
        allow_reduction(peer);
        return PXG_OK;
    }
}

pxg_status pxg_vips_admit(const pxg_peer *peer, pxg_error *error) {
    const pxg_peer_problem *problem = &peer->problem;
    pxg_peer_expect_exact(peer);
    if (peer->task->frames[0].layout.pitch_bytes != pxg_shape_row_bytes(problem->input)) {
        return pxg_peer_lacks(peer, "images with padded rows", error);
    }
    if (problem->input.width >= VIPS_MAX_COORD / 2 || problem->input.height >= VIPS_MAX_COORD / 2) {
        return pxg_peer_lacks(peer, "images with so long a side", error);
    }
    switch (problem->operation) {
    case PXG_PEER_FFT:
        return pxg_peer_lacks(peer, "transform of rows, only one of the whole image", error);
    case PXG_PEER_RESIZE:
        return admit_resize(peer, error);
    case PXG_PEER_MEDIAN:
    case PXG_PEER_ERODE:
    case PXG_PEER_DILATE:
        return problem->ksize > problem->input.width || problem->ksize > problem->input.height
                   ? pxg_peer_lacks(peer, "rank filter with a window larger than the image", error)
                   : PXG_OK;
    default:
        if (pxg_peer_tap_count(problem) > 0 && pxg_vips_convolves_integers(problem)) {
            allow_convolution(peer);
        }
        return PXG_OK;
    }
}
