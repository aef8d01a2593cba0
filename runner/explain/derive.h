/* Workloads that no spec names. Each is written as a spec and read back, so that it is checked and
 * described like any other. */
#ifndef PXG_EXPLAIN_DERIVE_H
#define PXG_EXPLAIN_DERIVE_H

#include "spec/suite.h"

/* Starts zeroed but for the catalog, and owns the workloads that it gives. */
typedef struct {
    const pxg_catalog *catalog;
    pxg_suite **suites;
    size_t count;
} pxg_deriver;

/* The workload of a spec's `keys`, which are taken, with `origin`'s name and place. NULL if the
 * operation refuses it. */
const pxg_workload *pxg_derive(pxg_deriver *deriver, const pxg_workload *origin, const char *pack,
                               json_t *keys);

/* A new object with the workload's PXG_KEYS_DATA after doubling its pixels `step` times, or halving
 * them. Width and height take turns, so powers of two stay so. Sizes among the parameters keep
 * their proportion, and noise stands for an input file. */
json_t *pxg_keys_scaled(const pxg_settings *settings, int step);

void pxg_deriver_clear(pxg_deriver *deriver);

#endif
