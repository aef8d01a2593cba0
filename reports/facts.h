#ifndef PXG_REPORTS_FACTS_H
#define PXG_REPORTS_FACTS_H

#include <jansson.h>
#include <stdbool.h>

/* The members of a case that name an image, then NULL. */
extern const char *const pxg_image_keys[];

/* A new list of all that helps to act on a case of printable `results`. A fact has a `label`, which
 * is empty if it goes on from the last, a `text`, and a `kind`: `prose` may be wrapped, `code` is
 * copied from the screen, and `log` is a line of the log. Unless `in_full`, only a part of the log
 * is there, and the note of an inconclusive case is left to the run's remarks. */
json_t *pxg_facts_of_case(const json_t *results, const json_t *record, bool in_full);

/* A new list: the two sides of `compare` and their mean ratio. Empty for other commands. */
json_t *pxg_facts_of_comparison(const json_t *results);

/* Appends a fact, unless `text` is empty. Takes `text`. */
void pxg_facts_add(json_t *facts, const char *kind, const char *label, json_t *text);

#endif
