/* The widest vectors of the instruction set being compiled, for cpu*.c files. They take C's
 * operators, with scalars too, and a cast between them keeps the bits. The functions here add what
 * operators cannot say: intrinsics on x86, and elsewhere loops over lanes for the compiler. */
#ifndef PXG_KERNELS_VECTOR_H
#define PXG_KERNELS_VECTOR_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* PXG_X86(add_epi16) is that intrinsic at the full width, and pxg_x86 is its integer type. */
#if defined(__AVX512BW__)
#define PXG_VECTOR_BYTES 64
#define PXG_X86(name) _mm512_##name
#elif defined(__AVX2__)
#define PXG_VECTOR_BYTES 32
#define PXG_X86(name) _mm256_##name
#elif defined(__SSE2__)
#define PXG_VECTOR_BYTES 16
#define PXG_X86(name) _mm_##name
#else
#define PXG_VECTOR_BYTES 16
#endif

#ifdef PXG_UNSPECIALISED
#define PXG_INLINE static inline
#else
#define PXG_INLINE static inline __attribute__((always_inline))
#endif
#define PXG_VECTOR_OF(type) type __attribute__((vector_size(PXG_VECTOR_BYTES)))

typedef PXG_VECTOR_OF(uint8_t) pxg_u8v;
typedef PXG_VECTOR_OF(int16_t) pxg_i16v;
typedef PXG_VECTOR_OF(uint16_t) pxg_u16v;
typedef PXG_VECTOR_OF(int32_t) pxg_i32v;
typedef PXG_VECTOR_OF(uint32_t) pxg_u32v;
typedef PXG_VECTOR_OF(uint64_t) pxg_u64v;
typedef PXG_VECTOR_OF(float) pxg_f32v;

enum { PXG_LANES_16 = PXG_VECTOR_BYTES / 2, PXG_LANES_32 = PXG_VECTOR_BYTES / 4 };

#ifdef PXG_X86
#include <immintrin.h>
typedef PXG_VECTOR_OF(long long) pxg_x86;
#endif

/* Loads and stores take any alignment. */
PXG_INLINE pxg_u8v pxg_load(const void *source) {
    pxg_u8v value;
    memcpy(&value, source, sizeof value);
    return value;
}

/* For a value with several uses, each of which GCC would otherwise give a load of its own. */
PXG_INLINE pxg_u8v pxg_load_once(const void *source) {
    typedef pxg_u8v __attribute__((aligned(1), may_alias)) loose;
    return *(const volatile loose *)source;
}

PXG_INLINE void pxg_store(void *target, pxg_u8v value) {
    memcpy(target, &value, sizeof value);
}

/* The first `bytes`, fewer than a vector, and then zeros. Reads no others. */
PXG_INLINE pxg_u8v pxg_load_part(const void *source, size_t bytes) {
#if PXG_VECTOR_BYTES == 64
    return (pxg_u8v)_mm512_maskz_loadu_epi8((UINT64_C(1) << bytes) - 1, source);
#else
    pxg_u8v value = {0};
    memcpy(&value, source, bytes);
    return value;
#endif
}

/* Stores past the caches, to a `target` that is aligned to the vector. Call pxg_stream_finish
 * before another thread reads it. */
PXG_INLINE void pxg_stream(void *target, pxg_u8v value) {
#if PXG_VECTOR_BYTES == 64
    _mm512_stream_si512(target, (pxg_x86)value);
#elif PXG_VECTOR_BYTES == 32
    _mm256_stream_si256(target, (pxg_x86)value);
#elif defined(PXG_X86)
    _mm_stream_si128(target, (pxg_x86)value);
#else
    pxg_store(target, value);
#endif
}

PXG_INLINE void pxg_stream_finish(void) {
#ifdef PXG_X86
    _mm_sfence();
#endif
}

/* Half a vector of elements, each widened to twice its size. */
PXG_INLINE pxg_i16v pxg_load_u8_wide(const uint8_t *source) {
#if PXG_VECTOR_BYTES == 64
    return (pxg_i16v)_mm512_cvtepu8_epi16(_mm256_loadu_si256((const void *)source));
#elif PXG_VECTOR_BYTES == 32
    return (pxg_i16v)_mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)source));
#elif defined(PXG_X86)
    return (pxg_i16v)_mm_unpacklo_epi8(_mm_loadl_epi64((const void *)source), (pxg_x86){0});
#else
    uint8_t __attribute__((vector_size(PXG_VECTOR_BYTES / 2))) half;
    memcpy(&half, source, sizeof half);
    return __builtin_convertvector(half, pxg_i16v);
#endif
}

PXG_INLINE pxg_u32v pxg_load_u16_wide(const uint16_t *source) {
#if PXG_VECTOR_BYTES == 64
    return (pxg_u32v)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)source));
#elif PXG_VECTOR_BYTES == 32
    return (pxg_u32v)_mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)source));
#elif defined(PXG_X86)
    return (pxg_u32v)_mm_unpacklo_epi16(_mm_loadl_epi64((const void *)source), (pxg_x86){0});
