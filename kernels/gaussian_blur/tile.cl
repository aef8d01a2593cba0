/* Any window on a GPU. A group, of any shape, takes ROWS rows of `tile` elements. Its items go down
 * one column each into local memory, and then along it; a column's ROWS values are one vector of
 * 16 bytes. Global accesses are single elements, so alignment does not matter. */
#if TYPE == 0
#define ROWS 8
#else
#define ROWS 4
#endif
#undef LANES
#undef CONVERT
#define LANES ROWS
#define CONVERT(type) JOIN(convert_, VECTOR(type))
typedef VECTOR(MIDDLE) column;
typedef VECTOR(VALUE) column_values;
typedef VECTOR(SUM) column_sums;

#if ROWS == 8
#define ROTATED s12345670
#define PUSH_FIRST(values, value) (column_values)(value, values.s012, values.s3456)
#define PUSH_LAST(values, value) (column_values)(values.s123, values.s4567, value)
#else
#define ROTATED s1230
#define PUSH_FIRST(values, value) (column_values)(value, values.s012)
#define PUSH_LAST(values, value) (column_values)(values.s123, value)
#endif

VALUE load_tap(__global const uchar *column_start, uint pitch, uint y) {
    return *(__global const element *)(column_start + (size_t)y * pitch);
}

/* `above` and `below` hold every row's taps at distance k, and slide apart. */
column column_down(SOURCE(input), int height, __constant VALUE *weights, int radius, int i,
                   int top) {
    __global const uchar *start = ROW(input, 0) + (uint)i * sizeof(element);
    column_values below = 0;
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        below = PUSH_LAST(below, load_tap(start, input_pitch, step_within(top, row, height)));
    }
    column_values above = below;
    column_sums sums = CONVERT(SUM)(below) * (SUM)weights[0];
#pragma unroll 4
    for (int k = 1; k <= radius; k++) {
        above = PUSH_FIRST(above, load_tap(start, input_pitch, step_within(top, -k, height)));
        below =
            PUSH_LAST(below, load_tap(start, input_pitch, step_within(top, ROWS - 1 + k, height)));
        sums = ADD_PAIR(sums, above, below, weights[k], CONVERT(SUM));
    }
    return CONVERT(MIDDLE)(FINISH_DOWN(sums));
}

column_sums column_along(__local const uint4 *centre, __constant VALUE *weights, int radius) {
#define AS_COLUMN JOIN(as_, VECTOR(MIDDLE))
    column_sums sums = CONVERT(SUM)(AS_COLUMN(*centre)) * (SUM)weights[0];
#pragma unroll 4
    for (int k = 1; k <= radius; k++) {
        uint4 left = centre[-k * CHANNELS];
        uint4 right = centre[k * CHANNELS];
#if IS_FLOAT
        sums = ADD_PAIR(sums, AS_COLUMN(left), AS_COLUMN(right), weights[k], CONVERT(SUM));
#else
        /* Two middle values add without a carry, so for u8 one addition serves two rows. */
        sums += CONVERT(SUM)(AS_COLUMN(left + right)) * (SUM)weights[k];
#endif
    }
    return FINISH_ALONG(sums);
}

__kernel void gaussian_tile(STENCIL_PARAMETERS, int tile, __local uint4 *middle) {
    __constant VALUE *weights = weights_of(table);
    int radius = radius_of(table);
    int halo = radius * CHANNELS;
    int first = get_group_id(0) * tile;
    int count = min(tile, width * CHANNELS - first);
    int top = get_group_id(1) * ROWS;
    for (int i = item_in_group(); i < count + 2 * halo; i += group_items()) {
        int source = element_within(first, i - halo, width);
        middle[i] = as_uint4(column_down(PASS(input), height, weights, radius, source, top));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = item_in_group(); i < count; i += group_items()) {
        column_sums results = column_along(middle + halo + i, weights, radius);
        __global uchar *target = ROW(output, (uint)top) + (uint)(first + i) * sizeof(element);
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            if (row < height - top) {
                *(__global element *)target = results.s0;
            }
            target += output_pitch;
            results = results.ROTATED;
        }
    }
}
