#include "wording.h"

#include "fields.h"
#include "support/exit.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 2, 3))) static void add(pxg_phrase *phrase, const char *format, ...) {
    size_t used = strlen(phrase->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase->text + used, sizeof phrase->text - used, format, arguments);
    va_end(arguments);
}

pxg_phrase pxg_word_amount(double value, const char *unit) {
    pxg_phrase phrase = {""};
    if (value > 0) {
        /* The limits are where rounding gains a digit. */
        int decimals = (value < 0.09995) + (value < 9.995) + (value < 99.95);
        add(&phrase, "%.*f%s", decimals, value, unit);
    }
    return phrase;
}

pxg_phrase pxg_word_time(double time_ns) {
    static const char *const units[] = {" ns", " us", " ms", " s"};
    size_t unit = 0;
    while (time_ns >= 999.5 && unit + 1 < PXG_COUNT(units)) {
        time_ns /= 1000;
        unit++;
    }
    return pxg_word_amount(time_ns, units[unit]);
}

static pxg_phrase per_kernel_ns(const json_t *record, const char *amount) {
    double kernel_ns = pxg_case_time_ns(record, "kernel");
    return pxg_word_amount(kernel_ns > 0 ? pxg_json_number(record, amount) / kernel_ns : 0, "");
}

pxg_phrase pxg_word_throughput(const json_t *record) {
    return per_kernel_ns(record, "bytes");
}

pxg_phrase pxg_word_arithmetic(const json_t *record) {
    return per_kernel_ns(record, "flops");
}

pxg_phrase pxg_word_speedup(const json_t *record) {
    return pxg_word_amount(pxg_json_number(record, "speedup"), "x");
}

pxg_phrase pxg_word_estimate(const json_t *record) {
    const json_t *speed = json_object_get(record, "speed");
    pxg_phrase phrase = pxg_word_amount(pxg_json_number(speed, "ratio"), "x");
    if (!*phrase.text) {
        return phrase;
    }
    pxg_phrase low = pxg_word_amount(pxg_json_number(speed, "low"), "");
    pxg_phrase high = pxg_word_amount(pxg_json_number(speed, "high"), "");
    if (*low.text && *high.text) {
        add(&phrase, " (%s-%s)", low.text, high.text);
    }
    for (const char *const *phase = pxg_timed_phases; *phase; phase++) {
        if (pxg_json_is(speed, "phase", *phase) && !pxg_json_is(speed, "verdict", "same")) {
            add(&phrase, " %s", *phase);
        }
    }
    return phrase;
}

pxg_phrase pxg_word_soak(const json_t *record) {
    const json_t *soak = json_object_get(record, "soak");
    const json_t *leaks = json_object_get(soak, "leaks");
    double runs = pxg_json_number(soak, "runs");
    double cycles = pxg_json_number(soak, "cycles");
    pxg_phrase phrase = {""};
    if (json_is_object(soak)) {
        add(&phrase, "%.0f run%s, %.0f cycle%s, ", runs, runs == 1 ? "" : "s", cycles,
            cycles == 1 ? "" : "s");
        if (json_is_boolean(leaks)) {
            add(&phrase, "%s", json_is_true(leaks) ? "memory leaks" : "no leak");
        } else {
            add(&phrase, "memory not judged");
        }
    }
    return phrase;
}

const char *pxg_word_events(const char *events) {
    if (strcmp(events, "disagree") == 0) {
        return "the device's event times disagree with the host's clock, which is shown";
    }
    return strcmp(events, "unusable") == 0
               ? "the device's event times are unusable; the host's clock is shown"
               : "";
}

pxg_phrase pxg_word_cases(size_t count) {
    pxg_phrase phrase = {""};
    add(&phrase, "%zu %s", count, count == 1 ? "case" : "cases");
    return phrase;
}

static void add_count(pxg_phrase *phrase, size_t count, const char *word) {
    if (count > 0) {
        add(phrase, "%s%zu %s", *phrase->text ? ", " : "", count, word);
    }
}

pxg_phrase pxg_word_statuses(const json_t *cases) {
    static const struct {
        const char *status;
        const char *word;
    } rows[] = {{"pass", "right"},        {"wrong", "wrong"},    {"crash", "crashed"},
                {"timeout", "timed out"}, {"error", "in error"}, {"skip", "skipped"}};
    pxg_phrase phrase = {""};
    for (size_t i = 0; i < PXG_COUNT(rows); i++) {
        add_count(&phrase, pxg_count_status(cases, rows[i].status), rows[i].word);
    }
    size_t known = pxg_count_if(cases, pxg_case_failed_as_expected);
    size_t unexpected = pxg_count_if(cases, pxg_case_passed_unexpectedly);
    if (known > 0) {
        add(&phrase, "; %zu failed as expected", known);
    }
    if (unexpected > 0) {
        add(&phrase, "; %zu passed unexpectedly", unexpected);
    }
    return phrase;
}

pxg_phrase pxg_word_verdicts(const json_t *cases) {
    static const char *const verdicts[] = {"same", "faster", "slower", "inconclusive", "new"};
    pxg_phrase phrase = {""};
    for (size_t i = 0; i < PXG_COUNT(verdicts); i++) {
        add_count(&phrase, pxg_count_verdict(cases, verdicts[i]), verdicts[i]);
    }
    return phrase;
}

/* Claims no more about speed than was shown. */
static const char *meaning_of_success(const json_t *cases) {
    if (pxg_count_status(cases, "pass") + pxg_count_status(cases, "skip") <
        json_array_size(cases)) {
        return "no unexpected failure";
    }
    bool shown = pxg_count_verdict(cases, "same") + pxg_count_verdict(cases, "faster") > 0 &&
                 pxg_count_verdict(cases, "slower") + pxg_count_verdict(cases, "inconclusive") == 0;
    return shown ? "nothing wrong or slower" : "no wrong output";
}

