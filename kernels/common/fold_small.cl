/* Small windows, for the stencil kernels. */
#define WINDOW_ELEMENTS (WINDOW_WIDTH * WINDOW_HEIGHT)

/* A CPU's lanes are no wider than they must be. */
#if GPU || IS_FLOAT || (MEAN && TYPE == 1)
#define LANE VALUE
#elif MEAN
#define LANE ushort
#else
#define LANE TAP
#endif

INLINE void stencil_column(tap_lanes taps[TAP_ROWS][WINDOW_WIDTH], __constant void *table,
                           output_lanes results[ROWS]) {
    VECTOR(LANE) rows[TAP_ROWS];
#pragma unroll
    for (int row = 0; row < TAP_ROWS; row++) {
        rows[row] = CONVERT(LANE)(LIFT(taps[row][0], LANES));
#pragma unroll
        for (int k = 1; k < WINDOW_WIDTH; k++) {
            rows[row] = COMBINE(rows[row], CONVERT(LANE)(LIFT(taps[row][k], LANES)));
        }
    }
    /* ROWS is even, and two results share all their rows but one. */
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        VECTOR(LANE) value = rows[row | 1];
#pragma unroll
        for (int k = 1; k < WINDOW_HEIGHT - 1; k++) {
            value = COMBINE(value, rows[(row | 1) + k]);
        }
        value = COMBINE(value, rows[row % 2 ? row + WINDOW_HEIGHT - 1 : row]);
        results[row] = CONVERT(OUTPUT)(FINISH(value, WINDOW_ELEMENTS, LANES));
    }
}

#if GPU && OWN_BLOCK
/* The mean of u8, with two sums in a word: pair 2n has the even bytes of word n, and pair 2n + 1
 * the odd ones. This gives the sums of elements `index` and `index + 2`. */
uint pair_at(const uint *pairs, int index) {
    const uint *pair = pairs + index / 4 * 2 + index % 2;
    return index % 4 < 2 ? pair[0] : word_across(pair[0], pair[2], 2);
}

/* Leaves the mean in the top byte. The factor's error moves it by less than the distance between
 * any mean and a tie, in windows up to 15x15. */
uint scale_sum(uint sum) {
    return sum * (((1 << 24) + WINDOW_ELEMENTS / 2) / WINDOW_ELEMENTS) + (1 << 23);
}

INLINE uint mean_word(const uint *pairs, int word) {
    uint2 sums = 0;
#pragma unroll
    for (int k = 0; k < WINDOW_WIDTH; k++) {
        int index = FIRST_TAP + 4 * word + k * CHANNELS;
        sums += (uint2)(pair_at(pairs, index), pair_at(pairs, index + 1));
    }
    uint bytes = scale_sum(sums.y >> 16) >> 24;
    bytes = word_across(scale_sum(sums.x >> 16), bytes, 3);
    bytes = word_across(scale_sum(sums.y & 0xFFFF), bytes, 3);
    return word_across(scale_sum(sums.x & 0xFFFF), bytes, 3);
}

uint pair_of_row(const uint *words, int pair) {
    return words[pair / 2] >> (pair % 2 * 8) & 0x00FF00FF;
}

INLINE void stencil_block(uint rows[TAP_ROWS][WORDS], __constant void *table,
                          uint spans[ROWS][SPAN_WORDS]) {
    uint pairs[2 * WORDS] = {0};
#pragma unroll
    for (int row = 0; row < TAP_ROWS; row++) {
#pragma unroll
        for (int i = 0; i < 2 * WORDS; i++) {
            pairs[i] += pair_of_row(rows[row], i);
            pairs[i] -= row < WINDOW_HEIGHT ? 0 : pair_of_row(rows[row - WINDOW_HEIGHT], i);
        }
        if (row >= WINDOW_HEIGHT - 1) {
#pragma unroll
            for (int word = 0; word < SPAN_WORDS; word++) {
                spans[row - (WINDOW_HEIGHT - 1)][word] = mean_word(pairs, word);
            }
        }
    }
}
#endif
