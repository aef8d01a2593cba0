__kernel void fma_peak_plain(SOURCE(input), TARGET(output), int width, int height, int depth,
                             float first_factor, float second_factor, float addend) {
    if (get_global_id(0) >= width || get_global_id(1) >= height) {
        return;
    }
    int x = get_global_id(0);
    int y = get_global_id(1);
    float pixel[CHANNELS];
    for (int channel = 0; channel < CHANNELS; channel++) {
        float chain = as_uint(load_element(PASS(input), x, y, channel)) >> START_SHIFT;
        for (int done = 0; done < depth; done++) {
            chain = chain * (done % 2 ? second_factor : first_factor) + addend;
        }
        pixel[channel] = chain;
    }
    store_pixel(PASS(output), x, y, pixel);
}
