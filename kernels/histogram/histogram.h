/* histogram: an output of 256x1 pixels of u32, in which channel c of pixel v counts the input's
 * pixels whose channel c is v. */
#ifndef PXG_KERNELS_HISTOGRAM_H
#define PXG_KERNELS_HISTOGRAM_H

#include <pixelgate/pack.h>

enum { PXG_HISTOGRAM_BINS = 256 };

/* For a range's counts, laid out as the output's at the start of its scratch. */
pxg_gather_function pxg_histogram_gather;

#endif
