/* JUnit XML: a suite for each target, and one for the failures that belong to no case. Every string
 * of the page's results is already escaped. */
#include "details.h"
#include "facts.h"
#include "fields.h"
#include "printable.h"
#include "report.h"
#include "wording.h"

static const double SECONDS_PER_NS = 1e-9;

enum { SUITE_PROPERTY_INDENT = 6, CASE_PROPERTY_INDENT = 8 };

static void attribute(FILE *stream, const char *name, const char *text) {
    if (*text) {
        fprintf(stream, " %s=\"%s\"", name, text);
    }
}

static void property(FILE *stream, int indent, const char *name, const json_t *value) {
    if (json_string_length(value) > 0) {
        fprintf(stream, "%*s<property name=\"%s\" value=\"%s\"/>\n", indent, "", name,
                json_string_value(value));
    } else if (json_number_value(value) != 0) {
        fprintf(stream, "%*s<property name=\"%s\" value=\"%.15g\"/>\n", indent, "", name,
                json_number_value(value));
    }
}

static void print_counts(FILE *stream, const json_t *cases, size_t run_errors, double time_ns) {
    fprintf(stream, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\"",
            json_array_size(cases) + run_errors, pxg_count_outcome(cases, PXG_OUTCOME_FAILED),
            pxg_count_outcome(cases, PXG_OUTCOME_BROKEN) + run_errors,
            pxg_count_outcome(cases, PXG_OUTCOME_SKIPPED), time_ns * SECONDS_PER_NS);
}

static void print_case_properties(FILE *stream, const json_t *record) {
    static const struct {
        const char *name;
        const char *parent;
        const char *key;
    } rows[] = {
        {"status", NULL, "status"},
        {"kernel_ns", "time_ns", "kernel"},
        {"upload_ns", "time_ns", "upload"},
        {"download_ns", "time_ns", "download"},
        {"build_ns", "time_ns", "build"},
        {"speedup", NULL, "speedup"},
        {"events", NULL, "events"},
        {"verdict", "speed", "verdict"},
        {"method", "speed", "method"},
        {"phase", "speed", "phase"},
        {"ratio", "speed", "ratio"},
        {"low", "speed", "low"},
        {"high", "speed", "high"},
        {"expectation", "expectation", "status"},
        {"host", NULL, "host"},
    };
    fputs("      <properties>\n", stream);
    for (size_t i = 0; i < PXG_COUNT(rows); i++) {
        property(stream, CASE_PROPERTY_INDENT, rows[i].name,
                 pxg_field_within(record, rows[i].parent, rows[i].key));
    }
    fputs("      </properties>\n", stream);
}

static void print_outcome(const pxg_page *page, const json_t *record) {
    pxg_report_outcome outcome = pxg_case_outcome(record);
    if (outcome == PXG_OUTCOME_PASSED) {
        return;
    }
    json_t *reason = pxg_word_reason(record);
    if (outcome == PXG_OUTCOME_SKIPPED) {
        fprintf(page->stream, "      <skipped message=\"%s%s\"/>\n",
                pxg_json_is(record, "status", "skip") ? "" : "failed as expected: ",
                json_string_value(reason));
    } else {
        const char *element = outcome == PXG_OUTCOME_FAILED ? "failure" : "error";
        fprintf(page->stream, "      <%s type=\"%s\" message=\"%s\">\n", element,
                pxg_word_result(record), json_string_value(reason));
        pxg_details_of_failure(page, record, true);
        fprintf(page->stream, "      </%s>\n", element);
    }
    json_decref(reason);
}

/* In the form that Jenkins and GitLab look for. */
static void print_attachments(const pxg_page *page, const json_t *record) {
    bool any = false;
    for (const char *const *key = pxg_image_keys; *key; key++) {
        if (*pxg_json_text(record, *key)) {
            json_t *path = pxg_word_path(page->results, pxg_json_text(record, *key));
            fprintf(page->stream, "%s[[ATTACHMENT|%s]]\n", any ? "" : "      <system-out>\n",
                    json_string_value(path));
            json_decref(path);
            any = true;
        }
    }
    fputs(any ? "      </system-out>\n" : "", page->stream);
}

