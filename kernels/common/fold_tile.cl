/* Windows of more than ROWS pixels. A group, of any shape, takes ROWS rows of TILE elements through
 * local memory. Its items go down one word of the input each, then along RUN pixels of one channel,
 * and at last store spans. Either way an item makes a run of results from little more than one
 * window's values.
 *
 * Between the passes a word is a cell: one column's values in as many rows as fit. A plane is a row
 * of cells. MAX_HALO is the room on either side of the tile, in whole words of the input. */
#define WORD_ELEMENTS (4 / (int)sizeof(element))
#define SPAN_ELEMENTS (4 * WORD_ELEMENTS)
#define CELL_ROWS (32 / CELL_BITS)
#define PLANES (ROWS / CELL_ROWS)
#define RUN (ROWS + 1) /* odd, so that neighbouring items use different banks */
#define RUN_ELEMENTS (RUN * CHANNELS)
#define RUNS ((TILE + RUN_ELEMENTS - 1) / RUN_ELEMENTS) /* the last one's surplus is not stored */
#define COLUMNS ((RUNS * RUN_ELEMENTS + 3) / 4 * 4 + 2 * MAX_HALO)
#define ROW_SPANS (RUNS * RUN_ELEMENTS / SPAN_ELEMENTS + 2)

/* The values in one word. What a type leaves unused costs a GPU nothing. */
typedef JOIN(VALUE, 4) lanes;

/* Makes result i, below `count`, the fold of READ(i) to READ(i + ksize - 1). They all share those
 * from count - 1 to ksize - 1, and add a suffix of what comes before and a prefix of what follows.
 */
#define FOLD_RUN(results, count, ksize, shared, READ)                                              \
    do {                                                                                           \
        results[count - 1] = shared;                                                               \
        _Pragma("unroll") for (int i = count - 2; i >= 0; i--) {                                   \
            results[i] = COMBINE(results[i + 1], READ(i));                                         \
        }                                                                                          \
        lanes prefix = READ(ksize);                                                                \
        results[1] = COMBINE(results[1], prefix);                                                  \
        _Pragma("unroll") for (int i = 2; i < count; i++) {                                        \
            prefix = COMBINE(prefix, READ(ksize + i - 1));                                         \
            results[i] = COMBINE(results[i], prefix);                                              \
        }                                                                                          \
    } while (0)

/* Each element in the top bits of a lane. What lies below cannot change which is the greater. */
uint4 raise_elements(uint word) {
    return TYPE == 0 ? (uint4)(word << 24, word << 16, word << 8, word)
                     : (uint4)(word << 16, word, 0, 0);
}

/* lift_word reads the input, and cell_parts gives its columns' values in the lanes' top bits. */
#if IS_FLOAT
lanes lift_word(__global const uchar *word) {
    return LIFT(*(__global const float *)word, );
}
#define cell_parts as_uint4
#elif !ALIGNED
lanes lift_word(__global const uchar *bytes) {
    __global const element *word = (__global const element *)bytes;
    return TYPE == 0 ? (uint4)(word[0], word[1], word[2], word[3])
                     : (uint4)(word[0], word[1], 0, 0);
}
#define cell_parts(values) ((values) << (32 - CELL_BITS))
#elif MEAN && TYPE == 0
/* Two columns' sums share a lane. */
lanes lift_word(__global const uchar *word) {
    uint bytes = *(__global const uint *)word;
    return (uint4)(bytes, bytes >> 8, 0, 0) & 0x00FF00FF;
}
#define cell_parts(values) (uint4)((values).xy << 16, (values).xy)
#else
lanes lift_word(__global const uchar *word) {
    uint halves = *(__global const uint *)word;
    return MEAN ? (uint4)(halves & 0xFFFF, halves >> 16, 0, 0) : raise_elements(halves);
}
#define cell_parts(values) (values)
#endif

typedef struct {
    uint half_count;
    uint multiplier;
    int shift;
    float reciprocal;
} pxg_divisor;

