/* Checked runs: poison, one call, and a look at every byte. */
#include "image/image.h"
#include "support/hash.h"
#include "support/json.h"
#include "support/memory.h"
#include "verify/compare.h"
#include "worker/departure.h"

#include <pixelgate/clock.h>

static pxg_status move(pxg_server *server, pxg_transfer transfer, pxg_error *error) {
    return pxg_lineup_transfer(&server->job.lineup, transfer, false, error);
}

static pxg_status upload_into_poison(pxg_server *server, pxg_error *error) {
    const pxg_job *job = &server->job;
    for (size_t step = 0; step + 1 < job->lineup.step_count; step++) {
        pxg_frame_poison(pxg_lineup_link(&job->lineup, step),
                         pxg_poison_of_link(job->poison, step));
    }
    for (size_t i = 0; i < job->task.frame_count; i++) {
        pxg_frame_poison(&job->task.frames[i],
                         i < pxg_job_input_count(job) ? job->poison.input : job->poison.device);
    }
    if (move(server, PXG_STORE_FRAMES, error) != PXG_OK) {
        return PXG_FAILED;
    }
    for (size_t i = 0; i < pxg_job_input_count(job); i++) {
        pxg_image input = pxg_stage_image(&job->stage, i);
        pxg_frame_fill(&job->task.frames[i], &input);
    }
    if (server->backend->transfer && job->task.options.memory != PXG_MEMORY_HOST_PTR) {
        pxg_frame_poison_rows(pxg_job_output_frame(job), job->poison.host);
    }
    return move(server, PXG_UPLOAD, error);
}

pxg_status pxg_serve_launch(pxg_server *server, json_t *request, json_t *reply, pxg_error *error) {
    server->job.poison = pxg_poison_of_run((size_t)pxg_json_number(request, "run"));
    if (upload_into_poison(server, error) != PXG_OK) {
        return PXG_FAILED;
    }
    pxg_serve_step("launch");
    int64_t event_ns = 0;
    int64_t start_ns = pxg_clock_ns();
    pxg_status status = pxg_lineup_run(&server->job.lineup, 1, false, &event_ns, error);
    json_object_set_new(reply, "ns", json_integer(pxg_clock_ns() - start_ns));
    if (status != PXG_OK) {
        return status;
    }
    pxg_serve_step("download");
    return move(server, PXG_DOWNLOAD, error);
}

pxg_status pxg_serve_hash(pxg_server *server, json_t *request, json_t *reply, pxg_error *error) {
    (void)request;
    (void)error;
    pxg_image output = pxg_frame_image(pxg_job_output_frame(&server->job));
    json_object_set_new(reply, "hash", json_string(pxg_hash_image(&output).text));
    return PXG_OK;
}

static json_t *inspect_frames(const pxg_job *job) {
    json_t *failure =
        pxg_frame_inspect(pxg_job_output_frame(job), job->poison.device, NULL, "output");
    for (size_t i = 0; !failure && i < pxg_job_input_count(job); i++) {
        pxg_image original = pxg_stage_image(&job->stage, i);
        char *label =
            pxg_job_input_count(job) > 1 ? pxg_format("input %zu", i + 1) : pxg_format("input");
        failure = pxg_frame_inspect(&job->task.frames[i], job->poison.input, &original, label);
        free(label);
    }
    for (size_t step = 0; !failure && step + 1 < job->lineup.step_count; step++) {
        char *label = pxg_format("output of step %zu", step + 1);
        failure = pxg_frame_inspect(pxg_lineup_link(&job->lineup, step),
                                    pxg_poison_of_link(job->poison, step), NULL, label);
        free(label);
    }
    return failure;
}

pxg_status pxg_serve_inspect(pxg_server *server, json_t *request, json_t *reply, pxg_error *error) {
    json_t *failure = NULL;
    if (pxg_json_flag(request, "rows")) {
        pxg_comparison comparison = pxg_job_comparison(&server->job);
        pxg_departure_crop(&server->job.task.departure, &comparison);
        failure = pxg_comparison_run(&comparison);
        if (!failure && pxg_departure_vouch(&server->job, &comparison, error) != PXG_OK) {
            return PXG_UNSUPPORTED;
        }
        if (failure && server->job.task.departure.how) {
            pxg_departure_explain(&server->job.task.departure, failure);
        } else if (failure && !server->job.settings.tolerance.stated &&
                   pxg_job_may_round_otherwise(&server->job)) {
            json_object_set_new(
                failure, "message",
                json_sprintf("%s; the tolerance is the default, abs %g: for code that follows "
                             "another definition, state `tolerance` or `golden`",
                             pxg_json_text(failure, "message"), comparison.bound.absolute));
        }
    }
    /* Fetching overwrites the downloaded rows, so it comes second. */
    if (!failure) {
        if (move(server, PXG_FETCH_FRAMES, error) != PXG_OK) {
            return PXG_FAILED;
        }
        failure = inspect_frames(&server->job);
    }
    if (failure) {
        json_object_set_new(reply, "failure", failure);
    }
    return PXG_OK;
}

/* Names the image of `role` in the reply, and returns its path, to free. */
static char *announce(json_t *request, json_t *reply, const char *role, const char *extension) {
    json_t *name = json_sprintf("%s.%s.%s", pxg_json_text(request, "stem"), role, extension);
    json_object_set_new(reply, role, name);
    return pxg_format("%s/%s", pxg_json_text(request, "folder"), json_string_value(name));
}

pxg_status pxg_serve_save(pxg_server *server, json_t *request, json_t *reply, pxg_error *error) {
    pxg_comparison comparison = pxg_job_comparison(&server->job);
    const char *extension = pxg_image_extension(comparison.actual.shape);
    char *path = announce(request, reply, "output", extension);
    pxg_status status = pxg_image_save(path, &comparison.actual, error);
    free(path);
    if (status == PXG_OK && pxg_json_flag(request, "explain")) {
        path = announce(request, reply, "expected", extension);
        status = pxg_image_save(path, &comparison.expected, error);
        free(path);
        path = announce(request, reply, "difference", "png");
        pxg_departure_crop(&server->job.task.departure, &comparison);
        if (status == PXG_OK) {
            status = pxg_comparison_save_difference(&comparison, path, error);
        }
        free(path);
    }
    return status;
}
