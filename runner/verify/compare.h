/* Compares an output with the reference, and explains a difference. */
#ifndef PXG_VERIFY_COMPARE_H
#define PXG_VERIFY_COMPARE_H

#include "verify/frame.h"

typedef struct {
    pxg_image expected;
    pxg_image actual;
    pxg_bound bound;
    double input_peak;
    const float *allowances; /* for a bound by element; laid out like `expected` */
    double bias;             /* the largest mean signed error; negative when unchecked */
    pxg_poison poison;
} pxg_comparison;

/* NULL when every element passes; otherwise a new `failure` (docs/results.md). */
json_t *pxg_comparison_run(const pxg_comparison *comparison);

/* Saves a u8 picture that shows where elements fail, however few they are and however slightly. */
pxg_status pxg_comparison_save_difference(const pxg_comparison *comparison, const char *png_path,
                                          pxg_error *error);

/* The largest magnitude among the finite elements. */
double pxg_image_peak(const pxg_image *image);

#endif