/* lift_cell reads a cell, and finish_cell gives its rows' results. */
#if IS_FLOAT
#define lift_cell(cell) (lanes)(AS(VALUE, )(cell))
float4 finish_cell(lanes values, pxg_divisor divisor) {
#if MEAN
    return values * (divisor.reciprocal * HEADROOM);
#else
    return FINISH(values, 0, 4);
#endif
}
#elif MEAN
/* For u8, the first lane adds whole cells. Where the lower row's sum may outgrow its half, the
 * second lane adds the upper halves, which can then be taken out. */
lanes lift_cell(uint cell) {
    return (uint4)(cell, cell >> 16, 0, 0);
}

uint4 finish_cell(lanes sums, pxg_divisor divisor) {
    if (TYPE == 0) {
        sums.y = MAX_KSIZE * MAX_KSIZE * 255 <= USHRT_MAX ? sums.x >> 16 : sums.y;
        sums.x -= sums.y << 16;
    }
    return mul_hi(sums + divisor.half_count, (uint4)divisor.multiplier) >> divisor.shift;
}
#else
#define lift_cell raise_elements
#define finish_cell(values, divisor) ((values) >> (32 - CELL_BITS))
#endif

#define LANE(vector, i) ((i) == 0 ? vector.x : (i) == 1 ? vector.y : (i) == 2 ? vector.z : vector.w)

/* Element `index` of the row belongs at cells[0][0]. A row's last word may overlap the one before.
 */
void fold_down(SOURCE(input), int row_elements, int height, int ksize, int index, int top,
               __local uint (*cells)[COLUMNS]) {
    int overlap = ALIGNED ? 0 : max(WORD_ELEMENTS - (row_elements - index), 0);
    /* Rows count from the highest that is read, which makes clamping them cheap. */
    int highest = max(top - ksize / 2, 0);
    int skipped = top - ksize / 2 - highest;
    int last = height - 1 - highest;
    __global const uchar *start = ROW(input, highest) + (uint)(index - overlap) * sizeof(element);
    lanes results[ROWS];
#define READ_WITHIN(i, last)                                                                       \
    lift_word(start + (size_t)(uint)max(min(skipped + (i), last), 0) * input_pitch)
#define READ_BELOW(i) READ_WITHIN(i, last)
    /* ROWS loads are in flight at once. Those beyond the shared rows repeat the last of them, which
     * a sum leaves out. */
    int last_shared = min(last, ksize - 1 + skipped);
    lanes shared = MEAN ? (lanes)0 : READ_BELOW(ROWS - 1);
    for (int first = ROWS - 1; first < (MAX_KSIZE < 2 * ROWS ? ROWS : ksize); first += ROWS) {
#pragma unroll
        for (int i = 0; i < ROWS; i++) {
            lanes value = READ_WITHIN(first + i, last_shared);
            shared = COMBINE(shared, !MEAN || first + i < ksize ? value : (lanes)0);
        }
    }
    FOLD_RUN(results, ROWS, ksize, shared, READ_BELOW);
#pragma unroll
    for (int plane = 0; plane < PLANES; plane++) {
        uint4 cell = 0;
#pragma unroll
        for (int row = CELL_ROWS - 1; row >= 0; row--) {
            uint4 parts = cell_parts(results[plane * CELL_ROWS + row]);
            cell = convert_uint4(upsample(cell, parts) >> (32 - CELL_BITS));
        }
#if ALIGNED && TYPE == 0
        *(__local uint4 *)cells[plane] = cell;
#else
#pragma unroll
        for (int i = 0; i < WORD_ELEMENTS; i++) {
            if (i >= overlap) {
                cells[plane][i - overlap] = LANE(cell, i);
            }
        }
#endif
    }
}

/* Gives columns [first, end) of the tile, which lie outside the row, the edge pixel's cells. */
void replicate(__local uint (*cells)[COLUMNS], int left, int width, int first, int end) {
#pragma unroll 1
    for (int column = first + item_in_group(); column < end; column += group_items()) {
        int source = element_within(left, column, width) - left;
        for (int plane = 0; plane < PLANES; plane++) {
            cells[plane][MAX_HALO + column] = cells[plane][MAX_HALO + source];
        }
    }
}

/* A row of results lies in local memory as far past a span's start as it does in the output. */
int row_skew(TARGET(output), uint y) {
    return ALIGNED ? 0 : (output_offset + y * output_pitch) / sizeof(element) % SPAN_ELEMENTS;
}

