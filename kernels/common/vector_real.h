/* More of vector.h: from integer elements to floats and doubles, and back. */
#ifndef PXG_KERNELS_VECTOR_REAL_H
#define PXG_KERNELS_VECTOR_REAL_H

#include "common/vector_shuffle.h"

#include <pixelgate/core.h>

#include <math.h>

typedef PXG_VECTOR_OF(double) pxg_f64v;

enum { PXG_LANES_64 = PXG_VECTOR_BYTES / 8 };

/* As many elements of u8 or u16 as a vector has doubles. */
PXG_INLINE pxg_f64v pxg_load_f64(pxg_type type, const void *source) {
#if PXG_VECTOR_BYTES == 64
    return _mm512_cvtepi32_pd(type == PXG_U8 ? _mm256_cvtepu8_epi32(_mm_loadl_epi64(source))
                                             : _mm256_cvtepu16_epi32(_mm_loadu_si128(source)));
#elif PXG_VECTOR_BYTES == 32
    return _mm256_cvtepi32_pd(type == PXG_U8 ? _mm_cvtepu8_epi32(_mm_loadu_si32(source))
                                             : _mm_cvtepu16_epi32(_mm_loadl_epi64(source)));
#else
    return (pxg_f64v){pxg_element_get(source, type, 0), pxg_element_get(source, type, 1)};
#endif
}

/* To the nearest whole number, with ties to even. It must fit. */
PXG_INLINE pxg_i32v pxg_round_f32(pxg_f32v values) {
#ifdef PXG_X86
    return (pxg_i32v)PXG_X86(cvtps_epi32)(values);
#else
    for (int lane = 0; lane < PXG_LANES_32; lane++) {
        values[lane] = rintf(values[lane]);
    }
    return __builtin_convertvector(values, pxg_i32v);
#endif
}

/* The same for the lanes of `first`, then of `second`, each clamped to 0..peak. */
PXG_INLINE pxg_i32v pxg_round_f64(pxg_f64v first, pxg_f64v second, double peak) {
#ifdef PXG_X86
    const pxg_f64v zero = {0};
    __auto_type low =
        PXG_X86(cvtpd_epi32)(PXG_X86(min_pd)(PXG_X86(max_pd)(first, zero), zero + peak));
    __auto_type high =
        PXG_X86(cvtpd_epi32)(PXG_X86(min_pd)(PXG_X86(max_pd)(second, zero), zero + peak));
#endif
#if PXG_VECTOR_BYTES == 64
    return (pxg_i32v)_mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
#elif PXG_VECTOR_BYTES == 32
    return (pxg_i32v)_mm256_set_m128i(high, low);
#elif defined(PXG_X86)
    return (pxg_i32v)_mm_unpacklo_epi64(low, high);
#else
    pxg_i32v result = {0};
    for (int lane = 0; lane < PXG_LANES_64; lane++) {
        result[lane] = (int32_t)rint(fmin(fmax(first[lane], 0), peak));
        result[lane + PXG_LANES_64] = (int32_t)rint(fmin(fmax(second[lane], 0), peak));
    }
    return result;
#endif
}

/* The lanes of four vectors in turn, each clamped to 0..255. */
PXG_INLINE pxg_u8v pxg_saturate_quarters(const pxg_i32v quarters[4]) {
#ifdef PXG_X86
    pxg_x86 first = PXG_X86(packs_epi32)((pxg_x86)quarters[0], (pxg_x86)quarters[1]);
    pxg_x86 second = PXG_X86(packs_epi32)((pxg_x86)quarters[2], (pxg_x86)quarters[3]);
    return pxg_saturate_to_u8((pxg_i16v)pxg_x86_order_packed(first),
                              (pxg_i16v)pxg_x86_order_packed(second));
#else
    pxg_u8v result = {0};
    for (int lane = 0; lane < PXG_VECTOR_BYTES; lane++) {
        int32_t value = quarters[lane / PXG_LANES_32][lane % PXG_LANES_32];
        result[lane] = (uint8_t)(value < 0 ? 0 : value < UINT8_MAX ? value : UINT8_MAX);
    }
    return result;
#endif
}

#endif
