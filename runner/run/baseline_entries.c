/* From a run's items to the baseline's entries (docs/baselines.md). */
#include "run/item.h"

#include "kernel/description.h"
#include "run/case_record.h"
#include "run/machine.h"
#include "run/missing.h"
#include "support/file.h"
#include "support/json.h"
#include "support/memory.h"

#include <math.h>

static void add_times(json_t *entry, const pxg_item *item) {
    json_t *gate = json_array();
    json_t *times = json_object();
    for (int phase = 0; item->gated && phase < PXG_PHASE_COUNT; phase++) {
        const pxg_samples *medians_ns = &item->trial.times[phase].medians_ns;
        json_t *rounds = json_array();
        for (size_t i = 0; i < medians_ns->count && i < item->least_rounds; i++) {
            json_array_append_new(rounds, json_integer(llround(fmax(medians_ns->values[i], 1))));
        }
        if (medians_ns->count > 0) {
            json_object_set(times, pxg_phase_names[phase], rounds);
        }
        if (item->gated & PXG_BIT(phase)) {
            json_array_append_new(gate, json_string(pxg_phase_names[phase]));
        }
        json_decref(rounds);
    }
    json_object_set_new(entry, "gate", gate);
    json_object_set_new(entry, "time_ns", times);
}

/* A spec's own kernel is all of the code under test, and is stored as it was read and measured. */
static json_t *store_code(pxg_run *run, const pxg_case *planned,
                          const pxg_baseline_change *change) {
    json_t *program = pxg_kernel_program(planned->settings.kernel);
    if (program) {
        pxg_hash hash = pxg_hash_bytes(json_string_value(program), json_string_length(program));
        json_object_set_new(change->code, hash.text, json_pack("{s:O}", "text", program));
        return json_pack("{s:s}", "kernel", hash.text);
    }
    const char *hash = pxg_run_file_hash(run, planned->workload->pack);
    json_object_set_new(change->code, hash, pxg_json_string(planned->workload->pack));
    return json_pack("{s:s}", "pack", hash);
}

static void add_replay(pxg_run *run, json_t *entry, const pxg_item *item,
                       const pxg_baseline_change *change) {
    const pxg_case *planned = item->trial.planned;
    json_t *launch = pxg_settings_to_json(&planned->settings, PXG_KEYS_LAUNCH);
    if (planned->settings.kernel) {
        json_object_set_new(launch, "kernel", pxg_kernel_without_program(planned->settings.kernel));
    }
    json_object_set_new(entry, "code",
                        run->setup->orders->no_replay ? json_object()
                                                      : store_code(run, planned, change));
    json_object_set_new(entry, "launch", launch);
    json_object_set_new(entry, "surroundings", json_string(item->surroundings.text));
    json_object_set(change->surroundings, item->surroundings.text, item->trial.surroundings);
}

static json_t *make_entry(pxg_run *run, const pxg_item *item, const pxg_baseline_change *change,
                          const char *time) {
    const pxg_case *planned = item->trial.planned;
    const pxg_device *device = &planned->target->device;
    char *hardware = pxg_machine_hardware(run->setup->machine, planned->target);
    char *spec = pxg_spec_identity(run->setup->baseline, planned->workload->spec);
    bool is_integer = planned->workload->output.type != PXG_F32;
    json_t *entry = json_object();
    add_times(entry, item);
    pxg_record_copy_names(entry, item->record);
    json_object_update_new(
        entry, json_pack("{s:o, s:o, s:o, s:s, s:s, s:s?, s:s}", "platform",
                         pxg_json_string(device->platform), "kind", pxg_json_string(device->kind),
                         "spec", pxg_json_string(spec), "workload", item->workload.text, "hardware",
                         hardware, "output", is_integer ? item->trial.reference_output.text : NULL,
                         "recorded", time));
    if (item->gated) {
        add_replay(run, entry, item, change);
    }
    free(spec);
    free(hardware);
    return entry;
}

static void prune(const pxg_run *run, json_t *cases) {
    const pxg_setup *setup = run->setup;
    for (size_t i = 0; i < setup->missing_count; i++) {
        json_object_set_new(cases, setup->missing[i].id, json_null());
    }
    for (size_t i = 0; i < json_array_size(setup->superseded); i++) {
        json_object_set_new(cases, json_string_value(json_array_get(setup->superseded, i)),
                            json_null());
    }
    for (size_t i = 0; i < run->item_count; i++) {
        if (run->items[i].trial.outcome == PXG_SKIP) {
            json_object_set_new(cases, run->items[i].trial.planned->id, json_null());
        }
    }
}

size_t pxg_run_store(pxg_run *run, const char *time) {
    const char *folder = run->setup->baseline->folder;
    pxg_baseline_change change = {run->setup->machine, json_object(), json_object(), json_object()};
    pxg_error error;
    size_t count = 0;
    pxg_status status = PXG_OK;
    for (size_t i = 0; status == PXG_OK && i < run->item_count; i++) {
        const pxg_item *item = &run->items[i];
        if (item->trial.outcome == PXG_PASS) {
            /* A spec is known by its path from the folder, which must exist for that. */
            status = count++ == 0 ? pxg_folder_make(folder, &error) : PXG_OK;
            json_object_set_new(change.cases, item->trial.planned->id,
                                make_entry(run, item, &change, time));
        }
    }
    if (run->setup->orders->prune && run->setup->baseline->exists) {
        prune(run, change.cases);
    }
    if (status == PXG_OK && json_object_size(change.cases) > 0) {
        status = pxg_baseline_update(folder, &change, &error);
    }
    if (status != PXG_OK) {
        json_array_append_new(run->errors, pxg_json_string(error.message));
    }
    json_decref(change.cases);
    json_decref(change.surroundings);
    json_decref(change.code);
    return status == PXG_OK ? count : 0;
}
