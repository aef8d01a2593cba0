#include "store/history_report.h"

#include "judge/statistics.h"
#include "store/changes.h"
#include "support/json.h"
#include "support/memory.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

enum { SPARK_WIDTH = 20 };

/* Of a row without its id, with up to 999 runs. */
enum { FIGURES_WIDTH = 68 };

typedef struct {
    FILE *stream;
    int id_width; /* 0 when ids have lines of their own */
    size_t cases;
    size_t changed_cases;
} report;

static void print_time(FILE *stream, double time_ns) {
    static const char *const units[] = {"ns", "us", "ms", "s "};
    size_t unit = 0;
    for (; time_ns >= 999.5 && unit + 1 < PXG_COUNT(units); unit++) {
        time_ns /= 1000;
    }
    int decimals = (time_ns < 99.95) + (time_ns < 9.995);
    (void)fprintf(stream, "%4.*f %s", decimals, time_ns, units[unit]);
}

/* The full height is at least 20%, so that the noise of a steady case looks flat. */
static void print_sparkline(FILE *stream, const pxg_series *series) {
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const double least_range = log(1.2);
    const size_t top = PXG_COUNT(bars) - 1;
    size_t width = series->count < SPARK_WIDTH ? series->count : SPARK_WIDTH;
    double heights[SPARK_WIDTH];
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (size_t i = 0; i < width; i++) {
        size_t first = i * series->count / width;
        size_t end = (i + 1) * series->count / width;
        heights[i] = log(pxg_median(series->values + first, end - first));
        lowest = fmin(lowest, heights[i]);
        highest = fmax(highest, heights[i]);
    }
    for (size_t i = 0; i < width; i++) {
        double share = (heights[i] - lowest) / fmax(highest - lowest, least_range);
        (void)fputs(bars[lround(fmax(share, 0) * (double)top)], stream);
    }
    (void)fprintf(stream, "%*s", (int)(SPARK_WIDTH - width), "");
}

static void print_headline(const report *out, const char *id, const pxg_series *times,
                           const pxg_series *ratios) {
    FILE *stream = out->stream;
    (void)fputs("  ", stream);
    int padding = out->id_width - pxg_history_text_print(stream, id, SIZE_MAX);
    (void)fprintf(stream, "%s%*s  ", padding < 0 ? "\n  " : "", padding < 0 ? 0 : padding, "");
    print_sparkline(stream, ratios->count ? ratios : times);
    (void)fputs("  ", stream);
    print_time(stream, times->values[0]);
    (void)fputs(" -> ", stream);
    print_time(stream, times->values[times->count - 1]);
    (void)fprintf(stream, "  %zu run%s", times->count, times->count == 1 ? "" : "s");
    if (ratios->count) {
        (void)fprintf(stream, ", %zu by ratio", ratios->count);
    }
    (void)fputc('\n', stream);
}

/* A case's entry in one record. */
typedef struct {
    const char *machine;
    const char *id;
    size_t run;
    pxg_night night;
} sighting;

static void print_case(report *out, const sighting *sightings, size_t count) {
    const char *fingerprint = pxg_json_text(sightings[count - 1].night.entry, "fingerprint");
    pxg_night *nights = pxg_alloc(count, sizeof *nights);
    size_t alike = 0;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(pxg_json_text(sightings[i].night.entry, "fingerprint"), fingerprint) == 0) {
            nights[alike++] = sightings[i].night;
        }
    }
    pxg_series times = pxg_series_of_times(nights, alike, "kernel");
    pxg_series ratios = pxg_series_of_ratios(nights, alike, "kernel");
    print_headline(out, sightings->id, &times, &ratios);
    pxg_series_free(&times);
    pxg_series_free(&ratios);
    size_t changes = pxg_changes_print(out->stream, nights, alike);
    if (alike < count) {
        (void)fprintf(out->stream,
                      "    left out: %zu of %zu runs had another workload or hardware\n",
                      count - alike, count);
    }
    out->cases++;
    out->changed_cases += changes > 0;
    free(nights);
}

static bool is_selected(const char *id, const char *const *filters, size_t filter_count) {
    for (size_t i = 0; i < filter_count; i++) {
        if (fnmatch(filters[i], id, 0) == 0) {
            return true;
        }
    }
    return filter_count == 0;
}

static int compare_cases(const sighting *a, const sighting *b) {
    int order = strcmp(a->machine, b->machine);
    return order ? order : strcmp(a->id, b->id);
}

static int compare_sightings(const void *left, const void *right) {
    const sighting *a = left;
    const sighting *b = right;
    int order = compare_cases(a, b);
    return order ? order : (a->run > b->run) - (a->run < b->run);
}

/* In the order of the history; NULL for none. */
static sighting *collect_sightings(const json_t *history, const char *const *filters,
                                   size_t filter_count, size_t *count) {
    sighting *sightings = NULL;
    size_t run = 0;
    json_t *record = NULL;
    json_array_foreach (history, run, record) {
        json_t *cases = json_object_get(record, "cases");
        const char *id = NULL;
        json_t *entry = NULL;
        json_object_foreach (cases, id, entry) {
            bool timed = pxg_json_number(json_object_get(entry, "time_ns"), "kernel") > 0;
            if (timed && is_selected(id, filters, filter_count)) {
                sightings = pxg_grow(sightings, *count, sizeof *sightings);
                sightings[(*count)++] =
                    (sighting){pxg_json_text(record, "machine"), id, run, {record, entry}};
            }
        }
    }
    return sightings;
}

void pxg_history_print(FILE *stream, const json_t *history, const char *const *filters,
                       size_t filter_count, int columns) {
    size_t count = 0;
    sighting *sightings = collect_sightings(history, filters, filter_count, &count);
    if (!sightings) {
        (void)fprintf(stream, "The history holds no timed case%s.\n",
                      filter_count ? " that matches the filter" : "");
        return;
    }
    qsort(sightings, count, sizeof *sightings, compare_sightings);
    report out = {.stream = stream};
    for (size_t i = 0; i < count; i++) {
        int width = (int)strlen(sightings[i].id);
        out.id_width = width > out.id_width ? width : out.id_width;
    }
    out.id_width = out.id_width > columns - FIGURES_WIDTH ? 0 : out.id_width;
    for (size_t first = 0, end = 0; first < count; first = end) {
        if (first == 0 || strcmp(sightings[first - 1].machine, sightings[first].machine) != 0) {
            pxg_history_text_print(stream, sightings[first].machine, SIZE_MAX);
            (void)fputc('\n', stream);
        }
        while (end < count && compare_cases(&sightings[first], &sightings[end]) == 0) {
            end++;
        }
        print_case(&out, sightings + first, end - first);
    }
    (void)fprintf(stream, "%zu case%s, %zu with a step or creep\n", out.cases,
                  out.cases == 1 ? "" : "s", out.changed_cases);
    free(sightings);
}
