/* Hands over a case's launch plan and data, for a reproducer. */
#include "support/file.h"
#include "support/json.h"
#include "support/memory.h"
#include "verify/rule.h"
#include "worker/requests.h"

#include <float.h>
#include <math.h>

typedef struct {
    const pxg_job *job;
    const pxg_launch *launch;
    const char *folder;
    pxg_status status; /* after a failure nothing more is saved */
    pxg_error *error;
} exporter;

/* Takes `name`, and returns it. */
static json_t *save(exporter *self, json_t *name, const void *data, size_t bytes) {
    char *path = pxg_format("%s/%s", self->folder, json_string_value(name));
    if (self->status == PXG_OK) {
        self->status = pxg_file_replace(path, data, bytes, self->error);
    }
    free(path);
    return name;
}

static json_t *frame_name(const pxg_task *task, size_t index) {
    if (index == task->frame_count - 1) {
        return json_string("output");
    }
    return task->frame_count == 2 ? json_string("input") : json_sprintf("input%zu", index + 1);
}

static json_t *export_frame(exporter *self, size_t index) {
    const pxg_task *task = &self->job->task;
    const pxg_frame *frame = &task->frames[index];
    pxg_image staged = pxg_stage_image(&self->job->stage, index);
    json_t *name = frame_name(task, index);
    json_t *file = json_sprintf("%s.bin", index + 1 < task->frame_count ? json_string_value(name)
                                                                        : "expected");
    return json_pack("{s:o, s:o, s:i, s:i, s:i, s:i, s:I, s:I, s:I, s:I}", "name", name, "file",
                     save(self, file, staged.data, pxg_shape_bytes(staged.shape)), "width",
                     frame->shape.width, "height", frame->shape.height, "channels",
                     frame->shape.channels, "type", frame->shape.type, "offset_bytes",
                     (json_int_t)frame->layout.offset_bytes, "pitch_bytes",
                     (json_int_t)frame->layout.pitch_bytes, "guard_bytes",
                     (json_int_t)frame->guard_bytes, "bytes", (json_int_t)frame->bytes);
}

static json_t *export_buffer(exporter *self, size_t index) {
    const pxg_buffer *buffer = &self->launch->buffers[index];
    json_t *file = NULL;
    if (buffer->data) {
        file = save(self, json_sprintf("table%zu.bin", index), buffer->data, buffer->bytes);
    }
    return json_pack("{s:I, s:o*, s:b}", "bytes", (json_int_t)buffer->bytes, "file", file,
                     "writable", buffer->writable);
}

/* NULL for an input or a buffer that does not exist. */
static json_t *export_argument(const exporter *self, const pxg_argument *argument) {
    const pxg_task *task = &self->job->task;
    size_t index = argument->index;
    switch (argument->kind) {
    case PXG_ARGUMENT_INPUT:
        return index < task->frame_count - 1 ? json_pack("{s:o}", "frame", frame_name(task, index))
                                             : NULL;
    case PXG_ARGUMENT_OUTPUT:
        return json_pack("{s:o}", "frame", frame_name(task, task->frame_count - 1));
    case PXG_ARGUMENT_BUFFER:
        return index < self->launch->buffer_count ? json_pack("{s:i}", "buffer", (int)index) : NULL;
    case PXG_ARGUMENT_LOCAL:
        return json_pack("{s:I}", "local", (json_int_t)argument->bytes);
    default:
        break;
    }
    json_t *bytes = json_array();
    for (size_t i = 0; i < argument->bytes && i < sizeof argument->value; i++) {
        json_array_append_new(bytes, json_integer(argument->value[i]));
    }
    return json_pack("{s:o}", "value", bytes);
}

static json_t *export_pass(exporter *self, size_t index) {
    const pxg_pass *pass = &self->launch->passes[index];
    json_t *arguments = json_array();
    for (size_t i = 0; i < pass->argument_count; i++) {
        if (json_array_append_new(arguments, export_argument(self, &pass->arguments[i])) != 0) {
            self->status = pxg_fail(self->error, "argument %zu of %s is memory that the plan lacks",
                                    i, pass->entry);
        }
    }
    return json_pack("{s:o, s:o, s:I, s:I, s:I, s:I}", "entry", pxg_json_string(pass->entry),
                     "arguments", arguments, "global_x", (json_int_t)pass->global_size[0],
                     "global_y", (json_int_t)pass->global_size[1], "local_x",
                     (json_int_t)pass->local_size[0], "local_y", (json_int_t)pass->local_size[1]);
}

static json_t *export_all(exporter *self, json_t *(*export_one)(exporter *self, size_t index),
                          size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(list, export_one(self, i));
    }
    return list;
}

static json_t *export_rule(exporter *self) {
    pxg_comparison comparison = pxg_job_comparison(self->job);
    pxg_rule rule = pxg_rule_of(&comparison);
    json_t *allowances = NULL;
    if (rule.allowances) {
        allowances = save(self, json_string("allowances.bin"), rule.allowances,
                          pxg_shape_bytes(comparison.expected.shape));
    }
    return json_pack("{s:b, s:f, s:f, s:f, s:f, s:o*}", "exact", rule.exact, "absolute",
                     rule.absolute, "relative", fminf(rule.relative, FLT_MAX), "of_binade",
                     fminf(rule.of_binade, FLT_MAX), "bias", comparison.bias, "allowances",
                     allowances);
}

static pxg_status export_launch(exporter *self, json_t *reply) {
    const pxg_launch *launch = self->launch;
    char *source = pxg_format("%s", "");
    for (size_t i = 0; i < launch->source_count; i++) {
        pxg_append(&source, "%s", launch->sources[i]);
    }
    json_decref(save(self, json_string("kernel.cl"), source, strlen(source)));
    free(source);
    json_object_update_new(
        reply,
        json_pack("{s:o, s:o, s:o, s:o, s:o}", "options", pxg_json_string(launch->options),
                  "frames", export_all(self, export_frame, self->job->task.frame_count), "buffers",
                  export_all(self, export_buffer, launch->buffer_count), "passes",
                  export_all(self, export_pass, launch->pass_count), "rule", export_rule(self)));
    return self->status;
}

pxg_status pxg_serve_export(pxg_server *server, json_t *request, json_t *reply, pxg_error *error) {
    if (!server->backend->plan) {
        return pxg_unsupported(error, "the backend has no launch plans");
    }
    pxg_launch *launch = pxg_alloc(1, sizeof *launch);
    pxg_status status = pxg_job_open(server, request, error);
    if (status == PXG_OK && server->job.settings.steps) {
        status = pxg_unsupported(
            error, "a repro holds one operation; make the step a workload of its own, with the "
                   "earlier steps' output (--save-images) as its input");
    }
    if (status == PXG_OK) {
        status = server->backend->plan((size_t)pxg_json_number(request, "device"),
                                       pxg_json_flag(request, "build"), &server->job.task, launch,
                                       error);
    }
    if (status == PXG_OK) {
        pxg_serve_step("save");
        exporter self = {&server->job, launch, pxg_json_text(request, "folder"), PXG_OK, error};
        status = export_launch(&self, reply);
    }
    for (size_t i = 0; i < launch->buffer_count; i++) {
        free(launch->buffers[i].data);
    }
    free(launch);
    return status;
}
