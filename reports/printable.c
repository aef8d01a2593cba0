#include "printable.h"
#include "support/memory.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ASCII_END = 0x80 };

const pxg_escapes pxg_xml_escapes = {
    ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;"};

/* Jansson holds valid UTF-8 only. Returns the character's length in bytes. */
static size_t decode(const char *text, unsigned *code) {
    unsigned lead = (unsigned char)text[0];
    if (lead < ASCII_END) {
        *code = lead;
        return 1;
    }
    size_t bytes = 2U + (lead >= 0xe0) + (lead >= 0xf0);
    *code = lead & (0x7fU >> bytes);
    for (size_t i = 1; i < bytes; i++) {
        *code = *code << 6 | ((unsigned char)text[i] & 0x3fU);
    }
    return bytes;
}

static bool is_control(unsigned code) {
    return code < ' ' || (code >= 0x7f && code <= 0x9f);
}

/* Line separators, overrides of the writing direction, and the two non-characters of XML. */
static bool is_disruptive(unsigned code) {
    return (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069) ||
           code == 0xfffe || code == 0xffff;
}

static bool is_plain(const char *text, size_t length, const pxg_escapes escapes) {
    for (size_t at = 0; at < length; at++) {
        unsigned code = (unsigned char)text[at];
        if (code >= ASCII_END || is_control(code) || (escapes && escapes[code])) {
            return false;
        }
    }
    return true;
}

static json_t *printable_text(const char *text, size_t length, const pxg_escapes escapes) {
    if (is_plain(text, length, escapes)) {
        return json_stringn_nocheck(text, length);
    }
    pxg_capture capture;
    FILE *stream = pxg_capture_begin(&capture);
    for (size_t at = 0; at < length;) {
        unsigned code = 0;
        size_t bytes = decode(text + at, &code);
        if (code == '\t' || code == '\n' || code == '\r') {
            fputc(' ', stream);
        } else if (is_control(code)) {
            fprintf(stream, "\\x%02x", code);
        } else if (is_disruptive(code)) {
            fprintf(stream, "\\u%04x", code);
        } else if (escapes && code < ASCII_END && escapes[code]) {
            fputs(escapes[code], stream);
        } else {
            fwrite(text + at, 1, bytes, stream);
        }
        at += bytes;
    }
    char *clean = pxg_capture_end(&capture);
    json_t *string = json_string(clean);
    free(clean);
    return string;
}

static json_t *printable_lines(const json_t *log, const pxg_escapes escapes) {
    json_t *lines = json_array();
    const char *text = json_string_value(log);
    size_t length = json_string_length(log);
    for (size_t at = 0; at < length;) {
        const char *end = memchr(text + at, '\n', length - at);
        size_t bytes = end ? (size_t)(end - text) - at : length - at;
        json_array_append_new(lines, printable_text(text + at, bytes, escapes));
        at += bytes + 1;
    }
    return lines;
}

static void label_with_machine(json_t *object) {
    static const char *const keys[] = {"id", "target", "what"};
    const char *machine = json_string_value(json_object_get(object, "machine"));
    for (size_t i = 0; machine && i < PXG_COUNT(keys); i++) {
        const char *name = json_string_value(json_object_get(object, keys[i]));
        if (name) {
            json_object_set_new(object, keys[i], json_sprintf("%s@%s", name, machine));
        }
    }
}

static bool is_printable_already(const json_t *value, const pxg_escapes escapes) {
    if (json_is_string(value)) {
        return is_plain(json_string_value(value), json_string_length(value), escapes);
    }
    bool already = !json_is_string(json_object_get(value, "machine"));
    for (size_t i = 0; already && i < json_array_size(value); i++) {
        already = is_printable_already(json_array_get(value, i), escapes);
    }
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach ((json_t *)value, key, member) {
        already = already && strcmp(key, "log") != 0 && is_plain(key, strlen(key), escapes) &&
                  is_printable_already(member, escapes);
    }
    return already;
}

static json_t *printable_object(const json_t *object, const pxg_escapes escapes) {
    json_t *copy = json_object();
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach ((json_t *)object, key, member) {
        json_t *name = printable_text(key, strlen(key), escapes);
        json_object_set_new(copy, json_string_value(name),
                            strcmp(key, "log") == 0 ? printable_lines(member, escapes)
                                                    : pxg_printable(member, escapes));
        json_decref(name);
    }
    label_with_machine(copy);
    return copy;
}

json_t *pxg_printable(const json_t *value, const pxg_escapes escapes) {
    /* Nearly all is, and a copy would double a large report's time and memory. */
    if (is_printable_already(value, escapes)) {
        return json_incref((json_t *)value);
    }
    if (json_is_string(value)) {
        return printable_text(json_string_value(value), json_string_length(value), escapes);
    }
    if (json_is_object(value)) {
        return printable_object(value, escapes);
    }
    json_t *copy = json_array();
    for (size_t i = 0; i < json_array_size(value); i++) {
        json_array_append_new(copy, pxg_printable(json_array_get(value, i), escapes));
    }
    return copy;
}
