/* More of vector.h: the least and the greatest of elements. Floats are ordered as by IEEE 754's
 * totalOrder, through keys, so that every bit pattern has one place. */
#ifndef PXG_KERNELS_VECTOR_ORDER_H
#define PXG_KERNELS_VECTOR_ORDER_H

#include "common/vector.h"

#include <pixelgate/core.h>

#include <sys/param.h>

/* Elements to keys, and keys back to elements. A float's key is a signed integer. */
PXG_INLINE pxg_u8v pxg_order_keys(pxg_type type, pxg_u8v elements) {
    pxg_i32v bits = (pxg_i32v)elements;
    return type == PXG_F32 ? (pxg_u8v)(bits ^ (bits >> 31 & INT32_MAX)) : elements;
}

#if PXG_VECTOR_BYTES > 16
#define PXG_PICK(vector, intrinsic, pick, a, b)                                                    \
    (pxg_u8v) PXG_X86(intrinsic)((pxg_x86)(a), (pxg_x86)(b))
#else
/* Compilers find the instruction in this loop, where there is one. */
#define PXG_PICK(vector, intrinsic, pick, a, b)                                                    \
    __extension__({                                                                                \
        vector picked = (vector)(a);                                                               \
        vector other = (vector)(b);                                                                \
        _Pragma("omp simd") for (size_t lane = 0; lane < sizeof other / sizeof other[0]; lane++) { \
            picked[lane] = pick(picked[lane], other[lane]);                                        \
        }                                                                                          \
        (pxg_u8v) picked;                                                                          \
    })
#endif

/* Of the keys of elements of `type`, which must be a constant. */
PXG_INLINE pxg_u8v pxg_least(pxg_type type, pxg_u8v a, pxg_u8v b) {
    if (type == PXG_U8) {
        return PXG_PICK(pxg_u8v, min_epu8, MIN, a, b);
    }
    return type == PXG_U16 ? PXG_PICK(pxg_u16v, min_epu16, MIN, a, b)
                           : PXG_PICK(pxg_i32v, min_epi32, MIN, a, b);
}

PXG_INLINE pxg_u8v pxg_greatest(pxg_type type, pxg_u8v a, pxg_u8v b) {
    if (type == PXG_U8) {
        return PXG_PICK(pxg_u8v, max_epu8, MAX, a, b);
    }
    return type == PXG_U16 ? PXG_PICK(pxg_u16v, max_epu16, MAX, a, b)
                           : PXG_PICK(pxg_i32v, max_epi32, MAX, a, b);
}

/* The greatest, when the least is known. Intel's AVX-512 has one port for those, and two for logic.
 */
PXG_INLINE pxg_u8v pxg_other_key(pxg_type type, pxg_u8v a, pxg_u8v b, pxg_u8v least) {
#if PXG_VECTOR_BYTES == 64
    enum { EXCLUSIVE_OR = 0x96 };
    (void)type;
    return (pxg_u8v)_mm512_ternarylogic_epi32((pxg_x86)a, (pxg_x86)b, (pxg_x86)least, EXCLUSIVE_OR);
#else
    (void)least;
    return pxg_greatest(type, a, b);
#endif
}

#endif
