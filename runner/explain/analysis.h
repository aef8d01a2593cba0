/* From evidence to explanations (docs/results.md). Nothing here measures. */
#ifndef PXG_EXPLAIN_ANALYSIS_H
#define PXG_EXPLAIN_ANALYSIS_H

#include <jansson.h>

/* The explanation of one item of `evidence`, as a new reference. */
json_t *pxg_explanation_make(const json_t *evidence);

#endif
