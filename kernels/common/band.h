/* The CPU loop of a window that is taken whole, with the edge pixel replicated. It goes along a
 * band of rows at once, so that they share loads and arithmetic. It owns borders and stores; a
 * filter gives the arithmetic. */
#ifndef PXG_KERNELS_BAND_H
#define PXG_KERNELS_BAND_H

#include "common/border.h"
#include "common/stream.h"

#include <pixelgate/pack.h>

#include <sys/param.h>

enum {
    PXG_BAND_MAX_SIDE = 31, /* of a window */
    PXG_BAND_MAX_ROWS = 8,
    PXG_BAND_MAX_TAP_ROWS = PXG_BAND_MAX_ROWS + PXG_BAND_MAX_SIDE - 1,
    PXG_BAND_STRIP_BYTES = 2048, /* of taps in a staged row, halos aside */
    /* Between staged rows: a strip, halos of doubles, and slack. An odd number of lines. */
    PXG_BAND_PITCH = 49 * PXG_LINE_BYTES,
};

/* The functions must be PXG_INLINE, and all but the window's size constants. */
typedef struct {
    size_t input_bytes; /* of an element */
    size_t tap_bytes;
    size_t output_bytes;
    int32_t rows;
    int32_t width; /* in pixels, anchored at width / 2 and height / 2 */
    int32_t height;
    /* Optional: a vector of taps from their elements. With it, taps are always staged: their rows
     * then lie PXG_BAND_PITCH apart. Without it, taps are elements, and mostly read in place. */
    pxg_u8v (*convert)(const unsigned char *elements);
    /* A vector of results for each row. The first one's window has its corner at taps[0] + offset,
     * and the next pixel's tap lies `step` bytes further. */
    void (*compute)(const void *context, const unsigned char *const *taps, size_t offset,
                    size_t step, pxg_u8v *results);
} pxg_band_filter;

/* A pxg_cpu_code's scratch memory. */
typedef struct {
    unsigned char staged[PXG_BAND_MAX_TAP_ROWS][PXG_BAND_PITCH];
} pxg_band_scratch;

/* One band of an image. */
typedef struct {
    const void *context;
    const unsigned char *inputs[PXG_BAND_MAX_TAP_ROWS];
    unsigned char *output;
    size_t output_pitch;
    int32_t rows; /* that are stored */
    size_t channels;
    size_t count;  /* of elements in a row */
    size_t before; /* the elements that a window reaches to the left */
    size_t after;
} pxg_band;

PXG_INLINE size_t pxg_band_lanes(pxg_band_filter filter) {
    return PXG_VECTOR_BYTES / filter.output_bytes;
}

/* The taps of `count` elements, of which at least a vector can be read. */
PXG_INLINE void pxg_band_convert(pxg_band_filter filter, const unsigned char *elements,
                                 size_t count, unsigned char *taps) {
    const size_t lanes = PXG_VECTOR_BYTES / filter.tap_bytes;
    for (size_t next = 0; next < count; next += lanes) {
        size_t i = MIN(next, count - lanes);
        const unsigned char *source = elements + i * filter.input_bytes;
        pxg_store(taps + i * filter.tap_bytes,
                  filter.convert ? filter.convert(source) : pxg_load(source));
    }
}

/* Lays out in `taps` what the windows of elements [first, end) cover in one input row. */
PXG_INLINE void pxg_band_stage(pxg_band_filter filter, const pxg_band *band,
                               const unsigned char *row, size_t first, size_t end,
                               unsigned char *taps) {
    const size_t lanes = PXG_VECTOR_BYTES / filter.tap_bytes;
    size_t low = first > band->before ? first - band->before : 0;
    size_t high = MIN(end + band->after, band->count);
    size_t outside = band->before - (first - low);
    const unsigned char *elements = row + low * filter.input_bytes;
    unsigned char padded[PXG_VECTOR_BYTES];
    if (high - low < lanes) {
        memset(padded, 0, sizeof padded);
        elements = memcpy(padded, elements, (high - low) * filter.input_bytes);
    }
    pxg_band_convert(filter, elements, MAX(high - low, lanes), taps + outside * filter.tap_bytes);

    size_t pixel_bytes = band->channels * filter.tap_bytes;
    for (size_t i = outside; i-- > 0;) {
        unsigned char *tap = taps + i * filter.tap_bytes;
        memcpy(tap, tap + pixel_bytes, filter.tap_bytes);
    }
    for (size_t i = outside + high - low; i < band->before + end - first + band->after; i++) {
        unsigned char *tap = taps + i * filter.tap_bytes;
        memcpy(tap, tap - pixel_bytes, filter.tap_bytes);
    }
}

/* Computes elements [first, end): at least a vector of them, or else the whole row. `taps` start at
 * the corner of the first one's window. To stream, they must be whole aligned vectors. */
