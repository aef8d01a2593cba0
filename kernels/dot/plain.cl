__kernel void dot_plain(SOURCE(a), TARGET(output), int width, int height, SOURCE(b)) {
    if (get_global_id(0) >= height || get_global_id(1) > 0) {
        return;
    }
    int y = get_global_id(0);
    total products = {0, 0};
    for (int x = 0; x < width; x++) {
        for (int channel = 0; channel < CHANNELS; channel++) {
            total_add(&products,
                      load_element(PASS(a), x, y, channel) * load_element(PASS(b), x, y, channel));
        }
    }
    float sum = products.sum;
    store_pixel(PASS(output), 0, y, &sum);
}
