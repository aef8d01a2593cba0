/* One pass of the formula on whole vectors, in each arithmetic. For cpu*.c alone. */
#ifndef PXG_KERNELS_RESIZE_SUMS_H
#define PXG_KERNELS_RESIZE_SUMS_H

#include "common/isa.h"
#include "common/vector_shuffle.h"
#include "resize/resize.h"

enum { MAX_VECTORS = 4 }; /* summed side by side */

/* What a sum reads, and in which arithmetic. Always a constant, so each use compiles apart. */
typedef enum { NARROW_U8, NARROW_MIDDLES, WIDE_U8, WIDE_U16, WIDE_MIDDLES, FLOATS } operand;

typedef struct {
    const uint8_t *first; /* the first tap's values */
    size_t step;          /* bytes from one tap to the next */
    const void *weights;
    int32_t count;
    int32_t shift;
    bool blends; /* as the axis does */
} taps;

PXG_INLINE bool is_narrow(operand kind) {
    return kind == NARROW_U8 || kind == NARROW_MIDDLES;
}

PXG_INLINE size_t value_bytes(operand kind) {
    return resize_value_bytes(is_narrow(kind) ? RESIZE_NARROW : RESIZE_WIDE);
}

PXG_INLINE size_t lanes(operand kind) {
    return PXG_VECTOR_BYTES / value_bytes(kind);
}

PXG_INLINE size_t element_bytes(operand kind) {
    if (kind == NARROW_U8 || kind == WIDE_U8) {
        return 1;
    }
    return kind == WIDE_U16 ? 2 : value_bytes(kind);
}

/* The vector at `index`, of which only `elements` lanes are read. */
PXG_INLINE pxg_u8v load_values(operand kind, const uint8_t *source, size_t index, size_t elements) {
    pxg_u8v part = {0};
    source += index * lanes(kind) * element_bytes(kind);
    if (elements < lanes(kind)) {
        source = memcpy(&part, source, elements * element_bytes(kind));
    }
    switch (kind) {
    case NARROW_U8:
        return (pxg_u8v)pxg_load_u8_wide(source);
    case WIDE_U8:
        return (pxg_u8v)pxg_load_u8_wider(source);
    case WIDE_U16:
        return (pxg_u8v)pxg_load_u16_wide((const uint16_t *)source);
    default:
        return pxg_load(source);
    }
}

PXG_INLINE void sum_narrow(operand kind, taps in, size_t vectors, size_t elements, uint8_t *out) {
    pxg_sums sums[MAX_VECTORS];
    for (size_t i = 0; i < vectors; i++) {
        sums[i] = pxg_sums_start(1 << (in.shift - 1));
    }
    int32_t tap = 0;
    do {
        const uint8_t *a = in.first + (size_t)tap * in.step;
        const uint8_t *b = tap + 1 < in.count ? a + in.step : a; /* then its weight is zero */
        for (size_t i = 0; i < vectors; i++) {
            sums[i] = pxg_sums_add(sums[i], (pxg_i16v)load_values(kind, a, i, elements),
                                   (pxg_i16v)load_values(kind, b, i, elements),
                                   (const int16_t *)in.weights + tap);
        }
        tap += 2;
    } while (tap < in.count);
    for (size_t i = 0; i < vectors; i++) {
        pxg_store(out + i * PXG_VECTOR_BYTES, (pxg_u8v)pxg_sums_narrow(sums[i], in.shift));
    }
}

/* Two taps of the narrow formula in 16-bit lanes: since the weights sum to one, it is
 * a + (a - b) * -weight. This gives that last factor in 15 bits, from the second of `bits`. */
PXG_INLINE int16_t blend_factor(int32_t weight, int32_t bits) {
    return (int16_t) - (weight << (15 - bits));
}

PXG_INLINE pxg_i16v blend_down(pxg_i16v a, pxg_i16v b, pxg_i16v factors) {
    a <<= RESIZE_FRACTION_BITS;
    return a + pxg_multiply_q15(a - (b << RESIZE_FRACTION_BITS), factors);
}

PXG_INLINE pxg_i16v blend_along(pxg_i16v a, pxg_i16v b, pxg_i16v factors) {
    pxg_i16v middle = a + pxg_multiply_high((a - b) * 2, factors);
    return pxg_multiply_q15(middle, (pxg_i16v){0} + (1 << (15 - RESIZE_FRACTION_BITS)));
}

PXG_INLINE void blend(operand kind, taps in, size_t vectors, size_t elements, uint8_t *out) {
    int bits = in.shift + (kind == NARROW_U8 ? RESIZE_FRACTION_BITS : -RESIZE_FRACTION_BITS);
    pxg_i16v factors = (pxg_i16v){0} + blend_factor(((const int16_t *)in.weights)[1], bits);
    const uint8_t *second = in.count > 1 ? in.first + in.step : in.first;
    for (size_t i = 0; i < vectors; i++) {
        pxg_i16v a = (pxg_i16v)load_values(kind, in.first, i, elements);
        pxg_i16v b = (pxg_i16v)load_values(kind, second, i, elements);
        a = kind == NARROW_U8 ? blend_down(a, b, factors) : blend_along(a, b, factors);
        pxg_store(out + i * PXG_VECTOR_BYTES, (pxg_u8v)a);
    }
}

PXG_INLINE void sum_wide(operand kind, taps in, size_t vectors, size_t elements, uint8_t *out) {
    pxg_long_sums sums[MAX_VECTORS];
    for (size_t i = 0; i < vectors; i++) {
        sums[i] = pxg_long_sums_start((int64_t)1 << (in.shift - 1));
    }
    for (int32_t tap = 0; tap < in.count; tap++) {
        for (size_t i = 0; i < vectors; i++) {
            pxg_u8v values = load_values(kind, in.first + (size_t)tap * in.step, i, elements);
            sums[i] =
                pxg_long_sums_add(sums[i], (pxg_i32v)values, ((const int32_t *)in.weights)[tap]);
        }
    }
    for (size_t i = 0; i < vectors; i++) {
        pxg_store(out + i * PXG_VECTOR_BYTES, (pxg_u8v)pxg_long_sums_narrow(sums[i], in.shift));
    }
}

PXG_INLINE void sum_floats(taps in, size_t vectors, size_t elements, uint8_t *out) {
    pxg_f32v sums[MAX_VECTORS] = {0};
    for (int32_t tap = 0; tap < in.count; tap++) {
        for (size_t i = 0; i < vectors; i++) {
            pxg_u8v values = load_values(FLOATS, in.first + (size_t)tap * in.step, i, elements);
            sums[i] += (pxg_f32v)values * ((const float *)in.weights)[tap];
        }
    }
    for (size_t i = 0; i < vectors; i++) {
        pxg_store(out + i * PXG_VECTOR_BYTES, (pxg_u8v)sums[i]);
    }
}

/* Stores the rounded sums of neighbouring vectors. */
PXG_INLINE void sum(operand kind, taps in, size_t vectors, size_t elements, uint8_t *out) {
    if (is_narrow(kind) && in.blends) {
        blend(kind, in, vectors, elements, out);
    } else if (is_narrow(kind)) {
        sum_narrow(kind, in, vectors, elements, out);
    } else if (kind == FLOATS) {
        sum_floats(in, vectors, elements, out);
    } else {
        sum_wide(kind, in, vectors, elements, out);
    }
}

/* Replaces the reference's code, whose tables are the formula, with that of cpu_picks.c. Both axes
 * must blend, and an input row must hold a block. */
pxg_cpu_picker PXG_ISA_NAME(resize_use_picks);

#endif
