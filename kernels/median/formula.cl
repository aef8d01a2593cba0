/* The definition of median.h. KSIZE is the window's side. */
#define COUNT (KSIZE * KSIZE)

output_element stencil_element(SOURCE(input), int width, int height, __constant void *table, int x,
                               int y, int channel) {
    element values[COUNT];
#pragma unroll
    for (int i = 0; i < COUNT; i++) {
        values[i] = load_element(PASS(input), step_within(x, i % KSIZE - KSIZE / 2, width),
                                 step_within(y, i / KSIZE - KSIZE / 2, height), channel);
    }
    /* A selection sort, as far as the middle. */
#pragma unroll
    for (int rank = 0; rank <= COUNT / 2; rank++) {
#pragma unroll
        for (int i = 0; i < COUNT; i++) {
            if (i > rank) {
                element low = min(values[rank], values[i]);
                values[i] = max(values[rank], values[i]);
                values[rank] = low;
            }
        }
    }
    return values[COUNT / 2];
}
