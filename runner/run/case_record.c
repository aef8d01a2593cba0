#include "run/case_record.h"

#include "plan/selector.h"
#include "run/identity.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/shell.h"

#include <math.h>

static json_t *whole_ns(double ns) {
    return json_integer(isnan(ns) ? 0 : llround(fmax(ns, 1)));
}

static json_t *no_times(void) {
    return json_pack("{s:i, s:i, s:i, s:i, s:i, s:i}", "kernel", 0, "upload", 0, "download", 0,
                     "total", 0, "build", 0, "first_run", 0);
}

/* The device's clock is held against the host's, turn by turn. */
static const char *judge_events(const pxg_trial *trial) {
    const double agreeing = 1.25;
    const double believable = 8;
    double share = pxg_samples_median(&trial->event_shares);
    if (share > agreeing || share < 1 / believable) {
        return "unusable";
    }
    return share < 1 / agreeing ? "disagree" : "agree";
}

static void add_times(json_t *record, const pxg_trial *trial) {
    json_t *times = json_object_get(record, "time_ns");
    json_t *samples = json_object();
    json_int_t total_ns = 0;
    json_object_set_new(times, "build", json_integer(trial->build_ns));
    json_object_set_new(times, "first_run", json_integer(trial->first_run_ns));
    for (int phase = 0; phase < PXG_PHASE_COUNT; phase++) {
        const pxg_phase_times *own = &trial->times[phase];
        if (own->samples_ns) {
            json_t *median_ns = whole_ns(pxg_samples_median(&own->medians_ns));
            total_ns += phase == PXG_PHASE_BUILD ? 0 : json_integer_value(median_ns);
            json_object_set_new(times, pxg_phase_names[phase], median_ns);
            json_object_set(samples, pxg_phase_names[phase], own->samples_ns);
        }
    }
    json_object_set_new(times, "total", json_integer(total_ns));
    json_object_set_new(record, "start_ns", json_integer(trial->start_ns));
    if (trial->decode_ns > 0) {
        json_object_set_new(record, "decode_ns", json_integer(trial->decode_ns));
    }
    json_object_set_new(record, "samples_ns", samples);
    json_object_set(record, "warmup_ns", trial->warmup_ns);
    if (trial->build_ns > 0) {
        bool cold = trial->times[PXG_PHASE_BUILD].samples_ns != NULL;
        json_object_set_new(record, "build_cache", json_string(cold ? "empty" : "as found"));
    }
    if (trial->event_ns.count > 0) {
        const char *events = judge_events(trial);
        json_object_set_new(record, "events", json_string(events));
        json_object_set_new(record, "event_ns",
                            strcmp(events, "unusable") == 0
                                ? json_null()
                                : whole_ns(pxg_samples_median(&trial->event_ns)));
    }
}

static json_t *rerun_command(const pxg_orders *orders, const pxg_case *planned) {
    /* Without these, the same id could pass on another driver. */
    static const char *const choosing[] = {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES",
                                           "OPENCL_VENDOR_PATH", "OPENCL_LAYERS", "RUSTICL_ENABLE"};
    char *command = NULL;
    for (size_t i = 0; pxg_backend_uses_opencl(planned->target->backend) && i < PXG_COUNT(choosing);
         i++) {
        const char *value = getenv(choosing[i]);
        if (value) {
            char *quoted = NULL;
            pxg_shell_append(&quoted, value);
            pxg_append(&command, "%s%s=%s", command ? " " : "", choosing[i], quoted);
            free(quoted);
        }
    }
    pxg_shell_append(&command, orders->program);
    pxg_shell_append(
        &command, pxg_command_name(orders->mode == PXG_MODE_RECORD ? PXG_MODE_RUN : orders->mode));
    pxg_shell_append(&command, planned->workload->spec);
    pxg_shell_append(&command, "--filter");
    pxg_shell_append(&command, planned->id);
    if (orders->backends.count > 0) {
        pxg_shell_append(&command, "--backend");
        pxg_shell_append(&command, planned->target->id);
    }
    if (orders->rerun_options) {
        pxg_append(&command, " %s", orders->rerun_options);
    }
    json_t *text = pxg_json_string(command);
    free(command);
    return text;
}

static json_t *describe_case(const pxg_case *planned) {
    const pxg_workload *workload = planned->workload;
    const pxg_settings *settings = &planned->settings;
    const pxg_target *target = planned->target;
    size_t bytes = workload->input_count * pxg_shape_bytes(settings->shape) +
                   pxg_shape_bytes(workload->output);
    return json_pack(
        "{s:s, s:s, s:o, s:I, s:s, s:O, s:O*, s:o, s:i, s:s, s:s, s:s, s:o, s:o, s:I}", "id",
        planned->id, "name", settings->name, "spec", pxg_json_string(workload->spec), "line",
        (json_int_t)workload->line, "operation", settings->operation, "params", settings->params,
        "steps", settings->steps, "size",
        json_sprintf("%dx%d", settings->shape.width, settings->shape.height), "channels",
        settings->shape.channels, "type", pxg_type_names[settings->shape.type], "target",
        target->id, "backend", target->backend, "device", pxg_json_string(target->device.name),
        "driver", pxg_json_string(*target->device.driver ? target->device.driver : NULL), "bytes",
        (json_int_t)bytes);
}