#else
    uint16_t __attribute__((vector_size(PXG_VECTOR_BYTES / 2))) half;
    memcpy(&half, source, sizeof half);
    return __builtin_convertvector(half, pxg_u32v);
#endif
}

/* The first (0) or second (1) half of the lanes, widened. */
PXG_INLINE pxg_i32v pxg_widen_i16(pxg_i16v value, int half) {
#if PXG_VECTOR_BYTES == 64
    return (pxg_i32v)_mm512_cvtepi16_epi32(half ? _mm512_extracti64x4_epi64((pxg_x86)value, 1)
                                                : _mm512_castsi512_si256((pxg_x86)value));
#elif PXG_VECTOR_BYTES == 32
    return (pxg_i32v)_mm256_cvtepi16_epi32(half ? _mm256_extracti128_si256((pxg_x86)value, 1)
                                                : _mm256_castsi256_si128((pxg_x86)value));
#else
    int lane = half * PXG_LANES_32;
    return (pxg_i32v){value[lane], value[lane + 1], value[lane + 2], value[lane + 3]};
#endif
}

/* Half (0 or 1) of a vector of bytes, widened. Which lanes make a half is known only to these three
 * functions: AVX2 is much quicker when no lane leaves its 16 bytes. */
PXG_INLINE pxg_i16v pxg_load_half(const uint8_t *source, int half) {
#if PXG_VECTOR_BYTES == 32
    pxg_x86 bytes = (pxg_x86)pxg_load(source);
    return (pxg_i16v)(half ? _mm256_unpackhi_epi8(bytes, (pxg_x86){0})
                           : _mm256_unpacklo_epi8(bytes, (pxg_x86){0}));
#else
    return pxg_load_u8_wide(source + half * PXG_LANES_16);
#endif
}

/* (a + b) << shift, for a shift below 7. */
PXG_INLINE pxg_i16v pxg_load_half_sum(const uint8_t *a, const uint8_t *b, int half, int shift) {
#if PXG_VECTOR_BYTES == 32
    pxg_x86 first = (pxg_x86)pxg_load(a);
    pxg_x86 second = (pxg_x86)pxg_load(b);
    pxg_x86 pairs =
        half ? _mm256_unpackhi_epi8(first, second) : _mm256_unpacklo_epi8(first, second);
    return (pxg_i16v)_mm256_maddubs_epi16(pairs, _mm256_set1_epi8((char)(1 << shift)));
#else
    return (pxg_load_half(a, half) + pxg_load_half(b, half)) << shift;
#endif
}

/* Stores both halves in the order of the bytes that they came from. */
PXG_INLINE void pxg_store_halves(void *target, const pxg_i16v halves[2]) {
#if PXG_VECTOR_BYTES == 32
    __m128i *quarters = target;
    _mm256_storeu2_m128i(quarters + 2, quarters, (pxg_x86)halves[0]);
    _mm256_storeu2_m128i(quarters + 3, quarters + 1, (pxg_x86)halves[1]);
#else
    pxg_store(target, (pxg_u8v)halves[0]);
    pxg_store((unsigned char *)target + PXG_VECTOR_BYTES, (pxg_u8v)halves[1]);
#endif
}

#ifdef PXG_X86
/* x86 packs within each 16 bytes; this puts the first operand's lanes before the second's. */
PXG_INLINE pxg_x86 pxg_x86_order_packed(pxg_x86 packed) {
#if PXG_VECTOR_BYTES == 64
    return _mm512_permutexvar_epi64((pxg_x86){0, 2, 4, 6, 1, 3, 5, 7}, packed);
#elif PXG_VECTOR_BYTES == 32
    return _mm256_permute4x64_epi64(packed, _MM_SHUFFLE(3, 1, 2, 0));
#else
    return packed;
#endif
}
#endif

/* The lanes of `first`, then of `second`. Each must fit the narrower type. */
PXG_INLINE pxg_u8v pxg_narrow_to_u8(pxg_i16v first, pxg_i16v second) {
#ifdef PXG_X86
    return (pxg_u8v)pxg_x86_order_packed(PXG_X86(packus_epi16)((pxg_x86)first, (pxg_x86)second));
#else
    pxg_u8v result = {0};
    for (int lane = 0; lane < PXG_LANES_16; lane++) {
        result[lane] = (uint8_t)first[lane];
        result[lane + PXG_LANES_16] = (uint8_t)second[lane];
    }
    return result;
#endif
}

PXG_INLINE pxg_u16v pxg_narrow_to_u16(pxg_u32v first, pxg_u32v second) {
#if PXG_VECTOR_BYTES > 16
    return (pxg_u16v)pxg_x86_order_packed(PXG_X86(packus_epi32)((pxg_x86)first, (pxg_x86)second));
#elif defined(PXG_X86)
    const uint16_t sign = 0x8000; /* SSE2 packs only to signed lanes */
    return (pxg_u16v)_mm_packs_epi32((pxg_x86)(first - sign), (pxg_x86)(second - sign)) + sign;
#else
    pxg_u16v result = {0};
    for (int lane = 0; lane < PXG_LANES_32; lane++) {
        result[lane] = (uint16_t)first[lane];
        result[lane + PXG_LANES_32] = (uint16_t)second[lane];
    }
    return result;
#endif
}

