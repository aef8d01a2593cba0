/* What is wrong with specs: gathered, so that each problem is told once and in the file's order. */
#ifndef PXG_SPEC_PROBLEMS_H
#define PXG_SPEC_PROBLEMS_H

#include "support/word.h"

#include <jansson.h>

typedef struct {
    const char *file;
    uint32_t line; /* from 1; 0 for the file as a whole */
    uint32_t column;
} pxg_place;

/* Starts zeroed. */
typedef struct {
    struct pxg_problem_line *lines;
    size_t count;
    json_t *seen;
} pxg_problems;

/* Whether further problems would be dropped, so that there is no use in looking for them. */
bool pxg_problems_full(const pxg_problems *problems);

/* Returns whether the problem is new. `place.file` must last until the problems are printed. */
PXG_PRINTF(3)
bool pxg_problems_add(pxg_problems *problems, pxg_place place, const char *format, ...);

/* Prints and frees the problems. Fails if there was any. */
pxg_status pxg_problems_flush(pxg_problems *problems, FILE *stream);

/* Refuses a selector that starts with none of `backends`. */
pxg_status pxg_backend_check(const char *selector, const char *const *backends, pxg_error *error);

#endif
