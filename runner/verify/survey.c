#include "verify/survey.h"

#include "support/memory.h"

#include <float.h>
#include <math.h>
#include <sys/param.h>

static bool holds_byte(const void *row, pxg_type type, size_t index, unsigned char byte) {
    size_t bytes = pxg_type_bytes(type);
    for (size_t i = 0; i < bytes; i++) {
        if (((const unsigned char *)row)[index * bytes + i] != byte) {
            return false;
        }
    }
    return true;
}

static void note_sample(pxg_survey *survey, pxg_sample sample) {
    double error = fabs(sample.actual - sample.expected);
    error = isnan(error) ? INFINITY : error;
    if (survey->count == 0) {
        survey->first = sample;
    }
    if (survey->count == 0 || error > survey->worst_error) {
        survey->worst = sample;
        survey->worst_error = error;
    }
    survey->count++;
    survey->in_channel[sample.channel]++;
    survey->not_finite += isfinite(sample.actual) ? 0 : 1;
    survey->too_high += sample.actual > sample.expected;
}

/* Whether any of the pixel's elements is wrong. */
static bool survey_pixel(pxg_survey *survey, int32_t x, int32_t y) {
    const pxg_comparison *comparison = survey->comparison;
    pxg_type type = comparison->expected.shape.type;
    size_t channels = (size_t)comparison->expected.shape.channels;
    const void *expected = pxg_image_row(&comparison->expected, y);
    const void *actual = pxg_image_row(&comparison->actual, y);
    size_t start = (size_t)x * channels;
    size_t count_before = survey->count;
    for (size_t channel = 0; channel < channels; channel++) {
        size_t i = start + channel;
        if (pxg_rule_admits(&survey->rule, expected, i, actual, i)) {
            continue;
        }
        note_sample(survey, (pxg_sample){x, y, (int32_t)channel, pxg_element_get(expected, type, i),
                                         pxg_element_get(actual, type, i)});
        survey->unwritten += holds_byte(actual, type, i, comparison->poison.device);
        survey->stale += holds_byte(actual, type, i, comparison->poison.host);
        bool sampled = survey->in_channel[channel] <= PXG_SWAP_SAMPLES;
        for (size_t other = 0; sampled && other < channels; other++) {
            survey->taken_from[channel][other] +=
                other != channel &&
                pxg_rule_admits(&survey->rule, expected, start + other, actual, i);
        }
    }
    return survey->count > count_before;
}

/* Counts a wrong pixel, and raises `depths` to its distance from each set of the axis's ends. */
static void note_position(pxg_profile *profile, int32_t position, int32_t depths[PXG_END_SETS]) {
    profile->wrong[position]++;
    profile->first = MIN(profile->first, position);
    profile->last = MAX(profile->last, position);
    int32_t from_near = position + 1;
    int32_t from_far = profile->length - position;
    depths[PXG_NEAR_END] = MAX(depths[PXG_NEAR_END], from_near);
    depths[PXG_FAR_END] = MAX(depths[PXG_FAR_END], from_far);
    depths[PXG_BOTH_ENDS] = MAX(depths[PXG_BOTH_ENDS], MIN(from_near, from_far));
}

static void survey_row(pxg_survey *survey, int32_t y) {
    int32_t across[PXG_END_SETS] = {INT32_MAX};
    int32_t down[PXG_END_SETS] = {INT32_MAX};
    for (int32_t x = 0; x < survey->columns.length; x++) {
        if (survey_pixel(survey, x, y)) {
            survey->pixels++;
            note_position(&survey->columns, x, across);
            note_position(&survey->rows, y, down);
            survey->in_quarter[y >= survey->rows.length / 2][x >= survey->columns.length / 2] =
                true;
        }
    }
    for (size_t sides = 0; sides < PXG_END_SETS; sides++) {
        for (size_t ends = 0; ends < PXG_END_SETS; ends++) {
            int32_t depth = MIN(across[sides], down[ends]);
            survey->band_depth[sides][ends] = MAX(survey->band_depth[sides][ends], depth);
        }
    }
    int32_t from_corner = MAX(across[PXG_BOTH_ENDS], down[PXG_BOTH_ENDS]);
    survey->corner_depth = MAX(survey->corner_depth, from_corner);
}

static pxg_profile empty_profile(int32_t length) {
    return (pxg_profile){
        .length = length, .wrong = pxg_alloc((size_t)length, sizeof(int32_t)), .first = length};
}

pxg_survey pxg_survey_take(const pxg_comparison *comparison) {
    pxg_shape shape = comparison->expected.shape;
    pxg_survey survey = {.comparison = comparison,
                         .rule = pxg_rule_of(comparison),
                         .elements = pxg_shape_row_elements(shape) * (size_t)shape.height,
                         .columns = empty_profile(shape.width),
                         .rows = empty_profile(shape.height)};
    for (int32_t y = 0; y < shape.height; y++) {
        if (!pxg_row_passes(comparison, &survey.rule, y, NULL)) {
            survey_row(&survey, y);
        }
    }
    return survey;
}

void pxg_survey_free(pxg_survey *survey) {
    free(survey->columns.wrong);
    free(survey->rows.wrong);
}

typedef struct {
    char text[32];
} digits;

/* Nine digits tell any two floats apart, and ten any two integers. */
static digits digits_of(double value, pxg_type type) {
    digits result;
    (void)snprintf(result.text, sizeof result.text, "%.*g",
                   type == PXG_F32 ? FLT_DECIMAL_DIG : FLT_DECIMAL_DIG + 1,
                   isnan(value) ? NAN : value);
    return result;
}

static json_t *value_json(double value, pxg_type type) {
    if (type != PXG_F32) {
        return json_integer((json_int_t)value);
    }
    digits shown = digits_of(value, type);
    return isfinite(value) ? json_real(strtod(shown.text, NULL)) : json_string(shown.text);
}

static json_t *sample_json(pxg_sample sample, pxg_type type) {
    return json_pack("{si si si so so}", "x", sample.x, "y", sample.y, "channel", sample.channel,
                     "expected", value_json(sample.expected, type), "actual",
                     value_json(sample.actual, type));
}

json_t *pxg_survey_failure(const pxg_survey *survey, const char *pattern, const char *finding) {
    pxg_shape shape = survey->comparison->expected.shape;
    pxg_sample first = survey->first;
    char *message = pxg_format("%s; %s (%d, %d)", finding, survey->count > 1 ? "first at" : "at",
                               first.x, first.y);
    if (shape.channels > 1) {
        pxg_append(&message, " channel %d", first.channel);
    }
    pxg_append(&message, ", expected %s, got %s", digits_of(first.expected, shape.type).text,
               digits_of(first.actual, shape.type).text);
    json_t *failure =
        json_pack("{ss ss sI sI so so}", "pattern", pattern, "message", message, "count",
                  (json_int_t)survey->count, "elements", (json_int_t)survey->elements, "first",
                  sample_json(first, shape.type), "worst", sample_json(survey->worst, shape.type));
    free(message);
    return failure;
}
