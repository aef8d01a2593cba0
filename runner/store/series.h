/* One phase of one case over the runs of a history, as numbers to look for trends in. */
#ifndef PXG_STORE_SERIES_H
#define PXG_STORE_SERIES_H

#include <jansson.h>
#include <pixelgate/core.h>

/* Borrowed from the history: a run's record, and the case's entry in it. */
typedef struct {
    const json_t *record;
    const json_t *entry;
} pxg_night;

typedef struct {
    pxg_night *nights;
    double *values;
    size_t count;
} pxg_series;

/* The latest nights that measured a phase of a case on `machine` with the same `fingerprint`,
 * oldest first. Returns how many it wrote. */
size_t pxg_nights_find(const json_t *history, const char *machine, const char *id,
                       const char *fingerprint, const char *phase, pxg_night *nights,
                       size_t capacity);

/* The times of the nights that measured the phase. */
pxg_series pxg_series_of_times(const pxg_night *nights, size_t count, const char *phase);

/* The ratios to the first baseline, chained across later ones, of the nights whose ratio is free
 * of the machine's drift. Empty unless some were replayed and they are half of all the nights. */
pxg_series pxg_series_of_ratios(const pxg_night *nights, size_t count, const char *phase);

void pxg_series_free(pxg_series *series);

#endif
