#include "store/annotate.h"

#include "store/changes.h"
#include "support/json.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef size_t nights_printer(FILE *stream, const pxg_night *nights, size_t count);

static size_t print_nights(FILE *stream, const pxg_night *nights, size_t count) {
    for (size_t i = 0; i < count; i++) {
        pxg_night_print(stream, " ", nights[i]);
        (void)fputc('\n', stream);
    }
    return count;
}

/* What `print` prints, as a new list of lines without their indent. */
static json_t *lines_of(nights_printer *print, const pxg_night *nights, size_t count) {
    pxg_capture capture;
    size_t line_count = print(pxg_capture_begin(&capture), nights, count);
    char *text = pxg_capture_end(&capture);
    char *rest = text;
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
                  lines_of(pxg_changes_print, nights, count));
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
