/* The CPU loop of a square window that is taken down the columns and then along the row, with the
 * edge pixel replicated. It owns strips, borders and stores; a filter gives the arithmetic. */
#ifndef PXG_KERNELS_SEPARABLE_H
#define PXG_KERNELS_SEPARABLE_H

#include "common/border.h"
#include "common/stream.h"

#include <pixelgate/pack.h>

#include <sys/param.h>

enum {
    PXG_SEPARABLE_MAX_RADIUS = 32,
    PXG_SEPARABLE_MAX_ROWS = 2 * PXG_SEPARABLE_MAX_RADIUS + 1,
    PXG_SEPARABLE_STRIP_BYTES = 2048, /* of output, so that the middle values stay in L1 */
    PXG_SEPARABLE_MAX_PIXEL_BYTES = PXG_MAX_CHANNELS * 4, /* of middle values too */
    PXG_SEPARABLE_MAX_HALO_BYTES = PXG_SEPARABLE_MAX_RADIUS * PXG_SEPARABLE_MAX_PIXEL_BYTES,
    PXG_SEPARABLE_MARGIN_BYTES = PXG_SEPARABLE_MAX_HALO_BYTES + PXG_LINE_BYTES,
    PXG_SEPARABLE_MAX_WIDENING = 2,
};

/* What the two passes of a filter see. */
typedef struct {
    const void *weights;
    ptrdiff_t radius;
    ptrdiff_t channels;
    const unsigned char *const *rows; /* the input rows, from rows[-radius] to rows[radius] */
    const unsigned char *middle;      /* the first pass's values, from the strip's first element */
    const unsigned char *ahead;       /* the same place in the next row to enter the window */
} pxg_window;

/* For `along` to call, so that the next row arrives while this one is being stored. */
PXG_INLINE void pxg_separable_prefetch(const pxg_window *window, size_t offset) {
    pxg_prefetch(window->ahead + offset);
}

/* The functions must be PXG_INLINE, and the sizes constants. */
typedef struct {
    size_t element_bytes;
    size_t widening; /* a middle value's size, in elements */
    /* Stores the middle values for the vector of elements that lies `offset` bytes into the rows.
     */
    void (*down)(const pxg_window *window, size_t offset, unsigned char *middle);
    pxg_vector_source *along; /* its context is the pxg_window */
} pxg_separable;

/* A pxg_cpu_code's scratch memory, of pxg_separable_scratch_bytes. */
typedef struct {
    unsigned char middle[PXG_SEPARABLE_MAX_WIDENING * 2 *
                         (PXG_SEPARABLE_STRIP_BYTES + PXG_SEPARABLE_MARGIN_BYTES)];
    const unsigned char *rows[PXG_SEPARABLE_MAX_ROWS];
    _Alignas(PXG_LINE_BYTES) unsigned char ring[]; /* copies of the window's rows */
} pxg_separable_scratch;

/* The pitch of the ring, or 0 if rows are read in place. They are copied when they are shorter than
 * a vector, and when so many lie whole pages apart that they would evict each other from L1. */
static inline size_t pxg_separable_ring_pitch(pxg_shape shape, ptrdiff_t radius) {
    enum { PAGE_BYTES = 4096, ROWS_IN_A_SET = 10, LONGEST_ROW_BYTES = 64 << 10 };
    size_t row_bytes = pxg_shape_row_bytes(shape);
    size_t alignment = MIN(row_bytes & -row_bytes, (size_t)PAGE_BYTES);
    bool clashing = (size_t)(2 * radius + 1) * alignment / PAGE_BYTES > ROWS_IN_A_SET &&
                    row_bytes <= LONGEST_ROW_BYTES;
    return clashing || row_bytes < PXG_VECTOR_BYTES
               ? (howmany(row_bytes, PXG_LINE_BYTES) | 1) * PXG_LINE_BYTES
               : 0;
}

static inline size_t pxg_separable_scratch_bytes(pxg_shape shape, ptrdiff_t radius) {
    return sizeof(pxg_separable_scratch) +
           (size_t)(2 * radius + 1) * pxg_separable_ring_pitch(shape, radius);
}

/* Finds the window's rows for row y, which unless it is the first follows the last one asked for.
 */
static inline void pxg_separable_find_rows(const pxg_image *input, int32_t y, bool is_first,
                                           ptrdiff_t radius, size_t ring_pitch,
                                           pxg_separable_scratch *scratch) {
    const size_t row_bytes = pxg_shape_row_bytes(input->shape);
    const ptrdiff_t count = 2 * radius + 1;
    for (ptrdiff_t i = 0; i < count; i++) {
        scratch->rows[i] = pxg_image_row(input, pxg_clamp(y + i - radius, input->shape.height));
        if (ring_pitch > 0) {
            unsigned char *copy = scratch->ring + (size_t)((y + i) % count) * ring_pitch;
            if (is_first || i == count - 1) {
                pxg_store(copy, (pxg_u8v){0});
                memcpy(copy, scratch->rows[i], row_bytes);
            }
            scratch->rows[i] = copy;
        }
    }
}

