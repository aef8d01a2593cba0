/* Works on bands of as many output rows as a vector has lanes. Their middles are transposed, so
 * that the pass along the rows is, like the pass down, a weighted sum of whole vectors: one loop
 * serves every filter, ratio and channel count.
 *
 * A band is cut into strips, long enough for memory to stream and short enough for L2. A strip is
 * cut into pieces, whose transposed values stay in L1. */
#include "common/border.h"
#include "common/isa.h"
#include "common/stream.h"
#include "resize/sums.h"

enum {
    STRIP_ELEMENTS = 4096,
    PIECE_ELEMENTS = 16384 / PXG_VECTOR_BYTES,
    MIN_WINDOWS = 8, /* in a strip or piece, since neighbours overlap by a window */
    MAX_STRIP_ELEMENTS = 1 << 19,
    TAPS_PER_THREAD = 200000,
};

/* Some output pixels of a row, and the input elements that they read. */
typedef struct {
    int32_t left;
    int32_t right;
    size_t origin;
    size_t span;
} run;

typedef struct {
    int32_t top;
    int32_t rows;
    size_t channels;
    size_t pitch;     /* of the next two, in bytes */
    uint8_t *middles; /* a strip's, row by row */
    uint8_t *outputs; /* likewise, not yet clamped */
    uint8_t *columns; /* a piece's middles: a vector for each input element */
    uint8_t *results; /* a piece's outputs: a vector for each output element */
} band;

/* Up to `pixels` from `left`, ending by `end`. */
PXG_INLINE run run_at(const resize_axis *axis, size_t channels, int32_t left, int32_t pixels,
                      int32_t end) {
    int32_t right = end - left < pixels ? end : left + pixels;
    size_t origin = (size_t)axis->windows[left].first * channels;
    return (run){left, right, origin,
                 (size_t)resize_window_end(axis->windows[right - 1]) * channels - origin};
}

PXG_INLINE taps taps_of(operand kind, const resize_axis *axis, int32_t output,
                        const uint8_t *values, int32_t values_from, size_t step) {
    resize_window window = axis->windows[output];
    const uint8_t *weights = axis->weights;
    return (taps){values + (size_t)(window.first - values_from) * step,
                  step,
                  weights + resize_axis_index(axis, output, 0) * value_bytes(kind),
                  window.count,
                  axis->shift,
                  axis->blends};
}

PXG_INLINE void down_row(operand kind, taps in, size_t span, uint8_t *out) {
    if (span < lanes(kind)) {
        sum(kind, in, 1, span, out);
        return;
    }
    const uint8_t *first = in.first;
    size_t at = 0;
    for (; at + MAX_VECTORS * lanes(kind) <= span; at += MAX_VECTORS * lanes(kind)) {
        in.first = first + at * element_bytes(kind);
        sum(kind, in, MAX_VECTORS, lanes(kind), out + at * value_bytes(kind));
    }
    for (; at < span; at += lanes(kind)) {
        size_t inside = at + lanes(kind) <= span ? at : span - lanes(kind);
        in.first = first + inside * element_bytes(kind);
        sum(kind, in, 1, lanes(kind), out + inside * value_bytes(kind));
    }
}

PXG_INLINE void down(operand kind, const pxg_image *input, resize_axis axis, band work, run strip) {
    const uint8_t *top = (const uint8_t *)input->data + strip.origin * element_bytes(kind);
    for (int32_t row = 0; row < work.rows; row++) {
        down_row(kind, taps_of(kind, &axis, work.top + row, top, 0, input->pitch_bytes), strip.span,
                 work.middles + (size_t)row * work.pitch);
    }
}

PXG_INLINE void along_pixels(operand kind, resize_axis axis, band work, run piece,
                             size_t channels) {
    size_t step = channels * PXG_VECTOR_BYTES;
    int32_t from = axis.windows[piece.left].first;
    for (int32_t x = piece.left; x < piece.right; x++, work.results += step) {
        sum(kind, taps_of(kind, &axis, x, work.columns, from, step), channels, lanes(kind),
            work.results);
    }
}

