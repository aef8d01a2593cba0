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

PXG_INLINE void pxg_band_convert_one(pxg_band_filter filter, const unsigned char *elements,
                                     size_t index, unsigned char *taps) {
    const unsigned char *source = elements + index * filter.input_bytes;
    pxg_store(taps + index * filter.tap_bytes,
              filter.convert ? filter.convert(source) : pxg_load_once(source));
}

/* The taps of `count` elements, which must fill at least a vector. */
PXG_INLINE void pxg_band_convert(pxg_band_filter filter, const unsigned char *elements,
                                 size_t count, unsigned char *taps) {
    const size_t lanes = PXG_VECTOR_BYTES / filter.tap_bytes;
    for (size_t i = 0; i < count - lanes; i += lanes) {
        pxg_band_convert_one(filter, elements, i, taps);
    }
    pxg_band_convert_one(filter, elements, count - lanes, taps);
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

/* Asks for the new rows a strip beyond element `index`, since no arithmetic hides the staging. */
PXG_INLINE void pxg_band_prefetch(pxg_band_filter filter, const pxg_band *band, size_t index) {
    enum { SECOND_LEVEL = 2 };
    size_t ahead = MIN(index + PXG_BAND_STRIP_BYTES / filter.tap_bytes, band->count - 1);
    for (int32_t row = 0; row < band->rows; row++) {
        __builtin_prefetch(band->inputs[filter.height - 1 + row] + ahead * filter.input_bytes, 0,
                           SECOND_LEVEL);
        __builtin_prefetch(band->output + (size_t)row * band->output_pitch +
                               ahead * filter.output_bytes,
                           0, SECOND_LEVEL);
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
        if (filter.convert) {
            pxg_band_prefetch(filter, band, first + i);
        }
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

/* Elements [first, end) of a band. */
typedef struct {
    size_t first;
    size_t end;
    bool in_place;
    size_t staged_at; /* otherwise: bytes into the staged rows */
} pxg_band_piece;

/* Stages the piece that starts at element `first`. The last one is at least a vector. */
PXG_INLINE pxg_band_piece pxg_band_strip(pxg_band_filter filter, const pxg_band *band, size_t first,
                                         pxg_band_scratch *scratch) {
    const size_t strip = PXG_BAND_STRIP_BYTES / filter.tap_bytes;
    size_t rest = band->count - first;
    size_t end = rest <= strip ? band->count : first + MIN(strip, rest - pxg_band_lanes(filter));
    for (int32_t row = 0; row < filter.rows + filter.height - 1; row++) {
        pxg_band_stage(filter, band, band->inputs[row], first, end, scratch->staged[row]);
    }
    return (pxg_band_piece){first, end, false, 0};
}

/* Splits long rows in three: the middle, which to stream is whole lines, and both ends, which are
 * staged now and computed last, when their stores have settled. Gives the number of pieces. */
PXG_INLINE size_t pxg_band_split(pxg_band_filter filter, const pxg_band *band, bool streaming,
                                 pxg_band_scratch *scratch, pxg_band_piece pieces[3]) {
    const size_t bytes = filter.tap_bytes;
    const size_t line = PXG_LINE_BYTES / filter.output_bytes;
    const size_t margin = MAX(band->before, pxg_band_lanes(filter)); /* before >= after */
    if (filter.convert || band->count < 2 * (margin + line)) {
        return 0;
    }
    size_t first = margin;
    size_t end = band->count - margin;
    if (streaming) {
        uintptr_t start = (uintptr_t)band->output + first * filter.output_bytes;
        first += -start % PXG_LINE_BYTES / filter.output_bytes;
        end -= (end - first) % line;
    }
    const size_t head = MAX(first + band->after, PXG_VECTOR_BYTES / bytes);
    const size_t tail = MAX(band->count - end + band->before, PXG_VECTOR_BYTES / bytes);
    const size_t row_end = PXG_BAND_STRIP_BYTES; /* where it is staged */
    for (int32_t row = 0; row < filter.rows + filter.height - 1; row++) {
        const unsigned char *start = band->inputs[row];
        const unsigned char *stop = start + band->count * bytes;
        unsigned char *staged = scratch->staged[row];
        /* Each of these stores leaves one copy of an edge pixel for the next to spare. */
        for (size_t pixel = 0; pixel < (size_t)filter.width / 2; pixel++) {
            size_t inward = pixel * band->channels * bytes;
            pxg_store(staged + inward, pxg_load(start));
            pxg_store(staged + row_end + band->before * bytes - inward - PXG_VECTOR_BYTES,
                      pxg_load(stop - PXG_VECTOR_BYTES));
        }
        pxg_band_convert(filter, start, head, staged + band->before * bytes);
        pxg_band_convert(filter, stop - tail * bytes, tail, staged + row_end - tail * bytes);
    }
    pieces[0] = (pxg_band_piece){first, end, true, 0};
    pieces[1] = (pxg_band_piece){0, first, false, 0};
    pieces[2] = (pxg_band_piece){end, band->count, false,
                                 row_end - (band->count - end + band->before) * bytes};
    return 3;
}

PXG_INLINE void pxg_band_compute(pxg_band_filter filter, const pxg_band *band, bool streaming,
                                 pxg_band_scratch *scratch) {
    pxg_band_piece pieces[3];
    const size_t split = pxg_band_split(filter, band, streaming, scratch, pieces);
    for (size_t done = 0, index = 0; done < band->count; index++) {
        const pxg_band_piece piece =
            index < split ? pieces[index] : pxg_band_strip(filter, band, done, scratch);
        const unsigned char *taps[PXG_BAND_MAX_TAP_ROWS];
        for (int32_t row = 0; row < filter.rows + filter.height - 1; row++) {
            taps[row] = piece.in_place
                            ? band->inputs[row] + (piece.first - band->before) * filter.tap_bytes
                            : scratch->staged[row] + piece.staged_at;
        }
        pxg_band_run(filter, band, taps, piece.first, piece.end, streaming && piece.in_place);
        done += piece.end - piece.first;
    }
}

/* Several rows at once must reach a line's start together, and gain only if each store is a whole
 * line. Those that lie a multiple of 1 KiB apart take up to 20 times as long on AMD's processors.
 */
PXG_INLINE bool pxg_band_streams(pxg_band_filter filter, const pxg_image *output) {
    const size_t clashing_pitch = 1024;
    bool in_step = PXG_VECTOR_BYTES == PXG_LINE_BYTES &&
                   output->pitch_bytes % PXG_LINE_BYTES == 0 &&
                   output->pitch_bytes % clashing_pitch != 0;
    return !filter.convert && pxg_stream_pays(output->shape) && (filter.rows == 1 || in_step);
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
    bool streams = pxg_band_streams(filter, &call->output);
    for (int32_t y = first_row; y < end_row; y += band.rows) {
        band.rows = MIN(filter.rows, end_row - y);
        band.output = pxg_image_row(&call->output, y);
        for (int32_t row = 0; row < tap_rows; row++) {
            int32_t source = pxg_clamp((int64_t)y + row - filter.height / 2, input->shape.height);
            band.inputs[row] = pxg_image_row(input, source);
        }
        pxg_band_compute(filter, &band, streams && band.rows == filter.rows, scratch);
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
