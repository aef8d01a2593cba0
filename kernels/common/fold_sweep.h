/* Folds windows of any size on a CPU, at a cost that hardly depends on it. A sweep takes one strip
 * down all its rows, so that what it carries from row to row stays in the caches.
 *
 * Down the columns, sums of integers gain a row and lose one, and the rest is van Herk's method.
 * Along the row, a ladder folds 4 pixels and then 16, and a window is a few of those. */
#ifndef PXG_KERNELS_FOLD_SWEEP_H
#define PXG_KERNELS_FOLD_SWEEP_H

#include "common/fold_vector.h"
#include "common/separable.h"

enum {
    PXG_SWEEP_STRIP_BYTES = 4096, /* at most, of output */
    PXG_SWEEP_MARGIN_BYTES = 2 * PXG_SEPARABLE_MARGIN_BYTES,
    PXG_SWEEP_LINE_BYTES = PXG_SWEEP_STRIP_BYTES + 2 * PXG_SEPARABLE_MARGIN_BYTES,
    PXG_LADDER_RUNGS = 3,
    PXG_LADDER_RADIX = 4,
    PXG_LADDER_RUNG_TAPS = 5, /* what filling a rung costs, in taps */
};

typedef struct {
    /* Rung n holds the fold of the 4^n pixels from each element on; rung 0 is the columns. */
    unsigned char rungs[PXG_LADDER_RUNGS][2 * PXG_SWEEP_LINE_BYTES];
    union {
        /* Row j has the fold of the block's rows from j on; the last row is the prefix. */
        unsigned char block[PXG_FOLD_MAX_KSIZE][PXG_SWEEP_LINE_BYTES];
        int32_t sums[2][PXG_SWEEP_STRIP_BYTES + PXG_LINE_BYTES]; /* of even and odd rows */
    };
} pxg_sweep_scratch;

/* The values that make up a window, in bytes from its centre in rung 0. */
typedef struct {
    int rungs;
    int tap_count;
    ptrdiff_t taps[PXG_FOLD_MAX_KSIZE];
    bool has_surplus;
    ptrdiff_t surplus; /* a pixel that two taps hold, and that a sum must lose again */
} pxg_ladder;

typedef struct {
    pxg_fold fold;
    /* Sums of u8 that need 32 bits. The ladder then folds the difference between the row that comes
     * and the one that goes, which fits 16, and `sums` gathers those. */
    bool wide;
    int known_taps; /* the ladder's count, or 0 if that is not a constant */
    ptrdiff_t radius;
    const pxg_ladder *ladder;
    pxg_divisor divisor;
    pxg_image input;
    pxg_sweep_scratch *scratch;
    pxg_strip strip;
    const unsigned char *ahead; /* the strip in the next row to enter the window */
    int parity;                 /* of the row being written */
} pxg_sweep;

/* The last tap may overlap the one before: at will for the least and the greatest, by one pixel
 * for a sum of integers, and never for a sum of floats. */
static inline pxg_ladder pxg_ladder_with(int rungs, pxg_fold fold, int ksize, ptrdiff_t step) {
    pxg_ladder ladder = {.rungs = rungs};
    ladder.has_surplus =
        rungs > 1 && pxg_fold_sums_integers(fold) && (ksize + 1) % PXG_LADDER_RADIX == 0;
    int overlap = fold.kind == PXG_FOLD_MEAN ? ladder.has_surplus : ksize;
    int rung = rungs - 1;
    for (int done = 0; done < ksize; done += 1 << 2 * rung) {
        while (rung > 0 && 1 << 2 * rung > MIN(ksize, ksize - done + overlap)) {
            rung--;
        }
        ladder.surplus = (MIN(done, ksize - (1 << 2 * rung)) - ksize / 2) * step;
        ladder.taps[ladder.tap_count++] = rung * 2 * PXG_SWEEP_LINE_BYTES + ladder.surplus;
    }
    return ladder;
}

static inline int pxg_ladder_cost(const pxg_ladder *ladder) {
    return PXG_LADDER_RUNG_TAPS * ladder->rungs + ladder->tap_count + ladder->has_surplus;
}

/* The cheapest. `step` is the size of a pixel's values. */
static inline pxg_ladder pxg_ladder_of(pxg_fold fold, int ksize, ptrdiff_t step) {
    pxg_ladder best = pxg_ladder_with(1, fold, ksize, step);
    for (int rungs = 2; rungs <= PXG_LADDER_RUNGS; rungs++) {
        pxg_ladder other = pxg_ladder_with(rungs, fold, ksize, step);
        if (pxg_ladder_cost(&other) < pxg_ladder_cost(&best)) {
            best = other;
        }
    }
    return best;
}

