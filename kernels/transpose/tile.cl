/* For a GPU. A group of ITEMS loads a tile of SIDE x SIDE pixels into local memory in spans, and
 * gathers each aligned span of the output from a column of it. Where the output's rows are not
 * aligned, a column's last span ends in HALO further rows. `width` and `height` are the output's.
 */
#if IS_FLOAT
typedef uint bits;
#else
typedef element bits;
#endif
#define SPAN_LENGTH (SPAN_BYTES / (uint)sizeof(bits))
#define WORD_LENGTH (SPAN_LENGTH / SPAN_WORDS)
#define SPANS (SIDE * CHANNELS / SPAN_LENGTH) /* in a row of the tile, or a column */
#define HALO (ALIGNED ? 0 : (SPAN_LENGTH + CHANNELS - 2) / CHANNELS)
#define BATCH (ALIGNED ? 4 : 5) /* an item's loads, in a group of the usual size */
/* Output rows this far apart are aligned alike, so an item gathers them from the same offsets. */
#define COLUMN_STEP (SPANS > 8 ? 16 : 32)

/* A row's first word in the tile. The padding spreads a column over the memory's banks; spans of 3
 * channels need less, since they start at uneven rows. */
#define ROW_START(row) ((row) * (SPANS * SPAN_WORDS + 1) + (CHANNELS == 3 ? 0 : (row) / 16))

__local bits *tile_row(__local uint *tile, uint row) {
    return (__local bits *)(tile + ROW_START(row));
}

/* Loads `rows` rows. From `corner`, `length` elements are left in each. */
void load_tile(__global const uchar *corner, uint pitch, uint rows, uint length,
               __local uint *tile) {
    uint overread = ALIGNED || IS_FLOAT ? 0 : WORD_LENGTH;
    uint spans = min(sub_sat(length, overread) / SPAN_LENGTH, SPANS);
    for (uint first = item_in_group(); first < rows * SPANS; first += BATCH * ITEMS) {
        /* Every load is in flight before the first store. */
        uint words[BATCH][SPAN_WORDS];
#pragma unroll
        for (uint i = 0; i < BATCH; i++) {
            uint row = (first + i * ITEMS) / SPANS;
            uint span = (first + i * ITEMS) % SPANS;
            if (row < rows && span < spans) {
                load_span(corner + (size_t)row * pitch + span * SPAN_BYTES, words[i]);
            }
        }
#pragma unroll
        for (uint i = 0; i < BATCH; i++) {
            uint row = (first + i * ITEMS) / SPANS;
            uint span = (first + i * ITEMS) % SPANS;
            if (row < rows && span < spans) {
#pragma unroll
                for (uint word = 0; word < SPAN_WORDS; word++) {
                    tile[ROW_START(row) + span * SPAN_WORDS + word] = words[i][word];
                }
            }
        }
    }
    uint loose = min(length, SPANS * SPAN_LENGTH) - spans * SPAN_LENGTH;
    for (uint i = item_in_group(); i < rows * loose; i += ITEMS) {
        uint row = i / loose;
        uint at = spans * SPAN_LENGTH + i - row * loose;
        tile_row(tile, row)[at] = ((__global const bits *)(corner + (size_t)row * pitch))[at];
    }
}

/* The element that lies `down` rows below element `index` of a column. */
bits column_element(__local uint *tile, uint column, uint index, uint down) {
    return (tile_row(tile, index / CHANNELS + down) + index % CHANNELS)[(int)column * CHANNELS];
}

uint4 column_span(__local uint *tile, uint column, uint first) {
    uint words[SPAN_WORDS] = {0, 0, 0, 0};
#pragma unroll
    for (uint i = 0; i < SPAN_LENGTH; i++) {
        uint value = column_element(tile, column, first + i % CHANNELS, i / CHANNELS);
        words[i / WORD_LENGTH] += value << (i % WORD_LENGTH * 8 * sizeof(bits));
    }
    return (uint4)(words[0], words[1], words[2], words[3]);
}

void store_elements(__local uint *tile, uint column, uint first, uint end, __global bits *target) {
#pragma unroll 1
    for (uint i = first; i < end; i++) {
        target[i] = column_element(tile, column, i, 0);
    }
}

__kernel void transpose_tile(SOURCE(input), TARGET(output), int width, int height) {
    __local uint tile[ROW_START(SIDE + HALO)];
    uint left = get_group_id(0) * SIDE; /* in the input */
    uint top = get_group_id(1) * SIDE;
    uint columns = min(height - left, (uint)SIDE);
    uint rows = min(width - top, (uint)(SIDE + HALO));
    load_tile(ROW(input, top) + left * CHANNELS * sizeof(bits), input_pitch, rows,
              (height - left) * CHANNELS, tile);
    barrier(CLK_LOCAL_MEM_FENCE);

    uint length = rows * CHANNELS;
    for (uint i = item_in_group(); i < COLUMN_STEP * SPANS; i += ITEMS) {
        __global uchar *run = ROW(output, left + i / SPANS) + top * CHANNELS * sizeof(bits);
        uint head = ALIGNED ? 0 : -(uint)(uintptr_t)run % SPAN_BYTES / (uint)sizeof(bits);
        uint first = head + i % SPANS * SPAN_LENGTH;
#pragma unroll
        for (uint further = 0; further < SIDE; further += COLUMN_STEP) {
            __global bits *target = (__global bits *)(run + (size_t)further * output_pitch);
            if (i / SPANS + further < columns && first + SPAN_LENGTH <= length) {
                *(__global uint4 *)(target + first) = column_span(tile, i / SPANS + further, first);
            }
        }
        /* The ends of the output's rows. */
        uint leading = top == 0 && first == head ? min(head, length) : 0;
        uint trailing = first + SPAN_LENGTH > length ? sub_sat(length, first) : 0;
#pragma unroll 1
        for (uint column = i / SPANS; leading + trailing > 0 && column < columns;
             column += COLUMN_STEP) {
            __global bits *target = (__global bits *)ROW(output, left + column) + top * CHANNELS;
            store_elements(tile, column, 0, leading, target);
            store_elements(tile, column, first, first + trailing, target);
        }
    }
}
