/* in_range: one channel of u8, which is 255 where low[c] <= pixel[c] <= high[c] in every channel c,
 * and otherwise 0. For f32 the ends are first rounded to float; NaN is in no range. */
#ifndef PXG_KERNELS_IN_RANGE_H
#define PXG_KERNELS_IN_RANGE_H

#include <pixelgate/pack.h>

enum { PXG_IN_RANGE_LOW, PXG_IN_RANGE_HIGH };

/* The same test with ends that the input's type can hold. Where no value of an integer type is
 * in the range, `low` is 1 and `high` 0. */
typedef struct {
    float low[PXG_MAX_CHANNELS];
    float high[PXG_MAX_CHANNELS];
} pxg_range;

pxg_range pxg_range_of(const pxg_problem *problem);

#endif
