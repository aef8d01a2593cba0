/* What a run prints under ctest, which finds tags anywhere in a test's output. */
#include "fields.h"
#include "printable.h"
#include "report.h"
#include "support/memory.h"
#include "support/word.h"
#include "wording.h"

#include <stdlib.h>
#include <string.h>

/* A log that holds one of CTest's tags must not attach a file or label the test. */
static void print_text_without_tags(FILE *stream, const json_t *results) {
    pxg_capture capture;
    pxg_report_text(pxg_capture_begin(&capture), results, (pxg_text_style){0});
    char *text = pxg_capture_end(&capture);
    for (const char *at = text; *at; at++) {
        if (pxg_starts_with(at, "<CTest") || pxg_starts_with(at, "<Dart")) {
            fputs("&lt;", stream);
        } else {
            fputc(*at, stream);
        }
    }
    free(text);
}

/* Takes the reference to `value`, a string. `owner` goes before the name. */
static void print_tag(FILE *stream, const char *tag, const char *type, const char *owner,
                      const char *name, json_t *value) {
    json_t *fields =
        json_pack("{s:s++, s:o?}", "name", owner, *owner ? " " : "", name, "value", value);
    json_t *escaped = pxg_printable(fields, pxg_xml_escapes);
    fprintf(stream, "<%s type=\"%s\" name=\"%s\">%s</%s>\n", tag, type,
            pxg_json_text(escaped, "name"), pxg_json_text(escaped, "value"), tag);
    json_decref(escaped);
    json_decref(fields);
}

static void print_measurements(FILE *stream, const json_t *record, const char *owner) {
    static const struct {
        const char *name;
        const char *parent;
        const char *key;
    } rows[] = {
        {"kernel_ns", "time_ns", "kernel"},
        {"upload_ns", "time_ns", "upload"},
        {"download_ns", "time_ns", "download"},
        {"total_ns", "time_ns", "total"},
        {"build_ns", "time_ns", "build"},
        {"first_run_ns", "time_ns", "first_run"},
        {"ratio", "speed", "ratio"},
        {"ratio_low", "speed", "low"},
        {"ratio_high", "speed", "high"},
        {"verdict", "speed", "verdict"},
        {"method", "speed", "method"},
        {"phase", "speed", "phase"},
        {"device", NULL, "device"},
        {"driver", NULL, "driver"},
    };
    for (size_t i = 0; i < PXG_COUNT(rows); i++) {
        json_t *value = pxg_field_within(record, rows[i].parent, rows[i].key);
        if (json_string_length(value) > 0) {
            print_tag(stream, "CTestMeasurement", "text/string", owner, rows[i].name,
                      json_incref(value));
        } else if (json_number_value(value) != 0) {
            print_tag(stream, "CTestMeasurement", "numeric/double", owner, rows[i].name,
                      json_sprintf("%.15g", json_number_value(value)));
        }
    }
}

/* CDash lays images of these names over each other. It cannot show a PFM, which is attached. */
static void print_images(FILE *stream, const json_t *results, const json_t *record,
                         const char *owner) {
    static const struct {
        const char *name;
        const char *key;
    } rows[] = {
        {"TestImage", "output"},
        {"ValidImage", "expected"},
        {"DifferenceImage2", "difference"},
    };
    for (size_t i = 0; i < PXG_COUNT(rows); i++) {
        const char *file = pxg_json_text(record, rows[i].key);
        const char *extension = strrchr(file, '.');
        json_t *path = pxg_word_path(results, file);
        /* CTest reads the file from a working folder of its own. */
        char *absolute = extension && path ? realpath(json_string_value(path), NULL) : NULL;
        if (absolute) {
            print_tag(stream, "CTestMeasurementFile",
                      strcmp(extension, ".png") == 0 ? "image/png" : "file", owner, rows[i].name,
                      json_string(absolute));
        }
        free(absolute);
        json_decref(path);
    }
}

void pxg_report_cdash(FILE *stream, const json_t *results) {
    print_text_without_tags(stream, results);
    const json_t *cases = json_object_get(results, "cases");
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *record = json_array_get(cases, i);
        const char *owner = json_array_size(cases) > 1 ? pxg_json_text(record, "id") : "";
        print_measurements(stream, record, owner);
        print_images(stream, results, record, owner);
    }
}
