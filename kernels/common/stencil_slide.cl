/* Small windows on a GPU. An item computes ROWS rows of one span of the output from words in
 * registers, and treats a row as elements whatever the channel count. */
#define SPAN_ELEMENTS (SPAN_BYTES / (int)sizeof(output_element))
#define WORD_ELEMENTS (4 / (int)sizeof(element))
#define WORDS (LOAD_WORDS + 2 * MARGIN)
#define FIRST_TAP (MARGIN * WORD_ELEMENTS - HALO) /* the leftmost of the span's first element */

/* Element `index` of `words`. */
TAP word_element(const uint *words, int index) {
#if TYPE == 0
    return words[index / 4] >> (index % 4 * 8) & 0xFF;
#elif TYPE == 1
    return words[index / 2] >> (index % 2 * 16) & 0xFFFF;
#else
    return as_float(words[index]);
#endif
}

/* Word `word` of a span's elements. */
uint pack_word(const output_element *elements, int word) {
#if OUTPUT_TYPE == 0
    return as_uint(vload4(word, elements));
#elif OUTPUT_TYPE == 1 || OUTPUT_TYPE == 3
    return as_uint(vload2(word, elements));
#else
    return as_uint(elements[word]);
#endif
}

/* All of an item's results. Each of `rows` holds the span's input with MARGIN words on either side,
 * from the window's top row down. An operation that works on whole words defines its own. */
#if OWN_BLOCK
INLINE void stencil_block(uint rows[TAP_ROWS][WORDS], __constant void *table,
                          uint spans[ROWS][SPAN_WORDS]);
#else
INLINE void stencil_block(uint rows[TAP_ROWS][WORDS], __constant void *table,
                          uint spans[ROWS][SPAN_WORDS]) {
    output_element elements[ROWS][SPAN_ELEMENTS];
#pragma unroll
    for (int i = 0; i < SPAN_ELEMENTS; i++) {
        tap_lanes taps[TAP_ROWS][WINDOW_WIDTH];
#pragma unroll
        for (int n = 0; n < TAP_ROWS * WINDOW_WIDTH; n++) {
            int row = n / WINDOW_WIDTH;
            int k = n % WINDOW_WIDTH;
            taps[row][k] = word_element(rows[row], FIRST_TAP + i + k * CHANNELS);
        }
        output_lanes results[ROWS];
        stencil_column(taps, table, results);
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            elements[row][i] = results[row];
        }
    }
#pragma unroll
    for (int n = 0; n < ROWS * SPAN_WORDS; n++) {
        spans[n / SPAN_WORDS][n % SPAN_WORDS] = pack_word(elements[n / SPAN_WORDS], n % SPAN_WORDS);
    }
}
#endif

/* load_span, but misaligned rows are read in aligned pairs of words, which halves the work of the
 * cache. Up to two words more are touched on either side. */
void load_row(__global const uchar *source, uint *words) {
#if ALIGNED
    load_span(source, words);
#else
    uint skew = ((uint)(uintptr_t)source - 4 * MARGIN) % 8;
    __global const uint2 *pairs = (__global const uint2 *)(source - 4 * MARGIN - skew);
    uint whole[WORDS + 1];
    uint last = 0;
#pragma unroll
    for (int i = 0; i <= WORDS / 2; i++) {
        uint2 pair = pairs[i];
        if (i > 0) {
            whole[2 * i - 1] = skew & 4 ? pair.x : last;
        }
        whole[2 * i] = skew & 4 ? pair.y : pair.x;
        last = pair.y;
    }
#pragma unroll
    for (int i = 0; i < WORDS; i++) {
        words[i] = IS_FLOAT ? whole[i] : word_across(whole[i], whole[i + 1], skew % 4);
    }
#endif
}

/* How far into a row of the output its first aligned span starts, in bytes. */
uint row_skew(TARGET(output), uint y) {
    return ALIGNED ? 0 : -(output_offset + y * output_pitch) % SPAN_BYTES;
}

/* Element `index` of those that no stored span covers, in the ROWS rows from `top`. */
void store_edge(STENCIL_PARAMETERS, int first_span, int span_count, int top, int index) {
    int inner = span_count * SPAN_ELEMENTS;
    int edge = width * CHANNELS - inner;
    int row = index / edge;
    int i = index % edge;
    if (row < min(ROWS, height - top)) {
        int skew = row_skew(PASS(output), top + row) / sizeof(output_element);
        i += i < first_span * SPAN_ELEMENTS + skew ? 0 : inner;
        store_by_formula(PASS(input), PASS(output), width, height, table, i, top + row);
    }
}

/* The first `span_groups` groups of a row store `span_count` spans from `first_span`, whose margins
 * lie inside the row. The other groups' items take an element each, so that the borders cost the
 * spans no branch.
 *
 * Stores are always aligned. Where rows are not, an item gets the end of what it stores from its
 * right neighbour, through `handed`, and a group's last item repeats the next group's first. */
__kernel void stencil_slide(STENCIL_PARAMETERS, int first_span, int span_count, int span_groups,
                            __local uint4 *handed) {
    const int overlap = ALIGNED ? 0 : 1;
    uint top = (uint)get_global_id(1) * ROWS;
    int edge_item = (int)get_global_id(0) - span_groups * (int)get_local_size(0);
    int span = (int)get_global_id(0) - overlap * (int)get_group_id(0);
    bool has_span = top < height && edge_item < 0 && span >= first_span &&
                    span < first_span + span_count + overlap;

    uint rows[TAP_ROWS][WORDS];
    if (has_span) {
        __global const uchar *source = ROW(input, 0) + (uint)span * (LOAD_WORDS * 4);
#pragma unroll
        for (int i = 0; i < TAP_ROWS; i++) {
            uint y = step_within(top, i - WINDOW_HEIGHT / 2, height);
            load_row(source + (size_t)y * input_pitch, rows[i]);
        }
    }
#if LOADS_FIRST
    /* Nothing is shared. This keeps all loads in flight at once, where a compiler would save
     * registers by delaying each until it is needed. */
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif

    uint spans[ROWS][SPAN_WORDS];
    if (has_span) {
        stencil_block(rows, table, spans);
#if !ALIGNED
#pragma unroll
        for (int i = 0; i < ROWS; i++) {
            handed[i * group_items() + item_in_group()] = vload4(0, spans[i]);
        }
#endif
    }
#if !ALIGNED
    barrier(CLK_LOCAL_MEM_FENCE);
    has_span &= span < first_span + span_count && get_local_id(0) + 1 < get_local_size(0);
#endif

    if (has_span) {
        __global uchar *target = ROW(output, top) + (uint)span * SPAN_BYTES;
#pragma unroll
        for (int i = 0; i < ROWS; i++) {
            uint4 result = vload4(0, spans[i]);
            uint skew = row_skew(PASS(output), top + i);
#if !ALIGNED
            result = span_across(result, handed[i * group_items() + item_in_group() + 1], skew);
#endif
            if (i == 0 || i < height - top) {
                *(__global uint4 *)(target + skew) = result;
            }
            target += output_pitch;
        }
    } else if (top < height && edge_item >= 0) {
        store_edge(PASS(input), PASS(output), width, height, table, first_span, span_count, top,
                   edge_item);
    }
}
