__kernel void stencil_plain(STENCIL_PARAMETERS) {
    if (get_global_id(0) >= width || get_global_id(1) >= height) {
        return;
    }
    int x = get_global_id(0);
    int y = get_global_id(1);
    output_element pixel[CHANNELS];
    for (int channel = 0; channel < CHANNELS; channel++) {
        pixel[channel] = stencil_element(PASS(input), width, height, table, x, y, channel);
    }
    store_pixel(PASS(output), x, y, pixel);
}
