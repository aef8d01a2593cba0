/* Progress on stderr: one line that changes on a terminal, and a line now and then in a log. */
#ifndef PXG_RUN_PROGRESS_H
#define PXG_RUN_PROGRESS_H

#include "reports/report.h"

#include <stdint.h>

typedef struct {
    pxg_text_style style;
    int64_t shown_ns;
} pxg_progress;

pxg_progress pxg_progress_begin(void);

/* Before visit number `index` (from 0) of the round's `count`. */
void pxg_progress_show(pxg_progress *progress, size_t round, size_t index, size_t count,
                       const char *id);

void pxg_progress_end(const pxg_progress *progress);

#endif