PXG_INLINE void pxg_band_run(pxg_band_filter filter, const pxg_band *band,
                             const unsigned char *const *taps, size_t first, size_t end,
                             bool streaming) {
    const size_t lanes = pxg_band_lanes(filter);
    const size_t step = band->channels * filter.tap_bytes;
    const size_t count = end - first;
    const size_t last = count < lanes ? 0 : count - lanes;
    const int32_t rows = band->rows;
    unsigned char short_rows[PXG_BAND_MAX_ROWS][PXG_VECTOR_BYTES];
    unsigned char *output =
        count < lanes ? (unsigned char *)short_rows : band->output + first * filter.output_bytes;
    const size_t pitch = count < lanes ? PXG_VECTOR_BYTES : band->output_pitch;
    for (size_t next = 0; next < count; next += lanes) {
        size_t i = MIN(next, last);
        pxg_u8v results[PXG_BAND_MAX_ROWS];
        filter.compute(band->context, taps, i * filter.tap_bytes, step, results);
#pragma GCC unroll 8
        for (int32_t row = 0; row < filter.rows; row++) {
            unsigned char *target = output + (size_t)row * pitch + i * filter.output_bytes;
            if (streaming) {
                pxg_stream(target, results[row]);
            } else if (row == 0 || row < rows) {
                pxg_store(target, results[row]);
            }
        }
    }
    for (int32_t row = 0; count < lanes && row < rows; row++) {
        memcpy(band->output + (size_t)row * band->output_pitch, short_rows[row],
               count * filter.output_bytes);
    }
}

/* The end of the piece of a row that starts at element `first`, and whether it is read in place.
 * Such a piece stores whole lines of the band's first row. Any other is staged. */
PXG_INLINE size_t pxg_band_piece(pxg_band_filter filter, const pxg_band *band, size_t first,
                                 bool streaming, bool *in_place) {
    const size_t lanes = pxg_band_lanes(filter);
    const size_t line = PXG_LINE_BYTES / filter.output_bytes;
    size_t margin = MAX(band->before, lanes); /* `before` is never less than `after` */
    size_t rest = band->count - first;
    *in_place = false;
    if (!filter.convert && first == 0 && rest >= 2 * (margin + line)) {
        uintptr_t start = (uintptr_t)band->output + margin * filter.output_bytes;
        return margin + (streaming ? -start % PXG_LINE_BYTES / filter.output_bytes : 0);
    }
    if (!filter.convert && first > 0 && rest >= margin + line) {
        *in_place = true;
        return first + (streaming ? (rest - margin) / line * line : rest - margin);
    }
    const size_t strip = PXG_BAND_STRIP_BYTES / filter.tap_bytes;
    return rest <= strip ? band->count : first + MIN(strip, rest - lanes);
}

/* A pxg_rows_function, for an output of the input's size and channels. */
PXG_INLINE void pxg_band_rows(pxg_band_filter filter, const void *context, const pxg_call *call,
                              int32_t first_row, int32_t end_row) {
    pxg_band_scratch *scratch = call->scratch;
    const pxg_image *input = &call->inputs[0];
    const size_t channels = (size_t)input->shape.channels;
    const int32_t tap_rows = filter.rows + filter.height - 1;
    pxg_band band = {.context = context,
                     .output_pitch = call->output.pitch_bytes,
                     .channels = channels,
                     .count = pxg_shape_row_elements(input->shape),
                     .before = (size_t)(filter.width / 2) * channels,
                     .after = (size_t)((filter.width - 1) / 2) * channels};
    /* The rows of a band must reach a line's start together. */
    bool streams = !filter.convert && pxg_stream_pays(call->output.shape) &&
                   (filter.rows == 1 || band.output_pitch % PXG_LINE_BYTES == 0);
    for (int32_t y = first_row; y < end_row; y += band.rows) {
        band.rows = MIN(filter.rows, end_row - y);
        band.output = pxg_image_row(&call->output, y);
        for (int32_t row = 0; row < tap_rows; row++) {
            int32_t source = pxg_clamp((int64_t)y + row - filter.height / 2, input->shape.height);
            band.inputs[row] = pxg_image_row(input, source);
        }
        bool streaming = streams && band.rows == filter.rows;
        for (size_t first = 0, end = 0; first < band.count; first = end) {
            bool in_place;
            end = pxg_band_piece(filter, &band, first, streaming, &in_place);
            const unsigned char *taps[PXG_BAND_MAX_TAP_ROWS];
            for (int32_t row = 0; row < tap_rows; row++) {
                taps[row] = in_place ? band.inputs[row] + (first - band.before) * filter.tap_bytes
                                     : scratch->staged[row];
            }
            for (int32_t row = 0; !in_place && row < tap_rows; row++) {
                pxg_band_stage(filter, &band, band.inputs[row], first, end, scratch->staged[row]);
            }
            pxg_band_run(filter, &band, taps, first, end, streaming && in_place);
        }
    }
    pxg_stream_finish();
}

/* Fills in all but the tables. `element_cost` is about the cycles that 64 elements take. */
static inline void pxg_band_code(pxg_cpu_code *code, pxg_rows_function *rows, pxg_shape input,
                                 size_t element_cost) {
    const size_t cost_per_thread = (size_t)64 * 16000;
    code->rows = rows;
    code->scratch_bytes = sizeof(pxg_band_scratch);
    code->rows_per_thread =
        (int32_t)(cost_per_thread / (element_cost * pxg_shape_row_elements(input))) + 1;
}

#endif
