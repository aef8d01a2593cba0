#include "worker/lineup.h"

#include "support/memory.h"
#include "verify/frame.h"

#include <math.h>
#include <sys/param.h>
#include <unistd.h>

enum { MAX_COPIES = 4096 };

/* More than the last cache of any GPU, whose size OpenCL does not tell reliably. */
static const size_t least_rotation_bytes = (size_t)256 << 20;

typedef struct pxg_player {
    pxg_task *task; /* the case's own where it has one step, in the first copy; or `own` */
    pxg_task own;
    pxg_frame allocated[PXG_MAX_INPUTS + 1];
} player;

/* What preparing each player needs. */
typedef struct {
    pxg_lineup *lineup;
    void *device;
    pxg_task *whole;
    pxg_task untouched; /* `whole` before the backend saw it */
    const pxg_stage *stage;
    const pxg_settings *settings;
} casting;

static pxg_frame *output_of(pxg_task *task) {
    return &task->frames[task->frame_count - 1];
}

static size_t bytes_of_a_copy(const casting *cast, bool framed) {
    const pxg_pipeline *pipeline = &cast->stage->pipeline;
    size_t input_count = cast->whole->frame_count - 1;
    size_t bytes = 0;
    for (size_t i = 0; i < input_count + pipeline->count; i++) {
        pxg_shape shape = i < input_count ? cast->settings->shape
                                          : pipeline->steps[i - input_count].description.output;
        bytes += framed ? pxg_frame_of(cast->settings, shape).bytes : pxg_shape_bytes(shape);
    }
    return bytes;
}

/* Enough that an image has left the caches before its next turn. */
static pxg_status count_copies(const casting *cast, size_t *count, pxg_error *error) {
    *count = 1;
    if (cast->settings->cache != PXG_CACHE_COLD) {
        return PXG_OK;
    }
    long cache_bytes = 0;
#ifdef _SC_LEVEL3_CACHE_SIZE
    cache_bytes = MAX(sysconf(_SC_LEVEL3_CACHE_SIZE), 0);
#endif
    size_t rotation_bytes = MAX(least_rotation_bytes, 2 * (size_t)cache_bytes);
    size_t copy_bytes = bytes_of_a_copy(cast, false);
    *count = (rotation_bytes - 1) / MAX(copy_bytes, 1) + 1;
    if (*count > MAX_COPIES) {
        return pxg_unsupported(error,
                               "`cache: cold` needs images of %zu bytes in all, for its %d copies "
                               "to outgrow the caches",
                               rotation_bytes / MAX_COPIES, MAX_COPIES);
    }
    return PXG_OK;
}

static pxg_status give_frames(const casting *cast, player *self, size_t copy, size_t step,
                              pxg_error *error) {
    pxg_task *task = self->task;
    const pxg_step *own = &cast->stage->pipeline.steps[step];
    for (size_t i = 0; i < task->frame_count; i++) {
        bool is_input = i + 1 < task->frame_count;
        if (is_input && step > 0) {
            task->frames[i] = *output_of(self[-1].task);
        } else if (copy == 0 && is_input) {
            task->frames[i] = cast->untouched.frames[i];
        } else if (copy == 0 && !task->feeds_next) {
            task->frames[i] = cast->untouched.frames[cast->untouched.frame_count - 1];
        } else {
            self->allocated[i] = pxg_frame_of(cast->settings, is_input ? own->problem.input
                                                                       : own->description.output);
            pxg_status status = pxg_frame_allocate(&self->allocated[i], error);
            if (status != PXG_OK) {
                return status;
            }
            task->frames[i] = self->allocated[i];
        }
    }
    return PXG_OK;
}

static pxg_status prepare_player(const casting *cast, size_t copy, size_t step, pxg_error *error) {
    pxg_lineup *lineup = cast->lineup;
    size_t index = copy * lineup->step_count + step;
    player *self = &lineup->players[index];
    const pxg_step *own = &cast->stage->pipeline.steps[step];
    pxg_task *task = copy == 0 && lineup->step_count == 1 ? cast->whole : &self->own;
    self->task = task;
    *task = cast->untouched;
    task->operation = own->operation;
    task->problem = own->problem;
    task->frame_count = own->operation->input_count + 1;
    task->fed_by = step > 0 ? lineup->instances[index - 1] : NULL;
    task->feeds_next = step + 1 < lineup->step_count;
    pxg_status status = give_frames(cast, self, copy, step, error);
    return status == PXG_OK
               ? lineup->backend->prepare(cast->device, task, &lineup->instances[index], error)
               : status;
}

/* The backend may have moved the outer frames. */
static void tell_whole(const pxg_lineup *lineup, pxg_task *whole) {
    memcpy(whole->frames, lineup->players->task->frames, sizeof whole->frames);
    *output_of(whole) = *output_of(lineup->players[lineup->step_count - 1].task);
    for (size_t step = 0; step < lineup->step_count; step++) {
        const pxg_task *task = lineup->players[step].task;
        whole->build_ns += task->build_ns;
        whole->threads = MAX(whole->threads, task->threads);
        whole->isa = task->isa;
        whole->starts_threads = task->starts_threads;
        whole->departure.how = whole->departure.how ? whole->departure.how : task->departure.how;
    }
}

static pxg_status transfer_copy(const pxg_lineup *lineup, size_t copy, pxg_transfer transfer,
                                pxg_error *error) {
    size_t first = transfer == PXG_DOWNLOAD ? lineup->step_count - 1 : 0;
    size_t end = transfer == PXG_UPLOAD ? 1 : lineup->step_count;
    pxg_status status = PXG_OK;
    for (size_t step = first; lineup->backend->transfer && status == PXG_OK && step < end; step++) {
        status = lineup->backend->transfer(lineup->instances[copy * lineup->step_count + step],
                                           transfer, error);
    }
    return status;
}

