__kernel void histogram_clear(SOURCE(input), TARGET(output), int width, int height,
                              __global uint *counts) {
    if (get_global_id(0) < width && get_global_id(1) < height) {
        for (int channel = 0; channel < CHANNELS; channel++) {
            counts[get_global_id(0) * CHANNELS + channel] = 0;
        }
    }
}

__kernel void histogram_plain(SOURCE(input), TARGET(output), int width, int height,
                              __global uint *counts) {
    if (get_global_id(0) >= width || get_global_id(1) >= height) {
        return;
    }
    for (int channel = 0; channel < CHANNELS; channel++) {
        element value = load_element(PASS(input), get_global_id(0), get_global_id(1), channel);
        atomic_inc(counts + value * CHANNELS + channel);
    }
}

__kernel void histogram_store(SOURCE(input), TARGET(output), int width, int height,
                              __global const uint *counts) {
    if (get_global_id(0) >= width || get_global_id(1) >= height) {
        return;
    }
    uint pixel[CHANNELS];
    for (int channel = 0; channel < CHANNELS; channel++) {
        pixel[channel] = counts[get_global_id(0) * CHANNELS + channel];
    }
    store_pixel(PASS(output), get_global_id(0), 0, pixel);
}
