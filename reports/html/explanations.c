/* What `explain` found, as sentences, bars and charts. */
#include "reports/html/view.h"

#include "reports/explanation.h"
#include "reports/fields.h"
#include "support/json.h"

#include <string.h>

/* An entry's id without its workload: the target, and the settings that tell it from others. */
static json_t *name_of(const json_t *entry, const json_t *explanation) {
    const char *id = pxg_json_text(entry, "id");
    const char *workload = pxg_json_text(explanation, "workload");
    size_t length = strlen(workload);
    bool under = strncmp(id, workload, length) == 0 && id[length] == '/';
    return json_string(under ? id + length + 1 : id);
}

static void add_finding(json_t *findings, const json_t *entry, const json_t *explanation) {
    json_t *sentences = pxg_field_sentences(entry, "sentences");
    if (json_array_size(sentences) > 0) {
        json_array_append_new(
            findings, json_pack("{s:o, s:s, s:O}", "name", name_of(entry, explanation), "device",
                                pxg_json_text(entry, "device"), "sentences", sentences));
    }
    json_decref(sentences);
}

static json_t *describe_ceilings(const json_t *entry) {
    static const char *const kinds[][2] = {{"bandwidth", " GB/s"}, {"arithmetic", " GFLOP/s"}};
    const double giga = 1e9;
    json_t *ceilings = json_array();
    for (size_t i = 0; i < PXG_COUNT(kinds); i++) {
        const json_t *ceiling = json_object_get(json_object_get(entry, "ceilings"), kinds[i][0]);
        double share = pxg_json_number(ceiling, "share");
        if (share > 0) {
            json_t *text = json_sprintf(
                "%s: %s of %s", pxg_word_share(share).text,
                pxg_word_amount(pxg_json_number(ceiling, "rate") / giga, "").text,
                pxg_word_amount(pxg_json_number(ceiling, "peak") / giga, kinds[i][1]).text);
            json_array_append_new(ceilings, json_pack("{s:s, s:f, s:o}", "kind", kinds[i][0],
                                                      "share", share, "text", text));
        }
    }
    return ceilings;
}

static void add_entries(json_t *entries, const json_t *explanation, const char *key) {
    const json_t *list = json_object_get(explanation, key);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        if (pxg_case_time_ns(entry, "kernel") > 0) {
            json_array_append_new(
                entries, json_pack("{s:o, s:o, s:o}", "name", name_of(entry, explanation), "times",
                                   pxg_view_of_times(json_object_get(entry, "time_ns")), "ceilings",
                                   describe_ceilings(entry)));
        }
    }
}

static json_t *crossover_points(const json_t *crossover, const char *key) {
    const json_t *items = json_object_get(crossover, "points");
    json_t *points = json_array();
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        json_array_append_new(points, pxg_view_size_point(item, pxg_json_number(item, key)));
    }
    return points;
}

/* The CPU's line is the same in every mode, but a mode may stop at a smaller size. */
static const json_t *longest_of(const json_t *crossovers) {
    const json_t *longest = NULL;
    for (size_t i = 0; i < json_array_size(crossovers); i++) {
        const json_t *crossover = json_array_get(crossovers, i);
        if (json_array_size(json_object_get(crossover, "points")) >
            json_array_size(json_object_get(longest, "points"))) {
            longest = crossover;
        }
    }
    return longest;
}

static void add_crossovers(json_t *charts, const json_t *device) {
    const json_t *crossovers = json_object_get(device, "crossovers");
    const json_t *longest = longest_of(crossovers);
    if (!longest) {
        return;
    }
    json_t *series = json_pack("[{s:s, s:b, s:o}]", "name", "best CPU", "yardstick", true, "points",
                               crossover_points(longest, "cpu_ns"));
    for (size_t i = 0; i < json_array_size(crossovers); i++) {
        const json_t *crossover = json_array_get(crossovers, i);
        bool crosses = pxg_json_is(crossover, "verdict", "from");
        json_array_append_new(
            series, json_pack("{s:s, s:o, s:f, s:o}", "name", pxg_json_text(crossover, "mode"),
                              "verdict", pxg_json_string(pxg_word_crossover(crossover).text),
                              "mark", crosses ? pxg_json_number(crossover, "pixels") : 0, "points",
                              crossover_points(crossover, "time_ns")));
    }
    json_array_append_new(
        charts, json_pack("{s:s, s:o, s:o}", "kind", "size", "title",
                          json_sprintf("Size crossover of %s", pxg_json_text(device, "target")),
                          "series", series));
}

static void add_scaling(json_t *charts, const json_t *scaling) {
    json_t *series = json_array();
    for (size_t i = 0; i < json_array_size(scaling); i++) {
        const json_t *backend = json_array_get(scaling, i);
        const json_t *items = json_object_get(backend, "points");
        json_t *points = json_array();
        for (size_t k = 0; k < json_array_size(items); k++) {
            json_array_append_new(points, pxg_view_scaling_point(json_array_get(items, k)));
        }
        json_array_append_new(
            series,
            json_pack("{s:s, s:o}", "name", pxg_json_text(backend, "target"), "points", points));
    }
    if (json_array_size(series) > 0) {
        json_array_append_new(charts, json_pack("{s:s, s:s, s:O}", "kind", "threads", "title",
                                                "Thread scaling", "series", series));
    }
    json_decref(series);
}

static json_t *describe_explanation(const json_t *explanation) {
    json_t *findings = json_array();
    json_t *entries = json_array();
    json_t *charts = json_array();
    const json_t *devices = json_object_get(explanation, "devices");
    add_finding(findings, explanation, explanation);
    for (size_t i = 0; i < json_array_size(devices); i++) {
        add_finding(findings, json_array_get(devices, i), explanation);
        add_crossovers(charts, json_array_get(devices, i));
    }
    add_scaling(charts, json_object_get(explanation, "scaling"));
    add_entries(entries, explanation, "hosts");
    add_entries(entries, explanation, "devices");
    json_t *alone = json_pack("{s:[O]}", "explanations", explanation);
    json_t *text = pxg_view_of_text(alone, pxg_explanations_print);
    json_decref(alone);
    return json_pack("{s:s, s:o, s:o, s:o, s:o}", "workload",
                     pxg_json_text(explanation, "workload"), "findings", findings, "entries",
                     entries, "charts", charts, "text", text);
}

json_t *pxg_view_of_explanations(const json_t *explanations) {
    json_t *described = json_array();
    for (size_t i = 0; i < json_array_size(explanations); i++) {
        json_array_append_new(described, describe_explanation(json_array_get(explanations, i)));
    }
    return described;
}
