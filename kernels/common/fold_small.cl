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

/* The window that starts with `values`, which lie `step` apart. It shares its middle with the next
 * window, or if it is `odd` with the one before. Each step takes three values, as GPUs can. */
INLINE VECTOR(LANE) fold_line(const VECTOR(LANE) * values, int step, bool odd) {
    const VECTOR(LANE) *middle = odd ? values : values + step;
    VECTOR(LANE) value = middle[0];
#pragma unroll
    for (int k = 1; k < WINDOW_WIDTH - 2; k++) {
        value = COMBINE(value, middle[k * step]);
    }
    value = COMBINE(value, values[odd ? (WINDOW_WIDTH - 1) * step : 0]);
    return COMBINE(value, middle[(WINDOW_WIDTH - 2) * step]);
}

INLINE void stencil_column(tap_lanes taps[TAP_ROWS][WINDOW_WIDTH], __constant void *table,
                           output_lanes results[ROWS]) {
    VECTOR(LANE) rows[TAP_ROWS];
#pragma unroll
    for (int row = 0; row < TAP_ROWS; row++) {
        VECTOR(LANE) values[WINDOW_WIDTH];
#pragma unroll
        for (int k = 0; k < WINDOW_WIDTH; k++) {
            values[k] = CONVERT(LANE)(LIFT(taps[row][k], LANES));
        }
        rows[row] = fold_line(values, 1, false);
    }
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        VECTOR(LANE) value = fold_line(rows + row, 1, row % 2);
        results[row] = CONVERT(OUTPUT)(FINISH(value, WINDOW_ELEMENTS, LANES));
    }
}

/* On a GPU, u8 goes down the columns first, and leaves each result in the top byte of a word. */
#if GPU && OWN_BLOCK
uint top_bytes(uint4 words) {
    return word_across(words.x, word_across(words.y, word_across(words.z, words.w >> 24, 3), 3), 3);
}

#if MEAN
/* Two sums share a word: pair 2n has the even bytes of word n, and pair 2n + 1 the odd ones. This
 * gives the sums of elements `index` and `index + 2`. */
uint pair_at(const uint *pairs, int index) {
    const uint *pair = pairs + index / 4 * 2 + index % 2;
    return index % 4 < 2 ? pair[0] : word_across(pair[0], pair[2], 2);
}

/* In windows up to 15x15, this factor's error moves no mean as far as a tie. */
#define MEAN_SCALE (((1U << 24) + WINDOW_ELEMENTS / 2) / WINDOW_ELEMENTS)

INLINE uint mean_word(const uint *pairs, int word) {
    uint2 sums = 0;
#pragma unroll
    for (int k = 0; k < WINDOW_WIDTH; k++) {
        int index = FIRST_TAP + 4 * word + k * CHANNELS;
        sums += (uint2)(pair_at(pairs, index), pair_at(pairs, index + 1));
    }
    /* The low sums are scaled with the high ones still beside them, which saves masking. */
    uint2 high = sums >> 16;
    uint2 low = sums * MEAN_SCALE + (1 << 23) + high * -(MEAN_SCALE << 16);
    return top_bytes((uint4)(low, high * MEAN_SCALE + (1 << 23)));
}

/* Whole words are summed too, and give the even bytes' sums once the odd ones' are taken out. */
uint2 word_and_odd_bytes(uint word) {
    return (uint2)(word, word >> 8 & 0x00FF00FF);
}

INLINE void stencil_block(uint rows[TAP_ROWS][WORDS], __constant void *table,
                          uint spans[ROWS][SPAN_WORDS]) {
    uint2 sums[WORDS] = {0};
#pragma unroll
    for (int row = 0; row < TAP_ROWS; row++) {
        int top = row - (WINDOW_HEIGHT - 1);
        uint pairs[2 * WORDS];
#pragma unroll
        for (int i = 0; i < WORDS; i++) {
            sums[i] += word_and_odd_bytes(rows[row][i]);
            sums[i] -= top > 0 ? word_and_odd_bytes(rows[top - 1][i]) : (uint2)0;
            pairs[2 * i] = sums[i].x - (sums[i].y << 8);
            pairs[2 * i + 1] = sums[i].y;
        }
#pragma unroll
        for (int word = 0; top >= 0 && word < SPAN_WORDS; word++) {
            spans[top][word] = mean_word(pairs, word);
        }
    }
}
#else
INLINE void stencil_block(uint rows[TAP_ROWS][WORDS], __constant void *table,
                          uint spans[ROWS][SPAN_WORDS]) {
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        uint columns[SPAN_BYTES + 2 * HALO];
#pragma unroll
        for (int i = 0; i < SPAN_BYTES + 2 * HALO; i++) {
            uint taps[WINDOW_HEIGHT];
#pragma unroll
            for (int k = 0; k < WINDOW_HEIGHT; k++) {
                /* What stays below the top byte cannot change which is the greater. */
                taps[k] = rows[row + k][(FIRST_TAP + i) / 4] << (24 - (FIRST_TAP + i) % 4 * 8);
            }
            columns[i] = fold_line(taps, 1, row % 2);
        }
        uint results[SPAN_BYTES];
#pragma unroll
        for (int i = 0; i < SPAN_BYTES; i++) {
            results[i] = fold_line(columns + i, CHANNELS, i / CHANNELS % 2);
        }
#pragma unroll
        for (int word = 0; word < SPAN_WORDS; word++) {
            spans[row][word] = top_bytes(vload4(word, results));
        }
    }
}
#endif
#endif
