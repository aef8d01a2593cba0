/* Decides what is measured to explain a workload. */
#ifndef PXG_EXPLAIN_GATHER_H
#define PXG_EXPLAIN_GATHER_H

#include "explain/bench.h"

/* The `evidence` for every item of the bench's run, as a new list. */
json_t *pxg_evidence_gather(pxg_bench *bench);

#endif
