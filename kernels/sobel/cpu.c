/* One row at a time: the arithmetic is too light to be worth sharing, and any row can stream. */
#include "common/band.h"
#include "common/isa.h"
#include "common/reference.h"
#include "sobel/sobel.h"

enum { SIDE = 3, COST_PER_BYTE = 16 };

/* The tap after the centre less the one before it, at one of three places across the axis. */
PXG_INLINE pxg_u8v difference(pxg_type type, bool along_x, const unsigned char *const *taps,
                              size_t offset, size_t step, size_t across) {
    const void *before = along_x ? taps[across] + offset : taps[0] + offset + across * step;
    const void *after =
        along_x ? taps[across] + offset + 2 * step : taps[2] + offset + across * step;
    if (type == PXG_U8) {
        return (pxg_u8v)(pxg_load_u8_wide(after) - pxg_load_u8_wide(before));
    }
    if (type == PXG_U16) {
        return (pxg_u8v)(pxg_load_u16_wide(after) - pxg_load_u16_wide(before));
    }
    return (pxg_u8v)((pxg_f32v)pxg_load(after) - (pxg_f32v)pxg_load(before));
}

typedef struct {
    pxg_type type;
    bool along_x;
} variant;

PXG_INLINE void compute(const void *context, const unsigned char *const *taps, size_t offset,
                        size_t step, pxg_u8v *results) {
    const variant *self = context;
    pxg_u8v first = difference(self->type, self->along_x, taps, offset, step, 0);
    pxg_u8v middle = difference(self->type, self->along_x, taps, offset, step, 1);
    pxg_u8v last = difference(self->type, self->along_x, taps, offset, step, 2);
    if (self->type == PXG_U8) {
        *results = (pxg_u8v)((pxg_i16v)first + (pxg_i16v)middle * 2 + (pxg_i16v)last);
    } else if (self->type == PXG_U16) {
        pxg_i32v sum = (pxg_i32v)first + (pxg_i32v)middle * 2 + (pxg_i32v)last;
        *results = (pxg_u8v) __builtin_convertvector(sum, pxg_f32v);
    } else {
        *results = (pxg_u8v)((pxg_f32v)first + (pxg_f32v)middle * 2 + (pxg_f32v)last);
    }
}

PXG_INLINE void differentiate(pxg_type type, const pxg_call *call, int32_t first, int32_t end) {
    const variant self = {type, call->problem->params[PXG_SOBEL_AXIS].choice == PXG_SOBEL_X};
    const pxg_band_filter filter = {.input_bytes = pxg_type_bytes(type),
                                    .tap_bytes = pxg_type_bytes(type),
                                    .output_bytes = pxg_type_bytes(pxg_sobel_output_type(type)),
                                    .rows = 1,
                                    .width = SIDE,
                                    .height = SIDE,
                                    .compute = compute};
    pxg_band_rows(filter, &self, call, first, end);
}

static void sobel_rows(const pxg_call *call, int32_t first, int32_t end) {
    PXG_FOR_TYPE(call->inputs[0].shape.type, differentiate, call, first, end);
}

pxg_status PXG_ISA_NAME(pxg_sobel_cpu)(const pxg_problem *problem, pxg_cpu_code *code,
                                       pxg_error *error) {
    (void)error;
    pxg_band_code(code, sobel_rows, problem->input,
                  COST_PER_BYTE * pxg_type_bytes(problem->input.type));
    return PXG_OK;
}