/* (a * b) >> 16 */
PXG_INLINE pxg_i16v pxg_multiply_high(pxg_i16v a, pxg_i16v b) {
#ifdef PXG_X86
    return (pxg_i16v)PXG_X86(mulhi_epi16)((pxg_x86)a, (pxg_x86)b);
#else
    for (int lane = 0; lane < PXG_LANES_16; lane++) {
        a[lane] = (int16_t)((a[lane] * b[lane]) >> 16);
    }
    return a;
#endif
}

PXG_INLINE pxg_u16v pxg_multiply_high_unsigned(pxg_u16v a, pxg_u16v b) {
#ifdef PXG_X86
    return (pxg_u16v)PXG_X86(mulhi_epu16)((pxg_x86)a, (pxg_x86)b);
#else
    for (int lane = 0; lane < PXG_LANES_16; lane++) {
        a[lane] = (uint16_t)(((uint32_t)a[lane] * b[lane]) >> 16);
    }
    return a;
#endif
}

/* (a * b + 2^14) >> 15 */
PXG_INLINE pxg_i16v pxg_multiply_q15(pxg_i16v a, pxg_i16v b) {
#if PXG_VECTOR_BYTES > 16
    return (pxg_i16v)PXG_X86(mulhrs_epi16)((pxg_x86)a, (pxg_x86)b);
#else
    pxg_u16v low = (pxg_u16v)a * (pxg_u16v)b;
    return pxg_multiply_high(a, b) * 2 + (pxg_i16v)(((low >> 14) + 1) >> 1);
#endif
}

/* The 64-bit product of the low 32 bits of each lane with `factor`. */
PXG_INLINE pxg_u64v pxg_multiply_low_half(pxg_u64v value, uint32_t factor) {
#ifdef PXG_X86
    return (pxg_u64v)PXG_X86(mul_epu32)((pxg_x86)value, (pxg_x86)((pxg_u32v){0} + factor));
#else
    return (value & UINT32_MAX) * factor;
#endif
}

/* Correctly rounded. */
PXG_INLINE pxg_f32v pxg_square_root(pxg_f32v value) {
#ifdef PXG_X86
    return PXG_X86(sqrt_ps)(value);
#else
    for (int lane = 0; lane < PXG_LANES_32; lane++) {
        value[lane] = __builtin_sqrtf(value[lane]);
    }
    return value;
#endif
}

/* A 32-bit sum for each lane of a pxg_i16v, in an order that only pxg_sums_narrow knows. */
typedef struct {
    pxg_i32v halves[2];
} pxg_sums;

PXG_INLINE pxg_sums pxg_sums_start(int32_t value) {
    return (pxg_sums){{(pxg_i32v){0} + value, (pxg_i32v){0} + value}};
}

/* sums + a * weights[0] + b * weights[1] */
PXG_INLINE pxg_sums pxg_sums_add(pxg_sums sums, pxg_i16v a, pxg_i16v b, const int16_t weights[2]) {
#ifdef PXG_X86
    int32_t pair;
    memcpy(&pair, weights, sizeof pair);
    pxg_x86 pairs = PXG_X86(set1_epi32)(pair);
    pxg_x86 low = PXG_X86(unpacklo_epi16)((pxg_x86)a, (pxg_x86)b);
    pxg_x86 high = PXG_X86(unpackhi_epi16)((pxg_x86)a, (pxg_x86)b);
    sums.halves[0] += (pxg_i32v)PXG_X86(madd_epi16)(low, pairs);
    sums.halves[1] += (pxg_i32v)PXG_X86(madd_epi16)(high, pairs);
#else
    for (int lane = 0; lane < PXG_LANES_16; lane++) {
        sums.halves[lane / PXG_LANES_32][lane % PXG_LANES_32] +=
            a[lane] * weights[0] + b[lane] * weights[1];
    }
#endif
    return sums;
}

/* sums >> shift, which must fit 16 bits. */
PXG_INLINE pxg_i16v pxg_sums_narrow(pxg_sums sums, int shift) {
    pxg_i32v low = sums.halves[0] >> shift;
    pxg_i32v high = sums.halves[1] >> shift;
#ifdef PXG_X86
    return (pxg_i16v)PXG_X86(packs_epi32)((pxg_x86)low, (pxg_x86)high);
#else
    return (pxg_i16v)pxg_narrow_to_u16((pxg_u32v)low, (pxg_u32v)high);
#endif
}

/* For a sum of products, where a compiler may otherwise fuse a different one in each lane. */
PXG_INLINE float pxg_multiply_add(float a, float b, float addend) {
#if defined(__FMA__) || defined(__ARM_FEATURE_FMA)
    return __builtin_fmaf(a, b, addend);
#else
    return a * b + addend;
#endif
}

#endif
