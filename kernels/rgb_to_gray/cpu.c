#include "common/isa.h"
#include "common/pointwise_rows.h"
#include "common/vector_pixel.h"
#include "rgb_to_gray/rgb_to_gray.h"

PXG_INLINE pxg_u8v gray_u8(const uint8_t *pixels, size_t channels) {
#if PXG_HAS_PIXEL_LANES
    /* The formula's weights, factored: 142 (69 R + 32 G) + 249 (15 B + 59 G). */
    const pxg_u8v order = pxg_pixel_lanes(0, 1, 2, 1);
    const pxg_u8v weights = pxg_pixel_lanes(69, 32, 15, 59);
    const int bits = (int)pxg_gray_weights_of(PXG_U8).bits;
    pxg_i32v levels[4];
#pragma GCC unroll 4
    for (size_t i = 0; i < PXG_COUNT(levels); i++) {
        pxg_u8v lanes =
            pxg_load_pixels(pixels + i * PXG_LANES_32 * channels, (uint32_t)channels, order);
        levels[i] = (pxg_weigh_bytes(lanes, weights, 142, 249) + (1 << bits) / 2) >> bits;
    }
    return pxg_saturate_quarters(levels);
#else
    uint8_t levels[PXG_VECTOR_BYTES];
#pragma omp simd
    for (size_t i = 0; i < PXG_COUNT(levels); i++) {
        const uint8_t *pixel = pixels + i * channels;
        levels[i] = (uint8_t)pxg_gray_level(PXG_U8, pixel[0], pixel[1], pixel[2]);
    }
    return pxg_load(levels);
#endif
}

PXG_INLINE pxg_u8v gray_u16(const uint16_t *pixels, size_t channels) {
    uint16_t levels[PXG_LANES_16];
#pragma omp simd
    for (size_t i = 0; i < PXG_COUNT(levels); i++) {
        const uint16_t *pixel = pixels + i * channels;
        levels[i] = (uint16_t)pxg_gray_level(PXG_U16, pixel[0], pixel[1], pixel[2]);
    }
    return pxg_load(levels);
}

PXG_INLINE pxg_u8v gray_f32(const float *pixels, size_t channels) {
    const pxg_gray_weights weights = pxg_gray_weights_of(PXG_F32);
    float levels[PXG_LANES_32];
#pragma omp simd
    for (size_t i = 0; i < PXG_COUNT(levels); i++) {
        const float *pixel = pixels + i * channels;
        float level = (float)weights.real[0] * pixel[0];
        level = pxg_multiply_add((float)weights.real[1], pixel[1], level);
        levels[i] = pxg_multiply_add((float)weights.real[2], pixel[2], level);
    }
    return pxg_load(levels);
}

/* Defines the row function rows_TYPExCHANNELS. */
#define GRAY_ROWS(type, channels)                                                                  \
    PXG_INLINE pxg_u8v vector_##type##x##channels(const void *context, size_t offset) {            \
        const pxg_pointwise_run *run = context;                                                    \
        return gray_##type((const void *)(run->inputs[0] + offset * (channels)), channels);        \
    }                                                                                              \
    static void rows_##type##x##channels(const pxg_call *call, int32_t first, int32_t end) {       \
        pxg_pointwise_rows(call, first, end, 1, vector_##type##x##channels, NULL);                 \
    }

GRAY_ROWS(u8, 3)
GRAY_ROWS(u8, 4)
GRAY_ROWS(u16, 3)
GRAY_ROWS(u16, 4)
GRAY_ROWS(f32, 3)
GRAY_ROWS(f32, 4)

pxg_status PXG_ISA_NAME(pxg_rgb_to_gray_cpu)(const pxg_problem *problem, pxg_cpu_code *code,
                                             pxg_error *error) {
    (void)error;
    static pxg_rows_function *const rows[][2] = {[PXG_U8] = {rows_u8x3, rows_u8x4},
                                                 [PXG_U16] = {rows_u16x3, rows_u16x4},
                                                 [PXG_F32] = {rows_f32x3, rows_f32x4}};
    pxg_shape shape = problem->input;
    pxg_pointwise_code(code, rows[shape.type][shape.channels == 4], shape, 1,
                       pxg_pointwise_plane(shape, shape.type));
    return PXG_OK;
}