PXG_INLINE void along(operand kind, resize_axis axis, band work, run piece) {
    switch (work.channels) {
    case 1:
        along_pixels(kind, axis, work, piece, 1);
        break;
    case 2:
        along_pixels(kind, axis, work, piece, 2);
        break;
    case 3:
        along_pixels(kind, axis, work, piece, 3);
        break;
    default:
        along_pixels(kind, axis, work, piece, 4);
    }
}

/* Rounds both counts up to what pxg_transpose_blocks takes. */
PXG_INLINE void transpose(operand kind, const uint8_t *source, size_t source_pitch, size_t rows,
                          size_t columns, uint8_t *target, size_t target_pitch) {
    size_t bytes = value_bytes(kind);
    for (size_t row = 0; row < rows; row += lanes(kind)) {
        for (size_t column = 0; column < columns; column += PXG_BLOCK_BYTES / bytes) {
            pxg_transpose_blocks(source + row * source_pitch + column * bytes, source_pitch,
                                 target + column * target_pitch + row * bytes, target_pitch, bytes);
        }
    }
}

PXG_INLINE pxg_u8v saturated(const void *values, size_t offset) {
    const int16_t *pair = (const int16_t *)values + offset;
    return pxg_saturate_to_u8((pxg_i16v)pxg_load(pair), (pxg_i16v)pxg_load(pair + PXG_LANES_16));
}

PXG_INLINE void store_row(operand kind, const void *restrict values, size_t count,
                          void *restrict out) {
    if (kind == FLOATS) {
        memcpy(out, values, count * sizeof(float));
    } else if (kind == NARROW_U8 && count >= PXG_VECTOR_BYTES) {
        pxg_store_range(out, 0, count, saturated, values);
    } else {
        for (size_t i = 0; i < count; i++) {
            int32_t value =
                is_narrow(kind) ? ((const int16_t *)values)[i] : ((const int32_t *)values)[i];
            if (kind == WIDE_U16) {
                ((uint16_t *)out)[i] = (uint16_t)pxg_clamp(value, UINT16_MAX + 1);
            } else {
                ((uint8_t *)out)[i] = (uint8_t)pxg_clamp(value, UINT8_MAX + 1);
            }
        }
    }
}

PXG_INLINE void resize_strip(operand kind, operand middles, const pxg_call *call, band work,
                             run strip, int32_t piece_pixels) {
    const resize_formula *formula = call->tables;
    down(kind, &call->inputs[0], formula->y, work, strip);

    /* Idle lanes are summed too, and stray denormals would slow them all. */
    for (size_t row = (size_t)work.rows; kind == FLOATS && row < lanes(kind); row++) {
        memset(work.middles + row * work.pitch, 0, strip.span * sizeof(float));
    }

    size_t done = 0;
    for (int32_t x = strip.left; x < strip.right; x += piece_pixels) {
        run piece = run_at(&formula->x, work.channels, x, piece_pixels, strip.right);
        size_t outputs = (size_t)(piece.right - piece.left) * work.channels;
        transpose(kind, work.middles + (piece.origin - strip.origin) * value_bytes(kind),
                  work.pitch, lanes(kind), piece.span, work.columns, PXG_VECTOR_BYTES);
        along(middles, formula->x, work, piece);
        transpose(kind, work.results, PXG_VECTOR_BYTES, outputs, (size_t)work.rows,
                  work.outputs + done * value_bytes(kind), work.pitch);
        done += outputs;
    }

    size_t at = (size_t)strip.left * work.channels * element_bytes(kind);
    for (int32_t row = 0; row < work.rows; row++) {
        store_row(kind, work.outputs + (size_t)row * work.pitch, done,
                  (uint8_t *)pxg_image_row(&call->output, work.top + row) + at);
    }
}

/* The most pixels, input or output, in a strip or piece that would like `elements`. */
static int32_t capacity(const resize_axis *axis, int32_t channels, int32_t elements) {
    int32_t least = MIN_WINDOWS * axis->taps;
    least = least < axis->scale.inputs ? least : axis->scale.inputs;
    return elements / channels > least ? elements / channels : least;
}

/* How many output pixels to take at a time: whole vectors of them, where there is room. */
static int32_t run_pixels(const resize_axis *axis, int32_t channels, int32_t elements) {
    int32_t most = capacity(axis, channels, elements);
    int64_t pixels = resize_scale_outputs_within(axis->scale, most);
    pixels = pixels < most ? pixels : most;
    bool rounds = pixels > PXG_LANES_16 && pixels < axis->scale.outputs;
    return (int32_t)(rounds ? pixels / PXG_LANES_16 * PXG_LANES_16 : pixels);
}

