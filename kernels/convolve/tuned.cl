/* Small windows, in the stencil kernels. */
INLINE void stencil_column(tap_lanes taps[TAP_ROWS][WINDOW_WIDTH], __constant void *table,
                           output_lanes results[ROWS]) {
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        VECTOR(SUM) sum = 0;
#pragma unroll
        for (int n = 0; n < WINDOW_WIDTH * WINDOW_HEIGHT; n++) {
            int i = n % WINDOW_WIDTH;
            int j = n / WINDOW_WIDTH;
            sum += CONVERT(SUM)(taps[row + j][i]) * (SUM)weights_of(table)[i * WINDOW_HEIGHT + j];
        }
        results[row] = FINISH(sum, table, VECTOR(OUTPUT));
    }
}

#if GPU && OWN_BLOCK
INLINE void add_row(const WEIGHT *taps, __constant WEIGHT *weights, SUM *sums) {
#pragma unroll
    for (int k = 0; k < WINDOW_WIDTH; k++) {
        SUM weight = weights[k * WINDOW_HEIGHT];
#pragma unroll
        for (int i = 0; i < SPAN_ELEMENTS; i++) {
            sums[i] += (SUM)taps[i + k * CHANNELS] * weight;
        }
    }
}

/* One row of taps at a time, so that only that row is held converted. */
INLINE void stencil_block(uint rows[TAP_ROWS][WORDS], __constant void *table,
                          uint spans[ROWS][SPAN_WORDS]) {
    SUM sums[ROWS][SPAN_ELEMENTS] = {{0}};
#pragma unroll
    for (int row = 0; row < TAP_ROWS; row++) {
        WEIGHT taps[SPAN_ELEMENTS + (WINDOW_WIDTH - 1) * CHANNELS];
#pragma unroll
        for (int i = 0; i < SPAN_ELEMENTS + (WINDOW_WIDTH - 1) * CHANNELS; i++) {
            taps[i] = word_element(rows[row], FIRST_TAP + i);
        }
#pragma unroll
        for (int result = 0; result < ROWS; result++) {
            if (row >= result && row - result < WINDOW_HEIGHT) {
                add_row(taps, weights_of(table) + row - result, sums[result]);
            }
        }
        int done = row - (WINDOW_HEIGHT - 1);
        if (done >= 0) {
            element results[SPAN_ELEMENTS];
#pragma unroll
            for (int i = 0; i < SPAN_ELEMENTS; i++) {
                results[i] = FINISH(sums[done][i], table, OUTPUT);
            }
#pragma unroll
            for (int word = 0; word < SPAN_WORDS; word++) {
                spans[done][word] = pack_word(results, word);
            }
        }
    }
}
#endif
