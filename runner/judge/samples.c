#include "judge/samples.h"

#include "judge/statistics.h"
#include "support/memory.h"

void pxg_samples_add(pxg_samples *samples, double value) {
    samples->values = pxg_grow(samples->values, samples->count, sizeof value);
    samples->values[samples->count++] = value;
}

double pxg_samples_median(const pxg_samples *samples) {
    return pxg_median(samples->values, samples->count);
}

pxg_samples pxg_samples_from_json(const json_t *numbers) {
    pxg_samples samples = {0};
    for (size_t i = 0; i < json_array_size(numbers); i++) {
        pxg_samples_add(&samples, json_number_value(json_array_get(numbers, i)));
    }
    return samples;
}
