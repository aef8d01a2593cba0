/* The sum is not squared first, which could overflow where the result does not. */
output_element formula(const element *a, const element *b, uint8 unused) {
    float sum = a[0] + b[0];
    return sum * (a[0] * 0.5F) * sum;
}
