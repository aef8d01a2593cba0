/* The rule by which an element passes, and the fast pass over a whole image. */
#ifndef PXG_VERIFY_RULE_H
#define PXG_VERIFY_RULE_H

#include "verify/compare.h"

/* A comparison's bound, made ready for inner loops. */
typedef struct {
    pxg_type type;
    bool exact;
    float absolute;
    float relative;
    float of_binade; /* the ulps, as a share of the power of two at or below the expected value */
    const float *allowances; /* NULL, or an absolute bound for each element from `origin` on */
    const float *origin;
} pxg_rule;

pxg_rule pxg_rule_of(const pxg_comparison *comparison);

/* Whether element `actual_index` of one row may stand for element `index` of `expected`, which is a
 * row of the comparison's. */
bool pxg_rule_admits(const pxg_rule *rule, const void *expected, size_t index, const void *actual,
                     size_t actual_index);

/* The signed errors of elements that passed. */
typedef struct {
    double sum;
    double largest; /* magnitude */
} pxg_drift;

/* Whether all of row `y` passes. If so, its errors are added to `drift`, unless that is NULL. */
bool pxg_row_passes(const pxg_comparison *comparison, const pxg_rule *rule, int32_t y,
                    pxg_drift *drift);

/* The same for every row, on all cores. */
bool pxg_image_passes(const pxg_comparison *comparison, pxg_drift *drift);

#endif