/* The vectors in each of a band's four buffers, with room for transposing past the end. An odd
 * number of cache lines to a row keeps the rows in different cache sets. */
static size_t buffer_vectors(const resize_formula *formula, int32_t channels) {
    size_t elements = (size_t)capacity(&formula->x, channels, STRIP_ELEMENTS) * (size_t)channels;
    size_t line = PXG_LINE_BYTES / resize_value_bytes(formula->arithmetic);
    return ((elements / line + 2) | 1) * line;
}

PXG_INLINE void resize_rows(operand kind, operand middles, const pxg_call *call, int32_t first,
                            int32_t end) {
    const resize_formula *formula = call->tables;
    pxg_shape shape = call->output.shape;
    int32_t strip_pixels = run_pixels(&formula->x, shape.channels, STRIP_ELEMENTS);
    int32_t piece_pixels = run_pixels(&formula->x, shape.channels, PIECE_ELEMENTS);
    size_t vectors = buffer_vectors(formula, shape.channels);

    band work = {.channels = (size_t)shape.channels, .pitch = vectors * value_bytes(kind)};
    work.middles = call->scratch;
    work.outputs = work.middles + vectors * PXG_VECTOR_BYTES;
    work.columns = work.outputs + vectors * PXG_VECTOR_BYTES;
    work.results = work.columns + vectors * PXG_VECTOR_BYTES;
    for (work.top = first; work.top < end; work.top += work.rows) {
        work.rows = end - work.top < (int32_t)lanes(kind) ? end - work.top : (int32_t)lanes(kind);
        for (int32_t x = 0; x < shape.width; x += strip_pixels) {
            run strip = run_at(&formula->x, work.channels, x, strip_pixels, shape.width);
            resize_strip(kind, middles, call, work, strip, piece_pixels);
        }
    }
}

static void narrow_u8_rows(const pxg_call *call, int32_t first, int32_t end) {
    resize_rows(NARROW_U8, NARROW_MIDDLES, call, first, end);
}

static void wide_u8_rows(const pxg_call *call, int32_t first, int32_t end) {
    resize_rows(WIDE_U8, WIDE_MIDDLES, call, first, end);
}

static void wide_u16_rows(const pxg_call *call, int32_t first, int32_t end) {
    resize_rows(WIDE_U16, WIDE_MIDDLES, call, first, end);
}

static void float_rows(const pxg_call *call, int32_t first, int32_t end) {
    resize_rows(FLOATS, FLOATS, call, first, end);
}

pxg_status PXG_ISA_NAME(pxg_resize_cpu)(const pxg_problem *problem, pxg_cpu_code *code,
                                        pxg_error *error) {
    static pxg_rows_function *const by_type[PXG_INPUT_TYPE_COUNT] = {wide_u8_rows, wide_u16_rows,
                                                                     float_rows};
    pxg_status status = resize_reference(problem, code, error);
    if (status != PXG_OK) {
        return status;
    }
    const resize_formula *formula = code->tables;
    if (formula->x.blends && formula->y.blends &&
        pxg_shape_row_bytes(problem->input) >= PXG_BLOCK_BYTES) {
        return PXG_ISA_NAME(resize_use_picks)(problem, code, error);
    }
    size_t row_taps = (pxg_shape_row_elements(problem->input) * (size_t)formula->y.taps +
                       resize_axis_index(&formula->x, formula->x.scale.outputs, 0) *
                           (size_t)problem->input.channels);
    code->rows_per_thread = (int32_t)(TAPS_PER_THREAD / row_taps) + 1;

    /* Past this, a strip's memory outweighs its speed, and the reference's loops stay. */
    size_t vectors = buffer_vectors(formula, problem->input.channels);
    if (vectors <= MAX_STRIP_ELEMENTS) {
        code->rows =
            formula->arithmetic == RESIZE_NARROW ? narrow_u8_rows : by_type[problem->input.type];
        code->scratch_bytes = 4 * vectors * PXG_VECTOR_BYTES;
    }
    return PXG_OK;
}
