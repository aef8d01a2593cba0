/* More of vector.h: transposition, saturation, and signed sums of 64 bits. */
#ifndef PXG_KERNELS_VECTOR_SHUFFLE_H
#define PXG_KERNELS_VECTOR_SHUFFLE_H

#include "common/vector.h"

typedef PXG_VECTOR_OF(int64_t) pxg_i64v;

/* x86 shuffles cheaply only within a block of this many bytes. */
enum { PXG_BLOCK_BYTES = 16 };

enum { PXG_BLOCKS = PXG_VECTOR_BYTES / PXG_BLOCK_BYTES };

/* A vector of blocks, each from its own place. */
PXG_INLINE pxg_u8v pxg_gather_blocks(const uint8_t *const sources[PXG_BLOCKS]) {
#if PXG_VECTOR_BYTES == 64
    __m512i value = _mm512_castsi128_si512(_mm_loadu_si128((const void *)sources[0]));
    value = _mm512_inserti32x4(value, _mm_loadu_si128((const void *)sources[1]), 1);
    value = _mm512_inserti32x4(value, _mm_loadu_si128((const void *)sources[2]), 2);
    value = _mm512_inserti32x4(value, _mm_loadu_si128((const void *)sources[3]), 3);
    return (pxg_u8v)value;
#elif PXG_VECTOR_BYTES == 32
    return (pxg_u8v)_mm256_loadu2_m128i((const void *)sources[1], (const void *)sources[0]);
#else
    return pxg_load(sources[0]);
#endif
}

/* A vector of blocks that lie `step` bytes apart. */
PXG_INLINE pxg_u8v pxg_load_blocks(const uint8_t *source, size_t step) {
    const uint8_t *sources[PXG_BLOCKS];
    for (size_t block = 0; block < PXG_BLOCKS; block++) {
        sources[block] = source + block * step;
    }
    return pxg_gather_blocks(sources);
}

/* Stores each block at its own offset, in order, so that a later one may overwrite an earlier. */
PXG_INLINE void pxg_scatter_blocks(uint8_t *target, const uint32_t offsets[PXG_BLOCKS],
                                   pxg_u8v value) {
#if PXG_VECTOR_BYTES == 64
    _mm_storeu_si128((void *)(target + offsets[0]), _mm512_castsi512_si128((pxg_x86)value));
    _mm_storeu_si128((void *)(target + offsets[1]), _mm512_extracti32x4_epi32((pxg_x86)value, 1));
    _mm_storeu_si128((void *)(target + offsets[2]), _mm512_extracti32x4_epi32((pxg_x86)value, 2));
    _mm_storeu_si128((void *)(target + offsets[3]), _mm512_extracti32x4_epi32((pxg_x86)value, 3));
#elif PXG_VECTOR_BYTES == 32
    _mm_storeu_si128((void *)(target + offsets[0]), _mm256_castsi256_si128((pxg_x86)value));
    _mm_storeu_si128((void *)(target + offsets[1]), _mm256_extracti128_si256((pxg_x86)value, 1));
#else
    pxg_store(target + offsets[0], value);
#endif
}

enum { PXG_PICK_ZERO = 0x80 };

/* For each of `picks`, that byte of the same block of `value`; or zero for PXG_PICK_ZERO. */
PXG_INLINE pxg_u8v pxg_pick_bytes(pxg_u8v value, pxg_u8v picks) {
#if PXG_VECTOR_BYTES > 16
    return (pxg_u8v)PXG_X86(shuffle_epi8)((pxg_x86)value, (pxg_x86)picks);
#else
    pxg_u8v picked = {0};
    for (int lane = 0; lane < PXG_BLOCK_BYTES; lane++) {
        picked[lane] = value[picks[lane] % PXG_BLOCK_BYTES];
    }
    return picked & (pxg_u8v)(picks != PXG_PICK_ZERO);
#endif
}

/* In each block, values of 1, 2 or 4 bytes from `a` and `b` in turn: those of the block's first
 * half go to zipped[0], the rest to zipped[1]. */
PXG_INLINE void pxg_zip(pxg_u8v a, pxg_u8v b, size_t value_bytes, pxg_u8v zipped[2]) {
#ifdef PXG_X86
    if (value_bytes == 1) {
        zipped[0] = (pxg_u8v)PXG_X86(unpacklo_epi8)((pxg_x86)a, (pxg_x86)b);
        zipped[1] = (pxg_u8v)PXG_X86(unpackhi_epi8)((pxg_x86)a, (pxg_x86)b);
    } else if (value_bytes == 2) {
        zipped[0] = (pxg_u8v)PXG_X86(unpacklo_epi16)((pxg_x86)a, (pxg_x86)b);
        zipped[1] = (pxg_u8v)PXG_X86(unpackhi_epi16)((pxg_x86)a, (pxg_x86)b);
    } else {
        zipped[0] = (pxg_u8v)PXG_X86(unpacklo_epi32)((pxg_x86)a, (pxg_x86)b);
        zipped[1] = (pxg_u8v)PXG_X86(unpackhi_epi32)((pxg_x86)a, (pxg_x86)b);
    }
#else
    uint8_t *to = (uint8_t *)zipped;
    for (size_t at = 0; at < PXG_BLOCK_BYTES; at += value_bytes) {
        memcpy(to + 2 * at, (const uint8_t *)&a + at, value_bytes);
        memcpy(to + 2 * at + value_bytes, (const uint8_t *)&b + at, value_bytes);
    }
#endif
}

