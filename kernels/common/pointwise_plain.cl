/* An operation's `formula` at one pixel an item. */
__kernel void pointwise_plain(SOURCE(input), TARGET(output), int width, int height, SOURCE(second),
                              uint8 constants) {
    if (get_global_id(0) >= width || get_global_id(1) >= height) {
        return;
    }
    int x = get_global_id(0);
    int y = get_global_id(1);
    element a[CHANNELS];
    element b[CHANNELS];
    for (int channel = 0; channel < CHANNELS; channel++) {
        a[channel] = load_element(PASS(input), x, y, channel);
        b[channel] = INPUTS > 1 ? load_element(PASS(second), x, y, channel) : 0;
    }
    output_element pixel[OUTPUT_CHANNELS];
    for (int channel = 0; channel < OUTPUT_CHANNELS; channel++) {
        pixel[channel] = formula(a + channel, b + channel, constants);
    }
    store_pixel(PASS(output), x, y, pixel);
}
