/* The document that becomes results.json (docs/results.md). */
#ifndef PXG_RUN_RESULTS_H
#define PXG_RUN_RESULTS_H

#include "run/expect.h"
#include "run/item.h"

enum { PXG_RESULTS_FORMAT = 1 };

/* UTC in ISO 8601. */
typedef struct {
    char text[sizeof "2000-01-01T00:00:00Z"];
} pxg_timestamp;

pxg_timestamp pxg_timestamp_now(void);

/* The document of a run whose rounds are over, without the exit code of the whole. It shares the
 * run's errors. */
json_t *pxg_results_make(pxg_run *run, const pxg_expectations *known, const char *started,
                         int64_t duration_ns);

/* Works out a comparison's mean from its cases. Does nothing to other results. */
void pxg_results_summarise(json_t *results);

#endif