/* Transposes the square of values that each block forms in as many `rows` as it has values. */
PXG_INLINE void pxg_transpose_squares(pxg_u8v *rows, size_t value_bytes) {
    const size_t side = PXG_BLOCK_BYTES / value_bytes;
#pragma GCC unroll 4
    for (size_t done = 1; done < side; done *= 2) {
        pxg_u8v zipped[PXG_BLOCK_BYTES];
#pragma GCC unroll 8
        for (size_t row = 0; row < side / 2; row++) {
            pxg_zip(rows[row], rows[row + side / 2], value_bytes, &zipped[2 * row]);
        }
#pragma GCC unroll 16
        for (size_t row = 0; row < side; row++) {
            rows[row] = zipped[row];
        }
    }
}

/* Transposes a part of a matrix of 1-, 2- or 4-byte values that is one block wide and as tall as a
 * vector has lanes. Each of its columns becomes a row of `target`. Pitches are in bytes. */
PXG_INLINE void pxg_transpose_blocks(const uint8_t *source, size_t source_pitch, uint8_t *target,
                                     size_t target_pitch, size_t value_bytes) {
    const size_t side = PXG_BLOCK_BYTES / value_bytes;
    pxg_u8v rows[PXG_BLOCK_BYTES];
#pragma GCC unroll 16
    for (size_t row = 0; row < side; row++) {
        rows[row] = pxg_load_blocks(source + row * source_pitch, side * source_pitch);
    }
    pxg_transpose_squares(rows, value_bytes);
#pragma GCC unroll 16
    for (size_t row = 0; row < side; row++) {
        pxg_store(target + row * target_pitch, rows[row]);
    }
}

/* The lanes of `first`, then of `second`, each clamped to 0..255. */
PXG_INLINE pxg_u8v pxg_saturate_to_u8(pxg_i16v first, pxg_i16v second) {
#ifndef PXG_X86 /* whose packing saturates */
    first = (first & (first > 0)) | (first > UINT8_MAX);
    second = (second & (second > 0)) | (second > UINT8_MAX);
#endif
    return pxg_narrow_to_u8(first, second);
}

/* A quarter of a vector of elements, each widened to 32 bits. */
PXG_INLINE pxg_i32v pxg_load_u8_wider(const uint8_t *source) {
#if PXG_VECTOR_BYTES == 64
    return (pxg_i32v)_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)source));
#elif PXG_VECTOR_BYTES == 32
    return (pxg_i32v)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)source));
#else
    return (pxg_i32v){source[0], source[1], source[2], source[3]};
#endif
}

/* A 64-bit sum for each lane of a pxg_i32v, in an order that only pxg_long_sums_narrow knows. */
typedef struct {
    pxg_i64v halves[2];
} pxg_long_sums;

PXG_INLINE pxg_long_sums pxg_long_sums_start(int64_t value) {
    return (pxg_long_sums){{(pxg_i64v){0} + value, (pxg_i64v){0} + value}};
}

/* sums + values * weights, lane by lane */
PXG_INLINE pxg_long_sums pxg_long_sums_add_each(pxg_long_sums sums, pxg_i32v values,
                                                pxg_i32v weights) {
#if PXG_VECTOR_BYTES > 16
    sums.halves[0] += (pxg_i64v)PXG_X86(mul_epi32)((pxg_x86)values, (pxg_x86)weights);
    sums.halves[1] += (pxg_i64v)PXG_X86(mul_epi32)((pxg_x86)((pxg_u64v)values >> 32),
                                                   (pxg_x86)((pxg_u64v)weights >> 32));
#else
    sums.halves[0] += (pxg_i64v){(int64_t)values[0] * weights[0], (int64_t)values[2] * weights[2]};
    sums.halves[1] += (pxg_i64v){(int64_t)values[1] * weights[1], (int64_t)values[3] * weights[3]};
#endif
    return sums;
}

/* sums + values * weight */
PXG_INLINE pxg_long_sums pxg_long_sums_add(pxg_long_sums sums, pxg_i32v values, int32_t weight) {
    return pxg_long_sums_add_each(sums, values, (pxg_i32v){0} + weight);
}

/* sums >> shift, which must fit 32 bits. */
PXG_INLINE pxg_i32v pxg_long_sums_narrow(pxg_long_sums sums, int shift) {
    /* Only AVX-512 shifts 64 bits with their sign, so that part is done on 32. */
    int unsigned_shift = shift < 32 ? shift : 32;
    pxg_u64v even = (pxg_u64v)sums.halves[0] >> unsigned_shift;
    pxg_u64v odd = (pxg_u64v)sums.halves[1] >> unsigned_shift;
    return (pxg_i32v)((even & UINT32_MAX) | odd << 32) >> (shift - unsigned_shift);
}

#endif
