/* median: of the ksize * ksize elements of one channel around an element, the one in the middle
 * when they are sorted. Borders replicate the edge pixel. The output is always one of the inputs,
 * but a device may flush a denormal float, and the two zeros are equal. */
#ifndef PXG_KERNELS_MEDIAN_H
#define PXG_KERNELS_MEDIAN_H

#include <pixelgate/pack.h>

enum { PXG_MEDIAN_KSIZE };

enum { PXG_MEDIAN_MAX_KSIZE = 5 };

#endif
