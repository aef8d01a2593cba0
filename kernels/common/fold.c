#include "common/fold.h"

#include "common/border.h"
#include "common/isa.h"
#include "common/ksize.h"

#include <float.h>
#include <stdlib.h>
#include <sys/param.h>

PXG_ISA_DISPATCH(pxg_fold_vectors)

pxg_status pxg_fold_describe(pxg_fold_kind kind, const pxg_problem *problem,
                             pxg_description *description, pxg_error *error) {
    int32_t ksize = pxg_fold_ksize(problem);
    description->gain = 1;
    if (kind == PXG_FOLD_MEAN && problem->input.type == PXG_F32) {
        /* In each of two passes a term is rounded at most ksize - 1 times, by half an epsilon each;
         * the factor, the product and the reference are rounded too. A device may also flush every
         * scaled term and sum that is denormal. */
        description->bound.of_input_peak = (ksize + 1) * (double)FLT_EPSILON;
        description->bound.absolute = 3 * PXG_FOLD_HEADROOM * (double)FLT_MIN;
    }
    return pxg_check_ksize(ksize, error);
}

/* From a float's bits to an integer that sorts as totalOrder does, and back. */
static int32_t order_key(int32_t bits) {
    return bits < 0 ? bits ^ INT32_MAX : bits;
}

static bool takes_keys(pxg_fold_kind kind, pxg_type type) {
    return type == PXG_F32 && kind != PXG_FOLD_MEAN;
}

/* Doubles hold every key and every sum of integers exactly. */
static inline double value_of(pxg_fold_kind kind, const void *row, pxg_type type, size_t index) {
    if (takes_keys(kind, type)) {
        return order_key(((const int32_t *)row)[index]);
    }
    return pxg_element_get(row, type, index);
}

static double combine(pxg_fold_kind kind, double a, double b) {
    if (kind == PXG_FOLD_MEAN) {
        return a + b;
    }
    return kind == PXG_FOLD_LEAST ? MIN(a, b) : MAX(a, b);
}

static void store_result(pxg_fold_kind kind, int32_t ksize, void *row, pxg_type type, size_t index,
                         double value) {
    if (takes_keys(kind, type)) {
        ((int32_t *)row)[index] = order_key((int32_t)value);
        return;
    }
    if (kind == PXG_FOLD_MEAN) {
        int32_t count = ksize * ksize;
        int32_t rounded = type == PXG_F32 ? 0 : ((int32_t)value + count / 2) / count;
        value = type == PXG_F32 ? value / count : rounded;
    }
    pxg_element_set(row, type, index, value);
}

static void reference_down(pxg_fold_kind kind, int32_t radius, const pxg_image *input, int32_t y,
                           double *columns) {
    pxg_shape shape = input->shape;
    size_t count = pxg_shape_row_elements(shape);
    for (int32_t k = -radius; k <= radius; k++) {
        const void *row = pxg_image_row(input, pxg_clamp((int64_t)y + k, shape.height));
        for (size_t i = 0; i < count; i++) {
            double value = value_of(kind, row, shape.type, i);
            columns[i] = k == -radius ? value : combine(kind, columns[i], value);
        }
    }
}

static void reference_along(pxg_fold_kind kind, int32_t radius, const double *columns,
                            pxg_shape shape, void *row) {
    size_t channels = (size_t)shape.channels;
    for (int32_t x = 0; x < shape.width; x++) {
        for (size_t channel = 0; channel < channels; channel++) {
            double result = 0;
            for (int32_t k = -radius; k <= radius; k++) {
                size_t column = (size_t)pxg_clamp((int64_t)x + k, shape.width);
                double value = columns[column * channels + channel];
                result = k == -radius ? value : combine(kind, result, value);
            }
            store_result(kind, 2 * radius + 1, row, shape.type, (size_t)x * channels + channel,
                         result);
        }
    }
}

static void reference_rows(const pxg_call *call, int32_t first, int32_t end) {
    pxg_fold_kind kind = *(const pxg_fold_kind *)call->tables;
    int32_t radius = pxg_fold_ksize(call->problem) / 2;
    for (int32_t y = first; y < end; y++) {
        reference_down(kind, radius, &call->inputs[0], y, call->scratch);
        reference_along(kind, radius, call->scratch, call->output.shape,
                        pxg_image_row(&call->output, y));
    }
}

static pxg_status keep_kind(pxg_fold_kind kind, pxg_cpu_code *code, pxg_error *error) {
    code->tables = malloc(sizeof kind);
    if (!code->tables) {
        return pxg_fail(error, "out of memory");
    }
    memcpy(code->tables, &kind, sizeof kind);
    return PXG_OK;
}

pxg_status pxg_fold_reference(pxg_fold_kind kind, const pxg_problem *problem, pxg_cpu_code *code,
                              pxg_error *error) {
    code->rows = reference_rows;
    code->scratch_bytes = pxg_shape_row_elements(problem->input) * sizeof(double);
    return keep_kind(kind, code, error);
}

pxg_status pxg_fold_cpu(pxg_fold_kind kind, const pxg_problem *problem, pxg_isa isa,
                        pxg_cpu_code *code, pxg_error *error) {
    pxg_status status = keep_kind(kind, code, error);
    return status == PXG_OK ? pxg_fold_vectors(problem, isa, code, error) : status;
}
