/* results.json (docs/results.md), and the reports that every run leaves beside it. */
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

/* The files that `pxg_results_publish` writes; NULL past the last. */
const char *pxg_report_name(size_t index);

/* Makes the output folder, and removes the last run's reports, which must not pass for this one's.
 */
pxg_status pxg_results_prepare(const char *out, pxg_error *error);

/* `path` is the file, or the output folder that holds it. */
json_t *pxg_results_load(const char *path, pxg_error *error);
char *pxg_results_path(const char *path);

/* Sets the exit code and returns it, saves the results and the reports, and prints the report. */
pxg_exit pxg_results_publish(json_t *results, const char *out, bool for_ctest);

/* Replaces a file, in one step, with what `print` makes of `document`. */
pxg_status pxg_printed_save(const char *path, void (*print)(FILE *, const json_t *),
                            const json_t *document, pxg_error *error);

#endif
