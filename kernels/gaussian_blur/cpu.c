/* The two passes for each type. Integer taps at the same distance are added before they are
 * weighted; floats are not, since their sum could overflow. */
#include "common/isa.h"
#include "common/separable.h"
#include "gaussian_blur/gaussian_blur.h"

_Static_assert((int)PXG_GAUSSIAN_MAX_RADIUS <= (int)PXG_SEPARABLE_MAX_RADIUS,
               "the window must fit");

enum {
    U8_FRACTION = PXG_GAUSSIAN_U8_MIDDLE_BITS,
    U8_DOWN_SHIFT = PXG_GAUSSIAN_U8_WEIGHT_BITS - U8_FRACTION,
    U8_ALONG_SHIFT = PXG_GAUSSIAN_U8_WEIGHT_BITS + U8_FRACTION,
    U16_DOWN_SHIFT = PXG_GAUSSIAN_U16_WEIGHT_BITS - PXG_GAUSSIAN_U16_MIDDLE_BITS,
    U16_ALONG_SHIFT = PXG_GAUSSIAN_U16_WEIGHT_BITS + PXG_GAUSSIAN_U16_MIDDLE_BITS,
    HALF = PXG_VECTOR_BYTES / 2, /* the input bytes behind one vector of widened values */
    TAP_BYTES_PER_THREAD = 96 << 10,
};

/* One vector of values at distance k from those `offset` bytes into the row, in the direction of a
 * pass. u16 comes at twice its width. */
typedef pxg_u8v tap_reader(const pxg_window *window, size_t offset, ptrdiff_t k);

PXG_INLINE pxg_u8v u16_below(const pxg_window *window, size_t offset, ptrdiff_t k) {
    return (pxg_u8v)pxg_load_u16_wide((const void *)(window->rows[k] + offset));
}

PXG_INLINE pxg_u8v f32_below(const pxg_window *window, size_t offset, ptrdiff_t k) {
    return pxg_load(window->rows[k] + offset);
}

PXG_INLINE pxg_u8v u16_beside(const pxg_window *window, size_t offset, ptrdiff_t k) {
    return pxg_load((const uint32_t *)(window->middle + 2 * offset) + k * window->channels);
}

PXG_INLINE pxg_u8v f32_beside(const pxg_window *window, size_t offset, ptrdiff_t k) {
    return pxg_load((const float *)(window->middle + offset) + k * window->channels);
}

/* For u8: the sum of the two taps at distance k, for one half of the vector at `offset`. */
typedef pxg_i16v pair_reader(const pxg_window *window, size_t offset, int half, ptrdiff_t k);

PXG_INLINE pxg_i16v u8_pair_down(const pxg_window *window, size_t offset, int half, ptrdiff_t k) {
    return pxg_load_half_sum(window->rows[-k] + offset, window->rows[k] + offset, half, 0);
}

PXG_INLINE pxg_i16v u8_beside(const pxg_window *window, size_t offset, int half, ptrdiff_t k) {
    const int16_t *centre = (const int16_t *)window->middle + offset + half * PXG_LANES_16;
    return (pxg_i16v)pxg_load(centre + k * window->channels);
}

PXG_INLINE pxg_i16v u8_pair_along(const pxg_window *window, size_t offset, int half, ptrdiff_t k) {
    return u8_beside(window, offset, half, -k) + u8_beside(window, offset, half, k);
}

/* Three taps sum to centre * 2^B + w[1] * (pair - 2 * centre). With one product, the formula's
 * rounding can be done within 16 bits. `weights` is a vector of 2 * w[1]. */
PXG_INLINE void u8_three_down(const pxg_window *window, size_t offset, unsigned char *middle) {
    pxg_i16v halves[2];
    for (int half = 0; half < 2; half++) {
        pxg_i16v centre = pxg_load_half(window->rows[0] + offset, half) << U8_FRACTION;
        pxg_i16v mean = pxg_load_half_sum(window->rows[-1] + offset, window->rows[1] + offset, half,
                                          U8_FRACTION - 1);
        halves[half] = centre + pxg_multiply_q15(mean - centre, *(const pxg_i16v *)window->weights);
    }
    pxg_store_halves(middle, halves);
}

PXG_INLINE pxg_i16v u8_three_half(const pxg_window *window, size_t offset, int half) {
    pxg_i16v centre = u8_beside(window, offset, half, 0);
    pxg_i16v curve = u8_pair_along(window, offset, half, 1) - centre - centre;
    pxg_i16v step = pxg_multiply_high(curve, *(const pxg_i16v *)window->weights);
    return (centre + step + (1 << (U8_FRACTION - 1))) >> U8_FRACTION;
}

PXG_INLINE pxg_u8v u8_three_along(const void *window, size_t offset) {
    pxg_separable_prefetch(window, offset);
    return pxg_narrow_to_u8(u8_three_half(window, offset, 0), u8_three_half(window, offset, 1));
}

/* Takes two distances a step, so an even radius is first widened by a tap of weight zero. */
PXG_INLINE void u8_pass(pair_reader *pair, const pxg_window *window, size_t offset, int shift,
                        pxg_i16v halves[2]) {
    const int16_t *weights = window->weights;
    pxg_sums first = pxg_sums_start(1 << (shift - 1));
    pxg_sums second = first;
    for (ptrdiff_t k = 0; k < window->radius; k += 2) {
        first = pxg_sums_add(first, pair(window, offset, 0, k), pair(window, offset, 0, k + 1),
                             weights + k);
        second = pxg_sums_add(second, pair(window, offset, 1, k), pair(window, offset, 1, k + 1),
                              weights + k);
    }
    halves[0] = pxg_sums_narrow(first, shift);
    halves[1] = pxg_sums_narrow(second, shift);
}

