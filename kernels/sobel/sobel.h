/* sobel: the 3x3 derivative, unscaled. Borders replicate the edge pixel. Along x,
 *
 *     d(x, y)      = input(x + 1, y) - input(x - 1, y)
 *     output(x, y) = d(x, y - 1) + 2 * d(x, y) + d(x, y + 1)
 *
 * and along y the same with the axes exchanged. u8 gives s16 and u16 gives f32, which hold every
 * result exactly; f32 gives f32. */
#ifndef PXG_KERNELS_SOBEL_H
#define PXG_KERNELS_SOBEL_H

#include <pixelgate/pack.h>

enum { PXG_SOBEL_AXIS };
enum { PXG_SOBEL_X, PXG_SOBEL_Y };

static inline pxg_type pxg_sobel_output_type(pxg_type input) {
    return input == PXG_U8 ? PXG_S16 : PXG_F32;
}

#endif
