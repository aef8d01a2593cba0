/* The `explanations` of a results document, as text. */
#ifndef PXG_REPORTS_EXPLANATION_H
#define PXG_REPORTS_EXPLANATION_H

#include "page.h"
#include "wording.h"

/* Prints nothing for results without any. */
void pxg_explanations_print(const pxg_page *page);

/* What a device does in one mode: `wins from about 512x384`, `never wins (64x48 to 8192x6144)`. */
pxg_phrase pxg_word_crossover(const json_t *crossover);

/* `42%`, `0.31%` */
pxg_phrase pxg_word_share(double share);

#endif
