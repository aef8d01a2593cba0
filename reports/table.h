#ifndef PXG_REPORTS_TABLE_H
#define PXG_REPORTS_TABLE_H

#include "page.h"

/* The run's targets, then its cases under their workloads, within the page's columns. */
void pxg_table_print(const pxg_page *page);

/* That of a case's result: bad if and only if it failed. */
pxg_ink pxg_table_ink(const json_t *record);

#endif
