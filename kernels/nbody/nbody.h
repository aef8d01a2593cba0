/* nbody: each pixel is a body: x, y, z and mass. Its output pixel is its acceleration by all
 * bodies, with G = 1 and Plummer's softening:
 *
 *     a(i) = sum over j of mass(j) * d / (|d|^2 + softening^2)^(3/2),   d = position(j) -
 * position(i)
 *
 * softening^2 is rounded to a float. A pair counts as 20 flops, as is the custom, so a call is 20
 * N^2.
 *
 * In the roundings of allowance.h: d has 1, and the softened square 6. Its inverse root has 3 of
 * those and at most 11 of its own (OpenCL's sqrt and division), which makes 42 in the cube. Four
 * products and d bring a term to 47. */
#ifndef PXG_KERNELS_NBODY_H
#define PXG_KERNELS_NBODY_H

#include "common/all_pairs.h"

enum { PXG_NBODY_SOFTENING };

enum { PXG_NBODY_TERM_ROUNDINGS = 47 };

static inline int32_t pxg_nbody_count(const pxg_problem *problem) {
    return problem->input.width * problem->input.height;
}

static inline float pxg_nbody_softening_squared(const pxg_problem *problem) {
    double softening = problem->params[PXG_NBODY_SOFTENING].number;
    return (float)(softening * softening);
}

#endif
