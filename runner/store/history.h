/* The history file: a line of JSON for each run (docs/history.md). */
#ifndef PXG_STORE_HISTORY_H
#define PXG_STORE_HISTORY_H

#include <jansson.h>
#include <pixelgate/core.h>

/* The records, oldest first, as a new array; empty when the file does not exist. NULL for a damaged
 * or newer file. A last line cut short by a crash is passed over. */
json_t *pxg_history_load(const char *path, pxg_error *error);

/* The record of a results document, new. */
json_t *pxg_history_record(const json_t *results);

/* Whether a record of the same run is there: of its time and machine, with the same figures. */
bool pxg_history_holds(const json_t *history, const json_t *record);

/* Appends a record. Safe against other writers; a damaged or newer file is
 * refused and left as it is. */
pxg_status pxg_history_append(const char *path, const json_t *record, pxg_error *error);

/* The latest medians of one phase of a case on `machine` with the same `fingerprint`, oldest first.
 * Returns how many it wrote. */
size_t pxg_history_nights(const json_t *history, const char *machine, const char *id,
                          const char *fingerprint, const char *phase, double *nights_ns,
                          size_t capacity);

#endif
