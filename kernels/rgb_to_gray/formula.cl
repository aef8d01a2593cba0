output_element formula(const element *pixel, const element *unused, uint8 weights) {
#if IS_FLOAT
    float8 real = as_float8(weights);
    return real.s0 * pixel[0] + real.s1 * pixel[1] + real.s2 * pixel[2];
#else
    ushort8 whole = convert_ushort8(weights); /* a CPU multiplies 16 bits sooner */
    uint sum = (uint)whole.s0 * pixel[0] + (uint)whole.s1 * pixel[1] + (uint)whole.s2 * pixel[2];
    return (sum + (1U << WEIGHT_BITS) / 2) >> WEIGHT_BITS;
#endif
}
