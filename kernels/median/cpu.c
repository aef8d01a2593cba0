#include "common/band.h"
#include "common/isa.h"
#include "common/reference.h"
#include "common/vector_order.h"
#include "median/median.h"

enum { ROWS_OF_3 = 4, ROWS_OF_5 = 8, COST_OF_3 = 16, COST_OF_5 = 64 };

/* What network.cl is built from. */
#define NETWORK PXG_INLINE
#define UNROLLED _Pragma("GCC unroll 16")
#define MAX_ROWS PXG_BAND_MAX_ROWS
#define THREE_WAY 0
typedef pxg_u8v key;
typedef struct {
    pxg_type type;
    const unsigned char *const *rows;
    size_t offset;
    size_t step;
} window;

NETWORK key tap_at(window taps, int row, int column) {
    return pxg_order_keys(taps.type,
                          pxg_load_once(taps.rows[row] + taps.offset + (size_t)column * taps.step));
}

NETWORK key lower(window taps, key a, key b) {
    return pxg_least(taps.type, a, b);
}

NETWORK key higher(window taps, key a, key b) {
    return pxg_greatest(taps.type, a, b);
}

NETWORK key other_of_two(window taps, key a, key b, key low) {
    return pxg_other_key(taps.type, a, b, low);
}

#include "median/network.cl"

typedef struct {
    pxg_type type;
    int ksize;
    int rows;
} variant;

PXG_INLINE void compute(const void *context, const unsigned char *const *rows, size_t offset,
                        size_t step, pxg_u8v *results) {
    const variant *self = context;
    const window taps = {self->type, rows, offset, step};
    medians(taps, self->ksize, self->rows, results);
    UNROLLED
    for (int row = 0; row < self->rows; row++) {
        results[row] = pxg_order_keys(self->type, results[row]);
    }
}

PXG_INLINE void filter_rows(pxg_type type, int ksize, const pxg_call *call, int32_t first,
                            int32_t end) {
    const variant self = {type, ksize, ksize == 3 ? ROWS_OF_3 : ROWS_OF_5};
    const size_t bytes = pxg_type_bytes(type);
    const pxg_band_filter filter = {bytes, bytes, bytes, self.rows, ksize, ksize, NULL, compute};
    pxg_band_rows(filter, &self, call, first, end);
}

static void rows_of_3(const pxg_call *call, int32_t first, int32_t end) {
    PXG_FOR_TYPE(call->output.shape.type, filter_rows, 3, call, first, end);
}

static void rows_of_5(const pxg_call *call, int32_t first, int32_t end) {
    PXG_FOR_TYPE(call->output.shape.type, filter_rows, 5, call, first, end);
}

pxg_status PXG_ISA_NAME(pxg_median_cpu)(const pxg_problem *problem, pxg_cpu_code *code,
                                        pxg_error *error) {
    (void)error;
    bool small = problem->params[PXG_MEDIAN_KSIZE].number == 3;
    pxg_band_code(code, small ? rows_of_3 : rows_of_5, problem->input,
                  (small ? COST_OF_3 : COST_OF_5) * pxg_type_bytes(problem->input.type));
    return PXG_OK;
}
