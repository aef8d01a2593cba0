#include "support/json.h"

#include "support/file.h"
#include "support/memory.h"

#include <math.h>
#include <string.h>

/* Enough digits for any decimal that a person typed, and few enough to print it as typed. */
enum { DUMP_FLAGS = JSON_ENCODE_ANY | JSON_REAL_PRECISION(15) };

const char *pxg_json_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double pxg_json_number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

bool pxg_json_flag(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_true(value);
}

bool pxg_json_is(const json_t *object, const char *key, const char *text) {
    return strcmp(pxg_json_text(object, key), text) == 0;
}

void pxg_json_copy_members(json_t *to, const json_t *from, const char *const *keys) {
    for (; *keys; keys++) {
        json_t *member = json_object_get(from, *keys);
        if (member && !json_is_null(member)) {
            json_object_set(to, *keys, member);
        }
    }
}

json_t *pxg_json_string(const char *bytes) {
    json_t *string = bytes ? json_string(bytes) : json_null();
    if (!string) {
        char *ascii = pxg_format("%s", bytes);
        for (char *c = ascii; *c; c++) {
            if ((unsigned char)*c >= 0x80) {
                *c = '?';
            }
        }
        string = json_string(ascii);
        free(ascii);
    }
    return string;
}

json_t *pxg_json_real(double value) {
    char digits[32];
    (void)snprintf(digits, sizeof digits, "%.6g", value);
    return isfinite(value) ? json_real(strtod(digits, NULL)) : json_null();
}

static void write_value(FILE *stream, json_t *value, int depth);

static void write_item(FILE *stream, bool first, const char *key, json_t *value, int depth) {
    (void)fprintf(stream, "%s\n%*s", first ? "" : ",", 2 * depth, "");
    if (key) {
        json_t *name = json_string(key);
        (void)json_dumpf(name, stream, DUMP_FLAGS);
        (void)fputs(": ", stream);
        json_decref(name);
    }
    write_value(stream, value, depth);
}

static void write_value(FILE *stream, json_t *value, int depth) {
    bool is_array = json_is_array(value);
    json_t *first =
        is_array ? json_array_get(value, 0) : json_object_iter_value(json_object_iter(value));
    if (depth > 1 || (depth == 1 && !json_is_object(first))) {
        (void)json_dumpf(value, stream, DUMP_FLAGS);
        return;
    }
    size_t index = 0;
    const char *key = NULL;
    json_t *item = NULL;
    (void)fputc(is_array ? '[' : '{', stream);
    json_array_foreach (value, index, item) {
        write_item(stream, index == 0, NULL, item, depth + 1);
    }
    json_object_foreach (value, key, item) {
        write_item(stream, index++ == 0, key, item, depth + 1);
    }
    (void)fprintf(stream, "\n%*s%c", 2 * depth, "", is_array ? ']' : '}');
}

pxg_status pxg_json_save(const char *path, json_t *document, pxg_error *error) {
    pxg_replacement file;
    if (pxg_replacement_begin(&file, path, error) != PXG_OK) {
        return PXG_FAILED;
    }
    write_value(file.stream, document, 0);
    (void)fputc('\n', file.stream);
    return pxg_replacement_end(&file, error);
}

json_t *pxg_json_load(const char *path, const char *what, int newest_format, pxg_error *error) {
    size_t bytes = 0;
    char *text = pxg_file_read(path, PXG_MAX_RECORD_BYTES, &bytes, error);
    if (!text) {
        return NULL;
    }
    json_error_t problem;
    size_t start = pxg_text_mark_bytes(text);
    json_t *document = json_loadb(text + start, bytes - start, JSON_REJECT_DUPLICATES, &problem);
    free(text);
    json_int_t format = json_integer_value(json_object_get(document, "format"));
    if (!document) {
        pxg_error_set(error, "%s:%d:%d: damaged %s: %s", path, problem.line, problem.column, what,
                      problem.text);
    } else if (format < 1) {
        pxg_error_set(error, "%s: damaged %s: it has no format number", path, what);
    } else if (format > newest_format) {
        pxg_error_set(error,
                      "%s: this %s has format %lld, newer than the %d that Pixelgate %s "
                      "reads; upgrade Pixelgate",
                      path, what, format, newest_format, PXG_VERSION);
    } else {
        return document;
    }
    json_decref(document);
    return NULL;
}
