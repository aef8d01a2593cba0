/* The report for a pull request or a job's summary: the verdict, what needs action, and then the
 * rest, folded. */
#include "details.h"
#include "fields.h"
#include "markup.h"
#include "printable.h"
#include "report.h"
#include "support/memory.h"
#include "wording.h"

#include <stdlib.h>
#include <string.h>

/* No further item of a section is begun once the report has this many bytes. With markup.h's bounds
 * on an item, the whole stays under 63,000. */
enum { DETAILS_END_BYTES = 26000, FAILURES_END_BYTES = 44000, OTHERS_END_BYTES = 54000 };

enum { MOST_DETAILED = 10 };

/* Ends the capture, and prints it as a block between `before` and `after`, unless it is empty. */
static void print_captured(pxg_markup *markup, pxg_capture *capture, const char *before,
                           const char *after) {
    char *text = pxg_capture_end(capture);
    if (*text) {
        pxg_markup_print(markup, "%s", before);
        pxg_markup_block(markup, text);
        pxg_markup_print(markup, "%s", after);
    }
    free(text);
}

static void print_section(pxg_markup *markup, const json_t *results,
                          void (*print)(const pxg_page *page), const char *before,
                          const char *after) {
    pxg_capture capture;
    print(&(pxg_page){.stream = pxg_capture_begin(&capture), .results = results});
    print_captured(markup, &capture, before, after);
}

static void print_fact(pxg_markup *markup, const char *words, const char *text) {
    if (*text) {
        pxg_markup_print(markup, "%s", words);
        pxg_markup_span(markup, text, false);
    }
}

static void print_verdict(pxg_markup *markup, const json_t *results) {
    json_t *tally = pxg_word_tally(results);
    json_t *machines = pxg_group_by(json_object_get(results, "cases"), "machine");
    pxg_markup_print(markup, "## Pixelgate: %s (%s)\n\n%s.\n\nResults", pxg_word_ending(results),
                     pxg_word_exit(results).text, json_string_value(tally));
    print_fact(markup, " of ", pxg_json_text(results, "command"));
    print_fact(markup, " at commit ", pxg_json_text(results, "commit"));
    if (json_object_size(machines) > 1) {
        pxg_markup_print(markup, " on %zu machines", json_object_size(machines));
    } else {
        print_fact(markup, " on ", pxg_json_text(json_object_get(results, "machine"), "name"));
    }
    print_fact(markup, ", started ", pxg_json_text(results, "started"));
    pxg_markup_print(markup, ".\n");
    json_decref(machines);
    json_decref(tally);
}

/* The command gets a block of its own, to be copied with one click. */
static void print_failure(pxg_markup *markup, const json_t *results, json_t *record) {
    json_t *facts = json_copy(record);
    json_object_del(facts, "rerun");
    print_fact(markup, "\n### ", pxg_word_result(record));
    print_fact(markup, " ", pxg_json_text(record, "id"));
    pxg_capture capture;
    const pxg_page page = {.stream = pxg_capture_begin(&capture), .results = results};
    pxg_details_of_failure(&page, facts, false);
    print_captured(markup, &capture, "\n", "");
    if (*pxg_json_text(record, "rerun")) {
        pxg_markup_print(markup, "\nTo run it again:\n");
        pxg_markup_block(markup, pxg_json_text(record, "rerun"));
    }
    json_decref(facts);
}

static void print_cell(pxg_markup *markup, const char *text) {
    pxg_markup_span(markup, text, true);
    pxg_markup_print(markup, " | ");
}

static void print_row(pxg_markup *markup, const json_t *record) {
    pxg_markup_print(markup, "| ");
    print_cell(markup, pxg_word_result(record));
    print_cell(markup, pxg_json_text(record, "id"));
    print_cell(markup, pxg_json_text(record, "device"));
    pxg_markup_print(markup, "%s | %s | ", pxg_word_time(pxg_case_time_ns(record, "kernel")).text,
                     pxg_word_throughput(record).text);
    if (*pxg_json_text(record, "reason")) {
        pxg_markup_span(markup, pxg_json_text(record, "reason"), true);
    } else {
        pxg_markup_print(markup, "%s", pxg_word_estimate(record).text);
    }
    pxg_markup_print(markup, " |\n");
}

