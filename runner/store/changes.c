#include "store/changes.h"

#include "judge/trend.h"
#include "support/json.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { DATE_LENGTH = 10, COMMIT_LENGTH = 12 };

int pxg_history_text_print(FILE *stream, const char *text, size_t limit) {
    size_t length = strnlen(text, limit);
    for (size_t i = 0; i < length; i++) {
        (void)fputc(iscntrl((unsigned char)text[i]) ? '?' : text[i], stream);
    }
    return (int)length;
}

void pxg_night_print(FILE *stream, const char *label, pxg_night night) {
    (void)fputs(label, stream);
    pxg_history_text_print(stream, pxg_json_text(night.record, "time"), DATE_LENGTH);
    const char *commit = pxg_json_text(night.record, "commit");
    if (*commit) {
        bool is_hash = commit[strspn(commit, "0123456789abcdef")] == '\0';
        (void)fputs(" at ", stream);
        pxg_history_text_print(stream, commit, is_hash ? COMMIT_LENGTH : SIZE_MAX);
    }
}

static const char *driver_of(pxg_night night) {
    return pxg_json_text(night.entry, "driver");
}

static bool changes_driver(const pxg_series *series, const pxg_trend *trend) {
    return strcmp(driver_of(series->nights[trend->before]),
                  driver_of(series->nights[trend->after])) != 0;
}

static void print_trend(FILE *stream, const char *phase, const pxg_series *series,
                        const pxg_trend *trend) {
    pxg_night before = series->nights[trend->before];
    pxg_night after = series->nights[trend->after];
    bool step = trend->kind == PXG_TREND_STEP;
    (void)fprintf(stream, "    %s %s %+.1f%%", phase, step ? "step" : "creep",
                  100 * (trend->ratio - 1));
    if (step) {
        pxg_night_print(stream, " on ", after);
        pxg_night_print(stream, trend->ratio > 1 ? "; last good " : "; last slow ", before);
    } else {
        pxg_night_print(stream, " from ", before);
        pxg_night_print(stream, " to ", after);
    }
    if (changes_driver(series, trend)) {
        (void)fputs("; driver ", stream);
        pxg_history_text_print(stream, driver_of(before), SIZE_MAX);
        (void)fputs(" -> ", stream);
        pxg_history_text_print(stream, driver_of(after), SIZE_MAX);
    }
    (void)fputc('\n', stream);
}

/* Whether a step among `trends` of `series` spans the run `night`. */
static bool has_step_at(const pxg_series *series, const pxg_trend *trends, size_t count,
                        pxg_night night) {
    const char *time = pxg_json_text(night.record, "time");
    for (const pxg_trend *trend = trends; trend < trends + count; trend++) {
        if (trend->kind == PXG_TREND_STEP &&
            strcmp(pxg_json_text(series->nights[trend->before].record, "time"), time) < 0 &&
            strcmp(pxg_json_text(series->nights[trend->after].record, "time"), time) >= 0) {
            return true;
        }
    }
    return false;
}

/* Ratios speak where there are some. Both sides of a replay share the driver, though, so a step
 * in the times that comes with a new driver counts too. Returns the lines printed. */
static size_t print_trends(FILE *stream, const char *phase, const pxg_series *times,
                           const pxg_series *ratios) {
    size_t ratio_count = 0;
    size_t time_count = 0;
    pxg_trend *by_ratio = pxg_trend_find(ratios->values, ratios->count, &ratio_count);
    pxg_trend *by_time = pxg_trend_find(times->values, times->count, &time_count);
    for (size_t i = 0; i < ratio_count; i++) {
        print_trend(stream, phase, ratios, &by_ratio[i]);
    }
    size_t printed = ratio_count;
    for (const pxg_trend *trend = by_time; trend < by_time + time_count; trend++) {
        if (ratios->count == 0 ||
            (trend->kind == PXG_TREND_STEP && changes_driver(times, trend) &&
             !has_step_at(ratios, by_ratio, ratio_count, times->nights[trend->after]))) {
            print_trend(stream, phase, times, trend);
            printed++;
        }
    }
    free(by_ratio);
    free(by_time);
    return printed;
}

size_t pxg_changes_print(FILE *stream, const pxg_night *nights, size_t count) {
    static const char *const phases[] = {"kernel", "upload", "download", "build"};
    const json_t *gated = json_object_get(nights[count - 1].entry, "speed");
    size_t changes = 0;
    for (size_t i = 0; i < PXG_COUNT(phases); i++) {
        /* Unless it is gated, a build's time shows only whether the driver's cache was warm. */
        if (strcmp(phases[i], "build") != 0 || json_object_get(gated, "build")) {
            pxg_series times = pxg_series_of_times(nights, count, phases[i]);
            pxg_series ratios = pxg_series_of_ratios(nights, count, phases[i]);
            changes += print_trends(stream, phases[i], &times, &ratios);
            pxg_series_free(&times);
            pxg_series_free(&ratios);
        }
    }
    return changes;
}