static void print_case(const pxg_page *page, const json_t *record) {
    FILE *stream = page->stream;
    fprintf(stream, "    <testcase classname=\"pixelgate.%s\" name=\"%s\" time=\"%.3f\"",
            pxg_json_text(record, "name"), pxg_json_text(record, "id"),
            pxg_json_number(record, "duration_ns") * SECONDS_PER_NS);
    attribute(stream, "file", pxg_json_text(record, "spec"));
    if (pxg_json_number(record, "line") > 0) {
        fprintf(stream, " line=\"%.0f\"", pxg_json_number(record, "line"));
    }
    fputs(">\n", stream);
    print_case_properties(stream, record);
    print_outcome(page, record);
    print_attachments(page, record);
    fputs("    </testcase>\n", stream);
}

static void open_suite(const pxg_page *page, const char *name, const json_t *cases,
                       size_t run_errors) {
    FILE *stream = page->stream;
    const json_t *machine = json_object_get(page->results, "machine");
    const json_t *first = json_array_get(cases, 0);
    const json_t *own_machine = json_object_get(first, "machine");
    double time_ns = 0;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        time_ns += pxg_json_number(json_array_get(cases, i), "duration_ns");
    }
    fprintf(stream, "  <testsuite name=\"%s\"", name);
    print_counts(stream, cases, run_errors, time_ns);
    attribute(stream, "timestamp", pxg_json_text(page->results, "started"));
    attribute(stream, "hostname", pxg_json_text(machine, "host"));
    fputs(">\n    <properties>\n", stream);
    property(stream, SUITE_PROPERTY_INDENT, "pixelgate",
             json_object_get(page->results, "pixelgate"));
    property(stream, SUITE_PROPERTY_INDENT, "commit", json_object_get(page->results, "commit"));
    property(stream, SUITE_PROPERTY_INDENT, "machine",
             own_machine ? own_machine : json_object_get(machine, "name"));
    property(stream, SUITE_PROPERTY_INDENT, "device", json_object_get(first, "device"));
    property(stream, SUITE_PROPERTY_INDENT, "driver", json_object_get(first, "driver"));
    fputs("    </properties>\n", stream);
}

static void print_run_errors(const pxg_page *page, const json_t *errors) {
    open_suite(page, "run", NULL, json_array_size(errors));
    for (size_t i = 0; i < json_array_size(errors); i++) {
        const char *sentence = json_string_value(json_array_get(errors, i));
        fprintf(page->stream,
                "    <testcase classname=\"pixelgate.run\" name=\"error %zu\" time=\"0\">\n"
                "      <error type=\"run\" message=\"%s\">%s</error>\n"
                "    </testcase>\n",
                i + 1, sentence, sentence);
    }
    fputs("  </testsuite>\n", page->stream);
}

void pxg_report_junit(FILE *stream, const json_t *results) {
    json_t *escaped = pxg_printable(results, pxg_xml_escapes);
    pxg_page page = {.stream = stream, .results = escaped};
    const json_t *all_cases = json_object_get(escaped, "cases");
    json_t *errors = pxg_word_run_errors(escaped);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"pixelgate\"", stream);
    print_counts(stream, all_cases, json_array_size(errors),
                 pxg_json_number(escaped, "duration_ns"));
    fputs(">\n", stream);
    json_t *targets = pxg_group_by(all_cases, "target");
    const char *target = NULL;
    json_t *cases = NULL;
    json_object_foreach (targets, target, cases) {
        open_suite(&page, target, cases, 0);
        for (size_t i = 0; i < json_array_size(cases); i++) {
            print_case(&page, json_array_get(cases, i));
        }
        fputs("  </testsuite>\n", stream);
    }
    if (json_array_size(errors) > 0) {
        print_run_errors(&page, errors);
    }
    fputs("</testsuites>\n", stream);
    json_decref(targets);
    json_decref(errors);
    json_decref(escaped);
}
