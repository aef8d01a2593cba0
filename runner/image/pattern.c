/* Every element follows from the seed and its own position in integer arithmetic, so neither the
 * machine, the pitch nor the number of threads can change it. */
#include "image/image.h"

#include "support/parallel.h"

#include <endian.h>
#include <string.h>
#include <sys/param.h>

typedef enum { NOISE, GRADIENT, CHECKER, EXTREMES, MUTED, PATTERN_COUNT } pattern_kind;

const char *const pxg_pattern_names[PATTERN_COUNT + 1] = {[NOISE] = "noise",
                                                          [GRADIENT] = "gradient",
                                                          [CHECKER] = "checker",
                                                          [EXTREMES] = "extremes",
                                                          [MUTED] = "muted"};

typedef enum { ACROSS, DOWN, AXIS_COUNT } axis;

enum {
    RUN_PERIOD = 1021, /* a prime, so that `extremes` repeats with no tile size */
    LANES = 96,        /* elements: whole pixels and whole vectors at every channel count */
    STRIP = 32 * LANES,
};

static const uint32_t HALF_TURN = 1U << 31;

typedef struct {
    pattern_kind kind;
    const pxg_image *image;
    uint64_t keys[AXIS_COUNT][PXG_MAX_CHANNELS];
    bool runs[AXIS_COUNT][PXG_MAX_CHANNELS][RUN_PERIOD];
} pattern;

/* Word number `index` of the SplitMix64 sequence that starts at `key`. */
static uint64_t random_word(uint64_t key, uint64_t index) {
    uint64_t word = key + (index + 1) * 0x9E3779B97F4A7C15U;
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9U;
    word = (word ^ (word >> 27)) * 0x94D049BB133111EBU;
    return word ^ (word >> 31);
}

static void fill_random_bytes(unsigned char *row, size_t bytes, uint64_t key) {
    size_t words = bytes / sizeof(uint64_t);
    for (size_t i = 0; i < words; i++) {
        uint64_t word = htole64(random_word(key, i));
        memcpy(row + i * sizeof word, &word, sizeof word);
    }
    uint64_t last = htole64(random_word(key, words));
    memcpy(row + words * sizeof last, &last, bytes % sizeof last);
}

/* Into the middle half of the range, from where no resampling filter overshoots it. */
static void mute(void *row, pxg_type type, size_t elements) {
    for (size_t i = 0; type == PXG_U8 && i < elements; i++) {
        ((uint8_t *)row)[i] = (uint8_t)(((uint8_t *)row)[i] / 2 + 0x40);
    }
    for (size_t i = 0; type == PXG_U16 && i < elements; i++) {
        ((uint16_t *)row)[i] = (uint16_t)(((uint16_t *)row)[i] / 2 + 0x4000);
    }
    for (size_t i = 0; type == PXG_F32 && i < elements; i++) {
        ((float *)row)[i] = ((float *)row)[i] / 2 + 0.25F;
    }
}

static void fill_noise(void *context, size_t part, int32_t first, int32_t end) {
    (void)part;
    const pattern *self = context;
    pxg_shape shape = self->image->shape;
    size_t elements = pxg_shape_row_elements(shape);
    for (int32_t y = first; y < end; y++) {
        void *row = pxg_image_row(self->image, y);
        fill_random_bytes(row, pxg_shape_row_bytes(shape),
                          random_word(self->keys[DOWN][0], (uint64_t)y));
        if (shape.type == PXG_U16) {
            for (size_t i = 0; i < elements; i++) {
                ((uint16_t *)row)[i] = le16toh(((uint16_t *)row)[i]);
            }
        } else if (shape.type == PXG_F32) {
            for (size_t i = 0; i < elements; i++) {
                uint32_t bits = 0;
                memcpy(&bits, (float *)row + i, sizeof bits);
                ((float *)row)[i] = (float)(int32_t)(le32toh(bits) >> 8) * 0x1p-24F;
            }
        }
        if (self->kind == MUTED) {
            mute(row, shape.type, elements);
        }
    }
}

/* Short runs come first, so that a small image has some; the longest cover the largest window. */
static void lay_runs(bool *runs, uint64_t key) {
    static const size_t shortest[] = {1, 1, 2, 1, 3, 5, 2, 9, 17, 4, 64, 64, 33};
    size_t position = 0;
    for (size_t run = 0; position < RUN_PERIOD; run++) {
        size_t length = shortest[run % PXG_COUNT(shortest)];
        length += (size_t)(random_word(key, run) % (length + 1));
        for (size_t end = MIN(position + length, RUN_PERIOD); position < end; position++) {
            runs[position] = ((run ^ key) & 1) != 0;
        }
    }
}

