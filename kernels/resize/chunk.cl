/* Chunks: CHUNK neighbouring elements of the input, and their sums down the columns. */
#define CHUNK_OF(name) JOIN(name, CHUNK)
#define CONVERT_CHUNK(type) JOIN(convert_, CHUNK_OF(type))
#define ELEMENTS CHUNK_OF(JOIN(SCALAR_, TYPE))
typedef CHUNK_OF(VALUE) middle_chunk;

/* With span.cl, a chunk is a span. That is for GPUs, whose vloadn reads byte by byte. */
#ifdef SPAN_BYTES
#define OVERREAD_ELEMENTS (uint)(ALIGNED ? 0 : sizeof(uint) / sizeof(element))
typedef uint4 raw_chunk;

raw_chunk load_chunk(__global const uchar *source) {
    uint words[SPAN_WORDS];
    load_span(source, words);
    return vload4(0, words);
}
#else
#define OVERREAD_ELEMENTS 0U
typedef ELEMENTS raw_chunk;

raw_chunk load_chunk(__global const uchar *source) {
    return CHUNK_OF(vload)(0, (__global const element *)source);
}
#endif

#if defined(SPAN_BYTES) && TYPE == 0 && !WIDE
/* Bytes are shifted down but not masked. Modulo 2^32, a byte's sum then has 256 times the next
 * one's mixed in, which is taken out once, whatever the number of taps. Weights are scaled to leave
 * a middle in the top half of its sum. */
typedef uint16 sum_chunk;
#define SCALE(shift) (1U << (16 - (shift)))

sum_chunk add_chunk(sum_chunk sums, raw_chunk words, int weight, int shift) {
    const uint4 shifts = (uint4)(0, 8, 16, 24);
    uint16 mixed = words.s0000111122223333 >> (uint16)(shifts, shifts, shifts, shifts);
    return sums + weight * SCALE(shift) * mixed;
}

sum_chunk start_chunk(int shift) {
    return add_chunk(0, 0x01010101, ROUNDING(shift), shift);
}

uint top_halves(uint2 pair) {
    return as_uint((ushort2)(as_ushort2(pair.x).y, as_ushort2(pair.y).y));
}

middle_chunk finish_chunk(sum_chunk sums, int shift) {
    sums -= 256 * (uint16)(sums.s123, 0, sums.s567, 0, sums.s9ab, 0, sums.sdef, 0);
    return as_short16((uint8)(top_halves(sums.s01), top_halves(sums.s23), top_halves(sums.s45),
                              top_halves(sums.s67), top_halves(sums.s89), top_halves(sums.sab),
                              top_halves(sums.scd), top_halves(sums.sef)));
}
#else
typedef CHUNK_OF(SUM) sum_chunk;

sum_chunk add_chunk(sum_chunk sums, raw_chunk raw, VALUE weight, int shift) {
    return sums + (SUM)weight * CONVERT_CHUNK(SUM)(JOIN(as_, ELEMENTS)(raw));
}

sum_chunk start_chunk(int shift) {
    return ROUNDING(shift);
}

middle_chunk finish_chunk(sum_chunk sums, int shift) {
    return CONVERT_CHUNK(VALUE)(SHIFT_DOWN(sums, shift));
}
#endif
