#include "run/item.h"

#include "run/machine.h"
#include "support/json.h"
#include "support/memory.h"

/* What stored numbers need to know their spread, and what a night in the history rests on. */
enum { RECORDED_ROUNDS = 10, HISTORY_ROUNDS = 5 };

const char *pxg_run_file_hash(pxg_run *run, const char *path) {
    if (!json_object_get(run->file_hashes, path)) {
        pxg_hash hash = {""};
        pxg_error reported_when_used;
        (void)pxg_hash_file(path, &hash, &reported_when_used);
        json_object_set_new_nocheck(run->file_hashes, path, json_string(hash.text));
    }
    return pxg_json_text(run->file_hashes, path);
}

void pxg_item_note(pxg_item *item, const char *sentence) {
    pxg_append(&item->note, "%s%s", item->note ? " " : "", sentence);
}

static unsigned timed_phases(const pxg_case *planned) {
    unsigned phases = PXG_BIT(PXG_PHASE_KERNEL);
    if (planned->target->transfers) {
        phases |= PXG_BIT(PXG_PHASE_UPLOAD) | PXG_BIT(PXG_PHASE_DOWNLOAD);
    }
    if (pxg_target_takes(planned->target, "build_options")) {
        phases |= planned->settings.gate & PXG_BIT(PXG_PHASE_BUILD);
    }
    return planned->settings.iterations == 0 ? 0 : phases;
}

/* An image file counts by its content, since its path differs from checkout to checkout. */
static void identify(pxg_run *run, pxg_item *item) {
    const pxg_case *planned = item->trial.planned;
    json_t *keys = pxg_settings_to_json(&planned->settings, PXG_KEYS_DATA | PXG_KEYS_PLACEMENT);
    if (pxg_settings_input_is_file(&planned->settings)) {
        json_object_set_new(keys, "input",
                            json_string(pxg_run_file_hash(run, planned->settings.input)));
    }
    if (planned->settings.golden) {
        json_object_set_new(keys, "golden",
                            json_string(pxg_run_file_hash(run, planned->settings.golden)));
    }
    item->workload = pxg_hash_json(keys);
    json_decref(keys);
    char *text = pxg_machine_hardware(run->setup->machine, planned->target);
    pxg_append(&text, " %s", item->workload.text);
    item->fingerprint = pxg_hash_bytes(text, strlen(text));
    free(text);
}

void pxg_item_begin(pxg_run *run, pxg_item *item, const pxg_case *planned) {
    const pxg_orders *orders = run->setup->orders;
    pxg_trial *trial = &item->trial;
    pxg_trial_init(trial, planned);
    item->origin = planned;
    trial->sides[PXG_NEW_SIDE].post.environment = run->setup->environment;
    identify(run, item);
    (void)pxg_run_file_hash(run, planned->workload->pack);
    bool brief = strcmp(planned->target->backend, "reference") == 0 && !planned->named;
    item->timed = timed_phases(planned);
    item->gated = brief ? 0 : item->timed & planned->settings.gate;
    item->least_rounds = 1;
    if (!brief && planned->settings.rounds != PXG_AUTO) {
        item->least_rounds = (size_t)planned->settings.rounds;
    } else if (item->gated && orders->mode == PXG_MODE_RECORD) {
        item->least_rounds = RECORDED_ROUNDS;
    } else if (item->gated && orders->history) {
        item->least_rounds = HISTORY_ROUNDS;
    }
    trial->soak_runs = orders->soak_runs;
    trial->phases = item->timed;
    trial->pace = item->least_rounds > 1 ? PXG_PACE_ROUNDS : PXG_PACE_ONE_OFF;
    trial->pace = brief ? PXG_PACE_BRIEF : trial->pace;
    run->comparisons += (size_t)__builtin_popcount(item->gated);
}

void pxg_run_begin(pxg_run *run) {
    const pxg_plan *plan = run->setup->plan;
    run->executor.out = run->setup->orders->out;
    run->executor.save_images = run->setup->orders->save_images;
    run->file_hashes = json_object();
    run->stored_code = json_object();
    run->surroundings = json_object();
    run->errors = json_array();
    run->item_count = plan->case_count;
    run->items = pxg_alloc(run->item_count, sizeof *run->items);
    for (size_t i = 0; i < run->item_count; i++) {
        pxg_item_begin(run, &run->items[i], &plan->cases[i]);
    }
}

void pxg_item_clear(pxg_item *item) {
    pxg_trial_clear(&item->trial);
    free(item->note);
    json_decref(item->old_kernel);
    json_decref(item->changed);
    json_decref(item->record);
}

void pxg_run_clear(pxg_run *run) {
    pxg_executor_clear(&run->executor);
    for (size_t i = 0; i < run->item_count; i++) {
        pxg_item_clear(&run->items[i]);
    }
    free(run->items);
    json_decref(run->file_hashes);
    json_decref(run->stored_code);
    json_decref(run->surroundings);
    json_decref(run->errors);
    pxg_inventory_clear(&run->old_inventory);
    json_decref(run->old_environment);
    pxg_pool_free(run->old_operations);
}
