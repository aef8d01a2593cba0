/* Both passes in one kernel. A group makes ROWS rows of a run of output elements: it sums up to
 * COLUMNS input elements down into local memory, CHUNK to an item, and then sums those along.
 * BLENDS: the arithmetic is narrow, and both axes blend. */

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define CHUNK_OF(name) JOIN(name, CHUNK)
#define CONVERT_CHUNK(type) JOIN(convert_, CHUNK_OF(type))
typedef CHUNK_OF(SUM) sum_chunk;
typedef CHUNK_OF(VALUE) middle_chunk;

/* With span.cl, a chunk is a span. That is for GPUs, whose vloadn reads byte by byte. */
#ifdef SPAN_BYTES
#define OVERREAD_BYTES (ALIGNED ? 0 : sizeof(uint))

sum_chunk load_chunk(__global const uchar *source) {
    uint words[SPAN_WORDS];
    load_span(source, words);
#if TYPE == 0
    return CONVERT_CHUNK(SUM)(as_uchar16(vload4(0, words)));
#elif TYPE == 1
    return CONVERT_CHUNK(SUM)(as_ushort8(vload4(0, words)));
#else
    return as_float4(vload4(0, words));
#endif
}
#else
#define OVERREAD_BYTES 0

sum_chunk load_chunk(__global const uchar *source) {
    return CONVERT_CHUNK(SUM)(CHUNK_OF(vload)(0, (__global const element *)source));
}
#endif

/* The chunk that lies at `source` in row 0, summed down for output row y. */
middle_chunk down(__global const uchar *source, uint pitch, AXIS(rows), int y) {
    int2 window = rows_windows[y];
    source += (size_t)(uint)window.x * pitch;
    sum_chunk sum = ROUNDING(rows_shift);
#if BLENDS
    int2 weights = convert_int2(((__global const short2 *)rows_weights)[y]);
    __global const uchar *below = source + (window.y > 1 ? pitch : 0);
    sum += weights.x * load_chunk(source) + weights.y * load_chunk(below);
#else
    rows_weights += y * rows_taps;
#pragma unroll 4
    for (int tap = 0; tap < window.y; tap++, source += pitch) {
        sum += (SUM)rows_weights[tap] * load_chunk(source);
    }
#endif
    return CONVERT_CHUNK(VALUE)(SHIFT_DOWN(sum, rows_shift));
}

/* Output element i of each of the tile's rows, which start at input element `origin`. */
void along(__local const VALUE *tile, int origin, AXIS(columns), uint i, element *results) {
    uint x = i / CHANNELS;
    int2 window = columns_windows[x];
    tile += window.x * CHANNELS + (int)(i % CHANNELS) - origin;
#if BLENDS
    int2 weights = convert_int2(((__global const short2 *)columns_weights)[x]);
    __local const VALUE *right = tile + (window.y - 1) * CHANNELS;
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        int sum = weights.x * tile[row * COLUMNS] + weights.y * right[row * COLUMNS];
        results[row] = (sum + ROUNDING(columns_shift)) >> columns_shift;
    }
#else
    SUM sums[ROWS];
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        sums[row] = ROUNDING(columns_shift);
    }
    columns_weights += x * columns_taps;
    for (int tap = 0; tap < window.y; tap++) {
        SUM weight = columns_weights[tap];
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            sums[row] += weight * tile[row * COLUMNS + tap * CHANNELS];
        }
    }
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        results[row] = TO_ELEMENT(sums[row], columns_shift);
    }
#endif
}

/* `input_end` is where the input's last row ends in its buffer; `run` is in elements. Rows of the
 * tile that lie below the output repeat its last one. */
__kernel void resize_tile(SOURCE(input), TARGET(output), ulong input_end, int output_elements,
                          int height, int run, AXIS(columns), AXIS(rows)) {
    __local middle_chunk chunks[ROWS][COLUMNS / CHUNK];
    __local VALUE *tile = (__local VALUE *)chunks;
    uint item = item_in_group();
    uint items = group_items();
    int top = get_group_id(1) * ROWS;
    uint first = get_group_id(0) * run;
    uint end = min(first + run, (uint)output_elements);

    int2 last_columns = columns_windows[(end - 1) / CHANNELS];
    int2 last_rows = rows_windows[min(top + ROWS, height) - 1];
    int origin = columns_windows[first / CHANNELS].x * CHANNELS / CHUNK * CHUNK;
    uint needed = (last_columns.x + last_columns.y) * CHANNELS - origin;

    /* Chunks may run past a row but not past the buffer; the rest goes element by element. */
    size_t start = input_offset + (size_t)origin * sizeof(element);
    ulong room = input_end - (size_t)(last_rows.x + last_rows.y - 1) * input_pitch - start;
    ulong readable = sub_sat(room, (ulong)OVERREAD_BYTES) / sizeof(element);
    uint whole = min(readable / CHUNK * CHUNK, (ulong)COLUMNS);
    for (uint i = item * CHUNK; i < min(needed, whole); i += items * CHUNK) {
#if BLENDS
#pragma unroll
#endif
        for (int row = 0; row < ROWS; row++) {
            chunks[row][i / CHUNK] = down(input + start + i * sizeof(element), input_pitch,
                                          PASS_AXIS(rows), min(top + row, height - 1));
        }
    }
    for (uint k = whole * ROWS + item; k < needed * ROWS; k += items) {
        int y = min(top + (int)(k % ROWS), height - 1);
        tile[k % ROWS * COLUMNS + k / ROWS] =
            middle_at(PASS(input), PASS_AXIS(rows), 0, y, origin + k / ROWS);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint i = first + item; i < end; i += items) {
        element results[ROWS];
        along(tile, origin, PASS_AXIS(columns), i, results);
        __global uchar *to = ROW(output, top) + i * sizeof(element);
#pragma unroll
        for (int row = 0; row < ROWS; row++, to += output_pitch) {
            if (top + row < height) {
                *(__global element *)to = results[row];
            }
        }
    }
}