PXG_INLINE void u8_down(const pxg_window *window, size_t offset, unsigned char *middle) {
    pxg_i16v halves[2];
    u8_pass(u8_pair_down, window, offset, U8_DOWN_SHIFT, halves);
    pxg_store_halves(middle, halves);
}

PXG_INLINE pxg_u8v u8_along(const void *window, size_t offset) {
    pxg_separable_prefetch(window, offset);
    pxg_i16v halves[2];
    u8_pass(u8_pair_along, window, offset, U8_ALONG_SHIFT, halves);
    return pxg_narrow_to_u8(halves[0], halves[1]);
}

/* Even and odd lanes have 64-bit sums of their own. */
PXG_INLINE pxg_u32v u16_pass(tap_reader *tap, const pxg_window *window, size_t offset, int shift) {
    const int lane_bits = 32;
    const uint32_t *weights = window->weights;
    pxg_u64v centre = (pxg_u64v)tap(window, offset, 0);
    pxg_u64v even = pxg_multiply_low_half(centre, weights[0]);
    pxg_u64v odd = pxg_multiply_low_half(centre >> lane_bits, weights[0]);
    for (ptrdiff_t k = 1; k <= window->radius; k++) {
        pxg_u64v pair = (pxg_u64v)tap(window, offset, -k) + (pxg_u64v)tap(window, offset, k);
        even += pxg_multiply_low_half(pair, weights[k]);
        odd += pxg_multiply_low_half(pair >> lane_bits, weights[k]);
    }
    uint64_t half = UINT64_C(1) << (shift - 1);
    return (pxg_u32v)((even + half) >> shift | (odd + half) >> shift << lane_bits);
}

PXG_INLINE void u16_down(const pxg_window *window, size_t offset, unsigned char *middle) {
    for (size_t half = 0; half < PXG_VECTOR_BYTES; half += HALF) {
        pxg_u32v values = u16_pass(u16_below, window, offset + half, U16_DOWN_SHIFT);
        pxg_store(middle + 2 * half, (pxg_u8v)values);
    }
}

PXG_INLINE pxg_u8v u16_along(const void *window, size_t offset) {
    pxg_separable_prefetch(window, offset);
    return (pxg_u8v)pxg_narrow_to_u16(u16_pass(u16_beside, window, offset, U16_ALONG_SHIFT),
                                      u16_pass(u16_beside, window, offset + HALF, U16_ALONG_SHIFT));
}

PXG_INLINE pxg_u8v f32_pass(tap_reader *tap, const pxg_window *window, size_t offset) {
    const float *weights = window->weights;
    pxg_f32v before = (pxg_f32v)tap(window, offset, 0) * weights[0];
    pxg_f32v after = {0};
    for (ptrdiff_t k = 1; k <= window->radius; k++) {
        before += (pxg_f32v)tap(window, offset, -k) * weights[k];
        after += (pxg_f32v)tap(window, offset, k) * weights[k];
    }
    return (pxg_u8v)(before + after);
}

PXG_INLINE void f32_down(const pxg_window *window, size_t offset, unsigned char *middle) {
    pxg_store(middle, f32_pass(f32_below, window, offset));
}

PXG_INLINE pxg_u8v f32_along(const void *window, size_t offset) {
    pxg_separable_prefetch(window, offset);
    return f32_pass(f32_beside, window, offset);
}

/* The weights are copied so that stores cannot alias them, and they stay in registers. */
PXG_INLINE void blur(const pxg_call *call, int32_t first, int32_t end, pxg_type type,
                     ptrdiff_t radius) {
    const pxg_gaussian weights = *(const pxg_gaussian *)call->tables;
    if (type == PXG_F32) {
        const pxg_separable filter = {sizeof(float), 1, f32_down, f32_along};
        pxg_separable_rows(filter, weights.single, radius, call, first, end);
    } else if (type == PXG_U16) {
        const pxg_separable filter = {sizeof(uint16_t), 2, u16_down, u16_along};
        pxg_separable_rows(filter, weights.whole, radius, call, first, end);
    } else if (radius == 1) {
        const pxg_separable filter = {1, 2, u8_three_down, u8_three_along};
        const pxg_i16v side = ((pxg_i16v){0} + weights.paired[1]) * 2;
        pxg_separable_rows(filter, &side, 1, call, first, end);
    } else {
        const pxg_separable filter = {1, 2, u8_down, u8_along};
        pxg_separable_rows(filter, weights.paired, radius | 1, call, first, end);
    }
}

/* Small windows get unrolled copies of the loops. */
static void blur_rows(const pxg_call *call, int32_t first, int32_t end) {
    int32_t radius = ((const pxg_gaussian *)call->tables)->radius;
    pxg_type type = call->output.shape.type;
    if (radius == 1) {
        blur(call, first, end, type, 1);
    } else if (radius == 2) {
        blur(call, first, end, type, 2);
    } else if (radius == 3) {
        blur(call, first, end, type, 3);
    } else {
        blur(call, first, end, type, radius);
    }
}

pxg_status PXG_ISA_NAME(pxg_gaussian_cpu)(const pxg_problem *problem, pxg_cpu_code *code,
                                          pxg_error *error) {
    size_t ksize = (size_t)problem->params[PXG_GAUSSIAN_KSIZE].number;
    code->rows = blur_rows;
    /* u8_pass widens an even radius. */
    code->scratch_bytes = pxg_separable_scratch_bytes(problem->input, (ptrdiff_t)(ksize / 2 | 1));
    code->rows_per_thread =
        (int32_t)(TAP_BYTES_PER_THREAD / (ksize * pxg_shape_row_bytes(problem->input))) + 1;
    return pxg_gaussian_tables(problem, code, error);
}
