/* A pass of Stockham's transform, which joins transforms of length `part` into ones of length
 * `whole`. The first pass reads the input and the last writes the output. */
__kernel void fft_plain(SOURCE(input), TARGET(output), int width, int height,
                        __global const float2 *twiddles, __global const float2 *before,
                        __global float2 *after, int part, int whole) {
    if (get_global_id(0) >= width || get_global_id(1) >= height) {
        return;
    }
    int x = get_global_id(0);
    int y = get_global_id(1);
    size_t row = (size_t)y * width;
    int radix = whole / part;
    float2 sum = 0;
    for (int term = 0; term < radix; term++) {
        int from = x / whole * part + x % part + term * (width / radix);
        float2 value = part > 1 ? before[row + from]
                                : (float2)(load_element(PASS(input), from, y, 0),
                                           load_element(PASS(input), from, y, 1));
        int turn = term * (x % whole) % whole;
        sum += complex_product(value, turn < whole / 2 ? twiddles[whole / 2 + turn]
                                      : whole > 1      ? -twiddles[turn]
                                                       : twiddles[0]);
    }
    if (whole < width) {
        after[row + x] = sum;
    } else {
        float pixel[2] = {sum.x, sum.y};
        store_pixel(PASS(output), x, y, pixel);
    }
}
