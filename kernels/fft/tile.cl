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
place place_of(uint index, int row_bits, int levels, int left) {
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
void butterflies(float2 *values, __global const float2 *twiddles, uint position, int shift,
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

__attribute__((always_inline)) void run_pass(SOURCE(input), TARGET(output), int height,
                                             __global const float2 *twiddles, __local float2 *tile,
                                             int row_bits, int levels, int left) {
    int own = left > 0 ? TILE_BITS - levels : 0;
    /* Bits that the last step mirrors, so that neighbouring items store neighbouring values. */
    int mirror = (levels == row_bits ? levels : TILE_BITS) - ITEM_BITS;
#if PASSES
#pragma unroll
#endif
    for (int waiting = levels; waiting > 0; waiting -= ITEM_BITS) {
        int bit = max(waiting - ITEM_BITS, 0); /* the lowest of the step's four, among the pass's */
        bool finishes = bit == 0 && left == 0;
        for (uint item = item_in_group(); item < 1 << (TILE_BITS - ITEM_BITS);
             item += group_items()) {
            uint rest = finishes ? item >> mirror << mirror | mirrored(item, mirror) : item;
            uint index = rest >> (own + bit) << (own + bit + ITEM_BITS) | low_bits(rest, own + bit);
            place first = place_of(index, row_bits, levels, left);
            if (first.row >= height) {
                break;
            }
            float2 values[ITEM_VALUES];
            if (waiting == levels) {
                __global const uchar *from = ROW(input, first.row) + first.position * 8;
#pragma unroll
                for (uint i = 0; i < ITEM_VALUES; i++) {
                    values[i] = load_number(from + (i * 8 << (left + bit)));
                }
            } else {
#pragma unroll
                for (uint i = 0; i < ITEM_VALUES; i++) {
                    values[i] = tile[slot_of(index) ^ slot_of(i << (own + bit))];
                }
            }
            butterflies(values, twiddles, first.position, left + bit, waiting);
            if (bit > 0) {
#pragma unroll
                for (uint i = 0; i < ITEM_VALUES; i++) {
                    tile[slot_of(index) ^ slot_of(i << (own + bit))] = values[i];
                }
            } else if (finishes) {
                __global uchar *to =
                    ROW(output, first.row) + mirrored(first.position, row_bits) * 8;
#pragma unroll
                for (uint i = 0; i < ITEM_VALUES; i++) {
                    store_number(values[i],
                                 to + (mirrored(i, ITEM_BITS) * 8 << (row_bits - ITEM_BITS)));
                }
            } else {
                __global uchar *to = ROW(output, first.row) + first.position * 8;
#pragma unroll
                for (uint i = 0; i < ITEM_VALUES; i++) {
                    store_number(values[i], to + (i * 8 << left));
                }
            }
        }
        /* A pass in place must also have read its values before it overwrites them. */
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
}

/* With PASSES, the program is for one width, and all that follows from it is constant. */
__kernel void fft_tile(SOURCE(input), TARGET(output), int height, __global const float2 *twiddles,
                       int row_bits, int levels, int left) {
    __local float2 tile[1 << TILE_BITS];
#if PASSES
#pragma unroll
    for (int later = 0; later < PASSES; later++) {
        const int after = ROW_BITS * later / PASSES;
        if (left == after) {
            run_pass(PASS(input), PASS(output), height, twiddles, tile, ROW_BITS,
                     ROW_BITS * (later + 1) / PASSES - after, after);
        }
    }
#else
    run_pass(PASS(input), PASS(output), height, twiddles, tile, row_bits, levels, left);
#endif
}
