/* Small windows on a CPU. An item goes along ROWS whole rows in vectors. */

/* Vectors that may lie anywhere, since PoCL 3 makes sixteen stores of a vstore16. */
typedef struct __attribute__((packed)) {
    tap_lanes lanes;
} loose_taps;

typedef struct __attribute__((packed)) {
    output_lanes lanes;
} loose_outputs;

__kernel void stencil_strip(STENCIL_PARAMETERS) {
    if (get_global_id(0) * ROWS >= height || get_global_id(1) > 0) {
        return;
    }
    int top = get_global_id(0) * ROWS;
    int rows = min(ROWS, height - top);
    int count = width * CHANNELS;
    int inner = count - 2 * HALO >= LANES ? count - 2 * HALO : 0;

    __global const element *sources[TAP_ROWS];
#pragma unroll
    for (int row = 0; row < TAP_ROWS; row++) {
        int y = step_within(top, row - WINDOW_HEIGHT / 2, height);
        sources[row] = (__global const element *)ROW(input, y);
    }
    for (long next = 0; next < inner; next += LANES) {
        long i = next < inner - LANES ? next : inner - LANES;
        tap_lanes taps[TAP_ROWS][WINDOW_WIDTH];
#pragma unroll
        for (int row = 0; row < TAP_ROWS; row++) {
#pragma unroll
            for (int k = 0; k < WINDOW_WIDTH; k++) {
                taps[row][k] =
                    ((__global const loose_taps *)(sources[row] + i + k * CHANNELS))->lanes;
            }
        }
        output_lanes results[ROWS];
        stencil_column(taps, table, results);
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            if (row < rows) {
                __global output_element *target = (__global output_element *)ROW(output, top + row);
                ((__global loose_outputs *)(target + HALO + i))->lanes = results[row];
            }
        }
    }
    for (int row = 0; row < rows; row++) {
        for (int i = 0; i < count - inner; i++) {
            store_by_formula(PASS(input), PASS(output), width, height, table,
                             i < HALO ? i : i + inner, top + row);
        }
    }
}
