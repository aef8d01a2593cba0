/* Charts from the cases of any run: their ids tell which differ only in size, or in threads. */
#include "reports/html/view.h"

#include "reports/explanation.h"
#include "reports/fields.h"
#include "reports/wording.h"
#include "support/memory.h"

#include <string.h>

json_t *pxg_view_size_point(const json_t *item, double time_ns) {
    const char *size = pxg_json_text(item, "size");
    char *rest = NULL;
    double width = (double)strtol(size, &rest, 10);
    double pixels = *rest == 'x' ? width * (double)strtol(rest + 1, NULL, 10) : 0;
    return pixels > 0 && time_ns > 0 ? json_pack("{s:f, s:f, s:s, s:s}", "x", pixels, "y", time_ns,
                                                 "at", size, "text", pxg_word_time(time_ns).text)
                                     : NULL;
}

json_t *pxg_view_scaling_point(const json_t *item) {
    double threads = pxg_json_number(item, "threads");
    return json_pack("{s:f, s:f, s:o, s:o}", "x", threads, "y", pxg_json_number(item, "speedup"),
                     "at", json_sprintf("%.0f", threads), "text",
                     json_sprintf("%s, %s efficient, %s", pxg_word_speedup(item).text,
                                  pxg_word_share(pxg_json_number(item, "efficiency")).text,
                                  pxg_word_time(pxg_json_number(item, "kernel_ns")).text));
}

typedef enum { NAME, SHAPE, DATA, THREADS, PLACEMENT, TARGET } id_part;

/* Of a `key=value` in an id. */
static id_part part_of_setting(const json_t *record, const char *setting) {
    static const char *const data_keys[] = {"operation=", "steps=", "input=", "seed=", "golden="};
    size_t length = strcspn(setting, "=");
    if (strncmp(setting, "threads=", length + 1) == 0) {
        return THREADS;
    }
    bool is_data = json_object_getn(json_object_get(record, "params"), setting, length) != NULL;
    for (size_t i = 0; i < PXG_COUNT(data_keys); i++) {
        is_data = is_data || strncmp(setting, data_keys[i], length + 1) == 0;
    }
    return is_data ? DATA : PLACEMENT;
}

/* Appends the parts of the case's id whose PXG_BIT is in `wanted`, with spaces between. */
static void append_parts(char **text, const json_t *record, unsigned wanted) {
    char *id = pxg_format("%s", pxg_json_text(record, "id"));
    char *rest = id;
    for (id_part position = NAME; rest; position = position == NAME ? SHAPE : DATA) {
        const char *word = strsep(&rest, "/");
        id_part part = position == DATA ? part_of_setting(record, word) : position;
        if (wanted & PXG_BIT(rest ? part : TARGET)) {
            pxg_append(text, "%s%s", *text ? " " : "", word);
        }
    }
    free(id);
}

/* Files a case under a chart's title and a line's name, and frees both. */
static void file_case(json_t *charts, char *title, char *name, json_t *record) {
    if (title && name) {
        if (!json_object_get(charts, title)) {
            json_object_set_new(charts, title, json_object());
        }
        pxg_group_add(json_object_get(charts, title), name, record);
    }
    free(name);
    free(title);
}

/* Appends the series that one line's cases make. */
typedef void series_maker(json_t *series, const char *name, const json_t *cases);

/* A line needs two cases. Lines that a reader could not tell apart go on in a further chart. */
static void add_charts(json_t *charts, const char *kind, const char *title, json_t *lines,
                       series_maker *add_series) {
    enum { MOST_SERIES = 12 };
    json_t *series = NULL;
    const char *name = NULL;
    json_t *cases = NULL;
    json_object_foreach (lines, name, cases) {
        if (json_array_size(cases) < 2) {
            continue;
        }
        if (!series || json_array_size(series) >= MOST_SERIES) {
            series = json_array();
            json_array_append_new(charts, json_pack("{s:s, s:s, s:o}", "kind", kind, "title", title,
                                                    "series", series));
        }
        add_series(series, name, cases);
    }
}

