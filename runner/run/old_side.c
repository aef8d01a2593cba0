/* The old side of `compare`. */
#include "run/item.h"

#include "spec/golden.h"
#include "spec/pipeline.h"
#include "spec/problems.h"
#include "spec/sweep.h"
#include "support/json.h"

static bool are_alike(const pxg_target *a, const pxg_target *b) {
    return strcmp(a->backend, b->backend) == 0 && strcmp(a->device.kind, b->device.kind) == 0;
}

/* The target of the same id or else, as between two vendors' drivers, the one that holds the same
 * place among its driver's devices of that kind. */
static const pxg_target *find_twin(const pxg_run *run, const pxg_target *target) {
    const pxg_inventory *old = &run->old_inventory;
    for (size_t i = 0; i < old->target_count; i++) {
        if (strcmp(old->targets[i].id, target->id) == 0) {
            return &old->targets[i];
        }
    }
    const pxg_orders *orders = run->setup->orders;
    bool drivers_differ = orders->old_side.icd || orders->new_side.icd;
    for (size_t i = 0; drivers_differ && i < old->target_count; i++) {
        if (are_alike(&old->targets[i], target) &&
            strcmp(strrchr(old->targets[i].id, '.'), strrchr(target->id, '.')) == 0) {
            return &old->targets[i];
        }
    }
    return NULL;
}

static pxg_exit read_old_operations(pxg_run *run, pxg_menu *menu) {
    const char *path = run->setup->orders->old_side.pack;
    pxg_words packs = {0};
    pxg_exit code = path ? pxg_packs_add(&packs, path) : PXG_EXIT_OK;
    pxg_catalog catalog = run->setup->catalog;
    catalog.packs = packs.items;
    catalog.pack_count = packs.count;
    run->old_operations = pxg_pool_new();
    pxg_error error;
    if (code == PXG_EXIT_OK &&
        pxg_menu_read(&catalog, run->old_operations, menu, &error) != PXG_OK) {
        code = pxg_complain(PXG_EXIT_USAGE, "%s", error.message);
    }
    pxg_packs_clear(&packs);
    return code;
}

/* --old-pack if it has the operation, or else the pack that would serve without --new-pack. */
static const char *find_old_pack(const pxg_setup *setup, const pxg_workload *workload,
                                 const pxg_menu *menu) {
    int32_t offer = pxg_word_find(pxg_first_operation(&workload->settings), menu->names);
    if (offer >= 0) {
        return menu->offers[offer].pack;
    }
    bool is_new = setup->orders->new_side.pack &&
                  strcmp(workload->pack, setup->packs.items[setup->packs.count - 1]) == 0;
    return is_new ? workload->sweep->offer->replaced_pack : workload->pack;
}

static void bind_item(pxg_run *run, pxg_item *item, const pxg_menu *menu) {
    pxg_trial *trial = &item->trial;
    const pxg_case *planned = trial->planned;
    pxg_post *old = &trial->sides[PXG_OLD_SIDE].post;
    old->target = find_twin(run, planned->target);
    if (!pxg_golden_stands_alone(&planned->settings)) {
        old->pack = find_old_pack(run->setup, planned->workload, menu);
    }
    old->environment = run->old_environment;
    pxg_mishap mishap = {.outcome = PXG_ERROR, .step = "start"};
    if (!old->target) {
        const json_t *absence = json_array_get(run->old_inventory.absences, 0);
        pxg_error_set(&mishap.error, "no device stands for %s%s%s", planned->target->id,
                      absence ? ": " : "", pxg_json_text(absence, "reason"));
        pxg_trial_fail(trial, &mishap, PXG_OLD_SIDE);
    } else if (!old->pack) {
        pxg_item_note(item, "The old side has no such operation.");
    } else if (trial->pace != PXG_PACE_BRIEF) {
        trial->pairing = PXG_PAIRED;
        trial->pace = PXG_PACE_ROUNDS;
    }
}

pxg_exit pxg_run_bind_old_side(pxg_run *run) {
    pxg_menu menu = {0};
    pxg_exit code = read_old_operations(run, &menu);
    if (code == PXG_EXIT_OK) {
        code = pxg_setup_discover(run->setup, &run->setup->orders->old_side, &run->old_inventory,
                                  &run->old_environment);
    }
    for (size_t i = 0; code == PXG_EXIT_OK && i < run->item_count; i++) {
        bind_item(run, &run->items[i], &menu);
    }
    return code;
}
