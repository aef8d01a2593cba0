/* Small windows on a GPU, for stencil_slide.cl. */

/* Element `index` of `words`, shifted left by TAP_SHIFT: a word's second byte stays where it is. */
#define TAP_SHIFT(index) (TYPE == 0 && (index) % 4 == 1 ? 8 : 0)

VALUE tap(const uint *words, int index) {
#if TYPE == 0
    return words[index / 4] >> (index % 4 * 8 - TAP_SHIFT(index)) & 0xFF << TAP_SHIFT(index);
#else
    return word_element(words, index);
#endif
}

/* For u8, the second pass's weights are scaled to leave the result in the top byte of its sum,
 * from where it is picked without a shift. */
#define SCALE (TYPE == 0 ? 1 << (24 - WEIGHT_BITS - MIDDLE_BITS) : 1)

uint finish_word(const SUM *sums, int word) {
#if TYPE == 0
    uint bytes = 0;
#pragma unroll
    for (int i = 3; i >= 0; i--) {
        bytes = word_across(sums[4 * word + i] + (1 << 23), bytes, 3);
    }
    return bytes;
#elif TYPE == 1
    return as_uint(convert_ushort2(FINISH_ALONG(vload2(word, sums))));
#else
    return as_uint(sums[word]);
#endif
}

/* `rows` starts with the window's top row. */
INLINE void blur_span(uint rows[][WORDS], const VALUE *weights, uint *span) {
    VALUE middle[SPAN_ELEMENTS + 2 * HALO];
#pragma unroll
    for (int i = 0; i < SPAN_ELEMENTS + 2 * HALO; i++) {
        SUM sum = (SUM)weights[0] * tap(rows[RADIUS], FIRST_TAP + i);
#pragma unroll
        for (int k = 1; k <= RADIUS; k++) {
            sum = add_pair(sum, tap(rows[RADIUS - k], FIRST_TAP + i),
                           tap(rows[RADIUS + k], FIRST_TAP + i), weights[k]);
        }
        middle[i] = FINISH(sum, WEIGHT_BITS - MIDDLE_BITS + TAP_SHIFT(FIRST_TAP + i));
    }
    SUM sums[SPAN_ELEMENTS];
#pragma unroll
    for (int i = 0; i < SPAN_ELEMENTS; i++) {
        const VALUE *centre = middle + HALO + i;
        sums[i] = (SUM)(weights[0] * SCALE) * centre[0];
#pragma unroll
        for (int k = 1; k <= RADIUS; k++) {
            sums[i] =
                add_pair(sums[i], centre[-k * CHANNELS], centre[k * CHANNELS], weights[k] * SCALE);
        }
    }
#pragma unroll
    for (int word = 0; word < SPAN_WORDS; word++) {
        span[word] = finish_word(sums, word);
    }
}

INLINE void stencil_block(uint rows[TAP_ROWS][WORDS], __constant void *table,
                          uint spans[ROWS][SPAN_WORDS]) {
    VALUE weights[RADIUS + 1];
#pragma unroll
    for (int k = 0; k <= RADIUS; k++) {
        weights[k] = weights_of(table)[k];
    }
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        blur_span(rows + row, weights, spans[row]);
    }
}
