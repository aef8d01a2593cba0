#ifndef PXG_REPORTS_DETAILS_H
#define PXG_REPORTS_DETAILS_H

#include "page.h"

/* Prints `pxg_facts_of_case`. */
void pxg_details_of_failure(const pxg_page *page, const json_t *record, bool in_full);

/* Each of these prints nothing when it has nothing to say. Remarks are on what failed no case:
 * absent backends, skips, soaks and speed. */
void pxg_details_of_remarks(const pxg_page *page);
void pxg_details_of_errors(const pxg_page *page);
void pxg_details_of_notes(const pxg_page *page);
void pxg_details_of_comparison(const pxg_page *page);

/* What follows the cases: all three, and the failures. */
void pxg_details_of_run(const pxg_page *page);

/* `FAILED (exit 1: wrong output) 11 cases in ...` */
void pxg_details_of_verdict(const pxg_page *page);

#endif
