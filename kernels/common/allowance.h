/* Bounds by element for float sums (pxg_call.allowances), counted in roundings: one is 2^-24 of the
 * value rounded, so an error of one ulp is two. */
#ifndef PXG_KERNELS_ALLOWANCE_H
#define PXG_KERNELS_ALLOWANCE_H

#include <pixelgate/pack.h>

#include <float.h>
#include <math.h>

/* Beyond this, an intermediate value may overflow in one order of the work and not in another. */
#define PXG_SAFE_MAGNITUDE ((double)FLT_MAX / 4)

/* What Kahan's summation of so many terms adds to each, to the second order. */
static inline double pxg_total_roundings(double terms) {
    return 3 + terms * 2 * FLT_EPSILON;
}

/* For terms whose magnitudes sum to `magnitude`, each of which has passed through `roundings`, and
 * `flushes` of denormals to zero. One more rounding is the reference's own. */
static inline double pxg_allowance(double magnitude, double roundings, double flushes) {
    if (magnitude > PXG_SAFE_MAGNITUDE) {
        return INFINITY;
    }
    return magnitude * (roundings + 1) * FLT_EPSILON / 2 + flushes * FLT_MIN;
}

/* Stores an element of a reference's output, with its allowance where that is wanted. */
static inline void pxg_store_bounded(const pxg_call *call, int32_t y, size_t index, double value,
                                     double allowance) {
    pxg_element_set(pxg_image_row(&call->output, y), PXG_F32, index, value);
    if (call->allowances.data) {
        pxg_element_set(pxg_image_row(&call->allowances, y), PXG_F32, index, allowance);
    }
}

#endif
