#include "peers/allowance.h"

#include <math.h>

void pxg_peer_allow(const pxg_peer *peer, const char *how, double share) {
    /* Half a level for each side's rounding, and half for the reference's own integer weights. */
    const double roundings = 1.5;
    pxg_departure *departure = &peer->task->departure;
    departure->how = how;
    if (peer->problem.output.type == PXG_F32) {
        departure->bound.of_input_peak = share;
    } else {
        double levels = share * pxg_peer_full_scale(peer->problem.input.type);
        departure->bound.absolute = floor(levels + roundings);
    }
}

void pxg_peer_expect_exact(const pxg_peer *peer) {
    switch (peer->problem.operation) {
    case PXG_PEER_COPY:
    case PXG_PEER_SOBEL:
    case PXG_PEER_MEDIAN:
    case PXG_PEER_ERODE:
    case PXG_PEER_DILATE:
    case PXG_PEER_IN_RANGE:
    case PXG_PEER_TRANSPOSE:
    case PXG_PEER_HISTOGRAM:
        peer->task->departure.exact = true;
        break;
    default:
        break;
    }
}

double pxg_peer_tap_error(const pxg_peer_problem *problem, const double *rounded) {
    bool separable = problem->operation != PXG_PEER_CONVOLVE;
    size_t count = pxg_peer_tap_count(problem);
    double too_high = 0;
    double too_low = 0;
    for (size_t k = 0; k < (separable ? count : 1); k++) {
        for (size_t i = 0; i < count; i++) {
            double error = rounded[i] * (separable ? rounded[k] : 1) -
                           problem->taps[i] * (separable ? problem->taps[k] : 1);
            too_high += fmax(error, 0);
            too_low += fmax(-error, 0);
        }
    }
    return fmax(too_high, too_low);
}

void pxg_peer_need_muted_input(const pxg_peer *peer) {
    static const char *const muted[] = {"muted", NULL};
    if (peer->problem.input.type != PXG_F32) {
        peer->task->departure.inputs = muted;
    }
}

/* Output centres lie at odd multiples of inputs / (2 * outputs). */
static double clearance(int32_t inputs, int32_t outputs) {
    int32_t divisor = inputs;
    for (int32_t rest = outputs; rest > 0;) {
        int32_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    return inputs / divisor % 2 == 0 ? 0 : 0.5 * divisor / outputs;
}

pxg_status pxg_peer_admit_nearest(const pxg_peer *peer, double drift, pxg_error *error) {
    const pxg_peer_problem *problem = &peer->problem;
    peer->task->departure.exact = true;
    if (clearance(problem->input.width, problem->output.width) > drift &&
        clearance(problem->input.height, problem->output.height) > drift) {
        return PXG_OK;
    }
    return pxg_unsupported(error,
                           "at this ratio a pixel's centre falls on or beside an edge between two "
                           "input pixels, and %s may pick the other one",
                           peer->library);
}
