/* What an operation gives to the stencil kernels (see stencil.h). `table` is the operation's own.
 */
#define STENCIL_PARAMETERS                                                                         \
    SOURCE(input), TARGET(output), int width, int height, __constant void *table

/* One element by the plain formula. The tuned kernels use it too, near the ends of a row. */
output_element stencil_element(SOURCE(input), int width, int height, __constant void *table, int x,
                               int y, int channel);

/* VECTOR(int) is int on a GPU and int16 on a CPU, and CONVERT(int) converts to it. */
#if GPU
#define LANES
#define CONVERT(type) (type) /* NVIDIA's optimiser cannot see through convert_long */
#else
#define LANES 16
#define CONVERT(type) JOIN(convert_, VECTOR(type))
#endif
#define VECTOR(type) JOIN(type, LANES)

/* For functions over private arrays, which stay in registers only if inlined and unrolled. */
#define INLINE __attribute__((always_inline))

/* The rest is for the tuned kernels, which have WINDOW_WIDTH, WINDOW_HEIGHT and ROWS. */
#ifdef ROWS
#define TAP_ROWS (ROWS + WINDOW_HEIGHT - 1)
#define HALO (WINDOW_WIDTH / 2 * CHANNELS) /* elements */
#define OUTPUT JOIN(SCALAR_, OUTPUT_TYPE)

#if GPU && !IS_FLOAT
#define TAP uint
#else
#define TAP JOIN(SCALAR_, TYPE)
#endif
typedef VECTOR(TAP) tap_lanes;
typedef VECTOR(OUTPUT) output_lanes;

/* ROWS results, one below the other, of which the first has its window's corner at taps[0][0].
 * Work along the rows first, and neighbouring results share it. On a GPU the compiler also finds
 * what neighbouring columns have in common. */
INLINE void stencil_column(tap_lanes taps[TAP_ROWS][WINDOW_WIDTH], __constant void *table,
                           output_lanes results[ROWS]);

/* Element `index` of row y. */
void store_by_formula(STENCIL_PARAMETERS, int index, int y) {
    ((__global output_element *)ROW(output, y))[index] =
        stencil_element(PASS(input), width, height, table, index / CHANNELS, y, index % CHANNELS);
}
#endif
