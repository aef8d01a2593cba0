/* Moves spans, 16 bytes of a row whatever its pixels are, in the widest accesses that their
 * alignment allows.  Words are little-endian.
 * pxg_opencl_spans defines MARGIN, and ALIGNED, which says that every row starts on a span. */
#define SPAN_BYTES 16
#define SPAN_WORDS 4
#ifndef LOAD_WORDS
#define LOAD_WORDS SPAN_WORDS /* or 2, for the input of a span whose elements are twice as wide */
#endif

/* The word that starts `bytes` (0 to 3) into `low`. */
uint word_across(uint low, uint high, uint bytes) {
    return (uint)(upsample(high, low) >> (8 * bytes));
}

/* The span that starts `bytes` (0 to 15) into `low`. */
uint4 span_across(uint4 low, uint4 high, uint bytes) {
    uint4 first = bytes & 8 ? (uint4)(low.zw, high.xy) : low;
    uint2 rest = bytes & 8 ? high.zw : high.xy;
    uint4 words = bytes & 4 ? (uint4)(first.yzw, rest.x) : first;
    uint last = bytes & 4 ? rest.y : rest.x;
    uint skew = bytes % 4;
    return (uint4)(word_across(words.x, words.y, skew), word_across(words.y, words.z, skew),
                   word_across(words.z, words.w, skew), word_across(words.w, last, skew));
}

/* Reads a span with MARGIN words on either side. Up to three words more
 * are touched on either side when ALIGNED, and otherwise one. */
void load_span(__global const uchar *source, uint *words) {
#if ALIGNED && LOAD_WORDS == 2
#pragma unroll
    for (int i = -MARGIN; i < LOAD_WORDS + MARGIN; i++) {
        uint2 pair = ((__global const uint2 *)source)[i >> 1];
        words[MARGIN + i] = i & 1 ? pair.y : pair.x;
    }
#elif ALIGNED
    __global const uint4 *spans = (__global const uint4 *)source;
#pragma unroll
    for (int i = -MARGIN; i < SPAN_WORDS + MARGIN; i++) {
        uint4 span = spans[i >> 2];
        words[MARGIN + i] = i & 2 ? (i & 1 ? span.w : span.z) : (i & 1 ? span.y : span.x);
    }
#else
    uint skew = IS_FLOAT ? 0 : (uintptr_t)source % 4;
    __global const uint *whole = (__global const uint *)(source - skew) - MARGIN;
#pragma unroll
    for (int i = 0; i < LOAD_WORDS + 2 * MARGIN; i++) {
        words[i] = IS_FLOAT ? whole[i] : word_across(whole[i], whole[i + 1], skew);
    }
#endif
}