/* The columns' values, at the strip's first byte. */
PXG_INLINE unsigned char *pxg_sweep_middle(const pxg_sweep *sweep) {
    return sweep->scratch->rungs[0] + PXG_SWEEP_MARGIN_BYTES;
}

/* The same at the start of the strip's input. */
PXG_INLINE unsigned char *pxg_sweep_columns(const pxg_sweep *sweep) {
    return pxg_sweep_middle(sweep) -
           (sweep->strip.first - sweep->strip.start) * pxg_fold_parts(sweep->fold);
}

PXG_INLINE const unsigned char *pxg_sweep_row(const pxg_sweep *sweep, int64_t y) {
    return (const unsigned char *)pxg_image_row(&sweep->input,
                                                pxg_clamp(y, sweep->input.shape.height)) +
           sweep->strip.start;
}

/* What one pass over the strip's input does to each value of `target`. */
typedef enum {
    PXG_PASS_SET,    /* row */
    PXG_PASS_JOIN,   /* row combined with other */
    PXG_PASS_CHANGE, /* row - other row */
    PXG_PASS_SLIDE,  /* target + row - other row */
    PXG_PASS_OPEN,   /* row; and the columns get that combined with other */
    PXG_PASS_EXTEND, /* target combined with row; and the columns likewise */
} pxg_sweep_pass;

PXG_INLINE void pxg_sweep_vector(const pxg_sweep *sweep, pxg_sweep_pass pass, unsigned char *target,
                                 const unsigned char *row, const unsigned char *other, size_t at) {
    const pxg_fold fold = sweep->fold;
    for (size_t part = 0; part < pxg_fold_parts(fold); part++) {
        size_t place = at * pxg_fold_parts(fold) + part * PXG_VECTOR_BYTES;
        pxg_u8v value = pxg_fold_lift(fold, row, part);
        if (pass == PXG_PASS_JOIN) {
            value = pxg_fold_combine(fold, value, pxg_load(other + place));
        }
        if (pass == PXG_PASS_CHANGE || pass == PXG_PASS_SLIDE) {
            value = pxg_fold_subtract(fold, value, pxg_fold_lift(fold, other, part));
        }
        if (pass == PXG_PASS_SLIDE || pass == PXG_PASS_EXTEND) {
            value = pxg_fold_combine(fold, value, pxg_load(target + place));
        }
        pxg_store(target + place, value);
        if (pass == PXG_PASS_OPEN || pass == PXG_PASS_EXTEND) {
            pxg_store(pxg_sweep_columns(sweep) + place,
                      pxg_fold_combine(fold, value, pxg_load(other + place)));
        }
    }
}

/* No value is done twice, so the row's last vector is read in part. */
PXG_INLINE void pxg_sweep_over(const pxg_sweep *sweep, pxg_sweep_pass pass, unsigned char *target,
                               int64_t y, const unsigned char *other) {
    const unsigned char *row = pxg_sweep_row(sweep, y);
    bool two_rows = pass == PXG_PASS_CHANGE || pass == PXG_PASS_SLIDE;
    size_t bytes = sweep->strip.stop - sweep->strip.start;
    size_t at = 0;
    for (; at + PXG_VECTOR_BYTES <= bytes; at += PXG_VECTOR_BYTES) {
        pxg_sweep_vector(sweep, pass, target, row + at, two_rows ? other + at : other, at);
    }
    if (at < bytes) {
        pxg_u8v rest = pxg_load_part(row + at, bytes - at);
        pxg_u8v other_rest = two_rows ? pxg_load_part(other + at, bytes - at) : rest;
        pxg_sweep_vector(sweep, pass, target, (const unsigned char *)&rest,
                         two_rows ? (const unsigned char *)&other_rest : other, at);
    }
}

/* Folds rows [first, end) of the input into `target`, from the top down. */
PXG_INLINE void pxg_sweep_gather(const pxg_sweep *sweep, unsigned char *target, int64_t first,
                                 int64_t end) {
    pxg_sweep_over(sweep, PXG_PASS_SET, target, first, NULL);
    for (int64_t y = first + 1; y < end; y++) {
        pxg_sweep_over(sweep, PXG_PASS_JOIN, target, y, target);
    }
}

/* Output rows come in blocks of 2 * radius. A window is a suffix of the rows above its block's
 * pivot and a prefix of those from there on. Blocks count from the image's first row, so that
 * floats are added in the same order however the rows were split. */