/* Takes `filed`. */
static json_t *make_charts(json_t *filed, const char *kind, series_maker *add_series) {
    json_t *charts = json_array();
    const char *title = NULL;
    json_t *lines = NULL;
    json_object_foreach (filed, title, lines) {
        add_charts(charts, kind, title, lines, add_series);
    }
    json_decref(filed);
    return charts;
}

static json_t *points_by_size(const json_t *cases, const char *phase) {
    json_t *points = json_array();
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *record = json_array_get(cases, i);
        json_array_append_new(points, pxg_view_size_point(record, pxg_case_time_ns(record, phase)));
    }
    return points;
}

static void add_size_series(json_t *series, const char *name, const json_t *cases) {
    json_array_append_new(
        series, json_pack("{s:s, s:o}", "name", name, "points", points_by_size(cases, "kernel")));
    const json_t *first = json_array_get(cases, 0);
    if (pxg_case_time_ns(first, "total") > pxg_case_time_ns(first, "kernel")) {
        json_array_append_new(series,
                              json_pack("{s:s+, s:b, s:o}", "name", name, " with transfers", "twin",
                                        true, "points", points_by_size(cases, "total")));
    }
}

/* Speed-ups are over the smallest team. */
static void add_thread_series(json_t *series, const char *name, const json_t *cases) {
    const json_t *base = json_array_get(cases, 0);
    for (size_t i = 1; i < json_array_size(cases); i++) {
        const json_t *record = json_array_get(cases, i);
        base =
            pxg_json_number(record, "threads") < pxg_json_number(base, "threads") ? record : base;
    }
    json_t *points = json_array();
    for (size_t i = 0; i < json_array_size(cases); i++) {
        double threads = pxg_json_number(json_array_get(cases, i), "threads");
        double kernel_ns = pxg_case_time_ns(json_array_get(cases, i), "kernel");
        double speedup = pxg_case_time_ns(base, "kernel") / kernel_ns;
        json_t *item =
            json_pack("{s:f, s:f, s:f, s:f}", "threads", threads, "kernel_ns", kernel_ns, "speedup",
                      speedup, "efficiency", speedup * pxg_json_number(base, "threads") / threads);
        json_array_append_new(points, pxg_view_scaling_point(item));
        json_decref(item);
    }
    json_array_append_new(series, json_pack("{s:s, s:o}", "name", name, "points", points));
}

json_t *pxg_view_of_sizes(const json_t *cases) {
    json_t *filed = json_object();
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *record = json_array_get(cases, i);
        if (pxg_case_time_ns(record, "kernel") > 0) {
            char *title = NULL;
            char *name = NULL;
            append_parts(&title, record, PXG_BIT(NAME) | PXG_BIT(DATA));
            pxg_append(&title, ", %.0f x %s", pxg_json_number(record, "channels"),
                       pxg_json_text(record, "type"));
            append_parts(&name, record, PXG_BIT(TARGET));
            append_parts(&name, record, PXG_BIT(THREADS) | PXG_BIT(PLACEMENT));
            file_case(filed, title, name, record);
        }
    }
    return make_charts(filed, "size", add_size_series);
}

json_t *pxg_view_of_threads(const json_t *cases) {
    json_t *filed = json_object();
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *record = json_array_get(cases, i);
        if (pxg_case_time_ns(record, "kernel") > 0 && pxg_json_number(record, "threads") > 0) {
            char *title = NULL;
            char *name = NULL;
            append_parts(&title, record,
                         PXG_BIT(NAME) | PXG_BIT(DATA) | PXG_BIT(PLACEMENT) | PXG_BIT(TARGET));
            append_parts(&name, record, PXG_BIT(SHAPE));
            file_case(filed, title, name, record);
        }
    }
    return make_charts(filed, "threads", add_thread_series);
}
