/* Where ImageMagick's operations differ from Pixelgate's. */
#include "imagemagick/calls.h"
#include "peers/allowance.h"

#include <limits.h>
#include <math.h>

static pxg_status admit_resize(const pxg_peer *peer, pxg_error *error) {
    switch (peer->problem.filter) {
    case PXG_PEER_NEAREST: /* it samples a little before the centre */
        return pxg_peer_admit_nearest(peer, 1e-6, error);
    case PXG_PEER_MITCHELL:
    case PXG_PEER_LANCZOS3:
        pxg_peer_need_muted_input(peer);
        pxg_peer_allow(peer, "ImageMagick clamps and rounds between passes", 1.0 / UINT16_MAX);
        return PXG_OK;
    default:
        return PXG_OK;
    }
}

/* Beyond its limits ImageMagick keeps pixels on disk, which is not what is to be timed. */
static pxg_status admit_size(const pxg_peer_problem *problem, pxg_error *error) {
    enum { IMAGES = 3, MIB = 1 << 20 }; /* the input, the output, and one between passes */
    double width = fmax(problem->input.width, problem->output.width);
    double height = fmax(problem->input.height, problem->output.height);
    double pixels = fmax((double)problem->input.width * problem->input.height,
                         (double)problem->output.width * problem->output.height);
    double bytes = IMAGES * pixels * sizeof(PixelPacket);
    if (bytes <= (double)GetMagickResourceLimit(MemoryResource) &&
        pixels <= (double)GetMagickResourceLimit(AreaResource) &&
        width <= (double)GetMagickResourceLimit(WidthResource) &&
        height <= (double)GetMagickResourceLimit(HeightResource)) {
        return PXG_OK;
    }
    return pxg_unsupported(error,
                           "ImageMagick's limits on memory, area, width or height are below this "
                           "case, which needs %.0f MiB; "
                           "`identify -list resource` shows them, and policy.xml sets them",
                           bytes / MIB);
}

pxg_status pxg_magick_admit(const pxg_peer *peer, pxg_error *error) {
    const pxg_peer_problem *problem = &peer->problem;
    pxg_peer_expect_exact(peer);
    switch (problem->operation) {
    case PXG_PEER_SOBEL:
        return pxg_peer_lacks(peer, "signed pixels", error);
    case PXG_PEER_IN_RANGE:
    case PXG_PEER_DOT:
        return pxg_peer_lacks(peer, peer->task->operation->name, error);
    case PXG_PEER_HISTOGRAM:
        return pxg_peer_lacks(peer, "counts for each channel, only a list of whole colours", error);
    case PXG_PEER_FFT:
        return pxg_peer_lacks(peer, "transform of rows, only one of the whole image", error);
    default:
        break;
    }
    if (problem->input.type == PXG_F32 ||
        MAGICKCORE_QUANTUM_DEPTH < CHAR_BIT * pxg_type_bytes(problem->input.type)) {
        return pxg_unsupported(error, "ImageMagick is given integer pixels only, of up to %d bits",
                               MAGICKCORE_QUANTUM_DEPTH);
    }
    if (problem->input.channels == 4) {
        return pxg_peer_lacks(peer, "plain fourth channel: it weighs the others by it, as alpha",
                              error);
    }
    if (problem->operation == PXG_PEER_RGB_TO_GRAY) {
        pxg_peer_allow(peer, "ImageMagick's weights are 0.298839, 0.586811 and 0.114350", 0.00035);
    }
    pxg_status status = admit_size(problem, error);
    return status == PXG_OK && problem->operation == PXG_PEER_RESIZE ? admit_resize(peer, error)
                                                                     : status;
}
