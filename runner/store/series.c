#include "store/series.h"

#include "judge/statistics.h"
#include "support/json.h"
#include "support/memory.h"

#include <string.h>

static pxg_series series_make(size_t capacity) {
    return (pxg_series){.nights = pxg_alloc(capacity, sizeof(pxg_night)),
                        .values = pxg_alloc(capacity, sizeof(double))};
}

static void series_add(pxg_series *series, pxg_night night, double value) {
    series->nights[series->count] = night;
    series->values[series->count++] = value;
}

void pxg_series_free(pxg_series *series) {
    free(series->nights);
    free(series->values);
}

pxg_series pxg_series_of_times(const pxg_night *nights, size_t count, const char *phase) {
    pxg_series series = series_make(count);
    for (size_t i = 0; i < count; i++) {
        double time_ns = pxg_json_number(json_object_get(nights[i].entry, "time_ns"), phase);
        if (time_ns > 0) {
            series_add(&series, nights[i], time_ns);
        }
    }
    return series;
}

static const json_t *speed_of(pxg_night night, const char *phase) {
    return json_object_get(json_object_get(night.entry, "speed"), phase);
}

/* Where the code stood when it became the new baseline: at the latest level. While the verdicts
 * were the same, a median of a few nights keeps one night's noise out of all that follows. */
static double latest_level(const pxg_series *series, const char *phase) {
    enum { MOST_NIGHTS = 5 };
    if (series->count == 0) {
        return 1;
    }
    size_t first = series->count - 1;
    pxg_night last = series->nights[first];
    while (first > 0 && series->count - first < MOST_NIGHTS &&
           pxg_json_is(speed_of(last, phase), "verdict", "same") &&
           pxg_json_is(speed_of(series->nights[first - 1], phase), "verdict", "same") &&
           pxg_json_is(series->nights[first - 1].entry, "baseline",
                       pxg_json_text(last.entry, "baseline"))) {
        first--;
    }
    return pxg_median(series->values + first, series->count - first);
}

pxg_series pxg_series_of_ratios(const pxg_night *nights, size_t count, const char *phase) {
    pxg_series series = series_make(count);
    json_t *levels = json_object(); /* of the baselines, by when they were recorded */
    bool any_replayed = false;
    for (size_t i = 0; i < count; i++) {
        const json_t *speed = speed_of(nights[i], phase);
        double ratio = pxg_json_number(speed, "ratio");
        bool replayed = pxg_json_is(speed, "method", "replay");
        bool decided = pxg_json_is(speed, "method", "stored") &&
                       !pxg_json_is(speed, "verdict", "inconclusive");
        if (ratio > 0 && (replayed || decided)) {
            const char *baseline = pxg_json_text(nights[i].entry, "baseline");
            if (!json_object_get(levels, baseline)) {
                json_object_set_new(levels, baseline, json_real(latest_level(&series, phase)));
            }
            series_add(&series, nights[i], ratio * pxg_json_number(levels, baseline));
            any_replayed = any_replayed || replayed;
        }
    }
    json_decref(levels);
    if (!any_replayed || 2 * series.count < count) {
        series.count = 0;
    }
    return series;
}

size_t pxg_nights_find(const json_t *history, const char *machine, const char *id,
                       const char *fingerprint, const char *phase, pxg_night *nights,
                       size_t capacity) {
    size_t count = 0;
    for (size_t i = json_array_size(history); i-- > 0 && count < capacity;) {
        const json_t *record = json_array_get(history, i);
        const json_t *entry = json_object_get(json_object_get(record, "cases"), id);
        if (pxg_json_number(json_object_get(entry, "time_ns"), phase) > 0 &&
            pxg_json_is(record, "machine", machine) &&
            pxg_json_is(entry, "fingerprint", fingerprint)) {
            nights[capacity - ++count] = (pxg_night){record, entry};
        }
    }
    memmove(nights, nights + capacity - count, count * sizeof *nights);
    return count;
}
