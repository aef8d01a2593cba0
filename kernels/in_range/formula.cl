/* An integer in the order of the values, with NaN beyond the infinities. A device that flushes
 * denormals would compare floats themselves differently. */
uint rank(uint bits) {
    uint magnitude = bits & INT_MAX;
    return !IS_FLOAT || bits == magnitude ? bits : -magnitude;
}

/* `ends` holds each channel's low, then its high, which is never the smaller. */
output_element formula(const element *pixel, const element *unused, uint8 ends) {
    const uint2 ranges[] = {ends.s01, ends.s23, ends.s45, ends.s67};
    bool inside = true;
#pragma unroll
    for (int channel = 0; channel < CHANNELS; channel++) {
#if IS_FLOAT
        uint value = rank(as_uint(pixel[channel]));
#else
        uint value = pixel[channel];
#endif
        uint low = rank(ranges[channel].x);
        inside &= value - low <= rank(ranges[channel].y) - low;
    }
    return inside ? UCHAR_MAX : 0;
}