static void add_outcome(json_t *record, const char *status, const char *reason) {
    json_object_update_new(record, json_pack("{s:s, s:o, s:n, s:o, s:n}", "status", status,
                                             "reason", pxg_json_string(reason), "output", "time_ns",
                                             no_times(), "speed"));
}

json_t *pxg_record_of_item(const pxg_run *run, const pxg_item *item) {
    const pxg_trial *trial = &item->trial;
    json_t *record = describe_case(trial->planned);
    add_outcome(record, pxg_outcome_names[trial->outcome], NULL);
    json_object_update(record, trial->findings);
    json_object_set_new(record, "fingerprint", json_string(item->fingerprint.text));
    json_object_set_new(record, "duration_ns", json_integer(trial->duration_ns));
    json_object_set_new(record, "rounds", json_integer((json_int_t)trial->rounds));
    json_object_set_new(record, "speed", pxg_item_speed(item));
    if (trial->outcome == PXG_PASS && item->timed) {
        add_times(record, trial);
    }
    const char *pack = trial->planned->workload->pack;
    if (strcmp(pack, run->setup->packs.items[0]) != 0) {
        json_object_set_new(record, "pack", pxg_json_string(pack));
    }
    if (pxg_record_exit(record, run->setup->orders) != PXG_EXIT_OK) {
        json_object_set_new(record, "rerun", rerun_command(run->setup->orders, item->origin));
    }
    return record;
}

json_t *pxg_record_of_skip(const pxg_item *item, const char *reason) {
    json_t *record = describe_case(item->trial.planned);
    add_outcome(record, "skip", reason);
    return record;
}

json_t *pxg_record_of_lost(const pxg_run *run, const pxg_item *item) {
    json_t *record = describe_case(item->trial.planned);
    add_outcome(record, "crash",
                "it was running when the machine went down or the run was killed, so --resume "
                "did not repeat it");
    json_object_set_new(record, "rerun", rerun_command(run->setup->orders, item->trial.planned));
    return record;
}

void pxg_record_copy_names(json_t *to, const json_t *from) {
    static const char *const keys[] = {"name",   "operation", "size",   "channels",
                                       "target", "backend",   "device", "driver"};
    for (size_t i = 0; i < PXG_COUNT(keys); i++) {
        json_t *value = json_object_get(from, keys[i]);
        json_object_set(to, keys[i], value ? value : json_null());
    }
}

json_t *pxg_record_of_missing(const pxg_missing *missing, const char *skip_reason) {
    json_t *record = json_pack("{s:s}", "id", missing->id);
    pxg_record_copy_names(record, missing->entry);
    add_outcome(record, skip_reason ? "skip" : "error",
                skip_reason ? skip_reason : missing->reason);
    return record;
}

json_t *pxg_record_of_broken_driver(const json_t *absence) {
    const char *backend = pxg_json_text(absence, "backend");
    const char *what = pxg_json_text(absence, "what");
    json_t *record =
        json_pack("{s:o, s:s, s:s, s:s, s:s, s:O, s:O}", "id",
                  json_sprintf("devices/%s/%s", basename(what), backend), "name", "devices",
                  "target", backend, "backend", backend, "device", what, "step",
                  json_object_get(absence, "step"), "log", json_object_get(absence, "log"));
    add_outcome(record, pxg_json_text(absence, "status"), pxg_json_text(absence, "reason"));
    return record;
}

pxg_exit pxg_record_exit(const json_t *record, const pxg_orders *orders) {
    const char *status = pxg_json_text(record, "status");
    const char *verdict = pxg_json_text(json_object_get(record, "speed"), "verdict");
    const json_t *expectation = json_object_get(record, "expectation");
    bool passed = strcmp(status, "pass") == 0;
    bool met = pxg_json_flag(expectation, "met");
    if (met && !passed) {
        return PXG_EXIT_OK;
    }
    if (strcmp(status, "wrong") == 0) {
        return PXG_EXIT_WRONG;
    }
    bool skipped = strcmp(status, "skip") == 0;
    if (!skipped && !passed) {
        return PXG_EXIT_BROKEN;
    }
    /* `record` is how a slowdown is accepted. */
    bool fails = (passed && expectation && !met) ||
                 (strcmp(verdict, "slower") == 0 && orders->mode != PXG_MODE_RECORD) ||
                 (skipped && (orders->fail_on & PXG_BIT(PXG_FAIL_ON_SKIP))) ||
                 (strcmp(verdict, "new") == 0 && (orders->fail_on & PXG_BIT(PXG_FAIL_ON_NEW))) ||
                 (strcmp(verdict, "inconclusive") == 0 &&
                  (orders->fail_on & PXG_BIT(PXG_FAIL_ON_INCONCLUSIVE)));
    return fails ? PXG_EXIT_SLOWER : PXG_EXIT_OK;
}
