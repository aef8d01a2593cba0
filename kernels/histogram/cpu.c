/* Byte i of a row is counted in table i % tables, so that equal neighbours do not wait for each
 * other's increment. */
#include "common/isa.h"
#include "common/vector.h"
#include "histogram/histogram.h"

#include <endian.h>

enum {
    BYTES_PER_THREAD = 16 << 10,
    MOST_TABLES = 12,
    TABLE_PITCH = PXG_HISTOGRAM_BINS + 16, /* no two tables are a page apart */
    STEP_BYTES = 48,                       /* whole words, and a multiple of any count of tables */
};

typedef struct {
    uint32_t counts[PXG_HISTOGRAM_BINS * PXG_MAX_CHANNELS];
    uint32_t tables[MOST_TABLES][TABLE_PITCH];
} scratch;

PXG_INLINE void count_run(uint32_t (*restrict tables)[TABLE_PITCH], size_t table_count,
                          const uint8_t *restrict run, size_t bytes) {
    size_t done = 0;
    for (; done + STEP_BYTES <= bytes; done += STEP_BYTES) {
#pragma GCC unroll 12
        for (size_t at = 0; at < STEP_BYTES; at += sizeof(uint32_t)) {
            uint32_t word = 0;
            memcpy(&word, run + done + at, sizeof word);
            word = le32toh(word);
#pragma GCC unroll 4
            for (size_t i = 0; i < sizeof word; i++) {
                tables[(at + i) % table_count][word >> (8 * i) & UINT8_MAX]++;
            }
        }
    }
    for (; done < bytes; done++) {
        tables[done % table_count][run[done]]++;
    }
}

PXG_INLINE void count_rows(const pxg_call *call, int32_t first, int32_t end, size_t table_count) {
    const pxg_image *input = &call->inputs[0];
    size_t channels = (size_t)input->shape.channels;
    size_t bytes = pxg_shape_row_bytes(input->shape);
    if (input->pitch_bytes == bytes) {
        bytes *= (size_t)(end - first);
        end = first + 1;
    }
    scratch *own = call->scratch;
    memset(own->tables, 0, table_count * sizeof own->tables[0]);
    for (int32_t y = first; y < end; y++) {
        count_run(own->tables, table_count, pxg_image_row(input, y), bytes);
    }
    for (size_t table = table_count - 1; table >= channels; table--) {
        for (size_t bin = 0; bin < PXG_HISTOGRAM_BINS; bin++) {
            own->tables[table - channels][bin] += own->tables[table][bin];
        }
    }
    for (size_t channel = 0; channel < channels; channel++) {
        for (size_t bin = 0; bin < PXG_HISTOGRAM_BINS; bin++) {
            own->counts[bin * channels + channel] = own->tables[channel][bin];
        }
    }
}

static void rows_in_8_tables(const pxg_call *call, int32_t first, int32_t end) {
    count_rows(call, first, end, 8);
}

static void rows_in_12_tables(const pxg_call *call, int32_t first, int32_t end) {
    count_rows(call, first, end, MOST_TABLES);
}

pxg_status PXG_ISA_NAME(pxg_histogram_cpu)(const pxg_problem *problem, pxg_cpu_code *code,
                                           pxg_error *error) {
    (void)error;
    code->rows = problem->input.channels == 3 ? rows_in_12_tables : rows_in_8_tables;
    code->gather = pxg_histogram_gather;
    code->scratch_bytes = sizeof(scratch);
    code->rows_per_thread = (int32_t)(BYTES_PER_THREAD / pxg_shape_row_bytes(problem->input)) + 1;
    return PXG_OK;
}
