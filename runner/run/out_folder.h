/* The output folder: results.json, and the reports that every run leaves beside it. */
#ifndef PXG_RUN_OUT_FOLDER_H
#define PXG_RUN_OUT_FOLDER_H

#include "run/orders.h"

/* The files that `pxg_results_publish` writes; NULL past the last. */
const char *pxg_report_name(size_t index);

/* Whether the command line names the file as something to read, as `--expect OUT/failures.csv`
 * does. */
bool pxg_report_is_input(const pxg_orders *orders, const char *path);

/* Makes the output folder, and removes the last run's reports, which must not pass for this one's.
 * An input stays until it is replaced, so that a run that is killed does not lose it. */
pxg_status pxg_results_prepare(const pxg_orders *orders, pxg_error *error);

/* `path` is the file, or the output folder that holds it. */
json_t *pxg_results_load(const char *path, pxg_error *error);
char *pxg_results_path(const char *path);

/* Sets the exit code and returns it, saves the results and the reports, and prints the report. */
pxg_exit pxg_results_publish(json_t *results, const char *out, bool for_ctest);

#endif
