#include "fft/fft.h"

#include "builtin.h"
#include "common/allowance.h"
#include "common/isa.h"

#include <stdlib.h>

PXG_ISA_DISPATCH(pxg_fft_cpu)

pxg_complex pxg_fft_twiddle(size_t entry) {
    size_t half = (size_t)1 << (63 - __builtin_clzll(entry | 1));
    double angle = -acos(-1) * (double)(entry % half) / (double)half;
    return (pxg_complex){cos(angle), sin(angle)};
}

static pxg_status describe(const pxg_problem *problem, pxg_description *description,
                           pxg_error *error) {
    int32_t width = problem->input.width;
    if (width > 1 << PXG_FFT_MOST_LEVELS) {
        return pxg_fail(error, "fft takes a width of at most %d, not %d", 1 << PXG_FFT_MOST_LEVELS,
                        width);
    }
    int32_t above = 1;
    while (above < width) {
        above *= 2;
    }
    if (above != width) {
        return pxg_fail(error, "fft needs a width that is a power of two: use %d or %d, not %d",
                        above / 2, above, width);
    }
    description->bound.by_element = true;
    description->flops = 5.0 * width * pxg_fft_levels((size_t)width) * problem->input.height;
    return PXG_OK;
}

/* Decimation in time, of values in bit-reversed order. */
static void transform(pxg_complex *values, size_t width, const pxg_complex *twiddles) {
    for (size_t half = 1; half < width; half *= 2) {
        for (size_t start = 0; start < width; start += 2 * half) {
            for (size_t k = 0; k < half; k++) {
                pxg_complex a = values[start + k];
                pxg_complex b = values[start + half + k];
                pxg_complex w = twiddles[half + k];
                double real = b.real * w.real - b.imaginary * w.imaginary;
                double imaginary = b.real * w.imaginary + b.imaginary * w.real;
                values[start + k] = (pxg_complex){a.real + real, a.imaginary + imaginary};
                values[start + half + k] = (pxg_complex){a.real - real, a.imaginary - imaginary};
            }
        }
    }
}

static void reference_rows(const pxg_call *call, int32_t first, int32_t end) {
    enum { FLUSHES_PER_INPUT = 16 }; /* of its own parts, and of a butterfly's products and sums */
    size_t width = (size_t)call->output.shape.width;
    int levels = pxg_fft_levels(width);
    pxg_complex *values = call->scratch;
    for (int32_t y = first; y < end; y++) {
        const float *row = pxg_image_row(&call->inputs[0], y);
        double magnitude = 0;
        for (size_t x = 0; x < width; x++) {
            pxg_complex value = {row[2 * x], row[2 * x + 1]};
            values[pxg_fft_reversed(x, levels)] = value;
            magnitude += sqrt(value.real * value.real + value.imaginary * value.imaginary);
        }
        transform(values, width, call->tables);
        double allowance = pxg_allowance(magnitude, PXG_FFT_LEVEL_ROUNDINGS * levels,
                                         FLUSHES_PER_INPUT * (double)width);
        for (size_t x = 0; x < width; x++) {
            pxg_store_bounded(call, y, 2 * x, values[x].real, allowance);
            pxg_store_bounded(call, y, 2 * x + 1, values[x].imaginary, allowance);
        }
    }
}

static pxg_status reference(const pxg_problem *problem, pxg_cpu_code *code, pxg_error *error) {
    size_t width = (size_t)problem->input.width;
    pxg_complex *twiddles = malloc(width * sizeof *twiddles);
    if (!twiddles) {
        return pxg_fail(error, "no memory for the twiddles");
    }
    for (size_t entry = 0; entry < width; entry++) {
        twiddles[entry] = pxg_fft_twiddle(entry);
    }
    code->rows = reference_rows;
    code->tables = twiddles;
    code->scratch_bytes = width * sizeof(pxg_complex);
    return PXG_OK;
}

const pxg_operation pxg_fft_operation = {
    .name = "fft",
    .help =
        "gives the Fourier transform of each row of complex numbers; the width is a power of two",
    .input_count = 1,
    .types = PXG_BIT(PXG_F32),
    .channels = PXG_BIT(2),
    .usual_type = PXG_F32,
    .usual_channels = 2,
    .describe = describe,
    .reference = reference,
    .cpu = pxg_fft_cpu,
    .opencl = pxg_fft_opencl,
};
