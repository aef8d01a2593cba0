#include "support/word.h"

#include "support/memory.h"

#include <ctype.h>

enum { LONGEST_WORD = 200, LETTERS_PER_SLIP = 3, SHORTEST_PREFIX = 3 };

int32_t pxg_word_find(const char *word, const char *const *words) {
    for (int32_t i = 0; words[i]; i++) {
        if (strcasecmp(word, words[i]) == 0) {
            return i;
        }
    }
    return -1;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* How many letters must be added, dropped, changed or swapped with a neighbour. */
static size_t count_slips(const char *a, const char *b) {
    size_t a_length = strnlen(a, LONGEST_WORD);
    size_t b_length = strnlen(b, LONGEST_WORD);
    size_t slips[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                best = least(least(slips[i - 1][j], slips[i][j - 1]) + 1,
                             slips[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                best = least(best, slips[i - 2][j - 2] + 1);
            }
            slips[i][j] = best;
        }
    }
    return slips[a_length][b_length];
}

const char *pxg_word_nearest(const char *word, const char *const *words) {
    size_t length = strlen(word);
    size_t fewest = SIZE_MAX;
    const char *nearest = NULL;
    for (; *words; words++) {
        size_t slips = count_slips(word, *words);
        size_t shared = least(length, strlen(*words));
        bool near = slips <= (shared + 1) / LETTERS_PER_SLIP ||
                    (shared >= SHORTEST_PREFIX && strncasecmp(word, *words, shared) == 0);
        if (near && slips < fewest) {
            fewest = slips;
            nearest = *words;
        }
    }
    return nearest;
}

const char *pxg_word_remark(const char *text) {
    while (*text && isascii(*text)) {
        text++;
    }
    return *text ? ", which has characters beyond ASCII" : "";
}

pxg_status pxg_word_refuse(const char *what, const char *word, const char *const *words,
                           pxg_error *error) {
    const char *nearest = pxg_word_nearest(word, words);
    char *advice = NULL;
    if (nearest && word[strlen(nearest) < strlen(word) ? strlen(nearest) : 0] == ':') {
        advice = pxg_format("put a space after \"%s:\"", nearest);
    } else if (nearest) {
        advice = pxg_format("did you mean \"%s\"?", nearest);
    }
    for (size_t i = 0; !nearest && words[i]; i++) {
        pxg_append(&advice, "%s%s", i == 0 ? "choose from " : ", ", words[i]);
    }
    pxg_error_set(error, "unknown %s \"%.200s\"%s; %s", what, word, pxg_word_remark(word),
                  advice ? advice : "there are none");
    free(advice);
    return PXG_FAILED;
}

const char *pxg_skip_spaces(const char *text) {
    while (isspace((unsigned char)*text) || pxg_starts_with(text, PXG_NO_BREAK_SPACE)) {
        text += isspace((unsigned char)*text) ? 1 : strlen(PXG_NO_BREAK_SPACE);
    }
    return text;
}
