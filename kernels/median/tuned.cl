/* What network.cl, which follows, is built from. */
#define NETWORK INLINE
#define UNROLLED _Pragma("unroll")
#define MAX_ROWS ROWS
typedef tap_lanes key;
typedef tap_lanes (*window)[WINDOW_WIDTH];

NETWORK key tap_at(window taps, int row, int column) {
    return taps[row][column];
}

NETWORK key lower(window taps, key a, key b) {
    return min(a, b);
}

NETWORK key higher(window taps, key a, key b) {
    return max(a, b);
}

NETWORK void order(window taps, key a, key b, key *low, key *high) {
    *low = min(a, b);
    *high = max(a, b);
}

NETWORK void medians_of_nine(window taps, int rows, key *results);
NETWORK void medians_of_25(window taps, int rows, key *results);

INLINE void stencil_column(tap_lanes taps[TAP_ROWS][WINDOW_WIDTH], __constant void *table,
                           output_lanes results[ROWS]) {
    key medians[ROWS];
#if KSIZE == 3
    medians_of_nine(taps, ROWS, medians);
#else
    medians_of_25(taps, ROWS, medians);
#endif
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        results[row] = medians[row];
    }
}
