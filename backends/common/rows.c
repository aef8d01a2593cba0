#include "rows.h"

#include <math.h>
#include <stdlib.h>

/* Apart by whole pages, so that no prefetcher drags one thread's rows to another's core. */
enum { PAGE_BYTES = 4096 };

/* Whether the thread's scratch holds a range's result. It lies in the spare end of that scratch. */
static unsigned char *has_result(const pxg_rows *rows, size_t thread) {
    return rows->scratch + (thread + 1) * rows->scratch_stride_bytes - 1;
}

int32_t pxg_rows_count(const pxg_cpu_code *code, const pxg_task *task) {
    if (code->parts > 0) {
        return code->parts;
    }
    return task->frames[code->gather ? 0 : task->frame_count - 1].shape.height;
}

pxg_status pxg_rows_bind(pxg_rows *rows, pxg_task *task, size_t threads, pxg_error *error) {
    if (!rows->code.rows) {
        return pxg_fail(error, "%s gave no row function", task->operation->name);
    }
    rows->scratch_stride_bytes = (rows->code.scratch_bytes / PAGE_BYTES + 1) * PAGE_BYTES;
    rows->threads = threads;
    task->scratch_bytes = threads * rows->scratch_stride_bytes;
    bool countable = rows->code.scratch_bytes < SIZE_MAX / threads - PAGE_BYTES;
    rows->scratch = countable ? aligned_alloc(PAGE_BYTES, task->scratch_bytes) : NULL;
    if (!rows->scratch) {
        return pxg_unsupported(error, "no memory for %zu threads' scratch of %zu bytes each",
                               threads, rows->code.scratch_bytes);
    }
    for (size_t thread = 0; thread < threads; thread++) {
        *has_result(rows, thread) = false;
    }
    rows->count = pxg_rows_count(&rows->code, task);
    size_t input_count = task->frame_count - 1;
    for (size_t i = 0; i < input_count; i++) {
        rows->call.inputs[i] = pxg_frame_image(&task->frames[i]);
    }
    rows->call.output = pxg_frame_image(&task->frames[input_count]);
    rows->call.problem = &task->problem;
    rows->call.tables = rows->code.tables;
    return PXG_OK;
}

void pxg_rows_run(const pxg_rows *rows, size_t thread, int32_t first, int32_t end, double share) {
    pxg_call call = rows->call;
    call.scratch = rows->scratch + thread * rows->scratch_stride_bytes;
    int32_t count = (int32_t)lround((end - first) * share);
    if (count > 0) {
        rows->code.rows(&call, first, first + count);
        *has_result(rows, thread) = true;
    }
}

void pxg_rows_finish(const pxg_rows *rows) {
    pxg_call call = rows->call;
    bool first = true;
    for (size_t thread = 0; rows->code.gather && thread < rows->threads; thread++) {
        if (*has_result(rows, thread)) {
            call.scratch = rows->scratch + thread * rows->scratch_stride_bytes;
            rows->code.gather(&call, first);
            *has_result(rows, thread) = false;
            first = false;
        }
    }
}

void pxg_rows_clear(pxg_rows *rows) {
    free(rows->code.tables);
    free(rows->scratch);
}

pxg_status pxg_rows_list(pxg_device *devices, size_t *count, pxg_error *error) {
    (void)error;
    devices[0] = (pxg_device){.kind = "cpu"};
    *count = 1;
    return PXG_OK;
}
