/* The formula of sobel.h. AXIS is 0 for x and 1 for y. */
#if IS_FLOAT
#define SUM float
#else
#define SUM int
#endif

output_element stencil_element(SOURCE(input), int width, int height, __constant void *table, int x,
                               int y, int channel) {
    SUM sum = 0;
    for (int across = -1; across <= 1; across++) {
        SUM ends[2];
        for (int end = 0; end < 2; end++) {
            int along = 2 * end - 1;
            ends[end] = load_element(PASS(input), step_within(x, AXIS ? across : along, width),
                                     step_within(y, AXIS ? along : across, height), channel);
        }
        sum += (ends[1] - ends[0]) * (across ? 1 : 2);
    }
    return sum;
}
