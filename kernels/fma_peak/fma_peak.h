/* fma_peak: a chain of `depth` dependent multiply-adds for each element. Its speed is the
 * arithmetic ceiling of a device.
 *
 * The chain starts at x, the top 20 of the input element's 32 bits as a whole number. Its steps
 * alternate, and the output is the last x:
 *
 *     x = x * -2   + 2
 *     x = x * -0.5 + 2
 *
 * Every product and sum is a whole number below 2^22. So the output is bit-exact, fused or not and
 * for any input, and a step that is lost or wrong shows, however long the chain: a pair of steps
 * adds 1. The three constants reach the code as data, which leaves a compiler nothing to fold.
 *
 * A step counts as 2 flops. */
#ifndef PXG_KERNELS_FMA_PEAK_H
#define PXG_KERNELS_FMA_PEAK_H

#include <pixelgate/pack.h>

enum { PXG_FMA_DEPTH };

enum { PXG_FMA_START_SHIFT = 12, PXG_FMA_MAX_DEPTH = 1 << 19 };

typedef struct {
    float factors[2];
    float addend;
} pxg_fma_constants;

extern const pxg_fma_constants pxg_fma_steps;

static inline int32_t pxg_fma_depth(const pxg_problem *problem) {
    return (int32_t)problem->params[PXG_FMA_DEPTH].number;
}

#endif
