/* The search for the sizes at which the winner changes. */
#ifndef PXG_EXPLAIN_SEARCH_H
#define PXG_EXPLAIN_SEARCH_H

#include "explain/bench.h"

/* A CPU backend, or a device case in one memory mode, that has passed at the workload's own size.
 */
typedef struct {
    pxg_variation variation;
    const json_t *largest; /* its probe at the largest size so far; NULL once it is out */
} pxg_contender;

typedef struct {
    pxg_contender *items;
    size_t count;
} pxg_contenders;

/* Measures the variation, and adds it if it passes. */
void pxg_contenders_enter(pxg_contenders *contenders, pxg_bench *bench,
                          const pxg_variation *variation);

/* Measures the contenders at every second step down and up from their own size, and then at the
 * steps around each change of the winner. `sizes` gets the keys of each size, by its WxH. */
void pxg_search_sizes(pxg_bench *bench, pxg_contenders *rivals, pxg_contenders *devices,
                      json_t *sizes);

#endif