PXG_INLINE void pxg_sweep_van_herk(const pxg_sweep *sweep, int32_t y, bool first_row) {
    unsigned char(*block)[PXG_SWEEP_LINE_BYTES] = sweep->scratch->block;
    int32_t length = 2 * (int32_t)sweep->radius;
    int32_t place = y % length;
    int64_t pivot = y - place + sweep->radius;
    if (first_row || place == 0) {
        pxg_sweep_over(sweep, PXG_PASS_SET, block[length - 1], pivot - 1, NULL);
        for (int32_t j = length - 2; j >= place; j--) {
            pxg_sweep_over(sweep, PXG_PASS_JOIN, block[j], pivot - length + j, block[j + 1]);
        }
    }
    if (place == 0) {
        pxg_sweep_over(sweep, PXG_PASS_OPEN, block[length], pivot, block[0]);
        return;
    }
    if (first_row) {
        pxg_sweep_gather(sweep, block[length], pivot, pivot + place);
    }
    pxg_sweep_over(sweep, PXG_PASS_EXTEND, block[length], pivot + place, block[place]);
}

/* From the columns' sums of the row before the first, its windows' sums. */
static inline void pxg_sweep_first_sums(const uint16_t *columns, ptrdiff_t count, ptrdiff_t radius,
                                        ptrdiff_t channels, int32_t *sums) {
    for (ptrdiff_t channel = 0; channel < channels; channel++) {
        int32_t sum = 0;
        for (ptrdiff_t k = -radius; k < radius; k++) {
            sum += columns[channel + k * channels];
        }
        for (ptrdiff_t i = channel; i < count; i += channels) {
            sums[i] = sum + columns[i + radius * channels];
            sum = sums[i] - columns[i - radius * channels];
        }
    }
}

PXG_INLINE void pxg_sweep_running(const pxg_sweep *sweep, int32_t y, bool first_row) {
    unsigned char *columns = pxg_sweep_columns(sweep);
    const pxg_strip *strip = &sweep->strip;
    int64_t leaving = y - sweep->radius - 1;
    if (first_row) {
        pxg_sweep_gather(sweep, columns, leaving, y + sweep->radius);
    }
    if (first_row && sweep->wide) {
        pxg_strip_replicate(strip, 2, pxg_sweep_middle(sweep));
        pxg_sweep_first_sums((const void *)pxg_sweep_middle(sweep),
                             (ptrdiff_t)(strip->end - strip->first), sweep->radius,
                             sweep->input.shape.channels, sweep->scratch->sums[!sweep->parity]);
    }
    pxg_sweep_over(sweep, sweep->wide ? PXG_PASS_CHANGE : PXG_PASS_SLIDE, columns,
                   y + sweep->radius, pxg_sweep_row(sweep, leaving));
}

/* Asks for the halos of row y, and gives the rest to pxg_sweep_along. */
PXG_INLINE void pxg_sweep_look_ahead(pxg_sweep *sweep, int64_t y) {
    const pxg_strip *strip = &sweep->strip;
    const unsigned char *row = pxg_sweep_row(sweep, y) - strip->start;
    for (size_t at = strip->start; at < strip->first; at += PXG_LINE_BYTES) {
        pxg_prefetch(row + at);
    }
    for (size_t at = strip->end; at < strip->stop + PXG_LINE_BYTES; at += PXG_LINE_BYTES) {
        pxg_prefetch(row + MIN(at, strip->stop - 1));
    }
    sweep->ahead = row + strip->first;
}

/* Fills the rungs above the columns. */
PXG_INLINE void pxg_sweep_climb(const pxg_sweep *sweep) {
    const pxg_fold fold = sweep->fold;
    const pxg_strip *strip = &sweep->strip;
    size_t parts = pxg_fold_parts(fold);
    size_t halo = strip->halo_bytes * parts;
    size_t start = (PXG_SWEEP_MARGIN_BYTES - halo) / PXG_VECTOR_BYTES * PXG_VECTOR_BYTES;
    size_t stop = PXG_SWEEP_MARGIN_BYTES + (strip->end - strip->first) * parts + halo;
    size_t step = strip->pixel_bytes * parts;
    for (int rung = 1; !sweep->known_taps && rung < sweep->ladder->rungs; rung++) {
        stop -= (PXG_LADDER_RADIX - 1) * step;
        for (size_t at = start; at < stop; at += PXG_VECTOR_BYTES) {
            const unsigned char *below = sweep->scratch->rungs[rung - 1] + at;
            pxg_u8v value = pxg_load(below);
            for (size_t k = 1; k < PXG_LADDER_RADIX; k++) {
                value = pxg_fold_combine(fold, value, pxg_load(below + k * step));
            }
            pxg_store(sweep->scratch->rungs[rung] + at, value);
        }
        step *= PXG_LADDER_RADIX;
    }
}

