#if IS_FLOAT
/* An integer in the order of the floats, with NaN beyond the infinities. A device that flushes
 * denormals would compare the floats themselves differently. */
int rank(uint bits) {
    int magnitude = bits & INT_MAX;
    return bits == magnitude ? magnitude : -magnitude;
}

bool is_between(element value, uint2 ends) {
    return (rank(as_uint(value)) >= rank(ends.x)) & (rank(as_uint(value)) <= rank(ends.y));
}
#else
bool is_between(element value, uint2 ends) {
    return (value >= (element)ends.x) & (value <= (element)ends.y);
}
#endif

/* `ends` holds each channel's low, then its high. */
output_element formula(const element *pixel, const element *unused, uint8 ends) {
    const uint2 ranges[] = {ends.s01, ends.s23, ends.s45, ends.s67};
    bool inside = true;
#pragma unroll
    for (int channel = 0; channel < CHANNELS; channel++) {
        inside &= is_between(pixel[channel], ranges[channel]);
    }
    return inside ? UCHAR_MAX : 0;
}
