/* Decimation in frequency, in place: the level of each bit of a position, from the highest, pairs
 * the values that differ in that bit. The last pass stores each value at its position mirrored.
 *
 * A pass does the `levels` above the lowest `left`. A group takes a tile through local memory, and
 * an item 16 of its values through four levels at a time. An index in the tile has the pass's bits
 * and spare ones, which are filled so that neighbours in memory travel together:
 *
 *     before the last pass    the position's lowest bits, below the pass's own
 *     last pass, long rows    the position's highest bits, which become the output's lowest
 *     whole rows in a tile    the row's lowest bits */
#define ITEM_BITS 4
#define ITEM_VALUES (1 << ITEM_BITS)
#define NUMBER_BYTES 8
#define SHORT_ROW_BITS 7
#define INLINE __attribute__((always_inline))

/* With PASSES, the program is for one width and one number of ITEMS in a group, and all that
 * follows from them is constant. */
#if PASSES
#define UNROLL_FOR_WIDTH _Pragma("unroll 16")
#define item_in_tile() ((uint)item_in_group() % ITEMS)
#else
#define UNROLL_FOR_WIDTH
#define ITEMS group_items()
#define item_in_tile() item_in_group()
#endif

typedef struct {
    int row_bits;
    int levels;
    int left;
} pass;

#if ALIGNED
#define load_number(address) (*(__global const float2 *)(address))
#define store_number(value, address) (*(__global float2 *)(address) = (value))
#else
#define load_number(address) vload2(0, (__global const float *)(address))
#define store_number(value, address) vstore2(value, 0, (__global float *)(address))
#endif

uint low_bits(uint value, int count) {
    return value & ((1U << count) - 1);
}

/* The low `count` bits, at most 24. */
uint mirrored(uint value, int count) {
    value = (value & 0x555555) << 1 | (value >> 1 & 0x555555);
    value = (value & 0x333333) << 2 | (value >> 2 & 0x333333);
    value = (value & 0x0F0F0F) << 4 | (value >> 4 & 0x0F0F0F);
    return as_uint(as_uchar4(value).wzyx) >> 8 >> (24 - count);
}

/* Where an index lies in local memory: any four adjacent bits of it choose among 16 banks. The slot
 * of a ^ b is that of a ^ that of b. */
uint slot_of(uint index) {
    return index ^ ((index >> 4 ^ index >> 8) & 15);
}

typedef struct {
    size_t row;
    uint position;
} place;

/* Of the tile's value `index`. */
INLINE place place_of(uint index, pass own) {
    int row_bits = own.row_bits;
    int levels = own.levels;
    int left = own.left;
    int spare = TILE_BITS - levels;
    if (levels == row_bits) {
        return (place){(get_group_id(0) << spare) + (index >> levels), low_bits(index, levels)};
    }
    size_t row = get_group_id(0) >> (row_bits - TILE_BITS);
    uint tile = low_bits(get_group_id(0), row_bits - TILE_BITS);
    if (left == 0) {
        return (place){row, index >> levels << (row_bits - spare) | tile << levels |
                                low_bits(index, levels)};
    }
    return (place){row, tile >> (left - spare) << (left + levels) | index >> spare << left |
                            low_bits(tile, left - spare) << spare | low_bits(index, spare)};
}

/* The lowest `levels` of the four, for values at `position` and then every 2^shift. */
INLINE void butterflies(float2 *values, __global const float2 *twiddles, uint position, int shift,
                        int levels) {
    twiddles += low_bits(position, shift);
#pragma unroll
    for (int level = ITEM_BITS - 1; level >= 0; level--) {
        if (level >= levels) {
            continue;
        }
        const int distance = 1 << level;
#pragma unroll
        for (int pair = 0; pair < ITEM_VALUES / 2; pair++) {
            const int k = pair % distance;
            const int i = 2 * (pair - k) + k;
            float2 difference = values[i] - values[i + distance];
            values[i] += values[i + distance];
            if (PASSES && shift == 0 && k == 0) {
                values[i + distance] = difference;
            } else if (PASSES && shift == 0 && 2 * k == distance) {
                values[i + distance] = (float2)(difference.y, -difference.x);
            } else {
                values[i + distance] =
                    complex_product(difference, twiddles[(distance + k) << shift]);
            }
        }
    }
}

#define TILE_PARAMETERS                                                                            \
    SOURCE(input), TARGET(output), int height, __global const float2 *twiddles, __local float2 *tile
#define TILE_ARGUMENTS PASS(input), PASS(output), height, twiddles, tile

