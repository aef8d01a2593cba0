/* The `cases` of results.json (docs/results.md). */
#ifndef PXG_RUN_CASE_RECORD_H
#define PXG_RUN_CASE_RECORD_H

#include "run/item.h"

json_t *pxg_record_of_item(const pxg_run *run, const pxg_item *item);

/* A case that is not run because the user's lists say so. */
json_t *pxg_record_of_skip(const pxg_item *item, const char *reason);

/* The case that was running when an earlier attempt at the run ended without a word. */
json_t *pxg_record_of_lost(const pxg_run *run, const pxg_item *item);

/* Copies what a baseline's entry shares with a record: the members that say what ran, and where. */
void pxg_record_copy_names(json_t *to, const json_t *from);

/* With a `skip_reason` it is a skip, and otherwise an error. */
json_t *pxg_record_of_missing(const pxg_missing *missing, const char *skip_reason);

/* A driver that crashed or hung while it was listed counts as a case, so that reports show it. */
json_t *pxg_record_of_broken_driver(const json_t *absence);

/* The exit code that the record alone would give. */
pxg_exit pxg_record_exit(const json_t *record, const pxg_orders *orders);

#endif
