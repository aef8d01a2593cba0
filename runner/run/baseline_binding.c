/* How each case stands to the baseline. */
#include "run/item.h"

#include "kernel/description.h"
#include "run/machine.h"
#include "support/file.h"
#include "support/json.h"
#include "support/memory.h"

/* Stored code is hashed once, however many cases name it. */
static json_t *find_code(pxg_run *run, const char *hash) {
    if (!json_object_get(run->stored_code, hash)) {
        pxg_error error;
        char *path = pxg_baseline_code(run->setup->baseline, hash, &error);
        json_object_set_new(run->stored_code, hash,
                            json_pack("{s:o}", path ? "path" : "problem",
                                      pxg_json_string(path ? path : error.message)));
        free(path);
    }
    return json_object_get(run->stored_code, hash);
}

/* The old kernel needs no old pack: today's only states the problem, which has not changed. */
static pxg_status restore_kernel(pxg_item *item, json_t *code, pxg_error *error) {
    pxg_settings *settings = &item->trial.sides[PXG_OLD_SIDE].settings;
    const json_t *culprit = NULL;
    if (pxg_kernel_check(settings->kernel, &culprit, error) != PXG_OK) {
        return PXG_FAILED;
    }
    if (!json_object_get(code, "program")) {
        size_t bytes = 0;
        char *text = pxg_file_read(pxg_json_text(code, "path"), SIZE_MAX, &bytes, error);
        if (!text) {
            return PXG_FAILED;
        }
        json_object_set_new(code, "program", pxg_json_string(text));
        free(text);
    }
    item->old_kernel = pxg_kernel_with_program(settings->kernel, json_object_get(code, "program"));
    settings->kernel = item->old_kernel;
    return PXG_OK;
}

static pxg_status arrange_replay(pxg_run *run, pxg_item *item, pxg_error *error) {
    pxg_side *old = &item->trial.sides[PXG_OLD_SIDE];
    if (run->setup->orders->no_replay) {
        return pxg_fail(error, "--no-replay was given");
    }
    if (pxg_settings_from_json(json_object_get(item->entry, "launch"), PXG_KEYS_LAUNCH,
                               &old->settings, error) != PXG_OK) {
        return PXG_FAILED;
    }
    const char *role = old->settings.kernel ? "kernel" : "pack";
    const char *hash = pxg_json_text(json_object_get(item->entry, "code"), role);
    if (!*hash) {
        return pxg_fail(error, "the baseline was recorded without its code");
    }
    json_t *code = find_code(run, hash);
    if (json_object_get(code, "problem")) {
        return pxg_fail(error, "%s", pxg_json_text(code, "problem"));
    }
    if (old->settings.kernel) {
        return restore_kernel(item, code, error);
    }
    old->post.pack = pxg_json_text(code, "path");
    return PXG_OK;
}

static void bind_speed(pxg_run *run, pxg_item *item) {
    pxg_trial *trial = &item->trial;
    const json_t *times = json_object_get(item->entry, "time_ns");
    if (json_object_size(times) == 0) {
        pxg_item_note(item, "The baseline only checked this case.");
        return;
    }
    char *hardware = pxg_machine_hardware(run->setup->machine, trial->planned->target);
    item->same_hardware = strcmp(hardware, pxg_json_text(item->entry, "hardware")) == 0;
    free(hardware);
    for (int phase = 0; phase < PXG_PHASE_COUNT; phase++) {
        item->phases[phase].has_stored =
            item->same_hardware && json_array_size(json_object_get(times, pxg_phase_names[phase]));
    }
    pxg_error error;
    if (arrange_replay(run, item, &error) == PXG_OK) {
        trial->pairing = PXG_REPLAY;
    } else {
        trial->replay_problem = pxg_format("%s", error.message);
    }
    trial->pace = PXG_PACE_ROUNDS;
}

static void bind_item(pxg_run *run, pxg_item *item) {
    const pxg_setup *setup = run->setup;
    json_t *entry = json_object_get(setup->baseline->cases, item->trial.planned->id);
    if (!entry) {
        return;
    }
    if (!pxg_json_is(entry, "workload", item->workload.text)) {
        pxg_item_note(item, "The workload has changed since the baseline.");
        return;
    }
    item->entry = entry;
    if (!setup->orders->accept_output) {
        item->trial.recorded_output = json_string_value(json_object_get(entry, "output"));
    }
    if (item->gated) {
        bind_speed(run, item);
    }
}

void pxg_run_bind_baseline(pxg_run *run) {
    /* The whole baseline shares one budget, however a filter, shards or ctest divide the night. */
    size_t comparisons = 0;
    const char *id = NULL;
    json_t *entry = NULL;
    json_object_foreach (run->setup->baseline->cases, id, entry) {
        comparisons += json_array_size(json_object_get(entry, "gate"));
    }
    run->comparisons = comparisons > run->comparisons ? comparisons : run->comparisons;
    for (size_t i = 0; i < run->item_count; i++) {
        bind_item(run, &run->items[i]);
    }
}
