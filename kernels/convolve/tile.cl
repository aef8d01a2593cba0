/* Any window. A group, of any shape, converts the taps of TILE_ROWS rows of `tile` elements into
 * local memory, in rows of PITCH. An item then takes a column of VECTOR lanes, and loads each tap
 * once for all the rows that it reaches. The window's height is the constant HEIGHT. */
#define ELEMENT JOIN(SCALAR_, TYPE)
#define LANE_COUNT (int)(sizeof(VECTOR(ELEMENT)) / sizeof(element))
#define TILE_TAP_ROWS (TILE_ROWS + HEIGHT - 1)

/* Vectors that may lie anywhere, since PoCL 3 makes sixteen stores of a vstore16. */
#if GPU
#define LOOSE
#else
#define LOOSE __attribute__((packed))
#endif
typedef struct LOOSE {
    VECTOR(ELEMENT) lanes;
} loose_elements;

typedef struct LOOSE {
    VECTOR(WEIGHT) lanes;
} loose_taps;

/* Fills a column of `taps` from the elements that start `distance` beyond element `first`. */
void load_column(SOURCE(input), int width, int height, int first, int distance, int top,
                 __local WEIGHT *taps) {
    if (!GPU && distance >= -first && distance + LANE_COUNT <= width * CHANNELS - first) {
        for (int row = 0; row < TILE_TAP_ROWS; row++) {
            __global const element *source =
                (__global const element *)ROW(input, step_within(top, row - HEIGHT / 2, height));
            ((__local loose_taps *)(taps + row * PITCH))->lanes = CONVERT(WEIGHT)(
                ((__global const loose_elements *)(source + first + distance))->lanes);
        }
        return;
    }
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        __global const uchar *source =
            ROW(input, 0) + (uint)element_within(first, distance + lane, width) * sizeof(element);
#if GPU
#pragma unroll
#endif
        for (int row = 0; row < TILE_TAP_ROWS; row++) {
            uint y = step_within(top, row - HEIGHT / 2, height);
            taps[row * PITCH + lane] =
                *(__global const element *)(source + (size_t)y * input_pitch);
        }
    }
}

INLINE void sum_column(__local const WEIGHT *taps, __constant void *table,
                       VECTOR(SUM) sums[TILE_ROWS]) {
    __constant WEIGHT *weights = weights_of(table);
#pragma unroll
    for (int row = 0; row < TILE_ROWS; row++) {
        sums[row] = 0;
    }
#pragma unroll 1
    for (int i = size_of(table).x; i > 0; i--, taps += CHANNELS, weights += HEIGHT) {
#pragma unroll
        for (int j = 0; j < HEIGHT; j++) {
#pragma unroll
            for (int row = 0; row < TILE_ROWS; row++) {
                VECTOR(WEIGHT)
                tap = ((__local const loose_taps *)(taps + (row + j) * PITCH))->lanes;
                sums[row] += CONVERT(SUM)(tap) * (SUM)weights[j];
            }
        }
    }
}

__kernel void convolve_tile(STENCIL_PARAMETERS, int tile, __local WEIGHT *taps) {
    int first = get_group_id(0) * tile;
    int count = min(tile, width * CHANNELS - first);
    int top = get_group_id(1) * TILE_ROWS;
    int covered = (count + LANE_COUNT - 1) / LANE_COUNT * LANE_COUNT;
    covered += (size_of(table).x - 1) * CHANNELS;
    int before = size_of(table).x / 2 * CHANNELS;
    for (int i = item_in_group() * LANE_COUNT; i < covered; i += group_items() * LANE_COUNT) {
        load_column(PASS(input), width, height, first, i - before, top, taps + i);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int i = item_in_group() * LANE_COUNT; i < count; i += group_items() * LANE_COUNT) {
        VECTOR(SUM) sums[TILE_ROWS];
        sum_column(taps + i, table, sums);
        __global uchar *target = ROW(output, (uint)top) + (uint)(first + i) * sizeof(element);
#pragma unroll
        for (int row = 0; row < TILE_ROWS; row++, target += output_pitch) {
            VECTOR(ELEMENT) result = FINISH(sums[row], table, VECTOR(ELEMENT));
            if (row < height - top && i + LANE_COUNT <= count) {
                ((__global loose_elements *)target)->lanes = result;
            } else if (row < height - top) {
                for (int lane = 0; lane < count - i; lane++) {
                    ((__global element *)target)[lane] = ((const element *)&result)[lane];
                }
            }
        }
    }
}
