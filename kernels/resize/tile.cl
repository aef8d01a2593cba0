/* Both passes in one kernel. A group makes a tile: ROWS rows of a run of output elements. It sums
 * up to COLUMNS input elements down into local memory, a chunk to an item, and then sums those
 * along.
 * BLENDS: the arithmetic is narrow, and both axes blend.
 * BAND: unless 0, the group has an item for each chunk of this many rows, and an input row is
 * longer than a chunk reaches. */
#define ROW_CHUNKS (COLUMNS / CHUNK)

/* The chunk that lies at `source` in row 0, summed down for output row y. */
middle_chunk down(__global const uchar *source, uint pitch, AXIS(rows), uint y) {
    int2 window = rows_windows[y];
    source += (size_t)(uint)window.x * pitch;
    sum_chunk sums = start_chunk(rows_shift);
#if BLENDS
    uint weights = ((__global const uint *)rows_weights)[y];
    __global const uchar *below = source + (window.y > 1 ? pitch : 0);
    sums = add_chunk(sums, load_chunk(source), weights & 0xFFFF, rows_shift);
    sums = add_chunk(sums, load_chunk(below), weights >> 16, rows_shift);
#else
    rows_weights += y * rows_taps;
#pragma unroll 4
    for (int tap = 0; tap < window.y; tap++, source += pitch) {
        sums = add_chunk(sums, load_chunk(source), rows_weights[tap], rows_shift);
    }
#endif
    return finish_chunk(sums, rows_shift);
}

/* Output element i of each of the tile's rows, which start at input element `origin`. */
void along(__local const VALUE *tile, int origin, AXIS(columns), uint i, element *results) {
    uint x = i / CHANNELS;
    int2 window = columns_windows[x];
    tile += window.x * CHANNELS + (int)(i % CHANNELS) - origin;
#if BLENDS
    /* Scaled to leave the result in the top byte. */
    uint2 weights = convert_uint2(((__global const ushort2 *)columns_weights)[x]);
    weights <<= 24 - columns_shift;
    __local const ushort *left = (__local const ushort *)tile;
    __local const ushort *right = left + (window.y - 1) * CHANNELS;
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        uint sum = weights.x * left[row * COLUMNS] + weights.y * right[row * COLUMNS];
        results[row] = (sum + (1 << 23)) >> 24;
    }
#else
    SUM sums[ROWS];
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        sums[row] = ROUNDING(columns_shift);
    }
    columns_weights += x * columns_taps;
#pragma unroll 2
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

void store_column(__global uchar *target, uint pitch, const element *results, int rows) {
#pragma unroll
    for (int row = 0; row < ROWS; row++, target += pitch) {
        if (row < rows) {
            *(__global element *)target = results[row];
        }
    }
}

/* `run` is in elements. Above output row `roomy_height`, a chunk may be read past its row's end.
 * Rows of the tile that lie below the output repeat its last one. */
__kernel void resize_tile(SOURCE(input), TARGET(output), uint input_elements, int output_elements,
                          int height, int roomy_height, int run, AXIS(columns), AXIS(rows)) {
    __local middle_chunk chunks[ROWS * ROW_CHUNKS];
    __local VALUE *tile = (__local VALUE *)chunks;
    uint item = item_in_group();
    uint items = group_items();
    int top = get_group_id(1) * ROWS;
    int bottom = min(top + ROWS, height);
    uint first = get_group_id(0) * run;
    uint end = min(first + run, (uint)output_elements);

    int2 last_columns = columns_windows[(end - 1) / CHANNELS];
    uint origin = (uint)columns_windows[first / CHANNELS].x * CHANNELS / CHUNK * CHUNK;
    uint needed = (last_columns.x + last_columns.y) * CHANNELS - origin;

    /* What chunks cannot reach goes element by element. */
    uint inside = sub_sat(input_elements - origin, OVERREAD_ELEMENTS) / CHUNK * CHUNK;
    uint whole = bottom <= roomy_height ? needed : min(needed, inside);
    __global const uchar *source = ROW(input, 0) + origin * (uint)sizeof(element);
#if BAND
    /* With no loop or branch, all loads start at once. Spare items repeat an earlier chunk. */
    uint band = item / ROW_CHUNKS * BAND;
    source += min((int)(item % ROW_CHUNKS * CHUNK), ((int)whole - 1) & -CHUNK);
    middle_chunk middles[BAND];
#pragma unroll
    for (int row = 0; row < BAND; row++) {
        middles[row] =
            down(source, input_pitch, PASS_AXIS(rows), min(top + band + row, bottom - 1U));
    }
#pragma unroll
    for (int row = 0; row < BAND; row++) {
        chunks[(band + row) * ROW_CHUNKS + item % ROW_CHUNKS] = middles[row];
    }
    if (whole < needed) {
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#else
#pragma unroll 1
    for (uint k = item; k < ROWS * ROW_CHUNKS; k += items) {
        uint i = k % ROW_CHUNKS * CHUNK;
        if (i < whole) {
            chunks[k] = down(source + i * sizeof(element), input_pitch, PASS_AXIS(rows),
                             min(top + k / ROW_CHUNKS, bottom - 1U));
        }
    }
#endif
#pragma unroll 1
    for (uint k = whole * ROWS + item; k < needed * ROWS; k += items) {
        int y = min(top + (int)(k % ROWS), bottom - 1);
        tile[k % ROWS * COLUMNS + k / ROWS] =
            middle_at(PASS(input), PASS_AXIS(rows), 0, y, origin + k / ROWS);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll 1
    for (uint i = first + item; i < end; i += items) {
        element results[ROWS];
        along(tile, origin, PASS_AXIS(columns), i, results);
        __global uchar *target = ROW(output, top) + i * sizeof(element);
        if (bottom - top == ROWS) { /* which then costs no test for each row */
            store_column(target, output_pitch, results, ROWS);
        } else {
            store_column(target, output_pitch, results, bottom - top);
        }
    }
}
