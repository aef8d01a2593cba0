/* fft: the forward discrete Fourier transform of each row, unscaled. The two channels are the real
 * and the imaginary part, and the width W is a power of two:
 *
 *     output(k, y) = sum over n of input(n, y) * exp(-2 pi i n k / W)
 *
 * A row counts as 5 W log2(W) flops, as is the custom.
 *
 * Each input reaches each output through log2(W) levels of butterflies, whose twiddles are rounded
 * from doubles. In the roundings of allowance.h, a level adds 1 for the sum, 1 for the twiddle and
 * at most 3 for the complex product. The bound is that share of the sum of the row's moduli. On
 * noise, any one lost butterfly shows up to a width of 65536; beyond it, one in the first levels
 * may not. */
#ifndef PXG_KERNELS_FFT_H
#define PXG_KERNELS_FFT_H

#include <pixelgate/pack.h>

enum { PXG_FFT_MOST_LEVELS = 24, PXG_FFT_LEVEL_ROUNDINGS = 5 };

typedef struct {
    double real;
    double imaginary;
} pxg_complex;

static inline int pxg_fft_levels(size_t width) {
    return __builtin_ctzll(width);
}

/* The low `bits` of `index`, at most 32, mirrored. */
static inline size_t pxg_fft_reversed(size_t index, int bits) {
    uint32_t word = __builtin_bswap32((uint32_t)index);
    word = (word & 0x0F0F0F0F) << 4 | (word >> 4 & 0x0F0F0F0F);
    word = (word & 0x33333333) << 2 | (word >> 2 & 0x33333333);
    word = (word & 0x55555555) << 1 | (word >> 1 & 0x55555555);
    return (size_t)((uint64_t)word << bits >> 32);
}

/* The twiddles of all levels lie in one table of W: for each power of two `half`, entry half + k is
 * exp(-pi i k / half). This computes an entry; the first is unused. */
pxg_complex pxg_fft_twiddle(size_t entry);

pxg_status pxg_fft_opencl(const pxg_problem *problem, const pxg_launch_request *request,
                          pxg_launch *launch, pxg_error *error);

#endif
