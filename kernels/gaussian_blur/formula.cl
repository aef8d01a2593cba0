/* The formula of gaussian_blur.h, for every kernel. Weights are indexed by distance. */
#if IS_FLOAT
#define ELEMENT float
#define MIDDLE float /* holds the first pass's result */
#define VALUE float  /* holds a weight, or two taps added */
#define SUM float
#elif TYPE == 0
#define ELEMENT uchar
#define MIDDLE ushort
#define VALUE uint
#define SUM uint
#else
#define ELEMENT ushort
#define MIDDLE uint
#define VALUE uint
#define SUM ulong
#endif

/* FINISH takes scalars and vectors alike. Floats are weighted before they are added, since their
 * sum could overflow. */
#if IS_FLOAT
#define FINISH(sum, shift) (sum)
#define ADD_PAIR(sum, a, b, weight, widen) ((sum) + (a) * (weight) + (b) * (weight))
#else
#define FINISH(sum, shift) (((sum) + ((SUM)1 << ((shift)-1))) >> (shift))
#define ADD_PAIR(sum, a, b, weight, widen) ((sum) + widen((a) + (b)) * (SUM)(weight))
#endif
#define FINISH_DOWN(sum) FINISH(sum, WEIGHT_BITS - MIDDLE_BITS)
#define FINISH_ALONG(sum) FINISH(sum, WEIGHT_BITS + MIDDLE_BITS)

SUM add_pair(SUM sum, VALUE a, VALUE b, VALUE weight) {
    return ADD_PAIR(sum, a, b, weight, (SUM));
}

/* The host's blur_table. */
typedef struct {
    int radius;
    VALUE weights[32];
} blur_table;

/* A program for a small window has its radius as the constant RADIUS, and others have 0. */
int radius_of(__constant void *table) {
    return RADIUS ? RADIUS : ((__constant blur_table *)table)->radius;
}

__constant VALUE *weights_of(__constant void *table) {
    return ((__constant blur_table *)table)->weights;
}

MIDDLE blur_down(SOURCE(input), int height, __constant VALUE *weights, int radius, int x, int y,
                 int channel) {
    SUM sum = 0;
    for (int k = -radius; k <= radius; k++) {
        int row = step_within(y, k, height);
        sum += (SUM)weights[abs(k)] * load_element(PASS(input), x, row, channel);
    }
    return FINISH_DOWN(sum);
}

element stencil_element(SOURCE(input), int width, int height, __constant void *table, int x, int y,
                        int channel) {
    __constant VALUE *weights = weights_of(table);
    int radius = radius_of(table);
    SUM sum = 0;
    for (int k = -radius; k <= radius; k++) {
        int column = step_within(x, k, width);
        sum += (SUM)weights[abs(k)] *
               blur_down(PASS(input), height, weights, radius, column, y, channel);
    }
    return FINISH_ALONG(sum);
}
