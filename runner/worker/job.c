/* Takes up a case, times it, and lets it go. */
#include "support/json.h"
#include "worker/departure.h"
#include "worker/pinning.h"
#include "worker/requests.h"

#include <malloc.h>
#include <pixelgate/clock.h>
#include <stdlib.h>
#include <unistd.h>

static pxg_status allocate_frames(pxg_job *job, pxg_error *error) {
    const pxg_settings *settings = &job->settings;
    pxg_task *task = &job->task;
    pxg_status status = PXG_OK;
    for (size_t i = 0; status == PXG_OK && i < task->frame_count; i++) {
        job->allocated[i] = pxg_frame_of(settings, task->frames[i].shape);
        status = pxg_frame_allocate(&job->allocated[i], error);
        task->frames[i] = job->allocated[i];
    }
    return status;
}

pxg_status pxg_job_open(pxg_server *server, json_t *request, pxg_error *error) {
    pxg_job *job = &server->job;
    job->request = json_incref(request);
    job->runs_pack_code = server->backend->runs_pack_code;
    pxg_status status = pxg_settings_from_json(json_object_get(request, "settings"), PXG_KEYS_ALL,
                                               &job->settings, error);
    if (status == PXG_OK) {
        status = pxg_stage_open(&job->stage, server->pack, &job->settings, false, error);
    }
    job->task = job->stage.task;
    job->task.options = job->settings.options;
    job->task.isa = PXG_ISA_COUNT;
    job->task.note_build = pxg_serve_note_build;
    if (job->settings.kernel) {
        job->kernel = (pxg_kernel){job->settings.kernel, job->task.operation, &job->task.problem,
                                   .output = job->stage.description.output};
        job->task.planner = (pxg_planner){pxg_kernel_plan, &job->kernel};
    }
    return status == PXG_OK ? allocate_frames(job, error) : status;
}

pxg_status pxg_serve_prepare(pxg_server *server, json_t *request, json_t *reply, pxg_error *error) {
    pxg_job *job = &server->job;
    pxg_status status = pxg_job_open(server, request, error);
    job->lineup.backend = server->backend;
    if (status == PXG_OK) {
        status = pxg_lineup_prepare(&job->lineup, server->device, &job->task, &job->stage,
                                    &job->settings, error);
    }
    if (status == PXG_OK) {
        status = pxg_departure_admit(job, error);
    }
    json_object_set_new(reply, "build_ns", json_integer(job->task.build_ns));
    return status;
}

pxg_status pxg_serve_pin(pxg_server *server, json_t *request, json_t *reply, pxg_error *error) {
    (void)request;
    (void)reply;
    (void)error;
    if (!server->job.task.starts_threads) {
        pxg_threads_pin();
    }
    return PXG_OK;
}

static pxg_status call_phase(pxg_lineup *lineup, pxg_phase phase, double calls, int64_t *event_ns,
                             pxg_error *error) {
    if (phase == PXG_PHASE_KERNEL) {
        return pxg_lineup_run(lineup, calls, true, event_ns, error);
    }
    pxg_status status = PXG_OK;
    for (int64_t call = 0; status == PXG_OK && call < (int64_t)calls; call++) {
        status = pxg_lineup_transfer(lineup, phase == PXG_PHASE_UPLOAD ? PXG_UPLOAD : PXG_DOWNLOAD,
                                     true, error);
    }
    return status;
}

pxg_status pxg_serve_turn(pxg_server *server, json_t *request, json_t *reply, pxg_error *error) {
    pxg_phase phase = (pxg_phase)pxg_json_number(request, "phase");
    double calls = pxg_json_number(request, "calls") * (1 + pxg_json_number(request, "extra_work"));
    int64_t event_ns = PXG_NO_EVENT_TIME;
    pxg_status status = PXG_OK;
    if (pxg_json_flag(request, "lead_in")) {
        status = call_phase(&server->job.lineup, phase, 1, &event_ns, error);
    }
    int64_t start_ns = pxg_clock_ns();
    if (status == PXG_OK) {
        status = call_phase(&server->job.lineup, phase, calls, &event_ns, error);
    }
    int64_t elapsed_ns = pxg_clock_ns() - start_ns;
    json_object_set_new(reply, "ns", json_integer(elapsed_ns));
    json_object_set_new(reply, "event_ns", json_integer(event_ns));
    return status;
}

pxg_status pxg_serve_weigh(pxg_server *server, json_t *request, json_t *reply, pxg_error *error) {
    enum { LINE_BYTES = 256, DECIMAL = 10 };
    (void)server;
    (void)request;
#ifdef __GLIBC__
    (void)malloc_trim(0); /* or a leak would first fill what a compiler has freed */
#endif
    char line[LINE_BYTES];
    FILE *sizes = fopen("/proc/self/statm", "re");
    const char *resident = sizes && fgets(line, sizeof line, sizes) ? strchr(line, ' ') : NULL;
    if (sizes) {
        (void)fclose(sizes);
    }
    if (!resident) {
        return pxg_fail(error, "cannot read the worker's size from /proc/self/statm");
    }
    json_object_set_new(reply, "bytes",
                        json_integer(strtoll(resident, NULL, DECIMAL) * sysconf(_SC_PAGESIZE)));
    return PXG_OK;
}

pxg_status pxg_serve_release(pxg_server *server, json_t *request, json_t *reply, pxg_error *error) {
    (void)request;
    (void)error;
    pxg_job *job = &server->job;
    pxg_lineup_release(&job->lineup);
    pxg_threads_unpin();
    json_object_set_new(reply, "threads", json_integer(job->task.threads));
    json_object_set_new(reply, "isa", json_integer(job->task.isa));
    json_object_set_new(reply, "flops", json_real(job->stage.description.flops));
    json_object_set_new(reply, "findings", pxg_departure_findings(job));
    for (size_t i = 0; i < job->task.frame_count; i++) {
        pxg_frame_free(&job->allocated[i]);
    }
    pxg_kernel_clear(&job->kernel);
    pxg_stage_close(&job->stage);
    json_decref(job->request);
    memset(job, 0, sizeof *job);
    return PXG_OK;
}
