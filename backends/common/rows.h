/* Runs a pack's row functions: what the CPU backends and the reference output have in common. */
#ifndef PXG_BACKENDS_ROWS_H
#define PXG_BACKENDS_ROWS_H

#include <pixelgate/backend.h>

typedef struct {
    pxg_cpu_code code;
    pxg_call call;
    unsigned char *scratch;
    size_t scratch_stride_bytes;
    size_t threads;
    int32_t count; /* see pxg_rows_count */
} pxg_rows;

/* The rows to share out: the output's, or for a reduction the input's. */
int32_t pxg_rows_count(const pxg_cpu_code *code, const pxg_task *task);

/* Binds `rows->code`, which the caller has filled, to the task's frames, with scratch memory for
 * `threads` threads, which the task's `scratch_bytes` then gives. */
pxg_status pxg_rows_bind(pxg_rows *rows, pxg_task *task, size_t threads, pxg_error *error);

/* Computes the first `share` (0 to 1) of the rows [first, end) with the scratch of `thread`. */
void pxg_rows_run(const pxg_rows *rows, size_t thread, int32_t first, int32_t end, double share);

/* Completes a call, once each thread has run at most one range. */
void pxg_rows_finish(const pxg_rows *rows);

/* Frees the content. */
void pxg_rows_clear(pxg_rows *rows);

/* The `list` hook of a backend whose one device is the host's processor. */
pxg_status pxg_rows_list(pxg_device *devices, size_t *count, pxg_error *error);

#endif
