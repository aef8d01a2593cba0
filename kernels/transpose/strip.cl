/* For a CPU: an item takes a square of SIDE pixels, which stays in its cache. */
typedef struct {
    element channels[CHANNELS];
} whole_pixel;

__kernel void transpose_strip(SOURCE(input), TARGET(output), int width, int height) {
    size_t left = get_global_id(0) * SIDE;
    size_t top = get_global_id(1) * SIDE;
    for (size_t y = top; y < top + SIDE && y < height; y++) {
        __global whole_pixel *target = (__global whole_pixel *)ROW(output, y);
        size_t right = left + SIDE < width ? left + SIDE : width;
#pragma unroll 8
        for (size_t x = left; x < right; x++) {
            target[x] = ((__global const whole_pixel *)ROW(input, x))[y];
        }
    }
}
