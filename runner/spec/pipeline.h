/* What a workload computes: one operation, or those of `steps`, each on the last one's output. */
#ifndef PXG_SPEC_PIPELINE_H
#define PXG_SPEC_PIPELINE_H

#include "spec/settings.h"

typedef struct {
    const pxg_operation *operation;
    pxg_problem problem;
    pxg_description description;
} pxg_step;

typedef struct {
    pxg_step steps[PXG_MAX_STEPS];
    size_t count;
    pxg_description whole; /* the last output, its bound from the chained references, all flops */
} pxg_pipeline;

/* Finds the operations in `pack`, and has each accept its problem. Refuses steps through which no
 * bound can be followed, unless the settings state a tolerance. */
pxg_status pxg_pipeline_read(const pxg_pack *pack, const pxg_settings *settings,
                             pxg_pipeline *pipeline, pxg_error *error);

/* The name of the operation, or of the first step's. */
const char *pxg_first_operation(const pxg_settings *settings);

#endif
