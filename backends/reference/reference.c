/* The reference's plain loops on one thread: the yardstick for speed-ups. */
#include "common/rows.h"

#include <math.h>
#include <stdlib.h>

static pxg_status prepare(void *device, pxg_task *task, void **instance, pxg_error *error) {
    (void)device;
    pxg_rows *rows = calloc(1, sizeof *rows);
    *instance = rows;
    if (!rows) {
        return pxg_fail(error, "out of memory");
    }
    task->threads = 1;
    pxg_status status = task->operation->reference(&task->problem, &rows->code, error);
    return status == PXG_OK ? pxg_rows_bind(rows, task, 1, error) : status;
}

static pxg_status run(void *instance, double calls, int64_t *event_ns, pxg_error *error) {
    (void)error;
    const pxg_rows *rows = instance;
    pxg_rows_run(rows, 0, 0, rows->count, calls - floor(calls));
    for (int64_t call = 0; call < (int64_t)calls; call++) {
        pxg_rows_run(rows, 0, 0, rows->count, 1);
        pxg_rows_finish(rows);
    }
    *event_ns = PXG_NO_EVENT_TIME;
    return PXG_OK;
}

static void release(void *instance) {
    if (instance) {
        pxg_rows_clear(instance);
        free(instance);
    }
}

const pxg_backend pxg_backend_exported = {
    .version = PXG_BACKEND_VERSION,
    .keys = (const char *const[]){NULL},
    .runs_pack_code = true,
    .list = pxg_rows_list,
    .prepare = prepare,
    .run = run,
    .release = release,
};
