/* What packs, backends and the runner share: statuses, errors and images. */
#ifndef PIXELGATE_CORE_H
#define PIXELGATE_CORE_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define PXG_EXPORT __attribute__((visibility("default")))
#define PXG_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define PXG_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PXG_BIT(index) (1U << (unsigned)(index))

typedef enum {
    PXG_OK,
    PXG_FAILED,
    PXG_UNSUPPORTED, /* a sound request that cannot be served here: the case is skipped */
} pxg_status;

/* Filled whenever a function returns anything but PXG_OK: the cause, then the next step. */
typedef struct {
    char message[1024];
} pxg_error;

/* Fills `error`. No argument may point into `error` itself. */
PXG_PRINTF(2) static inline void pxg_error_set(pxg_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

/* Fill the error and give the status, as in `return pxg_fail(error, "no %s", name);`. */
#define pxg_fail(error, ...) (pxg_error_set(error, __VA_ARGS__), (pxg_status)PXG_FAILED)
#define pxg_unsupported(error, ...) (pxg_error_set(error, __VA_ARGS__), (pxg_status)PXG_UNSUPPORTED)

/* Specs and files give inputs of the first three. The others are for outputs. */
typedef enum { PXG_U8, PXG_U16, PXG_F32, PXG_S16, PXG_U32, PXG_TYPE_COUNT } pxg_type;
enum { PXG_INPUT_TYPE_COUNT = PXG_S16 };

static inline size_t pxg_type_bytes(pxg_type type) {
    static const size_t bytes[PXG_TYPE_COUNT] = {1, 2, 4, 2, 4};
    return bytes[type];
}

enum { PXG_MAX_CHANNELS = 4 };

/* Channels are interleaved. A row holds under 2^31 bytes; a whole image may hold more. */
typedef struct {
    int32_t width;
    int32_t height;
    int32_t channels;
    pxg_type type;
} pxg_shape;

static inline size_t pxg_shape_row_elements(pxg_shape shape) {
    return (size_t)shape.width * (size_t)shape.channels;
}

static inline size_t pxg_shape_row_bytes(pxg_shape shape) {
    return pxg_shape_row_elements(shape) * pxg_type_bytes(shape.type);
}

static inline size_t pxg_shape_bytes(pxg_shape shape) {
    return pxg_shape_row_bytes(shape) * (size_t)shape.height;
}

/* A view that owns nothing. Rows are aligned to their element and to nothing larger. */
typedef struct {
    pxg_shape shape;
    size_t pitch_bytes;
    void *data;
} pxg_image;

static inline void *pxg_image_row(const pxg_image *image, int32_t y) {
    return (unsigned char *)image->data + (size_t)y * image->pitch_bytes;
}

/* Element `index` of a row, whatever its type. For references and checks, not for fast code. */
static inline double pxg_element_get(const void *row, pxg_type type, size_t index) {
    switch (type) {
    case PXG_U8:
        return ((const uint8_t *)row)[index];
    case PXG_U16:
        return ((const uint16_t *)row)[index];
    case PXG_S16:
        return ((const int16_t *)row)[index];
    case PXG_U32:
        return ((const uint32_t *)row)[index];
    default:
        return ((const float *)row)[index];
    }
}

/* For an integer type, `value` must be whole and in range. */
static inline void pxg_element_set(void *row, pxg_type type, size_t index, double value) {
    switch (type) {
    case PXG_U8:
        ((uint8_t *)row)[index] = (uint8_t)value;
        break;
    case PXG_U16:
        ((uint16_t *)row)[index] = (uint16_t)value;
        break;
    case PXG_S16:
        ((int16_t *)row)[index] = (int16_t)value;
        break;
    case PXG_U32:
        ((uint32_t *)row)[index] = (uint32_t)value;
        break;
    default:
        ((float *)row)[index] = (float)value;
    }
}

#endif
