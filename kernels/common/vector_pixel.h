/* More of vector.h, from AVX2 up: pixels of u8 in lanes of 32 bits. Elsewhere a plain loop over the
 * pixels does as well, since SSE2 cannot shuffle bytes and NEON's loads take channels apart. */
#ifndef PXG_KERNELS_VECTOR_PIXEL_H
#define PXG_KERNELS_VECTOR_PIXEL_H

#include "common/vector_shuffle.h"

#define PXG_HAS_PIXEL_LANES (PXG_VECTOR_BYTES > 16)
#if PXG_HAS_PIXEL_LANES

/* A vector whose every lane holds these bytes. */
PXG_INLINE pxg_u8v pxg_pixel_lanes(uint8_t a, uint8_t b, uint8_t c, uint8_t d) {
    return (pxg_u8v)((pxg_u32v){0} +
                     (a | (uint32_t)b << 8 | (uint32_t)c << 16 | (uint32_t)d << 24));
}

PXG_INLINE pxg_u32v pxg_lane_numbers(void) {
#if PXG_VECTOR_BYTES == 64
    return (pxg_u32v){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
#else
    return (pxg_u32v){0, 1, 2, 3, 4, 5, 6, 7};
#endif
}

/* Lane i of the result is lane picks[i] of `lanes`. */
PXG_INLINE pxg_u8v pxg_pick_lanes(pxg_u8v lanes, pxg_u32v picks) {
#if PXG_VECTOR_BYTES == 64
    return (pxg_u8v)_mm512_permutexvar_epi32((pxg_x86)picks, (pxg_x86)lanes);
#else
    return (pxg_u8v)_mm256_permutevar8x32_epi32((pxg_x86)lanes, (pxg_x86)picks);
#endif
}

/* Each block starts with four pixels of `channels` bytes. Gives each a lane, which takes the
 * channels that `order`, from pxg_pixel_lanes, names. */
PXG_INLINE pxg_u8v pxg_spread_pixels(pxg_u8v blocks, uint32_t channels, pxg_u8v order) {
    pxg_u8v starts = (pxg_u8v)(pxg_lane_numbers() % 4 * (channels * 0x01010101U));
    return (pxg_u8v)PXG_X86(shuffle_epi8)((pxg_x86)blocks, (pxg_x86)(starts + order));
}

/* The same for a run of pixels of 3 or 4 channels, past which nothing is read. */
PXG_INLINE pxg_u8v pxg_load_pixels(const uint8_t *source, uint32_t channels, pxg_u8v order) {
    if (channels == 4) {
        return pxg_spread_pixels(pxg_load(source), channels, order);
    }
#if PXG_VECTOR_BYTES == 64
    pxg_u8v words = (pxg_u8v)_mm512_maskz_loadu_epi32(0x0FFF, source);
    pxg_u8v blocks = pxg_pick_lanes(words, pxg_lane_numbers() - pxg_lane_numbers() / 4);
    return pxg_spread_pixels(blocks, channels, order);
#else
    /* The second block is loaded four bytes early, so as to end with the last pixel. */
    pxg_u8v early = (pxg_u8v)(pxg_lane_numbers() / 4 * 0x04040404U);
    return pxg_spread_pixels(pxg_load_blocks(source, 8), channels, order + early);
#endif
}

/* The first three bytes of each lane, side by side at the start of the vector. */
PXG_INLINE pxg_u8v pxg_pack_triples(pxg_u8v lanes) {
    static const uint8_t kept[PXG_BLOCK_BYTES] = {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14};
    pxg_x86 blocks = PXG_X86(shuffle_epi8)((pxg_x86)lanes, (pxg_x86)pxg_load_blocks(kept, 0));
    return pxg_pick_lanes((pxg_u8v)blocks, pxg_lane_numbers() + pxg_lane_numbers() / 3);
}

/* In each lane, (b0 * w0 + b1 * w1) * first + (b2 * w2 + b3 * w3) * second, for its bytes b and
 * those of `weights`. Each pair of weights may add up to 128, and none may exceed 127. */
PXG_INLINE pxg_i32v pxg_weigh_bytes(pxg_u8v bytes, pxg_u8v weights, int16_t first, int16_t second) {
    pxg_x86 pairs = PXG_X86(maddubs_epi16)((pxg_x86)bytes, (pxg_x86)weights);
    return (pxg_i32v)PXG_X86(madd_epi16)(pairs, PXG_X86(set1_epi32)(first | second << 16));
}

/* Zero in each byte of `value` that is from that of `low` to that of `high`, and only there. */
PXG_INLINE pxg_u8v pxg_bytes_beyond(pxg_u8v value, pxg_u8v low, pxg_u8v high) {
    return (pxg_u8v)(PXG_X86(subs_epu8)((pxg_x86)low, (pxg_x86)value) |
                     PXG_X86(subs_epu8)((pxg_x86)value, (pxg_x86)high));
}

/* The lanes of four vectors in order, each clamped to 0..255. */
PXG_INLINE pxg_u8v pxg_saturate_quarters(const pxg_i32v quarters[4]) {
    pxg_x86 low = PXG_X86(packs_epi32)((pxg_x86)quarters[0], (pxg_x86)quarters[1]);
    pxg_x86 high = PXG_X86(packs_epi32)((pxg_x86)quarters[2], (pxg_x86)quarters[3]);
    const uint32_t blocks = PXG_VECTOR_BYTES / PXG_BLOCK_BYTES;
    pxg_u32v picks = pxg_lane_numbers() % blocks * 4 + pxg_lane_numbers() / blocks;
    return pxg_pick_lanes((pxg_u8v)PXG_X86(packus_epi16)(low, high), picks);
}

#endif
#endif
