/* The stage: memory that all workers share, holding one workload's inputs and expected output.
 * One worker writes it, and the others can only read it. */
#ifndef PXG_WORKER_STAGE_H
#define PXG_WORKER_STAGE_H

#include "spec/pipeline.h"

typedef struct {
    pxg_task task; /* the first step's problem, with tightly packed frames that lie in the stage */
    pxg_pipeline pipeline;
    pxg_description description; /* of the whole */
    pxg_image allowances;        /* `data` is NULL unless the bound is by element */
    void *memory;
    size_t bytes;
} pxg_stage;

/* States the settings' problem, and maps the stage for it. `stage` arrives zeroed. */
pxg_status pxg_stage_open(pxg_stage *stage, const pxg_pack *pack, const pxg_settings *settings,
                          bool writing, pxg_error *error);
void pxg_stage_close(pxg_stage *stage);

/* An input, or after the last input the expected output. */
pxg_image pxg_stage_image(const pxg_stage *stage, size_t index);

/* The frame that a backend gets for an image of `shape`, without memory. */
pxg_frame pxg_frame_of(const pxg_settings *settings, pxg_shape shape);

#endif
