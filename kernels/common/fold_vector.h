/* The formulas of fold.h on vectors. Elements are lifted to values, which are combined, and a whole
 * window's value is finished. */
#ifndef PXG_KERNELS_FOLD_VECTOR_H
#define PXG_KERNELS_FOLD_VECTOR_H

#include "common/fold.h"
#include "common/vector_order.h"

/* Both must be constants. */
typedef struct {
    pxg_fold_kind kind;
    pxg_type type;
} pxg_fold;

/* Such values are twice as wide as elements, and can be taken out of a sum again. */
PXG_INLINE bool pxg_fold_sums_integers(pxg_fold fold) {
    return fold.kind == PXG_FOLD_MEAN && fold.type != PXG_F32;
}

/* How many vectors of values a vector of elements makes. */
PXG_INLINE size_t pxg_fold_parts(pxg_fold fold) {
    return pxg_fold_sums_integers(fold) ? 2 : 1;
}

PXG_INLINE pxg_u8v pxg_fold_lift(pxg_fold fold, const unsigned char *elements, size_t part) {
    if (fold.kind != PXG_FOLD_MEAN) {
        return pxg_order_keys(fold.type, pxg_load(elements));
    }
    if (fold.type == PXG_F32) {
        return (pxg_u8v)((pxg_f32v)pxg_load(elements) * (1.0F / PXG_FOLD_HEADROOM));
    }
    const void *half = elements + part * PXG_VECTOR_BYTES / 2;
    return fold.type == PXG_U8 ? (pxg_u8v)pxg_load_u8_wide(half) : (pxg_u8v)pxg_load_u16_wide(half);
}

PXG_INLINE pxg_u8v pxg_fold_combine(pxg_fold fold, pxg_u8v a, pxg_u8v b) {
    if (fold.kind != PXG_FOLD_MEAN) {
        return fold.kind == PXG_FOLD_LEAST ? pxg_least(fold.type, a, b)
                                           : pxg_greatest(fold.type, a, b);
    }
    if (fold.type == PXG_F32) {
        return (pxg_u8v)((pxg_f32v)a + (pxg_f32v)b);
    }
    return fold.type == PXG_U8 ? (pxg_u8v)((pxg_u16v)a + (pxg_u16v)b)
                               : (pxg_u8v)((pxg_u32v)a + (pxg_u32v)b);
}

/* a - b, for sums of integers. It may wrap. */
PXG_INLINE pxg_u8v pxg_fold_subtract(pxg_fold fold, pxg_u8v a, pxg_u8v b) {
    return fold.type == PXG_U8 ? (pxg_u8v)((pxg_u16v)a - (pxg_u16v)b)
                               : (pxg_u8v)((pxg_u32v)a - (pxg_u32v)b);
}

PXG_INLINE pxg_divisor pxg_fold_divisor(pxg_fold fold, int32_t ksize) {
    return pxg_divisor_of(ksize, fold.type == PXG_U8 ? 16 : 32);
}

PXG_INLINE pxg_i16v pxg_divide_u16(pxg_u16v sums, const pxg_divisor *divisor) {
    pxg_u16v multiplier = (pxg_u16v){0} + (uint16_t)divisor->multiplier;
    /* A shift by a variable costs more than another product. */
    pxg_u16v shifter = (pxg_u16v){0} + (uint16_t)(1 << (16 - divisor->shift));
    pxg_u16v scaled = pxg_multiply_high_unsigned(sums + (uint16_t)divisor->half, multiplier);
    return (pxg_i16v)pxg_multiply_high_unsigned(scaled, shifter);
}

PXG_INLINE pxg_u32v pxg_divide_u32(pxg_u32v sums, const pxg_divisor *divisor) {
    pxg_u64v pairs = (pxg_u64v)(sums + divisor->half);
    pxg_u64v even = pxg_multiply_low_half(pairs, divisor->multiplier);
    pxg_u64v odd = pxg_multiply_low_half(pairs >> 32, divisor->multiplier);
    return (pxg_u32v)(even >> 32 | (odd & ~(uint64_t)UINT32_MAX)) >> divisor->shift;
}

/* For sums of u8 in 32 bits. A quotient is at least 1 / (2 * count) from a tie, which is more than
 * floats can be off by. */
PXG_INLINE pxg_u32v pxg_divide_small(pxg_i32v sums, const pxg_divisor *divisor) {
    pxg_f32v mean = __builtin_convertvector(sums, pxg_f32v) * divisor->reciprocal;
    return (pxg_u32v) __builtin_convertvector(mean + 0.5F, pxg_i32v);
}

PXG_INLINE pxg_u8v pxg_fold_finish(pxg_fold fold, const pxg_u8v values[2],
                                   const pxg_divisor *divisor) {
    if (fold.kind != PXG_FOLD_MEAN) {
        return pxg_order_keys(fold.type, values[0]);
    }
    if (fold.type == PXG_F32) {
        return (pxg_u8v)((pxg_f32v)values[0] * (divisor->reciprocal * PXG_FOLD_HEADROOM));
    }
    if (fold.type == PXG_U8) {
        return pxg_narrow_to_u8(pxg_divide_u16((pxg_u16v)values[0], divisor),
                                pxg_divide_u16((pxg_u16v)values[1], divisor));
    }
    return (pxg_u8v)pxg_narrow_to_u16(pxg_divide_u32((pxg_u32v)values[0], divisor),
                                      pxg_divide_u32((pxg_u32v)values[1], divisor));
}

#endif
