/* Output element `index` of a run, for the tuned kernels, whose outputs have one channel. */
output_element formula_at(__global const element *first, __global const element *second,
                          size_t index, uint8 constants) {
    element a[CHANNELS];
    element b[CHANNELS];
#pragma unroll
    for (int channel = 0; channel < CHANNELS; channel++) {
        a[channel] = first[index * CHANNELS + channel];
        b[channel] = second[index * CHANNELS + channel];
    }
    return formula(a, b, constants);
}
