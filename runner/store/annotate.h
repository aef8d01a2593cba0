#ifndef PXG_STORE_ANNOTATE_H
#define PXG_STORE_ANNOTATE_H

#include <jansson.h>

/* Gives each case of `results` that has two or more runs in the history its `history`
 * (docs/results.md). */
void pxg_history_annotate(const json_t *history, json_t *results);

#endif