/* Reads the sums of the row above and writes this row's, since a vector may be asked for twice. */
PXG_INLINE pxg_i16v pxg_sweep_wide_means(const pxg_sweep *sweep, size_t index, pxg_i16v changes) {
    pxg_u32v means[2];
    for (int half = 0; half < 2; half++) {
        size_t at = index + (size_t)half * PXG_LANES_32;
        pxg_i32v sums = (pxg_i32v)pxg_load(sweep->scratch->sums[!sweep->parity] + at) +
                        pxg_widen_i16(changes, half);
        pxg_store(sweep->scratch->sums[sweep->parity] + at, (pxg_u8v)sums);
        means[half] = pxg_divide_small(sums, &sweep->divisor);
    }
    return (pxg_i16v)pxg_narrow_to_u16(means[0], means[1]);
}

PXG_INLINE pxg_u8v pxg_sweep_along(const void *context, size_t offset) {
    const pxg_sweep *sweep = context;
    const pxg_fold fold = sweep->fold;
    const unsigned char *centre = pxg_sweep_middle(sweep) + offset * pxg_fold_parts(fold);
    const ptrdiff_t *taps = sweep->ladder->taps;
    int tap_count = sweep->known_taps ? sweep->known_taps : sweep->ladder->tap_count;
    pxg_prefetch(sweep->ahead + offset);
    /* GCC would turn a loop into a copy through the stack, which stalls the loads that follow. */
    const unsigned char *first = centre + taps[0];
    pxg_u8v values[2] = {pxg_load(first),
                         pxg_load(first + (pxg_fold_parts(fold) - 1) * PXG_VECTOR_BYTES)};
    for (int k = 1; k < tap_count; k++) {
        for (size_t part = 0; part < pxg_fold_parts(fold); part++) {
            pxg_u8v value = pxg_load(centre + taps[k] + part * PXG_VECTOR_BYTES);
            values[part] = pxg_fold_combine(fold, values[part], value);
        }
    }
    if (pxg_fold_sums_integers(fold) && !sweep->known_taps && sweep->ladder->has_surplus) {
        const unsigned char *surplus = centre + sweep->ladder->surplus;
        values[0] = pxg_fold_subtract(fold, values[0], pxg_load(surplus));
        values[1] = pxg_fold_subtract(fold, values[1], pxg_load(surplus + PXG_VECTOR_BYTES));
    }
    if (sweep->wide) {
        return pxg_narrow_to_u8(
            pxg_sweep_wide_means(sweep, offset, (pxg_i16v)values[0]),
            pxg_sweep_wide_means(sweep, offset + PXG_LANES_16, (pxg_i16v)values[1]));
    }
    return pxg_fold_finish(fold, values, &sweep->divisor);
}

/* A pxg_rows_function, once `wide` and `known_taps` are given as constants. */
PXG_INLINE void pxg_sweep_rows(pxg_fold fold, bool wide, int known_taps, const pxg_call *call,
                               int32_t first_row, int32_t end_row) {
    const pxg_image output = call->output;
    int32_t ksize = pxg_fold_ksize(call->problem);
    size_t parts = pxg_fold_parts(fold);
    size_t step = (size_t)output.shape.channels * pxg_type_bytes(fold.type) * parts;
    const pxg_ladder ladder = pxg_ladder_of(fold, ksize, (ptrdiff_t)step);
    pxg_sweep sweep = {.fold = fold,
                       .wide = wide,
                       .known_taps = known_taps,
                       .radius = ksize / 2,
                       .ladder = &ladder,
                       .divisor = pxg_fold_divisor(fold, ksize),
                       .input = call->inputs[0],
                       .scratch = call->scratch};
    bool streaming = pxg_stream_pays(output.shape);

    /* Strips are about equally wide, and the wide sums' have more to keep in L1. */
    size_t row_bytes = pxg_shape_row_bytes(output.shape);
    size_t most = wide ? PXG_SWEEP_STRIP_BYTES / 2 : PXG_SWEEP_STRIP_BYTES;
    for (size_t first = 0; first < row_bytes; first = sweep.strip.end) {
        size_t left = row_bytes - first;
        size_t bytes = howmany(left, howmany(left, most) * PXG_LINE_BYTES) * PXG_LINE_BYTES;
        sweep.strip = pxg_strip_of(output.shape, sweep.radius, first, first + MIN(bytes, left));
        for (int32_t y = first_row; y < end_row; y++) {
            sweep.parity = y % 2;
            pxg_sweep_look_ahead(&sweep, y + sweep.radius + 1);
            if (pxg_fold_sums_integers(fold)) {
                pxg_sweep_running(&sweep, y, y == first_row);
            } else {
                pxg_sweep_van_herk(&sweep, y, y == first_row);
            }
            pxg_strip_replicate(&sweep.strip, parts, pxg_sweep_middle(&sweep));
            pxg_sweep_climb(&sweep);
            pxg_strip_write(&sweep.strip, pxg_image_row(&output, y), streaming, pxg_sweep_along,
                            &sweep);
        }
    }
    pxg_stream_finish();
}

#endif
