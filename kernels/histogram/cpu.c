/* Counting is bound by its stores. Byte i of a row goes to table i % TABLES, so that equal
 * neighbours do not wait for each other. In a large range, two neighbours share one store, to a
 * table of all pairs of values. */
#include "common/isa.h"
#include "common/vector.h"
#include "histogram/histogram.h"

#include <endian.h>
#include <limits.h>

enum {
    BINS = PXG_HISTOGRAM_BINS,
    BYTES_PER_THREAD = 16 << 10,
    PAIRS_FROM_BYTES = 96 << 10, /* less does not repay clearing and adding up their table */
    TABLES = 12,                 /* a multiple of every channel count */
    TABLE_PITCH = BINS + 16,     /* no two tables are a page apart */
    STEP_BYTES = 4 * TABLES,
};

typedef struct {
    uint32_t counts[BINS * PXG_MAX_CHANNELS];
    uint32_t tables[TABLES][TABLE_PITCH];
    /* At 256 * second + first, modulo 256: what wraps goes to the first two tables. */
    uint8_t pairs[BINS * BINS];
} scratch;

static void count_singles(scratch *restrict own, const uint8_t *restrict run, size_t bytes) {
    size_t done = 0;
    for (; done + TABLES <= bytes; done += TABLES) {
#pragma GCC unroll 12
        for (size_t i = 0; i < TABLES; i++) {
            own->tables[i][run[done + i]]++;
        }
    }
    for (size_t i = 0; done + i < bytes; i++) {
        own->tables[i][run[done + i]]++;
    }
}

/* The low `group` bytes of `word`, from byte `at` of a step: a pair, and then singles. */
PXG_INLINE void count_group(scratch *restrict own, uint64_t word, size_t at, size_t group) {
    uint16_t pair = (uint16_t)word;
    if (__builtin_expect(++own->pairs[pair] == 0, false)) {
        own->tables[0][pair % BINS] += UINT8_MAX + 1;
        own->tables[1][pair / BINS] += UINT8_MAX + 1;
    }
    for (size_t i = sizeof pair; i < group; i++) {
        own->tables[(at + i) % TABLES][(uint8_t)(word >> i * CHAR_BIT)]++;
    }
}

/* Groups are whole pixels. They are read a word at a time, which leaves the loads to the counts. */
PXG_INLINE void count_pairs(scratch *restrict own, const uint8_t *restrict run, size_t bytes,
                            size_t group) {
    const size_t used = sizeof(uint64_t) / group * group; /* of a word */
    for (; bytes >= STEP_BYTES + sizeof(uint64_t) - used; run += STEP_BYTES, bytes -= STEP_BYTES) {
        /* In a flat area, each increment of the one pair would wait for the last. */
        if (memcmp(run, run + TABLES, sizeof(uint64_t)) == 0 &&
            memcmp(run, run + TABLES, STEP_BYTES - TABLES) == 0) {
#pragma GCC unroll 12
            for (size_t i = 0; i < TABLES; i++) {
                own->tables[i][run[i]] += STEP_BYTES / TABLES;
            }
            continue;
        }
#pragma GCC unroll 8
        for (size_t at = 0; at < STEP_BYTES; at += used) {
            uint64_t word = 0;
            memcpy(&word, run + at, sizeof word);
#pragma GCC unroll 4
            for (size_t i = 0; i < used; i += group) {
                count_group(own, le64toh(word) >> i * CHAR_BIT, at + i, group);
            }
        }
    }
    count_singles(own, run, bytes);
}

static void add_up_pairs(scratch *own) {
    uint16_t firsts[BINS] = {0};
    for (size_t second = 0; second < BINS; second++) {
        uint16_t sum = 0;
#pragma omp simd reduction(+ : sum)
        for (size_t first = 0; first < BINS; first++) {
            firsts[first] += own->pairs[second * BINS + first];
            sum += own->pairs[second * BINS + first];
        }
        own->tables[1][second] += sum;
    }
    for (size_t first = 0; first < BINS; first++) {
        own->tables[0][first] += firsts[first];
    }
}

static void add_up_tables(scratch *own, size_t channels) {
    for (size_t table = TABLES - 1; table >= channels; table--) {
        for (size_t bin = 0; bin < BINS; bin++) {
            own->tables[table - channels][bin] += own->tables[table][bin];
        }
    }
    for (size_t channel = 0; channel < channels; channel++) {
        for (size_t bin = 0; bin < BINS; bin++) {
            own->counts[bin * channels + channel] = own->tables[channel][bin];
        }
    }
}

static void histogram_rows(const pxg_call *call, int32_t first, int32_t end) {
    const pxg_image *input = &call->inputs[0];
    size_t channels = (size_t)input->shape.channels;
    size_t bytes = pxg_shape_row_bytes(input->shape);
    bool in_pairs = bytes * (size_t)(end - first) >= PAIRS_FROM_BYTES;
    if (input->pitch_bytes == bytes) {
        bytes *= (size_t)(end - first);
        end = first + 1;
    }
    scratch *own = memset(call->scratch, 0, in_pairs ? sizeof *own : offsetof(scratch, pairs));
    for (int32_t y = first; y < end; y++) {
        const uint8_t *run = pxg_image_row(input, y);
        if (!in_pairs) {
            count_singles(own, run, bytes);
        } else if (channels == 4) {
            count_pairs(own, run, bytes, 4);
        } else if (channels == 3) {
            count_pairs(own, run, bytes, 3);
        } else {
            count_pairs(own, run, bytes, 2);
        }
    }
    if (in_pairs) {
        add_up_pairs(own);
    }
    add_up_tables(own, channels);
}

pxg_status PXG_ISA_NAME(pxg_histogram_cpu)(const pxg_problem *problem, pxg_cpu_code *code,
                                           pxg_error *error) {
    (void)error;
    code->rows = histogram_rows;
    code->gather = pxg_histogram_gather;
    code->scratch_bytes = sizeof(scratch);
    code->rows_per_thread = (int32_t)(BYTES_PER_THREAD / pxg_shape_row_bytes(problem->input)) + 1;
    return PXG_OK;
}
