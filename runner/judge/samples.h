/* A list of numbers that grows. It starts zeroed, and its owner frees `values`. */
#ifndef PXG_JUDGE_SAMPLES_H
#define PXG_JUDGE_SAMPLES_H

#include <jansson.h>

typedef struct {
    double *values;
    size_t count;
} pxg_samples;

void pxg_samples_add(pxg_samples *samples, double value);
double pxg_samples_median(const pxg_samples *samples);
pxg_samples pxg_samples_from_json(const json_t *numbers);

#endif