static const char *meaning_of_exit(const json_t *results, json_int_t code) {
    const json_t *cases = json_object_get(results, "cases");
    switch (code) {
    case 0:
        return meaning_of_success(cases);
    case PXG_EXIT_WRONG:
        return "wrong output";
    case PXG_EXIT_USAGE:
        return "bad command line, spec or baseline";
    case PXG_EXIT_BROKEN:
        return json_array_size(cases) == pxg_count_status(cases, "skip")
                   ? "no case ran"
                   : "something could not run to its end";
    case PXG_EXIT_SLOWER:
        if (pxg_count_verdict(cases, "slower") == 0) {
            return pxg_count_if(cases, pxg_case_passed_unexpectedly) > 0 ? "unexpected pass"
                                                                         : "refused by --fail-on";
        }
        return pxg_json_is(results, "command", "compare") ? "the new side is slower"
                                                          : "slower than the baseline";
    case PXG_EXIT_SKIPPED:
        return "skipped";
    default:
        return "stopped";
    }
}

pxg_phrase pxg_word_exit(const json_t *results) {
    const json_t *exit = json_object_get(results, "exit");
    if (!json_is_integer(exit)) {
        return (pxg_phrase){"no exit code"};
    }
    json_int_t code = json_integer_value(exit);
    pxg_phrase phrase = {""};
    add(&phrase, "exit %" JSON_INTEGER_FORMAT ": %s", code, meaning_of_exit(results, code));
    return phrase;
}

const char *pxg_word_ending(const json_t *results) {
    if (pxg_run_interrupted(results)) {
        return "INTERRUPTED";
    }
    if (pxg_json_number(results, "exit") == PXG_EXIT_SKIPPED) {
        return "SKIPPED";
    }
    return pxg_run_passed(results) ? "PASSED" : "FAILED";
}

json_t *pxg_word_tally(const json_t *results) {
    const json_t *cases = json_object_get(results, "cases");
    const json_t *recorded = json_object_get(results, "recorded");
    pxg_phrase stored = {""};
    if (json_is_number(recorded)) {
        add(&stored, "; %.0f recorded", json_number_value(recorded));
    }
    pxg_phrase time = pxg_word_time(pxg_json_number(results, "duration_ns"));
    pxg_phrase statuses = pxg_word_statuses(cases);
    pxg_phrase verdicts = pxg_word_verdicts(cases);
    return json_sprintf("%s%s%s%s%s%s%s%s", pxg_word_cases(json_array_size(cases)).text,
                        *time.text ? " in " : "", time.text, *statuses.text ? ": " : "",
                        statuses.text, *verdicts.text ? "; " : "", verdicts.text, stored.text);
}

json_t *pxg_word_run_errors(const json_t *results) {
    const json_t *cases = json_object_get(results, "cases");
    json_t *errors = pxg_field_sentences(results, "errors");
    if (pxg_run_interrupted(results)) {
        json_array_append_new(errors, json_string("the run was interrupted"));
    }
    size_t shown = json_array_size(errors) + pxg_count_outcome(cases, PXG_OUTCOME_FAILED) +
                   pxg_count_outcome(cases, PXG_OUTCOME_BROKEN);
    if (shown == 0 && !pxg_run_passed(results)) {
        json_array_append_new(errors, json_string(pxg_word_exit(results).text));
    }
    return errors;
}

const char *pxg_word_result(const json_t *record) {
    const char *status = pxg_json_text(record, "status");
    const char *verdict = pxg_case_verdict(record);
    if (pxg_case_passed_unexpectedly(record)) {
        return "unexpected-pass";
    }
    if (pxg_case_failed_as_expected(record)) {
        return "known-failure";
    }
    if (*verdict && strcmp(status, "pass") == 0) {
        return verdict;
    }
    return *status ? status : "unknown";
}

static json_t *reason_of_slowdown(const json_t *record) {
    const json_t *speed = json_object_get(record, "speed");
    const char *method = pxg_json_text(speed, "method");
    double threshold = pxg_json_number(speed, "threshold");
    pxg_phrase limit = {""};
    if (threshold > 0) {
        add(&limit, ", beyond the threshold of %g%%", threshold * 100);
    }
    return json_sprintf("slower: %s%s%s%s", pxg_word_estimate(record).text, limit.text,
                        *method ? "; method: " : "", method);
}

json_t *pxg_word_reason(const json_t *record) {
    const char *reason = pxg_json_text(record, "reason");
    const char *result = pxg_word_result(record);
    if (*reason) {
        return json_string(reason);
    }
    if (pxg_case_passed_unexpectedly(record)) {
        return json_sprintf("it was expected to fail, but passed; if it is fixed, remove %s",
                            pxg_json_text(json_object_get(record, "expectation"), "source"));
    }
    if (strcmp(result, "slower") == 0) {
        return reason_of_slowdown(record);
    }
    if (strcmp(result, "new") == 0 || strcmp(result, "inconclusive") == 0) {
        return json_sprintf("the speed verdict is %s, which --fail-on refuses", result);
    }
    return json_string("no reason was recorded");
}

json_t *pxg_word_path(const json_t *results, const char *file) {
    const char *out = pxg_json_text(results, "out");
    bool separate = *out && out[strlen(out) - 1] != '/';
    return json_sprintf("%s%s%s", out, separate ? "/" : "", file);
}
