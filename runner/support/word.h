/* Words that people type, and may misspell. */
#ifndef PXG_SUPPORT_WORD_H
#define PXG_SUPPORT_WORD_H

#include <pixelgate/core.h>

#include <string.h>

static inline bool pxg_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* The index of `word`, in any letter case, in the NULL-terminated `words`; or -1. */
int32_t pxg_word_find(const char *word, const char *const *words);

/* The most alike of `words`, or NULL if none is near. */
const char *pxg_word_nearest(const char *word, const char *const *words);

/* What to add after quoting a refused text that may only look right; otherwise "". */
const char *pxg_word_remark(const char *text);

/* Says that `word` is no `what`, with the nearest of `words`, or else with all of them. */
pxg_status pxg_word_refuse(const char *what, const char *word, const char *const *words,
                           pxg_error *error);

/* What text pasted from a web page or a spreadsheet has in place of some spaces. */
#define PXG_NO_BREAK_SPACE "\u00a0"

/* Passes white space, no-break spaces included. */
const char *pxg_skip_spaces(const char *text);

#endif
