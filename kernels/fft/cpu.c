/* Decimation in frequency on vectors of real and of imaginary parts. A long row lies along the
 * lanes, until the levels that would pair lanes: a transposition turns those into levels between
 * vectors too. Short rows take a lane each. */
#include "common/isa.h"
#include "common/stream.h"
#include "common/vector_float.h"
#include "fft/fft.h"

#include <stdlib.h>

enum {
    LANES = PXG_LANES_32,
    LONG_ROW = LANES * LANES,
    SWEPT_WHOLE = (16 << 10) / (2 * PXG_VECTOR_BYTES), /* so many stay in the first-level cache */
    NUMBERS_PER_THREAD = 1 << 13,
};

typedef struct {
    pxg_f32v real;
    pxg_f32v imaginary;
} numbers;

/* Twiddles as fft.h lays them out. */
typedef struct {
    numbers across[LONG_ROW]; /* each in every lane */
    numbers along[];          /* a vector at a time */
} tables;

PXG_INLINE void butterfly(numbers *a, numbers *b, const numbers *twiddle) {
    numbers difference = {a->real - b->real, a->imaginary - b->imaginary};
    *a = (numbers){a->real + b->real, a->imaginary + b->imaginary};
    *b = (numbers){difference.real * twiddle->real - difference.imaginary * twiddle->imaginary,
                   difference.real * twiddle->imaginary + difference.imaginary * twiddle->real};
}

PXG_INLINE numbers load_numbers(const float *source) {
    pxg_f32v parts[2];
    pxg_separate_floats((pxg_f32v)pxg_load(source), (pxg_f32v)pxg_load(source + LANES), parts);
    return (numbers){parts[0], parts[1]};
}

/* The two highest levels of 4 * `quarter` values, which come from `row` unless that is NULL. */
PXG_INLINE void two_levels(numbers *values, const float *row, size_t quarter,
                           const numbers *twiddles) {
    for (size_t k = 0; k < quarter; k++) {
        numbers four[4];
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++) {
            four[i] =
                row ? load_numbers(row + (k + i * quarter) * 2 * LANES) : values[k + i * quarter];
        }
        butterfly(&four[0], &four[2], &twiddles[2 * quarter + k]);
        butterfly(&four[1], &four[3], &twiddles[3 * quarter + k]);
        butterfly(&four[0], &four[1], &twiddles[quarter + k]);
        butterfly(&four[2], &four[3], &twiddles[quarter + k]);
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++) {
            values[k + i * quarter] = four[i];
        }
    }
}

/* Every level of each `length` of `count` values. */
PXG_INLINE void sweep(numbers *values, size_t count, size_t length, const numbers *twiddles) {
    for (; length >= 4; length /= 4) {
        for (size_t start = 0; start < count; start += length) {
            two_levels(values + start, NULL, length / 4, twiddles);
        }
    }
    for (size_t start = 0; length == 2 && start < count; start += 2) {
        butterfly(&values[start], &values[start + 1], &twiddles[1]);
    }
}

/* The same, depth first. */
static void transform(numbers *values, size_t count, size_t length, const numbers *twiddles) {
    if (count <= SWEPT_WHOLE) {
        sweep(values, count, length, twiddles);
        return;
    }
    for (size_t start = 0; start < count; start += length) {
        if (length > SWEPT_WHOLE) {
            two_levels(values + start, NULL, length / 4, twiddles);
        }
        transform(values + start, length, length > SWEPT_WHOLE ? length / 4 : length, twiddles);
    }
}

PXG_INLINE void transpose(pxg_f32v square[LANES]) {
#pragma GCC unroll 4
    for (size_t done = 1; done < LANES; done *= 2) {
        pxg_f32v mixed[LANES];
#pragma GCC unroll 8
        for (size_t i = 0; i < LANES / 2; i++) {
            pxg_interleave_floats(square[i], square[i + LANES / 2], &mixed[2 * i]);
        }
#pragma GCC unroll 16
        for (size_t i = 0; i < LANES; i++) {
            square[i] = mixed[i];
        }
    }
}

/* The vectors that hold LANES neighbouring outputs lie `step` apart, in mirrored order. Their lanes
 * become the values of a last transform, whose results lie `step` vectors apart in the row. */
static void finish_block(const numbers *values, size_t step, const numbers *twiddles, float *target,
                         bool streaming) {
    numbers block[LANES];
    for (size_t part = 0; part < 2; part++) {
        pxg_f32v square[LANES];
#pragma GCC unroll 16
        for (size_t i = 0; i < LANES; i++) {
            square[i] = ((
                const pxg_f32v *)&values[pxg_fft_reversed(i, pxg_fft_levels(LANES)) * step])[part];
        }
        transpose(square);
#pragma GCC unroll 16
        for (size_t i = 0; i < LANES; i++) {
            ((pxg_f32v *)&block[i])[part] = square[i];
        }
    }
    sweep(block, LANES, LANES, twiddles);
#pragma GCC unroll 16
    for (size_t i = 0; i < LANES; i++) {
        const numbers *result = &block[pxg_fft_reversed(i, pxg_fft_levels(LANES))];
        pxg_f32v mixed[2];
        pxg_interleave_floats(result->real, result->imaginary, mixed);
        for (size_t half = 0; half < 2; half++) {
            float *at = target + (2 * i * step + half) * LANES;
            if (streaming) {
                pxg_stream(at, (pxg_u8v)mixed[half]);
            } else {
                pxg_store(at, (pxg_u8v)mixed[half]);
            }
        }
    }
}

