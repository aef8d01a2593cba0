/* Any window on a CPU. A group, best of one item, takes `tile` elements of a row in vectors: down
 * into local memory, and then along it. */

/* Vectors that may lie anywhere, since PoCL 3 makes sixteen stores of a vstore16. */
typedef struct __attribute__((packed)) {
    VECTOR(MIDDLE) lanes;
} loose_middles;

typedef struct __attribute__((packed)) {
    VECTOR(ELEMENT) lanes;
} loose_elements;

/* A small window's weights are copied, so that they stay in registers across stores. */
#if RADIUS
#define WEIGHTS const VALUE *
#else
#define WEIGHTS __constant VALUE *
#endif

VECTOR(MIDDLE) load_below(SOURCE(input), int height, int i, int y, int k) {
    __global const uchar *row = ROW(input, step_within(y, k, height));
    return CONVERT(MIDDLE)(((__global const loose_elements *)(row + i * sizeof(element)))->lanes);
}

VECTOR(MIDDLE) load_beside(__local const MIDDLE *centre, int k) {
    return ((__local const loose_middles *)(centre + k * CHANNELS))->lanes;
}

#if TYPE == 0 && RADIUS == 1
/* The signed mul_hi, in the form that becomes one instruction. */
ushort16 multiply_high(ushort16 a, ushort16 b) {
    return convert_ushort16(convert_int16(as_short16(a)) * convert_int16(as_short16(b)) >> 16);
}

/* Three taps sum to centre * 2^B + w[1] * (pair - 2 * centre), which can be rounded in 16 bits. */
ushort16 vector_down(SOURCE(input), int height, WEIGHTS weights, int radius, int i, int y) {
    ushort16 centre = load_below(PASS(input), height, i, y, 0) << MIDDLE_BITS;
    ushort16 pair =
        load_below(PASS(input), height, i, y, -1) + load_below(PASS(input), height, i, y, 1);
    ushort16 curve = (pair << MIDDLE_BITS) - centre - centre;
    ushort16 weight = (ushort)(2 * weights[1]);
    return centre + multiply_high(curve, weight) + (curve * weight >> 15);
}

uchar16 vector_along(__local const ushort *middle, WEIGHTS weights, int radius) {
    ushort16 centre = load_beside(middle, 0);
    ushort16 curve = load_beside(middle, -1) + load_beside(middle, 1) - centre - centre;
    ushort16 step = multiply_high(curve, (ushort)(2 * weights[1]));
    return convert_uchar16((centre + step + (ushort)(1 << (MIDDLE_BITS - 1))) >> MIDDLE_BITS);
}
#else
VECTOR(MIDDLE) vector_down(SOURCE(input), int height, WEIGHTS weights, int radius, int i, int y) {
    VECTOR(SUM) sum = CONVERT(SUM)(load_below(PASS(input), height, i, y, 0)) * (SUM)weights[0];
#if RADIUS
#pragma unroll
#endif
    for (int k = 1; k <= radius; k++) {
        sum = ADD_PAIR(sum, load_below(PASS(input), height, i, y, -k),
                       load_below(PASS(input), height, i, y, k), weights[k], CONVERT(SUM));
    }
    return CONVERT(MIDDLE)(FINISH_DOWN(sum));
}

VECTOR(ELEMENT) vector_along(__local const MIDDLE *centre, WEIGHTS weights, int radius) {
    VECTOR(SUM) sum = CONVERT(SUM)(load_beside(centre, 0)) * (SUM)weights[0];
#if RADIUS
#pragma unroll
#endif
    for (int k = 1; k <= radius; k++) {
        sum = ADD_PAIR(sum, load_beside(centre, -k), load_beside(centre, k), weights[k],
                       CONVERT(SUM));
    }
    return CONVERT(ELEMENT)(FINISH_ALONG(sum));
}
#endif

element element_along(__local const MIDDLE *centre, WEIGHTS weights, int radius) {
    SUM sum = 0;
    for (int k = -radius; k <= radius; k++) {
        sum += (SUM)weights[abs(k)] * centre[k * CHANNELS];
    }
    return FINISH_ALONG(sum);
}

__kernel void gaussian_strip(STENCIL_PARAMETERS, int tile, __local MIDDLE *memory) {
    __constant VALUE *weights = weights_of(table);
    int radius = radius_of(table);
    int halo = radius * CHANNELS;
    int first = get_group_id(0) * tile;
    int left = width * CHANNELS - first;
    int count = min(tile, left);
    int y = get_group_id(1);
    __local MIDDLE *middle = memory + halo;
#if RADIUS
    const VALUE near[] = {weights[0], weights[1], weights[2]};
#else
    WEIGHTS near = weights;
#endif

    /* Vectors cover [start, start + covered), and single elements the rest and the borders. */
    int start = -min(halo, first);
    int covered = (min(count + halo, left) - start) / LANES * LANES;
    for (int i = item_in_group() * LANES; i < covered; i += group_items() * LANES) {
        ((__local loose_middles *)(middle + start + i))->lanes =
            vector_down(PASS(input), height, near, radius, first + start + i, y);
    }
    for (int n = item_in_group(); n < count + 2 * halo - covered; n += group_items()) {
        int i = n - halo < start ? n - halo : n - halo + covered;
        int source = element_within(first, i, width);
        middle[i] = blur_down(PASS(input), height, weights, radius, source / CHANNELS, y,
                              source % CHANNELS);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    __global element *target = (__global element *)ROW(output, y) + first;
    int whole = count / LANES * LANES;
    for (int i = item_in_group() * LANES; i < whole; i += group_items() * LANES) {
        ((__global loose_elements *)(target + i))->lanes = vector_along(middle + i, near, radius);
    }
    for (int i = whole + item_in_group(); i < count; i += group_items()) {
        target[i] = element_along(middle + i, near, radius);
    }
}
