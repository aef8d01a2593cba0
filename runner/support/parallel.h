#ifndef PXG_SUPPORT_PARALLEL_H
#define PXG_SUPPORT_PARALLEL_H

#include <pixelgate/core.h>

#include <sched.h>

enum { PXG_MAX_PARTS = 64 };

/* Does rows [first, end) as part number `part`, which rises with rows and is below both
 * PXG_MAX_PARTS and pxg_allowed_cores. */
typedef void pxg_part_function(void *context, size_t part, int32_t first, int32_t end);

/* Splits the rows over the cores that the process was started with, as far as `work_bytes` repays
 * threads, and waits. Plain threads: checks must not depend on the OpenMP runtime under test. */
void pxg_parallel_rows(int32_t rows, size_t work_bytes, pxg_part_function *function, void *context);

/* The cores that the process was allowed at its start, before anything pinned it. */
const cpu_set_t *pxg_allowed_mask(void);
int32_t pxg_allowed_cores(void);

#endif
