/* More of vector.h: sums, roots, exponentials and shuffles of floats. Errors are in the roundings
 * of allowance.h. */
#ifndef PXG_KERNELS_VECTOR_FLOAT_H
#define PXG_KERNELS_VECTOR_FLOAT_H

#include "common/vector.h"

#include <math.h>

/* Subtracting zero keeps every value's bits, so the compiler leaves only the broadcast. */
PXG_INLINE pxg_f32v pxg_floats_of(float value) {
    return value - (pxg_f32v){0};
}

/* The first `count` lanes, which are fewer than all, and zeros. Reads nothing beyond them. */
PXG_INLINE pxg_f32v pxg_load_first_floats(const float *source, size_t count) {
#if PXG_VECTOR_BYTES == 64
    return _mm512_maskz_loadu_ps((__mmask16)((1U << count) - 1), source);
#elif PXG_VECTOR_BYTES == 32
    return _mm256_maskload_ps(source, (pxg_x86)((pxg_i32v){0, 1, 2, 3, 4, 5, 6, 7} < (int)count));
#else
    return (pxg_f32v){count > 0 ? source[0] : 0, count > 1 ? source[1] : 0,
                      count > 2 ? source[2] : 0, 0};
#endif
}

/* Sums in pairs: at most 4 roundings. */
PXG_INLINE float pxg_sum_lanes(pxg_f32v value) {
    float __attribute__((vector_size(16))) blocks[PXG_VECTOR_BYTES / 16];
    memcpy(blocks, &value, sizeof value);
#pragma GCC unroll 2
    for (size_t half = PXG_VECTOR_BYTES / 32; half > 0; half /= 2) {
#pragma GCC unroll 2
        for (size_t i = 0; i < half; i++) {
            blocks[i] += blocks[i + half];
        }
    }
    return (blocks[0][0] + blocks[0][2]) + (blocks[0][1] + blocks[0][3]);
}

/* Kahan's summation. */
typedef struct {
    pxg_f32v sum;
    pxg_f32v excess;
} pxg_total;

PXG_INLINE void pxg_total_add(pxg_total *total, pxg_f32v term) {
    pxg_f32v corrected = term - total->excess;
    pxg_f32v sum = total->sum + corrected;
    total->excess = (sum - total->sum) - corrected;
    total->sum = sum;
}

/* 1 / sqrt(value), for a normal, finite value, within 7 roundings. On x86 it is Newton's step from
 * an estimate within 1.5 * 2^-12, which leaves 3.4 of them and adds 2. */
PXG_INLINE pxg_f32v pxg_inverse_root(pxg_f32v value) {
#ifdef PXG_X86
#if PXG_VECTOR_BYTES == 64
    pxg_f32v estimate = _mm512_rsqrt14_ps(value);
#else
    pxg_f32v estimate = PXG_X86(rsqrt_ps)(value);
#endif
    return estimate + estimate * 0.5F * (1 - value * estimate * estimate);
#else
    for (int lane = 0; lane < PXG_LANES_32; lane++) {
        value[lane] = 1 / sqrtf(value[lane]);
    }
    return value;
#endif
}

/* 2^value, for a value of at most zero, within 6 roundings; zero where that would be denormal. */
PXG_INLINE pxg_f32v pxg_power_of_two(pxg_f32v value) {
    /* Taylor's series, which is off by 2.9 roundings at -1/2 and less elsewhere up to 1/2. */
    static const float series[] = {
        1.5403530e-4F, 1.3333558e-3F, 9.6181291e-3F, 5.5504109e-2F, 0.24022651F, 0.69314718F, 1};
    const float rounder =
        0x1.8p23F; /* a sum with it has the nearest whole number in its low bits */
    pxg_f32v whole = value + rounder;
    pxg_f32v fraction = value - (whole - rounder);
    pxg_f32v power = pxg_floats_of(series[0]);
#pragma GCC unroll 6
    for (size_t i = 1; i < sizeof series / sizeof *series; i++) {
        power = power * fraction + series[i];
    }
    return (pxg_f32v)(((pxg_u32v)power + ((pxg_u32v)whole << 23)) & (pxg_u32v)(value >= -126));
}

/* The lanes of `a` and `b` in turn: those of their first halves, then the rest. */
PXG_INLINE void pxg_interleave_floats(pxg_f32v a, pxg_f32v b, pxg_f32v mixed[2]) {
#if PXG_VECTOR_BYTES == 64
    const pxg_i32v order = {0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23};
    mixed[0] = _mm512_permutex2var_ps(a, (pxg_x86)order, b);
    mixed[1] = _mm512_permutex2var_ps(a, (pxg_x86)(order + 8), b);
#elif PXG_VECTOR_BYTES == 32
    pxg_f32v low = _mm256_unpacklo_ps(a, b);
    pxg_f32v high = _mm256_unpackhi_ps(a, b);
    mixed[0] = _mm256_permute2f128_ps(low, high, 0x20);
    mixed[1] = _mm256_permute2f128_ps(low, high, 0x31);
#else
    mixed[0] = (pxg_f32v){a[0], b[0], a[1], b[1]};
    mixed[1] = (pxg_f32v){a[2], b[2], a[3], b[3]};
#endif
}

/* Its inverse: the even lanes of `first` and then `second`, and their odd lanes. */
PXG_INLINE void pxg_separate_floats(pxg_f32v first, pxg_f32v second, pxg_f32v parts[2]) {
#if PXG_VECTOR_BYTES == 64
    const pxg_i32v order = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    parts[0] = _mm512_permutex2var_ps(first, (pxg_x86)order, second);
    parts[1] = _mm512_permutex2var_ps(first, (pxg_x86)(order + 1), second);
#elif PXG_VECTOR_BYTES == 32
    parts[0] = (pxg_f32v)pxg_x86_order_packed((pxg_x86)_mm256_shuffle_ps(first, second, 0x88));
    parts[1] = (pxg_f32v)pxg_x86_order_packed((pxg_x86)_mm256_shuffle_ps(first, second, 0xDD));
#else
    parts[0] = (pxg_f32v){first[0], first[2], second[0], second[2]};
    parts[1] = (pxg_f32v){first[1], first[3], second[1], second[3]};
#endif
}

#endif