/* Four levels of the `waiting`, for one `item` of the tile. The first step reads memory and the
 * last writes it, unless the tile is `staged`. */
INLINE void run_step(TILE_PARAMETERS, pass own, int waiting, bool staged, uint item) {
    int bit = max(waiting - ITEM_BITS, 0); /* the lowest of the four, among the pass's */
    int index_bit = bit + (own.left > 0 ? TILE_BITS - own.levels : 0);
    bool writes = bit == 0 && !staged;
    bool finishes = writes && own.left == 0;
    if (finishes) { /* so that neighbouring items store neighbouring values */
        int bits = (own.levels == own.row_bits ? own.levels : TILE_BITS) - ITEM_BITS;
        item = item >> bits << bits | mirrored(item, bits);
    }
    uint index = item >> index_bit << (index_bit + ITEM_BITS) | low_bits(item, index_bit);
    place first = place_of(index, own);
    if (first.row >= height) {
        return;
    }
    float2 values[ITEM_VALUES];
    if (waiting == own.levels && !staged) {
        __global const uchar *from = ROW(input, first.row) + first.position * NUMBER_BYTES;
#pragma unroll
        for (uint i = 0; i < ITEM_VALUES; i++) {
            values[i] = load_number(from + (i * NUMBER_BYTES << (own.left + bit)));
        }
    } else {
#pragma unroll
        for (uint i = 0; i < ITEM_VALUES; i++) {
            values[i] = tile[slot_of(index) ^ slot_of(i << index_bit)];
        }
    }
    butterflies(values, twiddles, first.position, own.left + bit, waiting);
    if (writes) {
        __global uchar *to =
            ROW(output, first.row) +
            (finishes ? mirrored(first.position, own.row_bits) : first.position) * NUMBER_BYTES;
#pragma unroll
        for (uint i = 0; i < ITEM_VALUES; i++) {
            uint distance =
                finishes ? mirrored(i, ITEM_BITS) << (own.row_bits - ITEM_BITS) : i << own.left;
            store_number(values[i], to + distance * NUMBER_BYTES);
        }
    } else {
#pragma unroll
        for (uint i = 0; i < ITEM_VALUES; i++) {
            tile[slot_of(index) ^ slot_of(i << index_bit)] = values[i];
        }
    }
}

/* Moves a tile of whole rows from memory, or mirrored back to it, in the order of the addresses. */
INLINE void stage_rows(TILE_PARAMETERS, pass own, bool back) {
    UNROLL_FOR_WIDTH
    for (uint done = 0; done < 1 << TILE_BITS; done += ITEMS) {
        uint index = done + item_in_tile();
        place at = place_of(index, own);
        if (index >= 1 << TILE_BITS) {
            continue;
        }
        if (!back) {
            tile[slot_of(index)] = load_number(ROW(input, min(at.row, (size_t)height - 1)) +
                                               at.position * NUMBER_BYTES);
        } else if (at.row < height) {
            store_number(tile[slot_of(index - at.position + mirrored(at.position, own.levels))],
                         ROW(output, at.row) + at.position * NUMBER_BYTES);
        }
    }
}

INLINE void run_pass(TILE_PARAMETERS, pass own) {
    /* In short rows, the values of neighbouring items lie too far apart in memory. */
    bool staged = own.row_bits < (PASSES ? SHORT_ROW_BITS : ITEM_BITS);
    if (staged) {
        stage_rows(TILE_ARGUMENTS, own, false);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL_FOR_WIDTH
    for (int waiting = own.levels; waiting > 0; waiting -= ITEM_BITS) {
        for (uint item = item_in_tile(); item < 1 << (TILE_BITS - ITEM_BITS); item += ITEMS) {
            run_step(TILE_ARGUMENTS, own, waiting, staged, item);
        }
        /* A pass in place must also have read its values before it overwrites them. */
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    if (staged) {
        stage_rows(TILE_ARGUMENTS, own, true);
    }
}

__kernel void fft_tile(SOURCE(input), TARGET(output), int height, __global const float2 *twiddles,
                       int row_bits, int levels, int left) {
    __local float2 tile[1 << TILE_BITS];
#if PASSES
#pragma unroll
    for (int later = 0; later < PASSES; later++) {
        const int after = ROW_BITS * later / PASSES;
        if (left == after) {
            run_pass(TILE_ARGUMENTS,
                     (pass){ROW_BITS, ROW_BITS * (later + 1) / PASSES - after, after});
        }
    }
#else
    run_pass(TILE_ARGUMENTS, (pass){row_bits, levels, left});
#endif
}