/* Bytes [first, end) of an output row, and [start, stop) of the input's, which they depend on. */
typedef struct {
    size_t first;
    size_t end;
    size_t start; /* whole vectors before `first` */
    size_t stop;
    size_t pixel_bytes;
    size_t halo_bytes;
} pxg_strip;

/* A strip starts at the row's start or at least PXG_SEPARABLE_MARGIN_BYTES into it. */
static inline pxg_strip pxg_strip_of(pxg_shape shape, ptrdiff_t radius, size_t first, size_t end) {
    size_t row_bytes = pxg_shape_row_bytes(shape);
    size_t pixel_bytes = (size_t)shape.channels * pxg_type_bytes(shape.type);
    size_t halo = (size_t)radius * pixel_bytes;
    size_t before = (halo + PXG_VECTOR_BYTES - 1) / PXG_VECTOR_BYTES * PXG_VECTOR_BYTES;
    size_t stop = end + halo < row_bytes ? end + halo : row_bytes;
    return (pxg_strip){first, end, first ? first - before : 0, stop, pixel_bytes, halo};
}

/* Repeats the row's edge pixels over the halos of `middle`, which stands for the strip's first
 * byte. Each store has the size of the largest pixel, and the next one covers its surplus. */
PXG_INLINE void pxg_strip_replicate(const pxg_strip *strip, size_t widening,
                                    unsigned char *middle) {
    unsigned char pixel[PXG_SEPARABLE_MAX_PIXEL_BYTES];
    size_t step = strip->pixel_bytes * widening;
    if (strip->first == 0) {
        memcpy(pixel, middle + step - sizeof pixel, sizeof pixel);
        for (size_t i = 0; i < strip->halo_bytes * widening; i += step) {
            memcpy(middle - i - sizeof pixel, pixel, sizeof pixel);
        }
    }
    size_t beyond = (strip->end + strip->halo_bytes - strip->stop) * widening;
    if (beyond > 0) {
        unsigned char *edge = middle + (strip->stop - strip->first) * widening;
        memcpy(pixel, edge - step, sizeof pixel);
        for (size_t i = 0; i < beyond; i += step) {
            memcpy(edge + i, pixel, sizeof pixel);
        }
    }
}

/* Fills `middle`, which stands for the strip's first byte, halos included. */
PXG_INLINE void pxg_separable_down(pxg_separable filter, const pxg_window *window,
                                   const pxg_strip *strip, size_t row_bytes,
                                   unsigned char *middle) {
    size_t last = row_bytes < PXG_VECTOR_BYTES ? 0 : row_bytes - PXG_VECTOR_BYTES;
    for (size_t offset = strip->start; offset < strip->stop; offset += PXG_VECTOR_BYTES) {
        size_t at = offset < last ? offset : last;
        filter.down(window, at, middle + (ptrdiff_t)((at - strip->first) * filter.widening));
    }
    pxg_strip_replicate(strip, filter.widening, middle);
}

/* Fills the strip in the output row at `target`, which may be shorter than a vector. */
PXG_INLINE void pxg_strip_write(const pxg_strip *strip, unsigned char *target, bool streaming,
                                pxg_vector_source *source, const void *context) {
    if (strip->end < PXG_VECTOR_BYTES) {
        pxg_u8v row = source(context, 0);
        memcpy(target, &row, strip->end);
    } else {
        pxg_write_run(target + strip->first, strip->end - strip->first, streaming, source, context);
    }
}

/* A pxg_rows_function, for an output of the input's shape. */
PXG_INLINE void pxg_separable_rows(pxg_separable filter, const void *weights, ptrdiff_t radius,
                                   const pxg_call *call, int32_t first_row, int32_t end_row) {
    pxg_separable_scratch *scratch = call->scratch;
    unsigned char *middle = scratch->middle + filter.widening * PXG_SEPARABLE_MARGIN_BYTES;
    const pxg_shape shape = call->output.shape;
    pxg_window window = {weights, radius, shape.channels, scratch->rows + radius, middle, NULL};
    size_t row_bytes = pxg_shape_row_bytes(shape);
    size_t ring_pitch = pxg_separable_ring_pitch(shape, radius);
    bool streaming = pxg_stream_pays(shape);
    for (int32_t y = first_row; y < end_row; y++) {
        pxg_separable_find_rows(&call->inputs[0], y, y == first_row, radius, ring_pitch, scratch);
        unsigned char *target = pxg_image_row(&call->output, y);
        const unsigned char *next =
            pxg_image_row(&call->inputs[0], pxg_clamp(y + radius + 1, shape.height));
        for (size_t first = 0, end = 0; first < row_bytes; first = end) {
            /* Strips meet on the output's cache lines, and the last one takes a short rest. */
            end = first + PXG_SEPARABLE_STRIP_BYTES - (uintptr_t)(target + first) % PXG_LINE_BYTES;
            end = end + PXG_SEPARABLE_STRIP_BYTES / 2 > row_bytes ? row_bytes : end;
            const pxg_strip strip = pxg_strip_of(shape, radius, first, end);
            window.ahead = next + first;
            pxg_separable_down(filter, &window, &strip, row_bytes, middle);
            pxg_strip_write(&strip, target, streaming, filter.along, &window);
        }
    }
    pxg_stream_finish();
}

#endif
