/* The backend's instances behind one case: one for each step, and with `cache: cold` that many
 * again for each further copy of the images. Checked runs use the first copy. */
#ifndef PXG_WORKER_LINEUP_H
#define PXG_WORKER_LINEUP_H

#include "worker/stage.h"

typedef struct {
    const pxg_backend *backend;
    struct pxg_player *players; /* copy by copy, and within a copy step by step */
    void **instances;           /* in that order */
    size_t step_count;
    size_t copy_count;
    size_t next_copy;
} pxg_lineup;

/* `whole` has the case's options and its frames, allocated, and gets what the backend says of
 * itself. `lineup` arrives with its backend alone, and must be released whatever the outcome. */
pxg_status pxg_lineup_prepare(pxg_lineup *lineup, void *device, pxg_task *whole,
                              const pxg_stage *stage, const pxg_settings *settings,
                              pxg_error *error);

/* The backend's hooks, for the first copy. With `rotating`, each call takes the next copy. */
pxg_status pxg_lineup_transfer(pxg_lineup *lineup, pxg_transfer transfer, bool rotating,
                               pxg_error *error);
pxg_status pxg_lineup_run(pxg_lineup *lineup, double calls, bool rotating, int64_t *event_ns,
                          pxg_error *error);

/* The first copy's frame between `step` and the next. */
const pxg_frame *pxg_lineup_link(const pxg_lineup *lineup, size_t step);

/* A step as the backend prepared it. */
const pxg_task *pxg_lineup_task(const pxg_lineup *lineup, size_t step);

void pxg_lineup_release(pxg_lineup *lineup);

#endif
