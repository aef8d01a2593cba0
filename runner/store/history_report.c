#include "store/history_report.h"

#include "judge/statistics.h"
#include "judge/trend.h"
#include "store/series.h"
#include "support/json.h"
#include "support/memory.h"

#include <ctype.h>
#include <fnmatch.h>
#include <math.h>
#include <string.h>

enum { SPARK_WIDTH = 20, DATE_LENGTH = 10, COMMIT_LENGTH = 12 };

/* Of a row without its id, with up to 999 runs. */
enum { FIGURES_WIDTH = 68 };

typedef struct {
    FILE *stream;
    int id_width; /* 0 when ids have lines of their own */
    size_t cases;
    size_t changed_cases;
} report;

/* Without control characters, which a terminal would obey. Returns the bytes printed. */
static int print_text(FILE *stream, const char *text, size_t limit) {
    size_t length = strnlen(text, limit);
    for (size_t i = 0; i < length; i++) {
        (void)fputc(iscntrl((unsigned char)text[i]) ? '?' : text[i], stream);
    }
    return (int)length;
}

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

static void print_night(FILE *stream, const char *label, pxg_night night) {
    (void)fputs(label, stream);
    print_text(stream, pxg_json_text(night.record, "time"), DATE_LENGTH);
    const char *commit = pxg_json_text(night.record, "commit");
    if (*commit) {
        bool is_hash = commit[strspn(commit, "0123456789abcdef")] == '\0';
        (void)fputs(" at ", stream);
        print_text(stream, commit, is_hash ? COMMIT_LENGTH : SIZE_MAX);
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
        print_night(stream, " on ", after);
        print_night(stream, trend->ratio > 1 ? "; last good " : "; last slow ", before);
    } else {
        print_night(stream, " from ", before);
        print_night(stream, " to ", after);
    }
    if (changes_driver(series, trend)) {
        (void)fputs("; driver ", stream);
        print_text(stream, driver_of(before), SIZE_MAX);
        (void)fputs(" -> ", stream);
        print_text(stream, driver_of(after), SIZE_MAX);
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

static void print_headline(const report *out, const char *id, const pxg_series *times,
                           const pxg_series *ratios) {
    FILE *stream = out->stream;
    (void)fputs("  ", stream);
    int padding = out->id_width - print_text(stream, id, SIZE_MAX);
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

/* Returns the lines printed. */
static size_t print_changes(FILE *stream, const pxg_night *nights, size_t count) {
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
    size_t changes = print_changes(out->stream, nights, alike);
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
            print_text(stream, sightings[first].machine, SIZE_MAX);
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

typedef size_t nights_printer(FILE *stream, const pxg_night *nights, size_t count);

static size_t print_nights(FILE *stream, const pxg_night *nights, size_t count) {
    for (size_t i = 0; i < count; i++) {
        print_night(stream, " ", nights[i]);
        (void)fputc('\n', stream);
    }
    return count;
}

/* What `print` prints, as a new list of lines without their indent. */
static json_t *lines_of(nights_printer *print, const pxg_night *nights, size_t count) {
    char *text = NULL;
    size_t bytes = 0;
    FILE *stream = open_memstream(&text, &bytes);
    size_t line_count = stream ? print(stream, nights, count) : 0;
    char *rest = stream && fclose(stream) == 0 ? text : NULL;
    json_t *lines = json_array();
    for (size_t i = 0; rest && i < line_count; i++) {
        const char *line = strsep(&rest, "\n");
        json_array_append_new(lines, pxg_json_string(line + strspn(line, " ")));
    }
    free(text);
    return lines;
}

static json_t *describe_nights(const pxg_night *nights, size_t count) {
    pxg_series series = pxg_series_of_ratios(nights, count, "kernel");
    bool by_ratio = series.count > 1;
    if (!by_ratio) {
        pxg_series_free(&series);
        series = pxg_series_of_times(nights, count, "kernel");
    }
    json_t *values = json_array();
    for (size_t i = 0; i < series.count; i++) {
        json_array_append_new(values, by_ratio ? pxg_json_real(series.values[i])
                                               : json_integer(llround(series.values[i])));
    }
    json_t *description =
        json_pack("{s:o, s:o, s:o}", "runs", lines_of(print_nights, series.nights, series.count),
                  by_ratio ? "ratio" : "kernel_ns", values, "changes",
                  lines_of(print_changes, nights, count));
    pxg_series_free(&series);
    return description;
}

void pxg_history_annotate(const json_t *history, json_t *results) {
    enum { MOST_RUNS = 30 };
    const char *machine = pxg_json_text(json_object_get(results, "machine"), "name");
    size_t index = 0;
    json_t *record = NULL;
    json_array_foreach (json_object_get(results, "cases"), index, record) {
        pxg_night nights[MOST_RUNS];
        size_t count =
            pxg_nights_find(history, machine, pxg_json_text(record, "id"),
                            pxg_json_text(record, "fingerprint"), "kernel", nights, MOST_RUNS);
        if (count > 1) {
            json_object_set_new(record, "history", describe_nights(nights, count));
        }
    }
}
