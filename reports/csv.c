/* RFC 4180, with a row for each case. */
#include "fields.h"
#include "printable.h"
#include "report.h"
#include "wording.h"

#include <string.h>

typedef enum { OF_CASE, OF_TIMES, OF_SPEED, OF_RUN, DERIVED, SOURCE_COUNT } source;

/* Users' scripts count on this order: add columns at the end. */
static const struct {
    const char *title;
    source from;
    const char *key; /* NULL when it is the title */
} columns[] = {
    {"id", OF_CASE, NULL},
    {"machine", DERIVED, NULL},
    {"name", OF_CASE, NULL},
    {"operation", OF_CASE, NULL},
    {"size", OF_CASE, NULL},
    {"channels", OF_CASE, NULL},
    {"type", OF_CASE, NULL},
    {"target", OF_CASE, NULL},
    {"backend", OF_CASE, NULL},
    {"device", OF_CASE, NULL},
    {"driver", OF_CASE, NULL},
    {"threads", OF_CASE, NULL},
    {"isa", OF_CASE, NULL},
    {"status", OF_CASE, NULL},
    {"exit", OF_CASE, NULL},
    {"reason", DERIVED, NULL},
    {"verdict", OF_SPEED, NULL},
    {"method", OF_SPEED, NULL},
    {"phase", OF_SPEED, NULL},
    {"ratio", OF_SPEED, NULL},
    {"low", OF_SPEED, NULL},
    {"high", OF_SPEED, NULL},
    {"threshold", OF_SPEED, NULL},
    {"kernel_ns", OF_TIMES, "kernel"},
    {"upload_ns", OF_TIMES, "upload"},
    {"download_ns", OF_TIMES, "download"},
    {"total_ns", OF_TIMES, "total"},
    {"build_ns", OF_TIMES, "build"},
    {"first_run_ns", OF_TIMES, "first_run"},
    {"event_ns", OF_CASE, NULL},
    {"bytes", OF_CASE, NULL},
    {"speedup", OF_CASE, NULL},
    {"rounds", OF_CASE, NULL},
    {"started", OF_RUN, NULL},
    {"commit", OF_RUN, NULL},
    {"run_exit", OF_RUN, "exit"},
};

enum { COLUMN_COUNT = PXG_COUNT(columns) };

static bool starts_formula(const char *text) {
    /* Spreadsheets in East Asian locales take the full-width signs too. */
    static const char *const signs[] = {"=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20"};
    for (size_t i = 0; i < PXG_COUNT(signs); i++) {
        if (strncmp(text, signs[i], strlen(signs[i])) == 0) {
            return true;
        }
    }
    return false;
}

/* An apostrophe keeps a formula text. In many locales a spreadsheet also starts a cell at each
 * semicolon, whatever the quotes. */
static void print_text(FILE *stream, const char *text) {
    bool at_start = true;
    fputc('"', stream);
    for (; *text; text++) {
        if (at_start && starts_formula(text)) {
            fputc('\'', stream);
        }
        fputs(*text == '"' ? "\"" : "", stream);
        fputc(*text, stream);
        at_start = *text == ';' || (at_start && strchr(" \"", *text));
    }
    fputc('"', stream);
}

/* Values are made printable one by one, so that an id stays without its machine. */
static void print_value(FILE *stream, const json_t *value) {
    if (json_is_string(value)) {
        json_t *printable = pxg_printable(value, NULL);
        print_text(stream, json_string_length(printable) > 0 ? json_string_value(printable) : "");
        json_decref(printable);
    } else if (json_is_number(value)) {
        fprintf(stream, "%.15g", json_number_value(value));
    }
}

static json_t *derive(const json_t *results, const json_t *record) {
    json_t *machine = json_object_get(record, "machine");
    if (!machine) {
        machine = json_object_get(json_object_get(results, "machine"), "name");
    }
    bool plain_pass = pxg_case_outcome(record) == PXG_OUTCOME_PASSED;
    return json_pack("{s:O?, s:o?}", "machine", machine, "reason",
                     plain_pass ? NULL : pxg_word_reason(record));
}

static const char *separator_after(size_t column) {
    return column + 1 < COLUMN_COUNT ? "," : "\r\n";
}

static void print_row(FILE *stream, const json_t *results, const json_t *record) {
    json_t *derived = derive(results, record);
    const json_t *sources[SOURCE_COUNT] = {[OF_CASE] = record,
                                           [OF_TIMES] = json_object_get(record, "time_ns"),
                                           [OF_SPEED] = json_object_get(record, "speed"),
                                           [OF_RUN] = results,
                                           [DERIVED] = derived};
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        const char *key = columns[i].key ? columns[i].key : columns[i].title;
        const json_t *value = json_object_get(sources[columns[i].from], key);
        /* A time of 0 was not measured, and must not enter an average. */
        if (columns[i].from != OF_TIMES || json_number_value(value) != 0) {
            print_value(stream, value);
        }
        fputs(separator_after(i), stream);
    }
    json_decref(derived);
}

void pxg_report_csv(FILE *stream, const json_t *results) {
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        fprintf(stream, "%s%s", columns[i].title, separator_after(i));
    }
    const json_t *cases = json_object_get(results, "cases");
    for (size_t i = 0; i < json_array_size(cases); i++) {
        print_row(stream, results, json_array_get(cases, i));
    }
}
