#include "verify/rule.h"

#include "support/parallel.h"

#include <float.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

enum {
    EXPONENT_BITS = 0x7F800000,
    SIGN_BIT_16 = 0x8000,
    BLOCK = 1 << 14, /* elements: so few that the sum of their 16-bit errors fits 32 bits */
};

pxg_rule pxg_rule_of(const pxg_comparison *comparison) {
    pxg_bound bound = comparison->bound;
    pxg_type type = comparison->expected.shape.type;
    double smallest_step = type == PXG_F32 ? FLT_TRUE_MIN : 1;
    double absolute = fmax(fmax(bound.absolute, bound.of_input_peak * comparison->input_peak),
                           floor(bound.ulps) * smallest_step);
    return (pxg_rule){.type = type,
                      .exact = bound.absolute == 0 && bound.relative == 0 && bound.ulps == 0 &&
                               bound.of_input_peak == 0 && !bound.by_element,
                      .absolute =
                          (float)fmin(type == PXG_F32 ? absolute : floor(absolute), FLT_MAX),
                      .relative = (float)bound.relative,
                      .of_binade = type == PXG_F32 ? (float)bound.ulps * FLT_EPSILON : 0,
                      .allowances = bound.by_element ? comparison->allowances : NULL,
                      .origin = comparison->expected.data};
}

static const float *allowances_of(const pxg_rule *rule, const float *expected) {
    return rule->allowances + (expected - rule->origin);
}

static inline int is_allowed(float allowance, float expected, float actual) {
    return (fabsf(actual - expected) <= allowance) | (allowance > FLT_MAX);
}

static inline int32_t bits_of_float(float value) {
    int32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float float_of_bits(int32_t bits) {
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Has no branches, so that loops over it vectorise. */
static inline int is_near(const pxg_rule *rule, float expected, float actual) {
    float binade = float_of_bits(bits_of_float(expected) & EXPONENT_BITS);
    float error = fabsf(actual - expected);
    int within = (error <= rule->absolute) | (error <= rule->relative * fabsf(expected)) |
                 (error <= rule->of_binade * binade);
    int same = (actual == expected) | ((isnan(actual) != 0) & (isnan(expected) != 0));
    int flushed = (actual == 0) & (binade == 0);
    return (within & (error <= FLT_MAX)) | same | flushed;
}

bool pxg_rule_admits(const pxg_rule *rule, const void *expected, size_t index, const void *actual,
                     size_t actual_index) {
    if (rule->exact && rule->type == PXG_F32) {
        return memcmp((const char *)expected + index * sizeof(float),
                      (const char *)actual + actual_index * sizeof(float), sizeof(float)) == 0;
    }
    double wanted = pxg_element_get(expected, rule->type, index);
    double found = pxg_element_get(actual, rule->type, actual_index);
    if (rule->allowances &&
        is_allowed(allowances_of(rule, expected)[index], (float)wanted, (float)found)) {
        return true;
    }
    return rule->type == PXG_F32 ? is_near(rule, (float)wanted, (float)found)
                                 : fabs(found - wanted) <=
                                       fmaxf(rule->absolute, rule->relative * (float)fabs(wanted));
}

static void add_drift(pxg_drift *total, pxg_drift more) {
    if (total) {
        total->sum += more.sum;
        total->largest = MAX(total->largest, more.largest);
    }
}

/* Errors that are not finite count as none. Magnitudes are in the order of their bits. */
static pxg_drift drift_of_floats(const float *expected, const float *actual, size_t count) {
    double sum = 0;
    int32_t highest = 0;
#pragma omp simd reduction(+ : sum) reduction(max : highest)
    for (size_t i = 0; i < count; i++) {
        int32_t error = bits_of_float(actual[i] - expected[i]);
        int32_t magnitude = error & INT32_MAX;
        int32_t finite = -(magnitude < EXPONENT_BITS);
        highest = MAX(highest, magnitude & finite);
        sum += float_of_bits(error & finite);
    }
    return (pxg_drift){sum, float_of_bits(highest)};
}

static bool floats_pass(const pxg_rule *rule, const float *expected, const float *actual,
                        size_t count, pxg_drift *drift) {
    int all = 1;
    if (rule->allowances) {
        const float *allowances = allowances_of(rule, expected);
        for (size_t i = 0; i < count; i++) {
            all &= is_near(rule, expected[i], actual[i]) |
                   is_allowed(allowances[i], expected[i], actual[i]);
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            all &= is_near(rule, expected[i], actual[i]);
        }
    }
    if (drift) {
        add_drift(drift, drift_of_floats(expected, actual, count));
    }
    return all;
}

static pxg_drift drift_of_u8(const uint8_t *expected, const uint8_t *actual, size_t count) {
    int32_t sum = 0;
    uint8_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t high = MAX(expected[i], actual[i]);
        uint8_t low = MIN(expected[i], actual[i]);
        uint8_t error = (uint8_t)(high - low);
        largest = MAX(largest, error);
        sum += (int16_t)(actual[i] - expected[i]);
    }
    return (pxg_drift){sum, largest};
}

/* `sign` is the sign bit of a signed type: flipped, it leaves differences as they are. */
static pxg_drift drift_of_16(const uint16_t *expected, const uint16_t *actual, size_t count,
                             uint16_t sign) {
    int32_t sum = 0;
    int32_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        int32_t error = (actual[i] ^ sign) - (expected[i] ^ sign);
        largest = MAX(largest, MAX(error, -error));
        sum += error;
    }
    return (pxg_drift){sum, largest};
}

