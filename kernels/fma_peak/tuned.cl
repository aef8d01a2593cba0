/* An item runs CHAINS vectors of chains, and tests its loop's end once in PAIRS pairs of steps. */
#if LANES == 1
#define start_of(value) (float)(as_uint(value) >> START_SHIFT)
#else
#define start_of(value) convert_float16(as_int16(as_uint16(value) >> START_SHIFT))
#endif

void step_all(floats *chains, float factor, float addend) {
#pragma unroll
    for (int i = 0; i < CHAINS; i++) {
        chains[i] = chains[i] * factor + addend;
    }
}

__kernel void fma_peak_tuned(SOURCE(input), TARGET(output), int width, int height, int depth,
                             float first_factor, float second_factor, float addend) {
    size_t y = get_global_id(1);
    if (y >= height) {
        return;
    }
    uint stride = get_local_size(0) * LANES;
    uint first = get_group_id(0) * stride * CHAINS + get_local_id(0) * LANES;
    floats chains[CHAINS];
#pragma unroll
    for (int i = 0; i < CHAINS; i++) {
        chains[i] =
            start_of(load_floats((__global const float *)ROW(input, y), first + i * stride, width));
    }
    int left = depth;
    for (; left >= 2 * PAIRS; left -= 2 * PAIRS) {
#pragma unroll
        for (int pair = 0; pair < PAIRS; pair++) {
            step_all(chains, first_factor, addend);
            step_all(chains, second_factor, addend);
        }
    }
    for (int done = 0; done < left; done++) {
        step_all(chains, done % 2 ? second_factor : first_factor, addend);
    }
#pragma unroll
    for (int i = 0; i < CHAINS; i++) {
        store_floats((__global float *)ROW(output, y), first + i * stride, width, chains[i]);
    }
}
