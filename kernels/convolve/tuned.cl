/* Small windows, in the stencil kernels. */
INLINE void stencil_column(tap_lanes taps[TAP_ROWS][WINDOW_WIDTH], __constant void *table,
                           output_lanes results[ROWS]) {
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        VECTOR(SUM) sum = 0;
#pragma unroll
        for (int n = 0; n < WINDOW_WIDTH * WINDOW_HEIGHT; n++) {
            int i = n % WINDOW_WIDTH;
            int j = n / WINDOW_WIDTH;
            sum += CONVERT(SUM)(taps[row + j][i]) * (SUM)weights_of(table)[i * WINDOW_HEIGHT + j];
        }
        results[row] = FINISH(sum, table, VECTOR(OUTPUT));
    }
}