/* Gives the further copies their inputs, and touches every page of them. */
static pxg_status load_copies(const casting *cast, pxg_error *error) {
    pxg_lineup *lineup = cast->lineup;
    pxg_status status = PXG_OK;
    for (size_t copy = 0; status == PXG_OK && copy < lineup->copy_count; copy++) {
        const pxg_task *task = lineup->players[copy * lineup->step_count].task;
        for (size_t i = 0; copy > 0 && i + 1 < task->frame_count; i++) {
            pxg_image input = pxg_stage_image(cast->stage, i);
            pxg_frame_fill(&task->frames[i], &input);
        }
        pxg_frame_poison(output_of(lineup->players[(copy + 1) * lineup->step_count - 1].task), 0);
        for (size_t step = 0; step + 1 < lineup->step_count; step++) {
            pxg_frame_poison(output_of(lineup->players[copy * lineup->step_count + step].task), 0);
        }
        status = transfer_copy(lineup, copy, PXG_STORE_FRAMES, error);
    }
    return status;
}

pxg_status pxg_lineup_prepare(pxg_lineup *lineup, void *device, pxg_task *whole,
                              const pxg_stage *stage, const pxg_settings *settings,
                              pxg_error *error) {
    const pxg_backend *backend = lineup->backend;
    const casting cast = {lineup, device, whole, *whole, stage, settings};
    size_t step_count = stage->pipeline.count;
    size_t copy_count = 0;
    if (count_copies(&cast, &copy_count, error) != PXG_OK) {
        return PXG_UNSUPPORTED;
    }
    if (step_count * copy_count > 1 && backend->transfer && !backend->run_schedule) {
        return pxg_unsupported(error, "this backend takes neither `steps` nor `cache: cold`");
    }
    /* Nothing is touched yet. A device's twin of each frame may lie in host memory too. */
    size_t twins = backend->transfer ? 2 : 1;
    size_t copy_bytes = twins * bytes_of_a_copy(&cast, true);
    pxg_status status = pxg_memory_check(copy_count * copy_bytes, error);
    lineup->step_count = step_count;
    lineup->copy_count = copy_count;
    lineup->players = pxg_alloc(step_count * copy_count, sizeof *lineup->players);
    lineup->instances = pxg_alloc(step_count * copy_count, sizeof *lineup->instances);
    for (size_t copy = 0; copy < copy_count; copy++) {
        for (size_t step = 0; status == PXG_OK && step < step_count; step++) {
            status = prepare_player(&cast, copy, step, error);
            if (status == PXG_OK && copy == 0) {
                copy_bytes += lineup->players[step].task->scratch_bytes;
                status = pxg_memory_check(copy_count * copy_bytes, error);
            }
        }
    }
    if (status == PXG_OK && step_count > 1) {
        tell_whole(lineup, whole);
    }
    return status == PXG_OK && copy_count > 1 ? load_copies(&cast, error) : status;
}

/* Returns the first of the copies that `calls` take. */
static size_t take_copies(pxg_lineup *lineup, double calls, bool rotating) {
    if (!rotating) {
        return 0;
    }
    size_t first = lineup->next_copy;
    lineup->next_copy = (first + (size_t)ceil(calls)) % lineup->copy_count;
    return first;
}

pxg_status pxg_lineup_transfer(pxg_lineup *lineup, pxg_transfer transfer, bool rotating,
                               pxg_error *error) {
    return transfer_copy(lineup, take_copies(lineup, 1, rotating), transfer, error);
}

pxg_status pxg_lineup_run(pxg_lineup *lineup, double calls, bool rotating, int64_t *event_ns,
                          pxg_error *error) {
    const pxg_backend *backend = lineup->backend;
    const pxg_schedule schedule = {lineup->instances, lineup->step_count,
                                   rotating ? lineup->copy_count : 1,
                                   take_copies(lineup, calls, rotating), calls};
    if (schedule.step_count * schedule.copy_count == 1) {
        return backend->run(*lineup->instances, calls, event_ns, error);
    }
    if (backend->run_schedule) {
        return backend->run_schedule(&schedule, event_ns, error);
    }
    pxg_status status = PXG_OK;
    for (size_t call = 0; status == PXG_OK && (double)call < calls; call++) {
        for (size_t step = 0; status == PXG_OK && step < schedule.step_count; step++) {
            status = backend->run(pxg_schedule_instance(&schedule, call, step),
                                  pxg_schedule_share(&schedule, call), event_ns, error);
        }
    }
    *event_ns = PXG_NO_EVENT_TIME;
    return status;
}

const pxg_task *pxg_lineup_task(const pxg_lineup *lineup, size_t step) {
    return lineup->players[step].task;
}

const pxg_frame *pxg_lineup_link(const pxg_lineup *lineup, size_t step) {
    return output_of(lineup->players[step].task);
}

void pxg_lineup_release(pxg_lineup *lineup) {
    for (size_t i = lineup->step_count * lineup->copy_count; i-- > 0;) {
        lineup->backend->release(lineup->instances[i]);
        for (size_t frame = 0; frame < PXG_COUNT(lineup->players->allocated); frame++) {
            pxg_frame_free(&lineup->players[i].allocated[frame]);
        }
    }
    free(lineup->instances);
    free(lineup->players);
}
