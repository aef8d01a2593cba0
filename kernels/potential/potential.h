/* potential: the screened Coulomb (Debye-Hückel) potential of `atoms` charges at each point of a
 * surface, whose heights are the input.
 *
 * Pixel (x, y) is the point ((x + 1/2) / S, (y + 1/2) / S, input(x, y)), where S is the least power
 * of two that is no less than the width or the height. With d its distance from an atom:
 *
 *     output(x, y) = sum over the atoms of charge * exp(-kappa * r) / r,   r = sqrt(d^2 + (1/16)^2)
 *
 * The atoms fill the unit cube evenly, and are the same everywhere. With f(K) the top 23 bits of
 * the 32-bit product (j + 1) * K over 2^23, atom j lies at (f(0xDB4F0B91), f(0xBBE05633),
 * f(0xA0F2EC75)). Its charge is (1 + f(0x89E18285)) / 2, and negative when j is odd. kappa is
 * rounded to a float.
 *
 * A pair counts as 15 flops: 9 for r^2, and one each for the root, the exponential, the division,
 * two products and the sum.
 *
 * In the roundings of allowance.h: r^2 has 6. Its root, or the inverse, has 3 of those and at most
 * 7 of its own. The exponent then has at most 14, which the exponential multiplies by kappa * r.
 * With the exponential's 6, the division's 5 and two products, a term has 23 + 14 * kappa * r. */
#ifndef PXG_KERNELS_POTENTIAL_H
#define PXG_KERNELS_POTENTIAL_H

#include "common/all_pairs.h"

enum { PXG_POTENTIAL_ATOMS, PXG_POTENTIAL_KAPPA };

enum { PXG_POTENTIAL_TERM_ROUNDINGS = 23, PXG_POTENTIAL_EXPONENT_ROUNDINGS = 14 };

#define PXG_POTENTIAL_RADIUS_SQUARED 0x1p-8F

static inline int32_t pxg_potential_atom_count(const pxg_problem *problem) {
    return (int32_t)problem->params[PXG_POTENTIAL_ATOMS].number;
}

static inline float pxg_potential_kappa(const pxg_problem *problem) {
    return (float)problem->params[PXG_POTENTIAL_KAPPA].number;
}

/* exp(-kappa * r) is 2 to the power of this times r. */
static inline float pxg_potential_decay(const pxg_problem *problem) {
    return (float)(-pxg_potential_kappa(problem) / log(2));
}

/* 1 / S */
float pxg_potential_spacing(pxg_shape shape);

static inline pxg_source pxg_potential_point(const pxg_call *call, int32_t x, int32_t y,
                                             float spacing) {
    const float *heights = pxg_image_row(&call->inputs[0], y);
    return (pxg_source){((float)x + 0.5F) * spacing, ((float)y + 0.5F) * spacing, heights[x], 0};
}

/* Sets `*atoms` to a table from malloc. */
pxg_status pxg_potential_atoms(const pxg_problem *problem, void **atoms, pxg_error *error);

#endif