static pxg_drift drift_of_u32(const uint32_t *expected, const uint32_t *actual, size_t count) {
    pxg_drift drift = {0};
    for (size_t i = 0; i < count; i++) {
        double error = (double)actual[i] - expected[i];
        add_drift(&drift, (pxg_drift){error, fabs(error)});
    }
    return drift;
}

static pxg_drift drift_of(pxg_type type, const void *expected, const void *actual, size_t count) {
    if (type == PXG_U8) {
        return drift_of_u8(expected, actual, count);
    }
    return type == PXG_U32
               ? drift_of_u32(expected, actual, count)
               : drift_of_16(expected, actual, count, type == PXG_S16 ? SIGN_BIT_16 : 0);
}

static bool integers_pass(const pxg_rule *rule, const void *expected, const void *actual,
                          size_t count, pxg_drift *drift) {
    for (size_t start = 0; start < count; start += BLOCK) {
        size_t length = MIN(count - start, BLOCK);
        size_t offset = start * pxg_type_bytes(rule->type);
        pxg_drift block = drift_of(rule->type, (const char *)expected + offset,
                                   (const char *)actual + offset, length);
        for (size_t i = start; block.largest > rule->absolute && i < start + length; i++) {
            if (!pxg_rule_admits(rule, expected, i, actual, i)) {
                return false;
            }
        }
        add_drift(drift, block);
    }
    return true;
}

bool pxg_row_passes(const pxg_comparison *comparison, const pxg_rule *rule, int32_t y,
                    pxg_drift *drift) {
    pxg_shape shape = comparison->expected.shape;
    const void *expected = pxg_image_row(&comparison->expected, y);
    const void *actual = pxg_image_row(&comparison->actual, y);
    if (memcmp(expected, actual, pxg_shape_row_bytes(shape)) == 0) {
        return true;
    }
    if (rule->exact) {
        return false;
    }
    size_t count = pxg_shape_row_elements(shape);
    return shape.type == PXG_F32 ? floats_pass(rule, expected, actual, count, drift)
                                 : integers_pass(rule, expected, actual, count, drift);
}

typedef struct {
    const pxg_comparison *comparison;
    bool wants_drift;
    bool failed[PXG_MAX_PARTS];
    pxg_drift drifts[PXG_MAX_PARTS];
} scan;

static void scan_rows(void *context, size_t part, int32_t first, int32_t end) {
    scan *job = context;
    pxg_rule rule = pxg_rule_of(job->comparison);
    pxg_drift drift = {0};
    bool passes = true;
    for (int32_t y = first; y < end && passes; y++) {
        passes = pxg_row_passes(job->comparison, &rule, y, job->wants_drift ? &drift : NULL);
    }
    job->failed[part] = !passes;
    job->drifts[part] = drift;
}

bool pxg_image_passes(const pxg_comparison *comparison, pxg_drift *drift) {
    pxg_shape shape = comparison->expected.shape;
    scan job = {.comparison = comparison, .wants_drift = drift != NULL};
    pxg_parallel_rows(shape.height, pxg_shape_bytes(shape), scan_rows, &job);
    for (size_t part = 0; part < PXG_MAX_PARTS; part++) {
        if (job.failed[part]) {
            return false;
        }
        add_drift(drift, job.drifts[part]);
    }
    return true;
}
