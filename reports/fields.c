#include "fields.h"

#include <string.h>

const char *const pxg_timed_phases[] = {"kernel", "upload", "download", "build", NULL};

json_t *pxg_field_within(const json_t *object, const char *parent, const char *key) {
    return json_object_get(parent ? json_object_get(object, parent) : object, key);
}

const char *pxg_field_sentence(const json_t *object, const char *key, size_t index) {
    const json_t *value = json_object_get(object, key);
    if (index < json_array_size(value)) {
        const char *text = json_string_value(json_array_get(value, index));
        return text ? text : "";
    }
    return index == 0 && json_string_length(value) > 0 ? json_string_value(value) : NULL;
}

json_t *pxg_field_sentences(const json_t *object, const char *key) {
    json_t *sentences = json_array();
    const char *sentence = NULL;
    for (size_t i = 0; (sentence = pxg_field_sentence(object, key, i)); i++) {
        json_array_append_new(sentences, json_string(sentence));
    }
    return sentences;
}

void pxg_group_add(json_t *groups, const char *key, json_t *item) {
    if (!json_object_get(groups, key)) {
        json_object_set_new(groups, key, json_array());
    }
    json_array_append(json_object_get(groups, key), item);
}

json_t *pxg_group_by(const json_t *cases, const char *key) {
    json_t *groups = json_object();
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *record = json_array_get(cases, i);
        pxg_group_add(groups, pxg_json_text(record, key), record);
    }
    return groups;
}

bool pxg_case_failed(const json_t *record) {
    const json_t *code = json_object_get(record, "exit");
    if (json_is_number(code)) {
        return json_number_value(code) != 0;
    }
    if (pxg_json_is(record, "status", "pass")) {
        return strcmp(pxg_case_verdict(record), "slower") == 0;
    }
    return !pxg_json_is(record, "status", "skip");
}

pxg_report_outcome pxg_case_outcome(const json_t *record) {
    bool right = pxg_json_is(record, "status", "pass");
    if (!pxg_case_failed(record)) {
        return right ? PXG_OUTCOME_PASSED : PXG_OUTCOME_SKIPPED;
    }
    bool judged =
        right || pxg_json_is(record, "status", "wrong") || pxg_json_is(record, "status", "skip");
    return judged ? PXG_OUTCOME_FAILED : PXG_OUTCOME_BROKEN;
}

bool pxg_case_failed_as_expected(const json_t *record) {
    return pxg_case_outcome(record) == PXG_OUTCOME_SKIPPED &&
           !pxg_json_is(record, "status", "skip");
}

bool pxg_case_passed_unexpectedly(const json_t *record) {
    const json_t *met = json_object_get(json_object_get(record, "expectation"), "met");
    return json_is_false(met) && pxg_json_is(record, "status", "pass");
}

const char *pxg_case_verdict(const json_t *record) {
    return pxg_json_text(json_object_get(record, "speed"), "verdict");
}

double pxg_case_time_ns(const json_t *record, const char *phase) {
    return pxg_json_number(json_object_get(record, "time_ns"), phase);
}

bool pxg_case_doubts_events(const json_t *record) {
    return pxg_json_is(record, "events", "disagree") || pxg_json_is(record, "events", "unusable");
}

size_t pxg_count_if(const json_t *cases, bool (*holds)(const json_t *record)) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        count += holds(json_array_get(cases, i));
    }
    return count;
}

size_t pxg_count_outcome(const json_t *cases, pxg_report_outcome outcome) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        count += pxg_case_outcome(json_array_get(cases, i)) == outcome;
    }
    return count;
}

size_t pxg_count_status(const json_t *cases, const char *status) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        count += pxg_json_is(json_array_get(cases, i), "status", status);
    }
    return count;
}

size_t pxg_count_verdict(const json_t *cases, const char *verdict) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        count += strcmp(pxg_case_verdict(json_array_get(cases, i)), verdict) == 0;
    }
    return count;
}

pxg_gravity pxg_case_gravity(const json_t *record) {
    if (!pxg_case_failed(record)) {
        return PXG_GRAVITY_NONE;
    }
    if (pxg_json_is(record, "status", "wrong")) {
        return PXG_GRAVITY_WRONG;
    }
    if (pxg_case_outcome(record) == PXG_OUTCOME_BROKEN) {
        return PXG_GRAVITY_BROKEN;
    }
    bool slower = strcmp(pxg_case_verdict(record), "slower") == 0;
    return slower ? PXG_GRAVITY_SLOWER : PXG_GRAVITY_REFUSED;
}

json_t *pxg_failures_by_gravity(const json_t *cases) {
    json_t *failures = json_array();
    for (pxg_gravity level = PXG_GRAVITY_WRONG; level < PXG_GRAVITY_NONE; level++) {
        for (size_t i = 0; i < json_array_size(cases); i++) {
            json_t *record = json_array_get(cases, i);
            if (pxg_case_gravity(record) == level) {
                json_array_append(failures, record);
            }
        }
    }
    return failures;
}

bool pxg_run_interrupted(const json_t *results) {
    const json_t *complete = json_object_get(results, "complete");
    return json_is_false(complete);
}

bool pxg_run_passed(const json_t *results) {
    const json_t *code = json_object_get(results, "exit");
    const json_t *cases = json_object_get(results, "cases");
    return json_is_number(code) && json_number_value(code) == 0 && !pxg_run_interrupted(results) &&
           !pxg_field_sentence(results, "errors", 0) &&
           pxg_count_outcome(cases, PXG_OUTCOME_FAILED) == 0 &&
           pxg_count_outcome(cases, PXG_OUTCOME_BROKEN) == 0;
}
