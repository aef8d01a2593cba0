/* What `pixelgate history` prints (docs/history.md). */
#ifndef PXG_STORE_HISTORY_REPORT_H
#define PXG_STORE_HISTORY_REPORT_H

#include <jansson.h>
#include <stdio.h>

/* A line for each machine and case of a loaded history, with its steps and creep below it. A case
 * is shown if its id matches any of the globs, or there is none. Where a row would be wider than
 * `columns`, the ids get lines of their own. */
void pxg_history_print(FILE *stream, const json_t *history, const char *const *filters,
                       size_t filter_count, int columns);

#endif
