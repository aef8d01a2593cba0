/* The report for people: a table on a terminal, a line a case in a log. */
#include "details.h"
#include "explanation.h"
#include "fields.h"
#include "printable.h"
#include "report.h"
#include "table.h"
#include "wording.h"

enum { USUAL_COLUMNS = 80, LEAST_COLUMNS = 40 };

static void print_part(FILE *stream, const char *before, const char *text, const char *after) {
    if (*text) {
        fprintf(stream, "%s%s%s", before, text, after);
    }
}

static void print_line(FILE *stream, const json_t *record) {
    static const char *const phases[] = {"kernel", "upload", "download"};
    const char *status = pxg_json_text(record, "status");
    bool failed = pxg_case_failed(record) || pxg_case_failed_as_expected(record);
    /* A log is searched for the first word, so a case that fails never begins with `pass`. */
    fprintf(stream, "%-7s %s", failed ? pxg_word_result(record) : status,
            pxg_json_text(record, "id"));
    print_part(stream, "  [", pxg_json_text(record, "device"), "]");
    for (size_t i = 0; i < PXG_COUNT(phases); i++) {
        pxg_phrase time = pxg_word_time(pxg_case_time_ns(record, phases[i]));
        if (*time.text) {
            fprintf(stream, "  %s %s", phases[i], time.text);
        }
    }
    print_part(stream, "  ", pxg_word_throughput(record).text, " GB/s");
    print_part(stream, "  ", pxg_word_arithmetic(record).text, " GFLOP/s");
    print_part(stream, "  ", pxg_word_speedup(record).text, " vs reference");
    if (pxg_case_doubts_events(record)) {
        print_part(stream, "  events ", pxg_json_text(record, "events"), "");
    }
    print_part(stream, "  ", pxg_case_verdict(record), "");
    print_part(stream, " ", pxg_word_estimate(record).text, "");
    print_part(stream, "  soak ", pxg_word_soak(record).text, "");
    print_part(stream, "  ", pxg_json_text(record, "reason"), "");
    fputc('\n', stream);
}

void pxg_report_case_line(FILE *stream, const json_t *record) {
    json_t *printable = pxg_printable(record, NULL);
    print_line(stream, printable);
    json_decref(printable);
}

void pxg_report_text(FILE *stream, const json_t *results, pxg_text_style style) {
    json_t *printable = pxg_printable(results, NULL);
    pxg_page page = {.stream = stream, .results = printable};
    if (style.terminal) {
        page.style = style;
        page.style.columns = style.columns >= LEAST_COLUMNS ? style.columns : USUAL_COLUMNS;
        pxg_table_print(&page);
    } else {
        const json_t *cases = json_object_get(printable, "cases");
        for (size_t i = 0; i < json_array_size(cases); i++) {
            print_line(stream, json_array_get(cases, i));
        }
    }
    pxg_explanations_print(&page);
    pxg_details_of_run(&page);
    pxg_details_of_verdict(&page);
    json_decref(printable);
}