static void long_rows(const pxg_call *call, int32_t first, int32_t end) {
    const tables *twiddles = call->tables;
    size_t count = (size_t)call->output.shape.width / LANES;
    size_t blocks = count / LANES;
    numbers *values = call->scratch;
    for (int32_t y = first; y < end; y++) {
        float *target = pxg_image_row(&call->output, y);
        /* A block writes whole cache lines only with vectors of half a line or more. */
        bool streaming = 2 * PXG_VECTOR_BYTES >= PXG_LINE_BYTES &&
                         pxg_stream_pays(call->output.shape) &&
                         (uintptr_t)target % PXG_LINE_BYTES == 0;
        two_levels(values, pxg_image_row(&call->inputs[0], y), count / 4, twiddles->along);
        transform(values, count, count / 4, twiddles->along);
        for (size_t block = 0; block < blocks; block++) {
            finish_block(values + pxg_fft_reversed(block, pxg_fft_levels(blocks)), blocks,
                         twiddles->across, target + block * 2 * LANES, streaming);
        }
    }
    pxg_stream_finish();
}

/* Moves LANES floats from `at` on, or a whole row of fewer, of `rows` rows into a lane each. */
static void load_square(const pxg_image *image, int32_t y, size_t rows, size_t at,
                        pxg_f32v *target) {
    size_t floats = pxg_shape_row_elements(image->shape);
    pxg_f32v square[LANES];
#pragma GCC unroll 16
    for (size_t i = 0; i < LANES; i++) {
        const float *row = pxg_image_row(image, y + (int32_t)(i < rows ? i : 0));
        square[i] =
            floats < LANES ? pxg_load_first_floats(row, floats) : (pxg_f32v)pxg_load(row + at);
    }
    transpose(square);
    memcpy(target, square, sizeof square);
}

/* The reverse, from values in mirrored order. */
static void store_square(const pxg_image *image, int32_t y, size_t rows, size_t at,
                         const numbers *values) {
    size_t floats = pxg_shape_row_elements(image->shape);
    int levels = pxg_fft_levels(floats / 2);
    const numbers *first = values + pxg_fft_reversed(at / 2, levels);
    pxg_f32v square[LANES];
#pragma GCC unroll 8
    for (size_t i = 0; i < LANES; i += 2) {
        const numbers *value = first + (pxg_fft_reversed(i / 2, PXG_FFT_MOST_LEVELS) >>
                                        (PXG_FFT_MOST_LEVELS - levels));
        square[i] = value->real;
        square[i + 1] = value->imaginary;
    }
    transpose(square);
    unsigned char *start = pxg_image_row(image, y);
    size_t pitch = image->pitch_bytes;
    for (size_t i = 0; i < rows; i++) {
        float *row = (float *)(start + i * pitch);
        if (floats < LANES) {
            memcpy(row, &square[i], floats * sizeof *row);
        } else {
            pxg_store(row + at, (pxg_u8v)square[i]);
        }
    }
}

/* Squares are read and written down the rows, which hardware does not foresee. Each fetches its
 * share of the next rows, as they lie when packed. */
PXG_INLINE void prefetch_next_rows(const pxg_call *call, int32_t y, int32_t end,
                                   size_t done_bytes) {
    if (end - y < 2 * LANES || call->output.shape.width < LANES) {
        return;
    }
    const char *input = (const char *)pxg_image_row(&call->inputs[0], y + LANES) + done_bytes;
    const char *output = (const char *)pxg_image_row(&call->output, y + LANES) + done_bytes;
    for (size_t at = 0; at < (size_t)LANES * PXG_VECTOR_BYTES; at += PXG_LINE_BYTES) {
        __builtin_prefetch(input + at, 0, 2);
        __builtin_prefetch(output + at, 0, 2);
    }
}

static void short_rows(const pxg_call *call, int32_t first, int32_t end) {
    const tables *twiddles = call->tables;
    size_t width = (size_t)call->output.shape.width;
    for (int32_t y = first; y < end;) {
        size_t rows = end - y < LANES ? (size_t)(end - y) : LANES;
        for (size_t at = 0; at < 2 * width; at += LANES) {
            prefetch_next_rows(call, y, end, at * LANES * sizeof(float));
            load_square(&call->inputs[0], y, rows, at, (pxg_f32v *)call->scratch + at);
        }
        transform(call->scratch, width, width, twiddles->across);
        for (size_t at = 0; at < 2 * width; at += LANES) {
            store_square(&call->output, y, rows, at, call->scratch);
        }
        y += (int32_t)rows;
    }
}

pxg_status PXG_ISA_NAME(pxg_fft_cpu)(const pxg_problem *problem, pxg_cpu_code *code,
                                     pxg_error *error) {
    size_t width = (size_t)problem->input.width;
    size_t count = width / LANES;
    tables *twiddles = aligned_alloc(PXG_VECTOR_BYTES, sizeof *twiddles + count * sizeof(numbers));
    if (!twiddles) {
        return pxg_fail(error, "no memory for the twiddles");
    }
    for (size_t entry = 0; entry < LONG_ROW; entry++) {
        pxg_complex twiddle = pxg_fft_twiddle(entry);
        twiddles->across[entry] =
            (numbers){pxg_floats_of((float)twiddle.real), pxg_floats_of((float)twiddle.imaginary)};
    }
    for (size_t entry = 0; entry < count * LANES; entry++) {
        pxg_complex twiddle = pxg_fft_twiddle(entry);
        twiddles->along[entry / LANES].real[entry % LANES] = (float)twiddle.real;
        twiddles->along[entry / LANES].imaginary[entry % LANES] = (float)twiddle.imaginary;
    }
    code->tables = twiddles;
    code->rows = width < LONG_ROW ? short_rows : long_rows;
    code->scratch_bytes = (width < LONG_ROW ? LONG_ROW : count) * sizeof(numbers);
    code->rows_per_thread = (int32_t)(NUMBERS_PER_THREAD / width) + 1;
    return PXG_OK;
}
