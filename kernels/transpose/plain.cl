__kernel void transpose_plain(SOURCE(input), TARGET(output), int width, int height) {
    if (get_global_id(0) >= width || get_global_id(1) >= height) {
        return;
    }
    int x = get_global_id(0);
    int y = get_global_id(1);
    element pixel[CHANNELS];
    for (int channel = 0; channel < CHANNELS; channel++) {
        pixel[channel] = load_element(PASS(input), y, x, channel);
    }
    store_pixel(PASS(output), x, y, pixel);
}
