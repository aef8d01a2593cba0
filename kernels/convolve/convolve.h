/* convolve: the correlation with a W by H matrix of taps t, anchored at (W / 2, H / 2). Borders
 * replicate the edge pixel.
 *
 *     output(x, y) = sum of w(i, j) * input(x + i - W / 2, y + j - H / 2)
 *
 * For f32, w is t. For integers the sum is exact, is rounded to the nearest level with ties to
 * even, and saturates. Their w are multiples of 2^-B: row by row, each running total of w is the
 * running total of t, rounded to such a multiple. So zeros stay zero, and flat areas keep their
 * level.
 *
 * B is the largest number up to 40 for which no partial sum can exceed 2^24 units, so that floats
 * hold it ("narrow", for u8 only), provided that on no input the sum is then further than 0.9
 * levels from the real one, nor than 1/32 on a flat input. Otherwise it is the largest for which w
 * fits 31 bits and the sums 53. Taps that miss those limits even then are refused. */
#ifndef PXG_KERNELS_CONVOLVE_H
#define PXG_KERNELS_CONVOLVE_H

#include <pixelgate/pack.h>

enum { PXG_CONVOLVE_TAPS };

enum {
    PXG_CONVOLVE_MAX_SIDE = 31,
    PXG_CONVOLVE_MAX_TAPS = PXG_CONVOLVE_MAX_SIDE * PXG_CONVOLVE_MAX_SIDE,
};

/* w(i, j) is at [i * height + j]: column by column. */
typedef struct {
    int32_t width;
    int32_t height;
    int32_t bits; /* B */
    bool wide;    /* an integer type whose sums floats do not hold */
    double real[PXG_CONVOLVE_MAX_TAPS];
    float single[PXG_CONVOLVE_MAX_TAPS];
} pxg_convolve_weights;

/* The same bits on every machine with IEEE doubles. Fails for taps that are refused. */
pxg_status pxg_convolve_weigh(const pxg_problem *problem, pxg_convolve_weights *weights,
                              pxg_error *error);

/* Makes those weights the code's tables. */
pxg_status pxg_convolve_tables(const pxg_problem *problem, pxg_cpu_code *code, pxg_error *error);

pxg_status pxg_convolve_opencl(const pxg_problem *problem, const pxg_launch_request *request,
                               pxg_launch *launch, pxg_error *error);

#endif
