#include "spec/problems.h"

#include "support/memory.h"

#include <ctype.h>
#include <string.h>

enum { MAX_PROBLEMS = 100 };

struct pxg_problem_line {
    pxg_place place;
    size_t order;
    char *text;
};

bool pxg_problems_full(const pxg_problems *problems) {
    return problems->count == MAX_PROBLEMS;
}

bool pxg_problems_add(pxg_problems *problems, pxg_place place, const char *format, ...) {
    if (pxg_problems_full(problems)) {
        return false;
    }
    char cause[2 * sizeof(pxg_error)];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    char *text = place.line
                     ? pxg_format("%s:%u:%u: %s", place.file, place.line, place.column, cause)
                     : pxg_format("%s: %s", place.file, cause);
    for (char *c = text; *c; c++) {
        *c = iscntrl((unsigned char)*c) ? '?' : *c;
    }
    if (!problems->seen) {
        problems->seen = json_object();
    }
    if (json_object_get(problems->seen, text)) {
        free(text);
        return false;
    }
    json_object_set_new_nocheck(problems->seen, text, json_true());
    problems->lines = pxg_grow(problems->lines, problems->count, sizeof *problems->lines);
    problems->lines[problems->count] = (struct pxg_problem_line){place, problems->count, text};
    problems->count++;
    return true;
}

static int compare_lines(const void *left, const void *right) {
    const struct pxg_problem_line *a = left;
    const struct pxg_problem_line *b = right;
    int files = strcmp(a->place.file, b->place.file);
    if (files != 0) {
        return files;
    }
    if (a->place.line != b->place.line) {
        return a->place.line < b->place.line ? -1 : 1;
    }
    if (a->place.column != b->place.column) {
        return a->place.column < b->place.column ? -1 : 1;
    }
    return a->order < b->order ? -1 : 1;
}

pxg_status pxg_problems_flush(pxg_problems *problems, FILE *stream) {
    if (problems->count == 0) {
        return PXG_OK;
    }
    qsort(problems->lines, problems->count, sizeof *problems->lines, compare_lines);
    for (size_t i = 0; i < problems->count; i++) {
        (void)fprintf(stream, "%s\n", problems->lines[i].text);
        free(problems->lines[i].text);
    }
    if (pxg_problems_full(problems)) {
        (void)fprintf(stream, "pixelgate: stopped at the limit of %d problems\n", MAX_PROBLEMS);
    }
    free(problems->lines);
    json_decref(problems->seen);
    *problems = (pxg_problems){0};
    return PXG_FAILED;
}

pxg_status pxg_backend_check(const char *selector, const char *const *backends, pxg_error *error) {
    char *name = pxg_format("%.*s", (int)strcspn(selector, ":."), selector);
    pxg_status status = pxg_word_find(name, backends) >= 0
                            ? PXG_OK
                            : pxg_word_refuse("backend", name, backends, error);
    free(name);
    return status;
}
