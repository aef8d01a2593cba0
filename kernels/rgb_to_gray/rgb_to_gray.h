/* rgb_to_gray: one channel of 0.299 R + 0.587 G + 0.114 B. A fourth channel is ignored.
 *
 *     u8:   ( 9798 R + 19235 G + 3735 B + 2^14) >> 15
 *     u16:  (19595 R + 38470 G + 7471 B + 2^15) >> 16
 *
 * The weights add up to one, so gray stays as it is. Before rounding, a sum is within 0.005 (u8)
 * or 0.37 (u16) of a level of the real one. */
#ifndef PXG_KERNELS_RGB_TO_GRAY_H
#define PXG_KERNELS_RGB_TO_GRAY_H

#include <pixelgate/core.h>

typedef struct {
    uint32_t whole[3];
    uint32_t bits;
    double real[3];
} pxg_gray_weights;

static inline pxg_gray_weights pxg_gray_weights_of(pxg_type type) {
    static const pxg_gray_weights weights[] = {
        [PXG_U8] = {.whole = {9798, 19235, 3735}, .bits = 15},
        [PXG_U16] = {.whole = {19595, 38470, 7471}, .bits = 16},
        [PXG_F32] = {.real = {0.299, 0.587, 0.114}},
    };
    return weights[type];
}

/* The integer formula. */
static inline uint32_t pxg_gray_level(pxg_type type, uint32_t red, uint32_t green, uint32_t blue) {
    pxg_gray_weights weights = pxg_gray_weights_of(type);
    uint32_t sum = weights.whole[0] * red + weights.whole[1] * green + weights.whole[2] * blue;
    return (sum + (1U << weights.bits) / 2) >> weights.bits;
}

#endif