/* The other patterns are triangle waves. An element's phase is its column's plus its row's; the
 * wave is lowest at 0 and highest at half a turn, so adding half a turn inverts it. */
static uint32_t phase_at(const pattern *self, axis along, size_t channel, size_t position) {
    enum { SMALLEST_CELL = 4, CELL_SIZES = 5, TINT_SHIFT = 26 };
    uint64_t key = self->keys[along][channel];
    if (self->kind == GRADIENT) {
        pxg_shape shape = self->image->shape;
        uint32_t step = HALF_TURN / (uint32_t)(along == ACROSS ? shape.width : shape.height);
        size_t slope = along == ACROSS ? channel + 2 : PXG_MAX_CHANNELS + 1 - channel;
        return (uint32_t)(key + (uint64_t)position * step * slope);
    }
    if (self->kind == CHECKER) {
        uint64_t cell = SMALLEST_CELL + self->keys[ACROSS][0] % CELL_SIZES + channel;
        uint32_t tint = (uint32_t)(channel << TINT_SHIFT | key >> (64 - TINT_SHIFT));
        return tint + ((position + key % cell) / cell % 2 ? HALF_TURN : 0);
    }
    return self->runs[along][channel][position % RUN_PERIOD] ? HALF_TURN : 0;
}

/* From 0 to 2^31 - 1. */
static int32_t wave(uint32_t phase) {
    return (int32_t)(phase ^ (0U - (phase >> 31)));
}

static void store_waves(void *restrict target, pxg_type type, const uint32_t *columns,
                        const uint32_t *row, size_t count) {
    if (type == PXG_U8) {
        for (size_t i = 0; i < count; i++) {
            ((uint8_t *)target)[i] = (uint8_t)(wave(columns[i] + row[i]) >> 23);
        }
    } else if (type == PXG_U16) {
        for (size_t i = 0; i < count; i++) {
            ((uint16_t *)target)[i] = (uint16_t)(wave(columns[i] + row[i]) >> 15);
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            ((float *)target)[i] = (float)wave(columns[i] + row[i]) * 0x1p-31F;
        }
    }
}

static void fill_strip_row(const pattern *self, int32_t y, size_t start, size_t count,
                           const uint32_t *columns) {
    pxg_shape shape = self->image->shape;
    uint32_t lanes[LANES] = {0};
    for (size_t channel = 0; channel < (size_t)shape.channels; channel++) {
        uint32_t phase = phase_at(self, DOWN, channel, (size_t)y);
        for (size_t i = channel; i < LANES; i += (size_t)shape.channels) {
            lanes[i] = phase;
        }
    }
    unsigned char *row = pxg_image_row(self->image, y);
    for (size_t i = 0; i < count; i += LANES) {
        store_waves(row + (start + i) * pxg_type_bytes(shape.type), shape.type, columns + i, lanes,
                    MIN(count - i, LANES));
    }
}

/* Works down strips whose columns' phases stay in the first-level cache. */
static void fill_waves(void *context, size_t part, int32_t first, int32_t end) {
    (void)part;
    const pattern *self = context;
    size_t channels = (size_t)self->image->shape.channels;
    size_t elements = pxg_shape_row_elements(self->image->shape);
    uint32_t columns[STRIP] = {0};
    for (size_t start = 0; start < elements; start += STRIP) {
        size_t count = MIN(elements - start, STRIP);
        for (size_t i = 0; i < count; i++) {
            columns[i] = phase_at(self, ACROSS, i % channels, (start + i) / channels);
        }
        for (int32_t y = first; y < end; y++) {
            fill_strip_row(self, y, start, count, columns);
        }
    }
}

pxg_status pxg_pattern_fill(const char *name, uint64_t seed, const pxg_image *image,
                            pxg_error *error) {
    pattern self = {.kind = NOISE, .image = image};
    while (self.kind < PATTERN_COUNT && strcmp(name, pxg_pattern_names[self.kind]) != 0) {
        self.kind++;
    }
    if (self.kind == PATTERN_COUNT) {
        return pxg_fail(error,
                        "no pattern is named '%s'; use noise, gradient, checker, extremes or muted",
                        name);
    }
    for (size_t along = 0; along < AXIS_COUNT; along++) {
        for (size_t channel = 0; channel < (size_t)image->shape.channels; channel++) {
            self.keys[along][channel] = random_word(random_word(seed, along), channel);
            if (self.kind == EXTREMES) {
                lay_runs(self.runs[along][channel], self.keys[along][channel]);
            }
        }
    }
    pxg_parallel_rows(image->shape.height, pxg_shape_bytes(image->shape),
                      self.kind == NOISE || self.kind == MUTED ? fill_noise : fill_waves, &self);
    return PXG_OK;
}
