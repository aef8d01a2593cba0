/* A pack's tuned CPU code on an OpenMP team, each thread with one range of rows. */
#include "common/keys.h"
#include "common/rows.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <sys/param.h>

typedef struct {
    pxg_rows rows;
    pxg_task *task;
    int threads; /* that get rows */
    int members; /* that are started: see share_members */
} team;

static bool processor_has(pxg_isa isa) {
    switch (isa) {
#if defined(__x86_64__)
    case PXG_ISA_AVX2:
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    case PXG_ISA_AVX512:
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
#elif defined(__aarch64__)
    case PXG_ISA_NEON:
        return true;
#endif
    default:
        return isa == PXG_ISA_BASELINE;
    }
}

static pxg_isa best_isa(void) {
    int isa = PXG_ISA_COUNT - 1;
    while (!processor_has((pxg_isa)isa)) {
        isa--;
    }
    return (pxg_isa)isa;
}

static pxg_status choose_code(pxg_task *task, pxg_cpu_code *code, pxg_error *error) {
    const pxg_operation *operation = task->operation;
    pxg_isa isa = task->options.isa == PXG_ISA_COUNT ? best_isa() : (pxg_isa)task->options.isa;
    if (!processor_has(isa)) {
        return pxg_unsupported(error, "this processor lacks the instruction set named by `isa`");
    }
    if (task->options.variant == PXG_VARIANT_PLAIN) {
        return operation->reference(&task->problem, code, error);
    }
    if (!operation->cpu) {
        return pxg_unsupported(error,
                               "%s has no tuned CPU code; `variant: plain` runs its "
                               "reference on threads",
                               operation->name);
    }
    task->isa = (int32_t)isa;
    return operation->cpu(&task->problem, isa, code, error);
}

static int choose_threads(const pxg_task *task, const pxg_cpu_code *code) {
    if (task->options.threads > 0) {
        return task->options.threads;
    }
    int32_t height = pxg_rows_count(code, task);
    int repaid = height / (code->rows_per_thread > 0 ? code->rows_per_thread : 1);
    int allowed = omp_get_max_threads();
    if (repaid < 1) {
        return 1;
    }
    return repaid < allowed ? repaid : allowed;
}

/* A pipeline's steps all start the largest of their teams, since libgomp ends its spare threads
 * whenever a team shrinks, and starting them again can take milliseconds. */
static void share_members(team *last) {
    const team *before = last->task->fed_by;
    int members = MAX(last->threads, before ? before->members : 1);
    for (team *step = last; step; step = step->task->fed_by) {
        step->members = members;
    }
}

static pxg_status prepare(void *device, pxg_task *task, void **instance, pxg_error *error) {
    (void)device;
    team *self = calloc(1, sizeof *self);
    *instance = self;
    if (!self) {
        return pxg_fail(error, "out of memory");
    }
    pxg_status status = choose_code(task, &self->rows.code, error);
    if (status != PXG_OK) {
        return status;
    }
    self->task = task;
    self->threads = choose_threads(task, &self->rows.code);
    task->threads = self->threads;
    share_members(self);
    return pxg_rows_bind(&self->rows, task, (size_t)self->threads, error);
}

static void run_ranges(const team *self, double share) {
    int64_t height = self->rows.count;
    if (self->threads == 1) {
        pxg_rows_run(&self->rows, 0, 0, (int32_t)height, share);
        return;
    }
#pragma omp parallel num_threads(self->members)
    {
        /* The runtime may give fewer threads than asked, so split by what it gave. */
        int size = MIN(omp_get_num_threads(), self->threads);
        int member = omp_get_thread_num();
        if (member < size) {
            pxg_rows_run(&self->rows, (size_t)member, (int32_t)(height * member / size),
                         (int32_t)(height * (member + 1) / size), share);
        }
        if (member == 0 && size < self->task->threads) {
            self->task->threads = size;
        }
    }
}

static void run_share(const team *self, double share) {
    run_ranges(self, share);
    pxg_rows_finish(&self->rows);
}

static pxg_status run(void *instance, double calls, int64_t *event_ns, pxg_error *error) {
    (void)error;
    if (calls > floor(calls)) {
        run_share(instance, calls - floor(calls));
    }
    for (int64_t call = 0; call < (int64_t)calls; call++) {
        run_share(instance, 1);
    }
    *event_ns = PXG_NO_EVENT_TIME;
    return PXG_OK;
}

static void release(void *instance) {
    team *self = instance;
    if (self) {
        pxg_rows_clear(&self->rows);
        free(self);
    }
}

const pxg_backend pxg_backend_exported = {
    .version = PXG_BACKEND_VERSION,
    .keys = pxg_keys_of_openmp,
    .runs_pack_code = true,
    .list = pxg_rows_list,
    .prepare = prepare,
    .run = run,
    .release = release,
};
