/* Every type is summed by multiply-adds of floats, or of doubles where those are not exact. A tap
 * is loaded once for all the rows of a band that it reaches. */
#include "common/band.h"
#include "common/isa.h"
#include "common/vector_real.h"
#include "convolve/convolve.h"

_Static_assert((int)PXG_CONVOLVE_MAX_SIDE <= (int)PXG_BAND_MAX_SIDE, "the window must fit");

/* These sums and weights, and a tap, fit sixteen registers. */
enum { ROWS = PXG_BAND_MAX_ROWS, MAX_DEPTH = 5 };

typedef struct {
    pxg_type type;
    bool wide;
    const pxg_convolve_weights *weights;
} variant;

/* Adds `depth` rows of the window from row `top`, whose first tap is at `taps`. */
PXG_INLINE void add_rows(variant self, const unsigned char *taps, size_t step, int32_t top,
                         int depth, pxg_u8v sums[ROWS]) {
    const pxg_convolve_weights *weights = self.weights;
    taps += (size_t)top * PXG_BAND_PITCH;
    for (int32_t i = 0; i < weights->width; i++, taps += step) {
        const ptrdiff_t first = i * weights->height + top;
#pragma GCC unroll 16
        for (int row = 0; row < ROWS + depth - 1; row++) {
            pxg_u8v tap = pxg_load_once(taps + (size_t)row * PXG_BAND_PITCH);
#pragma GCC unroll 16
            for (int j = 0; j < depth; j++) {
                if (row < j || row - j >= ROWS) {
                    continue;
                }
                pxg_u8v *sum = &sums[row - j];
                *sum = self.wide
                           ? (pxg_u8v)((pxg_f64v)*sum + (pxg_f64v)tap * weights->real[first + j])
                           : (pxg_u8v)((pxg_f32v)*sum + (pxg_f32v)tap * weights->single[first + j]);
            }
        }
    }
}

/* One vector of sums for each row: floats, or doubles when wide. */
PXG_INLINE void sum_window(variant self, const unsigned char *taps, size_t step,
                           pxg_u8v results[ROWS]) {
    pxg_u8v sums[ROWS];
#pragma GCC unroll 8
    for (int row = 0; row < ROWS; row++) {
        sums[row] = (pxg_u8v){0};
    }
    for (int32_t top = 0; top < self.weights->height;) {
        int32_t rest = self.weights->height - top;
        if (rest == MAX_DEPTH || rest > MAX_DEPTH + 2) {
            add_rows(self, taps, step, top, MAX_DEPTH, sums);
            top += MAX_DEPTH;
        } else if (rest == 4 || rest == 2) {
            add_rows(self, taps, step, top, 2, sums);
            top += 2;
        } else if (rest > 1) {
            add_rows(self, taps, step, top, 3, sums);
            top += 3;
        } else {
            add_rows(self, taps, step, top++, 1, sums);
        }
    }
#pragma GCC unroll 8
    for (int row = 0; row < ROWS; row++) {
        results[row] = sums[row];
    }
}

PXG_INLINE size_t tap_bytes(variant self) {
    return self.wide ? sizeof(double) : sizeof(float);
}

/* Levels from one vector of floats, or from two of doubles. Those of floats are not yet clamped. */
PXG_INLINE pxg_i32v levels(variant self, pxg_u8v parts[][ROWS], size_t index, int row) {
    if (!self.wide) {
        return pxg_round_f32((pxg_f32v)parts[index][row]);
    }
    double peak = self.type == PXG_U8 ? UINT8_MAX : UINT16_MAX;
    return pxg_round_f64((pxg_f64v)parts[2 * index][row], (pxg_f64v)parts[2 * index + 1][row],
                         peak);
}

PXG_INLINE void compute(const void *context, const unsigned char *const *taps, size_t offset,
                        size_t step, pxg_u8v *results) {
    const variant self = *(const variant *)context;
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): a window has rows
    const unsigned char *corner = taps[0] + offset;
    if (self.type == PXG_F32) {
        sum_window(self, corner, step, results);
        return;
    }
    pxg_u8v parts[sizeof(double)][ROWS];
#pragma GCC unroll 1
    for (size_t part = 0; part < tap_bytes(self) / pxg_type_bytes(self.type); part++) {
        sum_window(self, corner + part * PXG_VECTOR_BYTES, step, parts[part]);
    }
#pragma GCC unroll 8
    for (int row = 0; row < ROWS; row++) {
        if (self.type == PXG_U16) {
            results[row] = (pxg_u8v)pxg_narrow_to_u16((pxg_u32v)levels(self, parts, 0, row),
                                                      (pxg_u32v)levels(self, parts, 1, row));
        } else {
            const pxg_i32v quarters[4] = {levels(self, parts, 0, row), levels(self, parts, 1, row),
                                          levels(self, parts, 2, row), levels(self, parts, 3, row)};
            results[row] = pxg_saturate_quarters(quarters);
        }
    }
}

PXG_INLINE pxg_u8v u8_to_floats(const unsigned char *elements) {
    return (pxg_u8v) __builtin_convertvector(pxg_load_u8_wider(elements), pxg_f32v);
}

PXG_INLINE pxg_u8v u8_to_doubles(const unsigned char *elements) {
    return (pxg_u8v)pxg_load_f64(PXG_U8, elements);
}

PXG_INLINE pxg_u8v u16_to_doubles(const unsigned char *elements) {
    return (pxg_u8v)pxg_load_f64(PXG_U16, elements);
}

PXG_INLINE pxg_u8v f32_to_floats(const unsigned char *elements) {
    return pxg_load_once(elements);
}

PXG_INLINE void correlate(pxg_type type, bool wide, pxg_u8v (*convert)(const unsigned char *),
                          const pxg_call *call, int32_t first, int32_t end) {
    const variant self = {type, wide, call->tables};
    const pxg_band_filter filter = {.input_bytes = pxg_type_bytes(type),
                                    .tap_bytes = tap_bytes(self),
                                    .output_bytes = pxg_type_bytes(type),
                                    .rows = ROWS,
                                    .width = self.weights->width,
                                    .height = self.weights->height,
                                    .convert = convert,
                                    .compute = compute};
    pxg_band_rows(filter, &self, call, first, end);
}

static void convolve_rows(const pxg_call *call, int32_t first, int32_t end) {
    const pxg_convolve_weights *weights = call->tables;
    if (call->output.shape.type == PXG_F32) {
        correlate(PXG_F32, false, f32_to_floats, call, first, end);
    } else if (call->output.shape.type == PXG_U16) {
        correlate(PXG_U16, true, u16_to_doubles, call, first, end);
    } else if (weights->wide) {
        correlate(PXG_U8, true, u8_to_doubles, call, first, end);
    } else {
        correlate(PXG_U8, false, u8_to_floats, call, first, end);
    }
}

pxg_status PXG_ISA_NAME(pxg_convolve_cpu)(const pxg_problem *problem, pxg_cpu_code *code,
                                          pxg_error *error) {
    const size_t cost_per_tap = 2;
    const size_t cost_of_conversions = 16;
    const pxg_value *matrix = &problem->params[PXG_CONVOLVE_TAPS];
    size_t count = (size_t)matrix->width * (size_t)matrix->height;
    pxg_band_code(code, convolve_rows, problem->input, cost_of_conversions + count * cost_per_tap);
    code->rows_per_thread = MAX(code->rows_per_thread, ROWS);
    return pxg_convolve_tables(problem, code, error);
}
