/* What network.cl, which follows, is built from. */
#define NETWORK INLINE
#define UNROLLED _Pragma("unroll")
#define MAX_ROWS ROWS
#define THREE_WAY (GPU && !IS_FLOAT)
typedef tap_lanes key;
typedef struct {
    tap_lanes (*rows)[WINDOW_WIDTH];
    __constant uint *signs; /* 1 and -1 */
} window;

NETWORK key tap_at(window taps, int row, int column) {
    return taps.rows[row][column];
}

NETWORK key lower(window taps, key a, key b) {
    return min(a, b);
}

NETWORK key higher(window taps, key a, key b) {
    return max(a, b);
}

/* A GPU compares and adds on one unit, and multiplies on another, which would be idle. So keys that
 * are left over come from multiply-adds, by signs that the compiler cannot see. */
#if THREE_WAY
NETWORK key other_of_two(window taps, key a, key b, key low) {
    return (low * taps.signs[1] + a) * taps.signs[0] + b;
}

NETWORK key other_of_three(window taps, key a, key b, key c, key low, key high) {
    return (low * taps.signs[0] + high) * taps.signs[1] + (a + b + c);
}
#else
NETWORK key other_of_two(window taps, key a, key b, key low) {
    return max(a, b);
}
#endif

NETWORK void medians(window taps, int side, int rows, key *results);

INLINE void stencil_column(tap_lanes taps[TAP_ROWS][WINDOW_WIDTH], __constant void *table,
                           output_lanes results[ROWS]) {
    const window all = {taps, table};
    key found[ROWS];
    medians(all, KSIZE, ROWS, found);
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        results[row] = found[row];
    }
}

#if GPU && OWN_BLOCK
/* One word of each row's span. A key has its element in the top bits, and whatever lay before it
 * below: that cannot change which element is the median, and needs no mask. */
INLINE void first_words(uint rows[TAP_ROWS][WORDS], __constant void *table, uint words[ROWS]) {
#pragma unroll
    for (int i = WORD_ELEMENTS - 1; i >= 0; i--) {
        key taps[TAP_ROWS][WINDOW_WIDTH];
#pragma unroll
        for (int n = 0; n < TAP_ROWS * KSIZE; n++) {
            int index = FIRST_TAP + i + n % KSIZE * CHANNELS;
            int above = WORD_ELEMENTS - 1 - index % WORD_ELEMENTS;
            taps[n / KSIZE][n % KSIZE] = rows[n / KSIZE][index / WORD_ELEMENTS]
                                         << (above * 32 / WORD_ELEMENTS);
        }
        const window all = {taps, table};
        key found[ROWS];
        medians(all, KSIZE, ROWS, found);
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            uint later = i == WORD_ELEMENTS - 1 ? 0 : words[row];
            words[row] = word_across(found[row], later, 4 - sizeof(element));
        }
    }
}

/* The words move through the same registers, so that the loop can stay rolled where its code would
 * otherwise overflow the instruction cache. */
INLINE void stencil_block(uint rows[TAP_ROWS][WORDS], __constant void *table,
                          uint spans[ROWS][SPAN_WORDS]) {
#if KSIZE == 3
#pragma unroll
#else
#pragma unroll 1
#endif
    for (int word = 0; word < SPAN_WORDS; word++) {
        uint words[ROWS];
        first_words(rows, table, words);
#pragma unroll
        for (int n = 0; n < ROWS * SPAN_WORDS; n++) {
            uint *span = spans[n / SPAN_WORDS];
            int i = n % SPAN_WORDS;
            span[i] = i + 1 < SPAN_WORDS ? span[i + 1] : words[n / SPAN_WORDS];
        }
#pragma unroll
        for (int n = 0; n < TAP_ROWS * (WORDS - 1); n++) {
            rows[n / (WORDS - 1)][n % (WORDS - 1)] = rows[n / (WORDS - 1)][n % (WORDS - 1) + 1];
        }
    }
}
#endif
