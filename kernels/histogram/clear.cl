/* The first pass of every variant. It takes a buffer even when the images are image objects. */
__kernel void histogram_clear(__global uchar *counts, uint offset, uint pitch) {
    if (get_global_id(0) < BINS * CHANNELS && get_global_id(1) == 0) {
        ((__global uint *)(counts + offset))[get_global_id(0)] = 0;
    }
}
