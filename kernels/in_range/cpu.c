#include "in_range/in_range.h"

#include "common/isa.h"
#include "common/pointwise_rows.h"
#include "common/vector_pixel.h"

enum { MAX_ELEMENTS = PXG_MAX_CHANNELS * PXG_VECTOR_BYTES }; /* behind a vector of the mask */

PXG_INLINE pxg_u8v all_channels(const uint8_t *inside, size_t channels) {
    uint8_t mask[PXG_VECTOR_BYTES];
#pragma omp simd
    for (size_t i = 0; i < PXG_VECTOR_BYTES; i++) {
        uint8_t all = inside[i * channels];
#pragma GCC unroll 4
        for (size_t channel = 1; channel < channels; channel++) {
            all &= inside[i * channels + channel];
        }
        mask[i] = all;
    }
    return pxg_load(mask);
}

/* Defines the type range_NAME, with the ends for each element of a run of pixels; range_NAME_fill;
 * and mask_NAME, which tests as many pixels as a vector has bytes. Channels are taken apart only
 * once each is a byte. */
#define RANGE_TEST(name, element)                                                                  \
    typedef struct {                                                                               \
        element low[MAX_ELEMENTS];                                                                 \
        element high[MAX_ELEMENTS];                                                                \
    } range_##name;                                                                                \
    PXG_INLINE void range_##name##_fill(range_##name *range, pxg_range ends, size_t channels) {    \
        for (size_t i = 0; i < channels * PXG_VECTOR_BYTES; i++) {                                 \
            range->low[i] = (element)ends.low[i % channels];                                       \
            range->high[i] = (element)ends.high[i % channels];                                     \
        }                                                                                          \
    }                                                                                              \
    PXG_INLINE pxg_u8v mask_##name(const element *pixels, size_t channels,                         \
                                   const range_##name *range) {                                    \
        uint8_t inside[MAX_ELEMENTS];                                                              \
        _Pragma("omp simd") for (size_t i = 0; i < channels * PXG_VECTOR_BYTES; i++) {             \
            inside[i] =                                                                            \
                (uint8_t) - ((pixels[i] >= range->low[i]) & (pixels[i] <= range->high[i]));        \
        }                                                                                          \
        return all_channels(inside, channels);                                                     \
    }

RANGE_TEST(u8, uint8_t)
RANGE_TEST(u16, uint16_t)
RANGE_TEST(f32, float)

/* mask_u8 for 3 or 4 channels, which the compiler would take apart with far more shuffles. */
PXG_INLINE pxg_u8v mask_colors(const uint8_t *pixels, size_t channels, const range_u8 *range) {
#if PXG_HAS_PIXEL_LANES
    const uint8_t last = (uint8_t)(channels - 1);
    const uint8_t *low = range->low;
    const uint8_t *high = range->high;
    pxg_u8v lows = pxg_pixel_lanes(low[0], low[1], low[2], low[last]);
    pxg_u8v highs = pxg_pixel_lanes(high[0], high[1], high[2], high[last]);
    pxg_i32v inside[4];
#pragma GCC unroll 4
    for (size_t i = 0; i < PXG_COUNT(inside); i++) {
        pxg_u8v lanes = pxg_load_pixels(pixels + i * PXG_LANES_32 * channels, (uint32_t)channels,
                                        pxg_pixel_lanes(0, 1, 2, last));
        inside[i] = ((pxg_i32v)pxg_bytes_beyond(lanes, lows, highs) == 0) & UINT8_MAX;
    }
    return pxg_saturate_quarters(inside);
#else
    return mask_u8(pixels, channels, range);
#endif
}

/* Defines the row function rows_NAMExCHANNELS. */
#define RANGE_ROWS(name, channels, mask)                                                           \
    PXG_INLINE pxg_u8v vector_##name##x##channels(const void *context, size_t offset) {            \
        const pxg_pointwise_run *run = context;                                                    \
        const range_##name *range = run->constants;                                                \
        size_t pixel_bytes = (channels) * sizeof range->low[0];                                    \
        return mask((const void *)(run->inputs[0] + offset * pixel_bytes), channels, range);       \
    }                                                                                              \
    static void rows_##name##x##channels(const pxg_call *call, int32_t first, int32_t end) {       \
        range_##name range;                                                                        \
        range_##name##_fill(&range, pxg_range_of(call->problem), channels);                        \
        pxg_pointwise_rows(call, first, end, 1, vector_##name##x##channels, &range);               \
    }

RANGE_ROWS(u8, 1, mask_u8)
RANGE_ROWS(u8, 2, mask_u8)
RANGE_ROWS(u8, 3, mask_colors)
RANGE_ROWS(u8, 4, mask_colors)
RANGE_ROWS(u16, 1, mask_u16)
RANGE_ROWS(u16, 2, mask_u16)
RANGE_ROWS(u16, 3, mask_u16)
RANGE_ROWS(u16, 4, mask_u16)
RANGE_ROWS(f32, 1, mask_f32)
RANGE_ROWS(f32, 2, mask_f32)
RANGE_ROWS(f32, 3, mask_f32)
RANGE_ROWS(f32, 4, mask_f32)

pxg_status PXG_ISA_NAME(pxg_in_range_cpu)(const pxg_problem *problem, pxg_cpu_code *code,
                                          pxg_error *error) {
    (void)error;
    static pxg_rows_function *const rows[][PXG_MAX_CHANNELS] = {
        [PXG_U8] = {rows_u8x1, rows_u8x2, rows_u8x3, rows_u8x4},
        [PXG_U16] = {rows_u16x1, rows_u16x2, rows_u16x3, rows_u16x4},
        [PXG_F32] = {rows_f32x1, rows_f32x2, rows_f32x3, rows_f32x4},
    };
    pxg_shape shape = problem->input;
    pxg_pointwise_code(code, rows[shape.type][shape.channels - 1], shape, 1,
                       pxg_pointwise_plane(shape, PXG_U8));
    return PXG_OK;
}
