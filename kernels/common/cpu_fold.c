/* Small windows take every tap, and the others are swept. */
#include "common/fold_sweep.h"
#include "common/isa.h"

enum { BYTES_PER_THREAD = 48 << 10, LARGEST_SMALL_RADIUS = 2 };

/* A pxg_window's weights. */
typedef struct {
    pxg_fold fold;
    pxg_divisor divisor;
} small_fold;

PXG_INLINE void small_down(const pxg_window *window, size_t offset, unsigned char *middle) {
    const pxg_fold fold = ((const small_fold *)window->weights)->fold;
    for (size_t part = 0; part < pxg_fold_parts(fold); part++) {
        pxg_u8v value = pxg_fold_lift(fold, window->rows[-window->radius] + offset, part);
        for (ptrdiff_t k = 1 - window->radius; k <= window->radius; k++) {
            value =
                pxg_fold_combine(fold, value, pxg_fold_lift(fold, window->rows[k] + offset, part));
        }
        pxg_store(middle + part * PXG_VECTOR_BYTES, value);
    }
}

PXG_INLINE pxg_u8v small_along(const void *context, size_t offset) {
    const pxg_window *window = context;
    const small_fold *small = window->weights;
    size_t parts = pxg_fold_parts(small->fold);
    ptrdiff_t step = window->channels * (ptrdiff_t)(pxg_type_bytes(small->fold.type) * parts);
    pxg_separable_prefetch(window, offset);
    pxg_u8v values[2] = {0};
    for (size_t part = 0; part < parts; part++) {
        const unsigned char *centre = window->middle + offset * parts + part * PXG_VECTOR_BYTES;
        values[part] = pxg_load(centre - window->radius * step);
        for (ptrdiff_t k = 1 - window->radius; k <= window->radius; k++) {
            values[part] = pxg_fold_combine(small->fold, values[part], pxg_load(centre + k * step));
        }
    }
    return pxg_fold_finish(small->fold, values, &small->divisor);
}

PXG_INLINE void small_rows(pxg_fold fold, int32_t ksize, const pxg_call *call, int32_t first,
                           int32_t end) {
    const small_fold small = {fold, pxg_fold_divisor(fold, ksize)};
    const pxg_separable filter = {pxg_type_bytes(fold.type), pxg_fold_parts(fold), small_down,
                                  small_along};
    pxg_separable_rows(filter, &small, ksize / 2, call, first, end);
}

PXG_INLINE void fold_rows(pxg_fold fold, const pxg_call *call, int32_t first, int32_t end) {
    int32_t ksize = pxg_fold_ksize(call->problem);
    bool sums_u8 = fold.kind == PXG_FOLD_MEAN && fold.type == PXG_U8;
    if (ksize == 3) {
        small_rows(fold, 3, call, first, end);
    } else if (ksize == 5 && sums_u8) {
        pxg_sweep_rows(fold, false, 5, call, first, end);
    } else if (ksize == 5) {
        small_rows(fold, 5, call, first, end);
    } else if (sums_u8 && ksize > PXG_FOLD_MAX_NARROW_KSIZE) {
        pxg_sweep_rows(fold, true, 0, call, first, end);
    } else {
        pxg_sweep_rows(fold, false, 0, call, first, end);
    }
}

#define ROWS(kind, type)                                                                           \
    static void rows_##kind##_##type(const pxg_call *call, int32_t first, int32_t end) {           \
        fold_rows((pxg_fold){PXG_FOLD_##kind, PXG_##type}, call, first, end);                      \
    }
#define ROWS_OF_EACH_TYPE(kind) ROWS(kind, U8) ROWS(kind, U16) ROWS(kind, F32)

ROWS_OF_EACH_TYPE(MEAN)
ROWS_OF_EACH_TYPE(LEAST)
ROWS_OF_EACH_TYPE(GREATEST)

pxg_status PXG_ISA_NAME(pxg_fold_vectors)(const pxg_problem *problem, pxg_cpu_code *code,
                                          pxg_error *error) {
    static pxg_rows_function *const rows[][PXG_INPUT_TYPE_COUNT] = {
        [PXG_FOLD_MEAN] = {rows_MEAN_U8, rows_MEAN_U16, rows_MEAN_F32},
        [PXG_FOLD_LEAST] = {rows_LEAST_U8, rows_LEAST_U16, rows_LEAST_F32},
        [PXG_FOLD_GREATEST] = {rows_GREATEST_U8, rows_GREATEST_U16, rows_GREATEST_F32},
    };
    (void)error;
    code->rows = rows[*(const pxg_fold_kind *)code->tables][problem->input.type];
    code->scratch_bytes = MAX(pxg_separable_scratch_bytes(problem->input, LARGEST_SMALL_RADIUS),
                              sizeof(pxg_sweep_scratch));
    code->rows_per_thread = (int32_t)(BYTES_PER_THREAD / pxg_shape_row_bytes(problem->input)) + 1;
    return PXG_OK;
}
