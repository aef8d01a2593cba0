#include "spec/scalar.h"

#include "support/word.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DECIMAL = 10, HEXADECIMAL = 16 };

/* What follows `word`, or NULL if `text` does not start with it. */
static const char *skip_word(const char *text, const char *word) {
    text = pxg_skip_spaces(text);
    return strncasecmp(text, word, strlen(word)) == 0 ? pxg_skip_spaces(text + strlen(word)) : NULL;
}

static bool is_only(const char *text, const char *word) {
    const char *rest = skip_word(text, word);
    return rest && !*rest;
}

/* What follows the number, or NULL. */
static const char *skip_integer(const char *text, int base, int64_t *value) {
    char *end = NULL;
    text = pxg_skip_spaces(text);
    errno = 0;
    *value = strtoll(text, &end, base);
    return end != text && errno == 0 ? end : NULL;
}

bool pxg_scan_integer(const char *text, int64_t *value) {
    const char *rest = skip_integer(text, skip_word(text, "0x") ? HEXADECIMAL : DECIMAL, value);
    /* Scripts write 3.0 for 3. But 1.000 may be a thousand. */
    return rest && (is_only(rest, "") || is_only(rest, ".0"));
}

bool pxg_scan_real(const char *text, const char *unit, double scale, double *value) {
    char *end = NULL;
    text = pxg_skip_spaces(text);
    double number = strtod(text, &end);
    if (end == text || !is_only(end, unit)) {
        return false;
    }
    if (scale != 1 || end - text > DBL_DIG) {
        char digits[32];
        (void)snprintf(digits, sizeof digits, "%.*g", DBL_DIG, number * scale);
        number = strtod(digits, NULL);
    }
    *value = number + 0.0; /* the sum turns -0 into 0 */
    return isfinite(*value);
}

static bool scan_size_name(const char *text, int32_t size[2]) {
    static const struct {
        const char *name;
        int32_t size[2];
    } names[] = {
        {"720p", {1280, 720}},   {"1080p", {1920, 1080}}, {"1440p", {2560, 1440}},
        {"2160p", {3840, 2160}}, {"4k", {3840, 2160}},    {"4320p", {7680, 4320}},
        {"8k", {7680, 4320}},
    };
    for (size_t i = 0; i < PXG_COUNT(names); i++) {
        if (is_only(text, names[i].name)) {
            memcpy(size, names[i].size, sizeof names[i].size);
            return true;
        }
    }
    return false;
}

bool pxg_scan_size(const char *text, int32_t size[2]) {
    static const char *const signs[] = {"x", "\u00d7", "*"};
    int64_t width = 0;
    int64_t height = 0;
    const char *sign = skip_integer(text, DECIMAL, &width);
    const char *rest = NULL;
    for (size_t i = 0; sign && !rest && i < PXG_COUNT(signs); i++) {
        rest = skip_word(sign, signs[i]);
    }
    if (!rest) {
        return scan_size_name(text, size);
    }
    rest = skip_integer(rest, DECIMAL, &height);
    size[0] = (int32_t)width;
    size[1] = (int32_t)height;
    return rest && is_only(rest, "") && width >= 1 && width <= INT32_MAX && height >= 1 &&
           height <= INT32_MAX;
}
