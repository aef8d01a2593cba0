/* Operations whose output pixel depends only on the inputs' pixels at the same place. Either every
 * channel is treated alike, or the output has one channel. pointwise_rows.h is their CPU side. */
#ifndef PXG_KERNELS_POINTWISE_H
#define PXG_KERNELS_POINTWISE_H

#include <pixelgate/pack.h>

enum { PXG_POINTWISE_INPUTS = 2, PXG_POINTWISE_CONSTANTS = 8 };

/* One output element. `a` and `b` are the elements that it depends on in each input. */
typedef double pxg_pointwise_formula(const pxg_problem *problem, const double *a, const double *b);

/* A reference's row function. It is inline so that the formula can be too. */
static inline void pxg_pointwise_reference(const pxg_call *call, int32_t first, int32_t end,
                                           size_t input_count, pxg_pointwise_formula *formula) {
    pxg_shape input = call->problem->input;
    pxg_shape output = call->output.shape;
    size_t operands = (size_t)(input.channels / output.channels);
    double values[PXG_POINTWISE_INPUTS][PXG_MAX_CHANNELS] = {{0}};
    for (int32_t y = first; y < end; y++) {
        void *target = pxg_image_row(&call->output, y);
        for (size_t i = 0; i < pxg_shape_row_elements(output); i++) {
            for (size_t image = 0; image < input_count; image++) {
                const void *row = pxg_image_row(&call->inputs[image], y);
                for (size_t k = 0; k < operands; k++) {
                    values[image][k] = pxg_element_get(row, input.type, i * operands + k);
                }
            }
            pxg_element_set(target, output.type, i, formula(call->problem, values[0], values[1]));
        }
    }
}

/* Defines `name`, an operation's `reference` hook, for a pxg_pointwise_formula. */
#define PXG_POINTWISE_REFERENCE(name, input_count, formula)                                        \
    static void name##_rows(const pxg_call *call, int32_t first, int32_t end) {                    \
        pxg_pointwise_reference(call, first, end, input_count, formula);                           \
    }                                                                                              \
    static pxg_status name(const pxg_problem *problem, pxg_cpu_code *code, pxg_error *error) {     \
        (void)problem;                                                                             \
        (void)error;                                                                               \
        code->rows = name##_rows;                                                                  \
        return PXG_OK;                                                                             \
    }

/* The shape with one channel of `type`. */
static inline pxg_shape pxg_pointwise_plane(pxg_shape shape, pxg_type type) {
    return (pxg_shape){shape.width, shape.height, 1, type};
}

typedef struct {
    /* OpenCL C that defines
     *     output_element formula(const element *a, const element *b, uint8 constants) */
    const char *source;
    size_t input_count;
    pxg_shape input;
    pxg_shape output;
    union {
        int32_t whole[PXG_POINTWISE_CONSTANTS];
        float real[PXG_POINTWISE_CONSTANTS];
    } constants;
} pxg_pointwise;

void pxg_pointwise_plan(const pxg_pointwise *operation, const pxg_launch_request *request,
                        pxg_launch *launch);

#endif
