#include "verify/compare.h"

#include "support/memory.h"
#include "support/parallel.h"
#include "verify/survey.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum {
    FEWEST_FOR_BIAS = 4096,
    /* By Hoeffding's inequality, the mean of independent errors strays this many times their
     * largest over the root of their count in under one comparison in 10^7. */
    BIAS_MARGIN = 6,
};

static json_t *explain_wrong(const pxg_comparison *comparison) {
    pxg_survey survey = pxg_survey_take(comparison);
    char *finding = pxg_format("%zu of %zu elements %s wrong", survey.count, survey.elements,
                               survey.count > 1 ? "are" : "is");
    const char *pattern = pxg_survey_diagnose(&survey, &finding);
    json_t *failure = pxg_survey_failure(&survey, pattern, finding);
    free(finding);
    pxg_survey_free(&survey);
    return failure;
}

static json_t *explain_bias(const pxg_comparison *comparison, double mean) {
    pxg_comparison exact = *comparison;
    exact.bound = (pxg_bound){0};
    pxg_survey survey = pxg_survey_take(&exact);
    char *finding = pxg_format("%zu of %zu elements differ, each within the tolerance, but their "
                               "mean error of %+.3g is beyond the bias of %g allowed",
                               survey.count, survey.elements, mean, comparison->bias);
    json_t *failure = pxg_survey_failure(&survey, "bias", finding);
    free(finding);
    pxg_survey_free(&survey);
    return failure;
}

json_t *pxg_comparison_run(const pxg_comparison *comparison) {
    pxg_shape shape = comparison->expected.shape;
    double elements = (double)pxg_shape_row_elements(shape) * shape.height;
    bool checks_bias = comparison->bias >= 0 && elements >= FEWEST_FOR_BIAS;
    pxg_drift drift = {0};
    if (!pxg_image_passes(comparison, checks_bias ? &drift : NULL)) {
        return explain_wrong(comparison);
    }
    double mean = drift.sum / elements;
    double chance = BIAS_MARGIN * drift.largest / sqrt(elements);
    return checks_bias && fabs(mean) > comparison->bias + chance ? explain_bias(comparison, mean)
                                                                 : NULL;
}

typedef struct {
    const pxg_image *image;
    double peaks[PXG_MAX_PARTS];
} peak_search;

/* Magnitudes are in the order of their bits, and integer maxima vectorise. */
static double peak_of_floats(const float *row, size_t count) {
    enum { INFINITY_BITS = 0x7F800000 };
    int32_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        int32_t bits = 0;
        memcpy(&bits, &row[i], sizeof bits);
        bits &= INT32_MAX;
        bits &= -(bits < INFINITY_BITS);
        highest = MAX(highest, bits);
    }
    float peak = 0;
    memcpy(&peak, &highest, sizeof peak);
    return peak;
}

static double peak_of_row(const void *row, pxg_type type, size_t count) {
    if (type == PXG_F32) {
        return peak_of_floats(row, count);
    }
    double peak = 0;
    for (size_t i = 0; i < count; i++) {
        double magnitude = fabs(pxg_element_get(row, type, i));
        peak = MAX(peak, magnitude);
    }
    return peak;
}

static void search_rows(void *context, size_t part, int32_t first, int32_t end) {
    peak_search *job = context;
    pxg_shape shape = job->image->shape;
    double peak = 0;
    for (int32_t y = first; y < end; y++) {
        peak = fmax(peak, peak_of_row(pxg_image_row(job->image, y), shape.type,
                                      pxg_shape_row_elements(shape)));
    }
    job->peaks[part] = peak;
}

double pxg_image_peak(const pxg_image *image) {
    peak_search job = {.image = image};
    pxg_parallel_rows(image->shape.height, pxg_shape_bytes(image->shape), search_rows, &job);
    double peak = 0;
    for (size_t part = 0; part < PXG_MAX_PARTS; part++) {
        peak = fmax(peak, job.peaks[part]);
    }
    return peak;
}