/* `cells` starts with the first window's first, and `results` with that window's first row. */
void fold_along(TARGET(output), int ksize, pxg_divisor divisor, uint y, __local const uint *cells,
                __local element *results) {
    lanes values[RUN];
#define READ_BESIDE(i) lift_cell(cells[(i)*CHANNELS])
    lanes shared = READ_BESIDE(RUN - 1);
#pragma unroll 4
    for (int i = RUN; i < ksize; i += 2) {
        shared = COMBINE(COMBINE(shared, READ_BESIDE(i)), READ_BESIDE(i + 1));
    }
    FOLD_RUN(values, RUN, ksize, shared, READ_BESIDE);
#pragma unroll
    for (int row = 0; row < CELL_ROWS; row++) {
        __local element *target =
            results + row * ROW_SPANS * SPAN_ELEMENTS + row_skew(PASS(output), y + row);
#pragma unroll
        for (int i = 0; i < RUN; i++) {
            target[i * CHANNELS] = LANE(finish_cell(values[i], divisor), row);
        }
    }
}

/* Whole spans, and then the elements before and after them. */
void store_results(TARGET(output), int left, int count, int top, int rows,
                   __local const uint4 (*results)[ROW_SPANS]) {
    for (uint n = item_in_group(); n < rows * ROW_SPANS; n += group_items()) {
        int row = n / ROW_SPANS;
        int span = n % ROW_SPANS;
        int i = span * SPAN_ELEMENTS - row_skew(PASS(output), top + row);
        if (i >= 0 && i + SPAN_ELEMENTS <= count) {
            *(__global uint4 *)((__global element *)ROW(output, top + row) + left + i) =
                results[row][span];
        }
    }
    int ragged_rows = !ALIGNED || count % SPAN_ELEMENTS != 0 ? rows : 0;
    for (uint n = item_in_group(); n < ragged_rows * 2 * SPAN_ELEMENTS; n += group_items()) {
        int row = n / (2 * SPAN_ELEMENTS);
        int skew = row_skew(PASS(output), top + row);
        int last_span = (skew + count) / SPAN_ELEMENTS;
        bool at_end = n / SPAN_ELEMENTS % 2;
        int place = (at_end ? last_span * SPAN_ELEMENTS : 0) + n % SPAN_ELEMENTS;
        if ((at_end || (skew > 0 && last_span > 0)) && place >= skew && place < skew + count) {
            ((__global element *)ROW(output, top + row))[left + place - skew] =
                ((__local const element *)results[row])[place];
        }
    }
}

__kernel void fold_tile(SOURCE(input), TARGET(output), int width, int height, int ksize,
                        pxg_divisor divisor) {
    __local uint cells[PLANES][COLUMNS] __attribute__((aligned(16)));
    __local uint4 results[ROWS][ROW_SPANS];
    int left = get_group_id(0) * TILE;
    int top = get_group_id(1) * ROWS;
    int rest = width * CHANNELS - left;
    int count = min(TILE, rest);
    int halo = ksize / 2 * CHANNELS;
    int before = min((halo + WORD_ELEMENTS - 1) / WORD_ELEMENTS * WORD_ELEMENTS, left);

    for (int column = item_in_group() * WORD_ELEMENTS - before; column < min(count + halo, rest);
         column += group_items() * WORD_ELEMENTS) {
        fold_down(PASS(input), width * CHANNELS, height, ksize, left + column, top,
                  (__local uint(*)[COLUMNS])(cells[0] + MAX_HALO + column));
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    replicate(cells, left, width, -halo, -before);
    replicate(cells, left, width, min(rest, count + halo), count + halo);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint n = item_in_group(); n < PLANES * RUNS * CHANNELS; n += group_items()) {
        int plane = n / (RUNS * CHANNELS);
        int column = n / CHANNELS % RUNS * RUN_ELEMENTS + n % CHANNELS;
        if (column < count) {
            fold_along(PASS(output), ksize, divisor, (uint)top + plane * CELL_ROWS,
                       cells[plane] + MAX_HALO - halo + column,
                       (__local element *)results[plane * CELL_ROWS] + column);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    store_results(PASS(output), left, count, top, min(ROWS, height - top), results);
}