/* Those of `cases` from `first` on for which there is room, and an account of the others. */
static void print_table(pxg_markup *markup, const json_t *results, const json_t *cases,
                        size_t first, size_t end_bytes) {
    json_t *omitted = json_array();
    for (size_t i = first; i < json_array_size(cases); i++) {
        if (markup->bytes >= end_bytes) {
            json_array_append(omitted, json_array_get(cases, i));
            continue;
        }
        if (i == first) {
            pxg_markup_print(markup, "\n| result | case | device | kernel | GB/s | new/old, or "
                                     "reason |\n|---|---|---|--:|--:|---|\n");
        }
        print_row(markup, json_array_get(cases, i));
    }
    if (json_array_size(omitted) > 0) {
        json_t *path = pxg_word_path(results, "results.json");
        pxg_phrase verdicts = pxg_word_verdicts(omitted);
        pxg_markup_print(markup, "\nLeft out for space: %s (%s%s%s).",
                         pxg_word_cases(json_array_size(omitted)).text,
                         pxg_word_statuses(omitted).text, *verdicts.text ? "; " : "",
                         verdicts.text);
        print_fact(markup, " See ", json_string_value(path));
        pxg_markup_print(markup, ".\n");
        json_decref(path);
    }
    json_decref(omitted);
}

static void print_failures(pxg_markup *markup, const json_t *results) {
    json_t *failures = pxg_failures_by_gravity(json_object_get(results, "cases"));
    size_t count = json_array_size(failures);
    size_t shown = 0;
    while (shown < count && shown < MOST_DETAILED && markup->bytes < DETAILS_END_BYTES) {
        print_failure(markup, results, json_array_get(failures, shown++));
    }
    if (shown < count) {
        pxg_markup_print(markup, "\n### %zu more failed\n", count - shown);
        print_table(markup, results, failures, shown, FAILURES_END_BYTES);
    }
    json_decref(failures);
}

typedef enum { MOVED, UNDECIDED, TIMED, UNTIMED, INTEREST_COUNT } interest;

static interest interest_of(const json_t *record) {
    const char *verdict = pxg_case_verdict(record);
    if (strcmp(verdict, "slower") == 0 || strcmp(verdict, "faster") == 0) {
        return MOVED;
    }
    if (*verdict && strcmp(verdict, "same") != 0) {
        return UNDECIDED;
    }
    return pxg_case_time_ns(record, "kernel") > 0 ? TIMED : UNTIMED;
}

/* The dullest come last, where space runs out. */
static void print_others(pxg_markup *markup, const json_t *results) {
    const json_t *cases = json_object_get(results, "cases");
    json_t *others = json_array();
    for (interest level = MOVED; level < INTEREST_COUNT; level++) {
        for (size_t i = 0; i < json_array_size(cases); i++) {
            json_t *record = json_array_get(cases, i);
            if (!pxg_case_failed(record) && interest_of(record) == level) {
                json_array_append(others, record);
            }
        }
    }
    if (json_array_size(others) > 0) {
        pxg_markup_print(markup, "\n<details><summary>%s that did not fail the run</summary>\n",
                         pxg_word_cases(json_array_size(others)).text);
        print_table(markup, results, others, 0, OTHERS_END_BYTES);
        pxg_markup_print(markup, "\n</details>\n");
    }
    json_decref(others);
}

void pxg_report_markdown(FILE *stream, const json_t *results) {
    json_t *printable = pxg_printable(results, NULL);
    pxg_markup markup = {.stream = stream};
    print_verdict(&markup, printable);
    print_section(&markup, printable, pxg_details_of_comparison, "", "");
    print_section(&markup, printable, pxg_details_of_errors, "\n### Errors\n", "");
    print_section(&markup, printable, pxg_details_of_notes, "\n### Notes\n", "");
    print_failures(&markup, printable);
    print_section(&markup, printable, pxg_details_of_remarks,
                  "\n<details><summary>Remarks</summary>\n", "\n</details>\n");
    print_others(&markup, printable);
    json_decref(printable);
}
