/* A worker's state, and the requests that it answers. */
#ifndef PXG_WORKER_REQUESTS_H
#define PXG_WORKER_REQUESTS_H

#include "kernel/plan.h"
#include "verify/compare.h"
#include "worker/lineup.h"

/* The case in hand, from `prepare` to `release`. */
typedef struct {
    json_t *request; /* owns the settings' strings */
    pxg_settings settings;
    pxg_stage stage;
    pxg_task task;
    pxg_kernel kernel;                       /* the spec's own, if it has one */
    pxg_frame allocated[PXG_MAX_INPUTS + 1]; /* the task's frames before the backend saw them */
    pxg_lineup lineup;
    bool runs_pack_code; /* as the backend says */
    pxg_poison poison;   /* of the latest checked run */
} pxg_job;

static inline size_t pxg_job_input_count(const pxg_job *job) {
    return job->task.frame_count - 1;
}

static inline const pxg_frame *pxg_job_output_frame(const pxg_job *job) {
    return &job->task.frames[pxg_job_input_count(job)];
}

typedef struct {
    const pxg_pack *pack;
    const pxg_backend *backend;
    void *device;
    json_t *libraries; /* those loaded once the worker had started */
    pxg_job job;
} pxg_server;

/* Reads `request`, and adds its answers to `reply`. */
typedef pxg_status pxg_request(pxg_server *server, json_t *request, json_t *reply,
                               pxg_error *error);

/* {driver, backend, pack, device}, each optional: loads them and opens the device.
 * Gives {driver_file}. */
pxg_request pxg_serve_start;
/* Gives {devices, keys, transfers}. */
pxg_request pxg_serve_list;
/* {question} gives {answer}: see spec/catalog.h. */
pxg_request pxg_serve_catalog;
/* Closes the device. */
pxg_request pxg_serve_close;
/* Gives {surroundings}: what two sides of a replay share, by name. */
pxg_request pxg_serve_surroundings;

/* {settings, inputs, reference}: writes those parts of the stage. With `reference` it gives the
 * expected output's {hash}. */
pxg_request pxg_serve_stage;

/* {settings}: takes up a case whose inputs are staged. Gives {build_ns}. */
pxg_request pxg_serve_prepare;
/* Pins the threads that exist now, for timing, until `release`. */
pxg_request pxg_serve_pin;
/* {phase, calls, lead_in, extra_work}: times calls. Gives {ns, event_ns}, for all together. */
pxg_request pxg_serve_turn;
/* Gives the worker's resident {bytes}. */
pxg_request pxg_serve_weigh;
/* Ends the case, also a half-prepared one. Gives {threads, isa, flops, findings}. */
pxg_request pxg_serve_release;

/* {run}: poisons everything, uploads, runs once and downloads. Gives the call's {ns}. */
pxg_request pxg_serve_launch;
/* Gives the {hash} of the output as the host has it. */
pxg_request pxg_serve_hash;
/* {rows}: checks the guards and the inputs and, with `rows`, the output against the staged
 * reference. Gives {failure} if there is one. */
pxg_request pxg_serve_inspect;
/* {folder, stem, explain}: saves the output, and with `explain` the expected and difference images.
 * Gives the paths within `folder` as {output, expected, difference}. */
pxg_request pxg_serve_save;

/* {settings, device, build, folder}: the one request of a worker that has opened no device. Saves
 * the staged case's source and data, and gives its {options, frames, buffers, passes, rule}. */
pxg_request pxg_serve_export;

/* Fills the job from a request's {settings}, up to what the backend does. */
pxg_status pxg_job_open(pxg_server *server, json_t *request, pxg_error *error);

/* Other people's code may, unless it says otherwise or only counts. */
bool pxg_job_may_round_otherwise(const pxg_job *job);

/* Of the job's output with the staged reference. */
pxg_comparison pxg_job_comparison(const pxg_job *job);

/* Tells the parent what the worker does next. */
void pxg_serve_step(const char *step);

/* A task's `note_build`. */
void pxg_serve_note_build(const char *options, const char *log);

#endif
