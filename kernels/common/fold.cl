/* The formulas of fold.h. FOLD is a pxg_fold_kind, and the table is the window's radius. Elements
 * are lifted to values, which are combined, and a whole window's value is finished. `lanes` is a
 * vector's size, or nothing for a scalar. */
#define MEAN (FOLD == 0)
#define AS(type, lanes) JOIN(as_, JOIN(type, lanes))

#if MEAN
#define COMBINE(a, b) ((a) + (b))
#elif FOLD == 1
#define COMBINE(a, b) min(a, b)
#else
#define COMBINE(a, b) max(a, b)
#endif

#if !IS_FLOAT
#define VALUE uint
#define LIFT(taps, lanes) (taps)
#if MEAN
#define FINISH(value, count, lanes) (((value) + (ushort)((count) / 2)) / (ushort)(count))
#else
#define FINISH(value, count, lanes) (value)
#endif
#elif MEAN
#define VALUE float
#define LIFT(taps, lanes) ((taps) * (1.0F / HEADROOM))
#define FINISH(value, count, lanes) ((value) * ((float)HEADROOM / (count)))
#else
#define VALUE int
#define ORDER_KEY(bits) ((bits) ^ (((bits) >> 31) & INT_MAX))
#define LIFT(taps, lanes) ORDER_KEY(AS(int, lanes)(taps))
#define FINISH(value, count, lanes) AS(float, lanes)(ORDER_KEY(value))
#endif

VALUE fold_column(SOURCE(input), int height, int radius, int x, int y, int channel) {
    VALUE value = 0;
    for (int k = -radius; k <= radius; k++) {
        element tap = load_element(PASS(input), x, step_within(y, k, height), channel);
        value = k == -radius ? LIFT(tap, ) : COMBINE(value, (VALUE)LIFT(tap, ));
    }
    return value;
}

element stencil_element(SOURCE(input), int width, int height, __constant void *table, int x, int y,
                        int channel) {
#ifdef WINDOW_WIDTH
    const int radius = WINDOW_WIDTH / 2;
#else
    int radius = *(__constant int *)table;
#endif
    VALUE value = 0;
    for (int k = -radius; k <= radius; k++) {
        VALUE column =
            fold_column(PASS(input), height, radius, step_within(x, k, width), y, channel);
        value = k == -radius ? column : COMBINE(value, column);
    }
    return FINISH(value, (2 * radius + 1) * (2 * radius + 1), );
}
