#if TYPE == 0 && !GPU
#define LANE short
#else
#define LANE SUM
#endif

INLINE void stencil_column(tap_lanes taps[TAP_ROWS][WINDOW_WIDTH], __constant void *table,
                           output_lanes results[ROWS]) {
#if AXIS && IS_FLOAT
    /* Differences come first, since a sum of large floats could overflow. */
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        const tap_lanes *above = taps[row];
        const tap_lanes *below = taps[row + 2];
        results[row] = (below[0] - above[0]) + (below[1] - above[1]) * 2 + (below[2] - above[2]);
    }
#else
    VECTOR(LANE) along[TAP_ROWS];
#pragma unroll
    for (int row = 0; row < TAP_ROWS; row++) {
        VECTOR(LANE) left = CONVERT(LANE)(taps[row][0]);
        VECTOR(LANE) centre = CONVERT(LANE)(taps[row][1]);
        VECTOR(LANE) right = CONVERT(LANE)(taps[row][2]);
        along[row] = AXIS ? left + centre + centre + right : right - left;
    }
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        const VECTOR(LANE) *at = along + row;
        results[row] = CONVERT(OUTPUT)(AXIS ? at[2] - at[0] : at[0] + at[1] + at[1] + at[2]);
    }
#endif
}
