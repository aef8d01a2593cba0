#ifndef PXG_OPENCL_BATCH_H
#define PXG_OPENCL_BATCH_H

#include "opencl/passes.h"

/* The `run_schedule` hook, for instances that start with their pxg_cl_passes: enqueues the calls
 * back to back and drains the queue. */
pxg_status pxg_cl_batch_run(const pxg_schedule *schedule, int64_t *event_ns, pxg_error *error);

#endif
