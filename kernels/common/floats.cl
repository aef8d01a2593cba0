/* Arithmetic on `floats`, a vector of LANES (1, 4 or 16), which pxg_opencl_floats defines. */
#if LANES == 1
typedef float floats;
#define read_floats(source) (*(source))
#define write_floats(value, target) (*(target) = (value))
#else
typedef JOIN(float, LANES) floats;
#define read_floats(source) JOIN(vload, LANES)(0, source)
#define write_floats(value, target) JOIN(vstore, LANES)(value, 0, target)
#endif

/* From `index` on in a row of `count`, and zeros beyond it. */
floats load_floats(__global const float *row, uint index, uint count) {
    if (index + LANES <= count) {
        return read_floats(row + index);
    }
    float lanes[LANES];
#pragma unroll
    for (uint lane = 0; lane < LANES; lane++) {
        lanes[lane] = index + lane < count ? row[index + lane] : 0;
    }
    return read_floats(lanes);
}

void store_floats(__global float *row, uint index, uint count, floats value) {
    if (index + LANES <= count) {
        write_floats(value, row + index);
        return;
    }
    float lanes[LANES];
    write_floats(value, lanes);
    for (uint lane = 0; index + lane < count; lane++) {
        row[index + lane] = lanes[lane];
    }
}

/* Kahan's summation; allowance.h gives its error. */
typedef struct {
    floats sum;
    floats excess;
} total;

void total_add(total *so_far, floats term) {
    floats corrected = term - so_far->excess;
    floats sum = so_far->sum + corrected;
    so_far->excess = (sum - so_far->sum) - corrected;
    so_far->sum = sum;
}
