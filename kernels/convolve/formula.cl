/* The formula of convolve.h. When WIDE, weights are whole numbers of units; otherwise floats hold
 * them, and for u8 every sum, exactly. */
#if WIDE
#define WEIGHT int
#define SUM long
#else
#define WEIGHT float
#define SUM float
#endif

/* The table holds the window's width and height, B, and then the weights column by column. */
int2 size_of(__constant void *table) {
    return vload2(0, (__constant int *)table);
}

int bits_of(__constant void *table) {
    return ((__constant int *)table)[2];
}

__constant WEIGHT *weights_of(__constant void *table) {
    return (__constant WEIGHT *)table + 3;
}

/* From a scalar or a vector of sums to the type named `output`. */
#if WIDE
#define TO_EVEN(sum, bits) (((sum) + ((1L << ((bits)-1)) - 1) + ((sum) >> (bits)&1)) >> (bits))
#define FINISH(sum, table, output)                                                                 \
    JOIN(convert_, output)(clamp(TO_EVEN(sum, (long)bits_of(table)), 0L, (long)(element)-1))
#elif IS_FLOAT
#define FINISH(sum, table, output) (sum)
#else
#define FINISH(sum, table, output) JOIN(JOIN(convert_, output), _sat_rte)(sum)
#endif

output_element stencil_element(SOURCE(input), int width, int height, __constant void *table, int x,
                               int y, int channel) {
    __constant WEIGHT *weight = weights_of(table);
#ifdef ROWS
    const int2 size = (int2)(WINDOW_WIDTH, WINDOW_HEIGHT);
#else
    const int2 size = size_of(table);
#endif
    SUM sum = 0;
    for (int i = 0; i < size.x; i++) {
        int column = step_within(x, i - size.x / 2, width);
        for (int j = 0; j < size.y; j++) {
            int row = step_within(y, j - size.y / 2, height);
            sum += (SUM)*weight++ * load_element(PASS(input), column, row, channel);
        }
    }
    return FINISH(sum, table, JOIN(SCALAR_, TYPE));
}
