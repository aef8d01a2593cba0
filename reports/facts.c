#include "facts.h"

#include "fields.h"
#include "wording.h"

#include <stdint.h>
#include <string.h>

enum { MOST_LOG_LINES = 12 };

const char *const pxg_image_keys[] = {"output", "expected", "difference", NULL};

void pxg_facts_add(json_t *facts, const char *kind, const char *label, json_t *text) {
    if (json_string_length(text) > 0 || strcmp(kind, "log") == 0) {
        json_array_append_new(
            facts, json_pack("{s:s, s:s, s:O}", "kind", kind, "label", label, "text", text));
    }
    json_decref(text);
}

static void add_prose(json_t *facts, const char *label, const json_t *object, const char *key) {
    const char *sentence = NULL;
    for (size_t i = 0; (sentence = pxg_field_sentence(object, key, i)); i++) {
        pxg_facts_add(facts, "prose", i == 0 ? label : "", json_string(sentence));
    }
}

/* A new string. A value that is not finite is one already. */
static json_t *spell_value(const json_t *element, const char *key) {
    json_t *value = json_object_get(element, key);
    return json_is_string(value) ? json_incref(value)
                                 : json_sprintf("%.9g", json_number_value(value));
}

static void add_element(json_t *facts, const char *label, const json_t *element) {
    if (!json_object_get(element, "actual")) {
        return;
    }
    json_t *expected = spell_value(element, "expected");
    json_t *actual = spell_value(element, "actual");
    pxg_facts_add(facts, "code", label,
                  json_sprintf("x %.0f, y %.0f, channel %.0f: expected %s, got %s",
                               pxg_json_number(element, "x"), pxg_json_number(element, "y"),
                               pxg_json_number(element, "channel"), json_string_value(expected),
                               json_string_value(actual)));
    json_decref(actual);
    json_decref(expected);
}

static void add_mismatch(json_t *facts, const json_t *record) {
    const json_t *failure = json_object_get(record, "failure");
    const json_t *first = json_object_get(failure, "first");
    const json_t *worst = json_object_get(failure, "worst");
    if (!strstr(pxg_json_text(record, "reason"), pxg_json_text(failure, "message"))) {
        add_prose(facts, "found", failure, "message");
    }
    add_element(facts, "first", first);
    if (!json_equal(first, worst)) {
        add_element(facts, "worst", worst);
    }
    add_prose(facts, "run", failure, "run");
}

static void add_expectation(json_t *facts, const json_t *record) {
    const json_t *expectation = json_object_get(record, "expectation");
    if (json_is_object(expectation)) {
        pxg_facts_add(facts, "code", "listed",
                      json_sprintf("as %s at %s", pxg_json_text(expectation, "status"),
                                   pxg_json_text(expectation, "source")));
    }
}

static void add_origin(json_t *facts, const json_t *record) {
    const char *device = pxg_json_text(record, "device");
    const char *driver = pxg_json_text(record, "driver");
    const char *spec = pxg_json_text(record, "spec");
    add_prose(facts, "host", record, "host");
    if (*device) {
        pxg_facts_add(facts, "prose", "device",
                      json_sprintf("%s%s%s", device, *driver ? ", driver " : "", driver));
    }
    if (*spec) {
        pxg_facts_add(facts, "code", "spec",
                      json_sprintf("%s:%.0f", spec, pxg_json_number(record, "line")));
    }
}

static void add_log(json_t *facts, const json_t *record, size_t most_lines) {
    size_t count = json_array_size(json_object_get(record, "log"));
    /* A compiler's first error causes the rest; a crash is at the end. */
    bool from_top = pxg_json_is(record, "step", "build") && pxg_json_is(record, "status", "error");
    size_t omitted = count > most_lines ? count - most_lines : 0;
    if (omitted > 0) {
        pxg_facts_add(facts, "code", "log",
                      json_sprintf("(the %s %zu of %zu lines in results.json)",
                                   from_top ? "first" : "last", most_lines, count));
    }
    size_t first = from_top ? 0 : omitted;
    for (size_t i = first; i < first + count - omitted; i++) {
        pxg_facts_add(facts, "log", i == 0 && omitted == 0 ? "log" : "",
                      json_string(pxg_field_sentence(record, "log", i)));
    }
}

json_t *pxg_facts_of_case(const json_t *results, const json_t *record, bool in_full) {
    const json_t *speed = json_object_get(record, "speed");
    json_t *facts = json_array();
    if (pxg_case_outcome(record) != PXG_OUTCOME_PASSED) {
        pxg_facts_add(facts, "prose", "reason", pxg_word_reason(record));
    }
    add_mismatch(facts, record);
    add_prose(facts, "step", record, "step");
    pxg_facts_add(facts, "code", "soak", json_string(pxg_word_soak(record).text));
    add_prose(facts, "changed", speed, "changed");
    if (in_full || !pxg_json_is(speed, "verdict", "inconclusive")) {
        add_prose(facts, "note", speed, "note");
    }
    add_expectation(facts, record);
    add_origin(facts, record);
    add_log(facts, record, in_full ? SIZE_MAX : MOST_LOG_LINES);
    for (const char *const *key = pxg_image_keys; *key; key++) {
        if (*pxg_json_text(record, *key)) {
            pxg_facts_add(facts, "code", *key, pxg_word_path(results, pxg_json_text(record, *key)));
        }
    }
    pxg_facts_add(facts, "code", "rerun", json_string(pxg_json_text(record, "rerun")));
    return facts;
}

json_t *pxg_facts_of_comparison(const json_t *results) {
    const json_t *summary = json_object_get(results, "summary");
    json_t *facts = json_array();
    add_prose(facts, "old", summary, "old");
    add_prose(facts, "new", summary, "new");
    double mean = pxg_json_number(summary, "geometric_mean");
    size_t count = (size_t)json_integer_value(json_object_get(summary, "cases"));
    if (mean > 0) {
        pxg_facts_add(facts, "prose", "new/old",
                      json_sprintf("%.3fx the kernel time (geometric mean of %s)", mean,
                                   pxg_word_cases(count).text));
    }
    return facts;
}
