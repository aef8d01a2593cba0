/* For references: loops over a whole row that the compiler can vectorise, which it cannot do with
 * pxg_element_get's choice of type inside them. They take the types of inputs. */
#ifndef PXG_KERNELS_REFERENCE_H
#define PXG_KERNELS_REFERENCE_H

#include <pixelgate/core.h>

/* Calls `function(type, ...)` with `type` as a constant, so that each type compiles apart. */
#define PXG_FOR_TYPE(type, function, ...)                                                          \
    ((type) == PXG_U8    ? function(PXG_U8, __VA_ARGS__)                                           \
     : (type) == PXG_U16 ? function(PXG_U16, __VA_ARGS__)                                          \
                         : function(PXG_F32, __VA_ARGS__))

/* sums += weight * row */
static inline void pxg_row_add(pxg_type type, double *restrict sums, double weight, const void *row,
                               size_t count) {
    for (size_t i = 0; i < count; i++) {
        sums[i] += weight * pxg_element_get(row, type, i);
    }
}

static inline void pxg_row_set(pxg_type type, void *restrict row, const double *values,
                               size_t count) {
    for (size_t i = 0; i < count; i++) {
        pxg_element_set(row, type, i, values[i]);
    }
}

#endif
