/* For a GPU. A group loads a tile of the input into local memory in spans, and gathers each aligned
 * span of the output from a column of it. Where the output's rows are not aligned, a column's last
 * span ends in HALO further rows. `width` and `height` are the output's. */
#if IS_FLOAT
typedef uint bits;
#else
typedef element bits;
#endif
#define SPAN_LENGTH (SPAN_BYTES / (uint)sizeof(bits))
#define WORD_LENGTH (SPAN_LENGTH / SPAN_WORDS)
#define ROW_SPANS (TILE_WIDTH * CHANNELS / SPAN_LENGTH)
#define COLUMN_SPANS (TILE_HEIGHT * CHANNELS / SPAN_LENGTH)
#define HALO (ALIGNED ? 0 : (SPAN_LENGTH + CHANNELS - 2) / CHANNELS)
#ifndef BATCH
#define BATCH 4
#endif

/* A row's first word in the tile. The two paddings spread a column over the memory's banks. */
#define ROW_START(row) ((row) * (ROW_SPANS * SPAN_WORDS + 1) + (row) / 16)

__local bits *tile_row(__local uint *tile, uint row) {
    return (__local bits *)(tile + ROW_START(row));
}

/* Loads `rows` rows. From `corner`, `length` elements are left in each. */
void load_tile(__global const uchar *corner, uint pitch, uint rows, uint length,
               __local uint *tile) {
    uint overread = ALIGNED || IS_FLOAT ? 0 : WORD_LENGTH;
    uint spans = min(sub_sat(length, overread) / SPAN_LENGTH, ROW_SPANS);
    for (uint first = item_in_group(); first < rows * ROW_SPANS; first += BATCH * group_items()) {
        /* Every load is in flight before the first store. */
        uint words[BATCH][SPAN_WORDS];
#pragma unroll
        for (uint i = 0; i < BATCH; i++) {
            uint row = (first + i * group_items()) / ROW_SPANS;
            uint span = (first + i * group_items()) % ROW_SPANS;
            if (row < rows && span < spans) {
                load_span(corner + (size_t)row * pitch + span * SPAN_BYTES, words[i]);
            }
        }
#pragma unroll
        for (uint i = 0; i < BATCH; i++) {
            uint row = (first + i * group_items()) / ROW_SPANS;
            uint span = (first + i * group_items()) % ROW_SPANS;
            if (row < rows && span < spans) {
#pragma unroll
                for (uint word = 0; word < SPAN_WORDS; word++) {
                    tile[ROW_START(row) + span * SPAN_WORDS + word] = words[i][word];
                }
            }
        }
    }
    uint loose = min(length, ROW_SPANS * SPAN_LENGTH) - spans * SPAN_LENGTH;
    for (uint i = item_in_group(); i < rows * loose; i += group_items()) {
        uint row = i / loose;
        uint at = spans * SPAN_LENGTH + i - row * loose;
        tile_row(tile, row)[at] = ((__global const bits *)(corner + (size_t)row * pitch))[at];
    }
}

/* The element that lies `down` rows below element `index` of a column. */
bits column_element(__local uint *tile, uint column, uint index, uint down) {
    return tile_row(tile, index / CHANNELS + down)[column * CHANNELS + index % CHANNELS];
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
    __local uint tile[ROW_START(TILE_HEIGHT + HALO)];
    uint left = get_group_id(0) * TILE_WIDTH; /* in the input */
    uint top = get_group_id(1) * TILE_HEIGHT;
    uint columns = min(height - left, (uint)TILE_WIDTH);
    uint rows = min(width - top, (uint)(TILE_HEIGHT + HALO));
    load_tile(ROW(input, top) + left * CHANNELS * sizeof(bits), input_pitch, rows,
              (height - left) * CHANNELS, tile);
    barrier(CLK_LOCAL_MEM_FENCE);

    uint length = rows * CHANNELS;
    for (uint i = item_in_group(); i < columns * COLUMN_SPANS; i += group_items()) {
        uint column = i / COLUMN_SPANS;
        __global bits *target = (__global bits *)ROW(output, left + column) + top * CHANNELS;
        uint head = ALIGNED ? 0 : -(uint)(uintptr_t)target % SPAN_BYTES / (uint)sizeof(bits);
        uint first = head + i % COLUMN_SPANS * SPAN_LENGTH;
        if (first + SPAN_LENGTH <= length) {
            *(__global uint4 *)(target + first) = column_span(tile, column, first);
        } else {
            store_elements(tile, column, first, length, target);
        }
        if (top == 0 && first == head) {
            store_elements(tile, column, 0, min(head, length), target);
        }
    }
}
