/* Writes a workload's inputs and expected output onto the stage. */
#include "common/rows.h"
#include "image/image.h"
#include "support/hash.h"
#include "support/json.h"
#include "support/parallel.h"
#include "worker/requests.h"

#include <pixelgate/clock.h>
#include <sys/param.h>

static pxg_status write_inputs(const pxg_stage *stage, const pxg_settings *settings,
                               pxg_error *error) {
    pxg_status status = PXG_OK;
    for (size_t i = 0; status == PXG_OK && i + 1 < stage->task.frame_count; i++) {
        pxg_image input = pxg_stage_image(stage, i);
        status =
            pxg_settings_input_is_file(settings)
                ? pxg_image_load(settings->input, &input, error)
                : pxg_pattern_fill(settings->input, (uint64_t)settings->seed + i, &input, error);
    }
    return status;
}

static void reference_part(void *rows, size_t part, int32_t first, int32_t end) {
    pxg_rows_run(rows, part, first, end, 1);
}

static pxg_status compute_step(pxg_task *task, double flops, pxg_image allowances,
                               pxg_error *error) {
    enum { COST_OVER_A_COPY = 16 };
    const pxg_frame *expected = &task->frames[task->frame_count - 1];
    pxg_rows rows = {0};
    pxg_status status = task->operation->reference(&task->problem, &rows.code, error);
    if (status == PXG_OK) {
        status = pxg_rows_bind(&rows, task, (size_t)MIN(pxg_allowed_cores(), PXG_MAX_PARTS), error);
    }
    if (status == PXG_OK) {
        status = pxg_memory_check(task->scratch_bytes, error);
    }
    if (status == PXG_OK) {
        /* What a faulty reference leaves unwritten must not be the last workload's right answer. */
        pxg_frame_poison(expected, 0);
        if (allowances.data) {
            memset(allowances.data, 0, pxg_shape_bytes(allowances.shape));
        }
        rows.call.allowances = allowances;
        rows.code.rows = rows.code.shortcut ? rows.code.shortcut : rows.code.rows;
        size_t work = (task->frames->bytes + expected->bytes) * COST_OVER_A_COPY + (size_t)flops;
        pxg_parallel_rows(rows.count, work, reference_part, &rows);
        pxg_rows_finish(&rows);
    }
    pxg_rows_clear(&rows);
    return status;
}

static pxg_status compute_reference(const pxg_stage *stage, pxg_error *error) {
    const pxg_pipeline *pipeline = &stage->pipeline;
    pxg_task task = stage->task;
    pxg_frame links[2] = {0}; /* that which a step reads, and that which it writes */
    pxg_status status = PXG_OK;
    for (size_t i = 0; status == PXG_OK && i < pipeline->count; i++) {
        const pxg_step *step = &pipeline->steps[i];
        pxg_frame output = stage->task.frames[stage->task.frame_count - 1];
        pxg_frame_free(&links[i % 2]);
        if (i + 1 < pipeline->count) {
            output = pxg_frame_layout(step->description.output, 0, 0, false);
            status = pxg_memory_check(output.bytes, error);
            status = status == PXG_OK ? pxg_frame_allocate(&output, error) : status;
            links[i % 2] = output;
        }
        task.operation = step->operation;
        task.problem = step->problem;
        task.frame_count = step->operation->input_count + 1;
        task.frames[task.frame_count - 1] = output;
        if (status == PXG_OK) {
            status =
                compute_step(&task, step->description.flops,
                             i + 1 < pipeline->count ? (pxg_image){0} : stage->allowances, error);
        }
        task.frames[0] = output;
    }
    pxg_frame_free(&links[0]);
    pxg_frame_free(&links[1]);
    return status;
}

static pxg_status write_expected(const pxg_stage *stage, const pxg_settings *settings,
                                 json_t *reply, pxg_error *error) {
    pxg_image expected = pxg_stage_image(stage, stage->task.frame_count - 1);
    pxg_status status =
        !settings->golden || stage->allowances.data ? compute_reference(stage, error) : PXG_OK;
    if (status == PXG_OK && settings->golden) {
        status = pxg_image_load(settings->golden, &expected, error);
    }
    if (status == PXG_OK) {
        json_object_set_new(reply, "hash", json_string(pxg_hash_image(&expected).text));
    }
    return status;
}

pxg_status pxg_serve_stage(pxg_server *server, json_t *request, json_t *reply, pxg_error *error) {
    pxg_settings settings = {0};
    pxg_stage stage = {0};
    pxg_status status = pxg_settings_from_json(json_object_get(request, "settings"), PXG_KEYS_ALL,
                                               &settings, error);
    if (status == PXG_OK) {
        status = pxg_stage_open(&stage, server->pack, &settings, true, error);
    }
    if (status == PXG_OK && pxg_json_flag(request, "inputs")) {
        int64_t start_ns = pxg_clock_ns();
        status = write_inputs(&stage, &settings, error);
        int64_t all_ns = pxg_clock_ns() - start_ns;
        int64_t files =
            pxg_settings_input_is_file(&settings) ? (int64_t)stage.task.frame_count - 1 : 0;
        json_object_set_new(reply, "decode_ns", json_integer(files > 0 ? all_ns / files : 0));
    }
    if (status == PXG_OK && pxg_json_flag(request, "reference")) {
        status = write_expected(&stage, &settings, reply, error);
    }
    pxg_stage_close(&stage);
    return status;
}
