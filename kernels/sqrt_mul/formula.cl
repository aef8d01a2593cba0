output_element formula(const element *a, const element *unused, uint8 constants) {
    return sqrt(a[0]) * as_float(constants.s0);
}
