#include "spec/label.h"

#include "support/hash.h"
#include "support/memory.h"

#include <string.h>

/* Short enough for a part of an id to be a file's name. */
enum { MAX_KEPT_BYTES = 100, HASH_DIGITS = 8, LABEL_BYTES = 200 };

/* Decodes the character that starts `text`, which is valid UTF-8. Returns its length. */
static size_t decode(const char *text, uint32_t *code) {
    const unsigned char *bytes = (const unsigned char *)text;
    size_t length = 1;
    while (bytes[0] >= 0x80 && (bytes[length] & 0xC0) == 0x80) {
        length++;
    }
    *code = length == 1 ? bytes[0] : bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        *code = *code << 6 | (bytes[i] & 0x3FU);
    }
    return length;
}

/* By fixed ranges, since an id must not change with the locale or the C library. */
static bool is_letter(uint32_t code) {
    static const uint32_t ranges[][2] = {
        {'0', '9'},       {'A', 'Z'},       {'a', 'z'},         {0xB5, 0xB5},     {0xC0, 0xD6},
        {0xD8, 0xF6},     {0xF8, 0x61B},    {0x61D, 0x167F},    {0x1681, 0x1FFF}, {0x2C00, 0x2DFF},
        {0x3005, 0x3007}, {0x3040, 0xD7FF}, {0xF900, 0xFDCF},   {0xFE70, 0xFEFC}, {0xFF21, 0xFF3A},
        {0xFF41, 0xFF5A}, {0xFF66, 0xFFDC}, {0x20000, 0x3FFFD},
    };
    for (size_t i = 0; i < PXG_COUNT(ranges); i++) {
        if (code >= ranges[i][0] && code <= ranges[i][1]) {
            return true;
        }
    }
    return false;
}

/* Writes the safe form of `text`. A word that starts an id starts with no sign of an option, and
 * no word starts with a dot or holds two in a row. */
static void write_safe(char *out, const char *text, bool starts_id) {
    size_t used = 0;
    const char *next = text;
    while (*next && used < MAX_KEPT_BYTES) {
        uint32_t code = 0;
        size_t length = decode(next, &code);
        bool kept = is_letter(code) || *next == '_' ||
                    ((*next == '-' || *next == '+') && (used > 0 || !starts_id)) ||
                    (*next == '.' && used > 0 && out[used - 1] != '.');
        if (kept) {
            memcpy(out + used, next, length);
            used += length;
        } else if (used > 0 && out[used - 1] != '_') {
            out[used++] = '_';
        }
        next += length;
    }
    out[used] = '\0';
    if (strcmp(out, text) != 0) {
        (void)snprintf(out + used, HASH_DIGITS + 2, "%s%.*s", used > 0 ? "-" : "", HASH_DIGITS,
                       pxg_hash_bytes(text, strlen(text)).text);
    }
}

const char *pxg_label_name(pxg_pool *pool, const char *text) {
    char label[LABEL_BYTES];
    write_safe(label, text, true);
    return pxg_pool_text(pool, label);
}

/* Lists and mappings read as `kernel+upload` and `abs1+bias0.25`, and rows as `1+2_3+4`. With
 * `has_shares`, 50% reads as `50pct`. */
static void spell(json_t *value, bool has_shares, char **text) {
    size_t index = 0;
    const char *name = NULL;
    json_t *item = NULL;
    json_array_foreach (value, index, item) {
        pxg_append(text, "%s", index == 0 ? "" : json_is_array(item) ? "_" : "+");
        spell(item, has_shares, text);
    }
    json_object_foreach (value, name, item) {
        pxg_append(text, "%s%s", index++ > 0 ? "+" : "", name);
        spell(item, has_shares, text);
    }
    if (json_is_string(value)) {
        const char *word = json_string_value(value);
        size_t length = json_string_length(value);
        bool is_share = has_shares && length > 0 && word[length - 1] == '%';
        pxg_append(text, "%.*s%s", (int)(length - is_share), word, is_share ? "pct" : "");
    } else if (json_is_integer(value)) {
        pxg_append(text, "%lld", json_integer_value(value));
    } else if (json_is_real(value)) {
        pxg_append(text, "%.15g", json_real_value(value));
    } else if (json_is_boolean(value)) {
        pxg_append(text, "%s", json_is_true(value) ? "true" : "false");
    }
}

const char *pxg_label_value(pxg_pool *pool, const pxg_key *key, const pxg_field *field) {
    json_t *value = key->kind->write(key, field);
    char *text = NULL;
    spell(value, key->kind->scan || key->kind == &pxg_kind_steps, &text);
    json_decref(value);
    char label[2 * LABEL_BYTES] = "/";
    write_safe(label + 1, key->name, false);
    size_t used = strlen(label);
    label[used] = '=';
    write_safe(label + used + 1, text, false);
    free(text);
    return pxg_pool_text(pool, label);
}
