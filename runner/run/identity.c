#include "run/identity.h"

#include "support/json.h"
#include "support/memory.h"

const char *pxg_command_name(pxg_mode mode) {
    static const char *const names[] = {"run", "record", "compare", "explain"};
    return names[mode];
}

/* Takes `value`. */
static json_t *digest(json_t *value) {
    enum { DIGITS = 16 };
    pxg_hash hash = pxg_hash_json(value);
    json_decref(value);
    return json_stringn(hash.text, DIGITS);
}

/* Files count by content and in any order, since hosts and shells differ in paths and sorting. */
static json_t *digest_specs(pxg_run *run) {
    const pxg_suite *suite = run->setup->suite;
    json_t *contents = json_object();
    for (size_t i = 0; i < suite->spec_count; i++) {
        json_object_set_new(contents, pxg_run_file_hash(run, suite->specs[i]), json_true());
    }
    return digest(contents);
}

static json_t *set_of(const pxg_words *words) {
    json_t *set = json_object();
    for (size_t i = 0; i < words->count; i++) {
        json_t *word = pxg_json_string(words->items[i]);
        json_object_set_new(set, json_string_value(word), json_true());
        json_decref(word);
    }
    return set;
}

static json_t *digest_selection(const pxg_orders *orders) {
    return digest(json_pack("[o, o]", set_of(&orders->backends), set_of(&orders->filters)));
}

static pxg_shard shard_of(const pxg_orders *orders) {
    return orders->shard.count > 0 ? orders->shard : (pxg_shard){1, 1};
}

static json_t *digest_devices(const pxg_run *run) {
    const pxg_inventory *sides[] = {&run->setup->inventory, &run->old_inventory, NULL};
    json_t *devices = json_array();
    for (size_t side = 0; sides[side]; side++) {
        for (size_t i = 0; i < sides[side]->target_count; i++) {
            const pxg_target *target = &sides[side]->targets[i];
            json_array_append_new(
                devices, json_pack("[s, o]", target->id, pxg_json_string(target->device.driver)));
        }
    }
    return digest(devices);
}

/* What specs refer to: each workload's input file and launch settings, and the packs. */
static json_t *digest_material(pxg_run *run) {
    json_t *material = json_array();
    for (size_t i = 0; i < run->item_count; i++) {
        const pxg_item *item = &run->items[i];
        const pxg_case *planned = item->trial.planned;
        const char *old_pack = item->trial.sides[PXG_OLD_SIDE].post.pack;
        json_array_append_new(
            material, digest(json_pack("[s, o, s, s]", item->workload.text,
                                       pxg_settings_to_json(&planned->settings, PXG_KEYS_LAUNCH),
                                       pxg_run_file_hash(run, planned->workload->pack),
                                       old_pack ? pxg_run_file_hash(run, old_pack) : "")));
    }
    return digest(material);
}

json_t *pxg_identity_of_run(pxg_run *run) {
    const pxg_setup *setup = run->setup;
    const pxg_orders *orders = setup->orders;
    pxg_shard shard = shard_of(orders);
    char *options = pxg_format("%s%s", orders->rerun_options ? orders->rerun_options : "none",
                               orders->save_images ? ", with --save-images" : "");
    const struct {
        const char *what;
        json_t *value;
    } facts[] = {
        {"command", json_string(pxg_command_name(orders->mode))},
        {"machine", json_string(pxg_json_text(setup->machine, "name"))},
        {"version of Pixelgate", json_string(PXG_VERSION)},
        {"spec content", digest_specs(run)},
        {"selection by --filter and --backend", digest_selection(orders)},
        {"shard", json_sprintf("%d/%d", shard.index, shard.count)},
        {"list of options", pxg_json_string(options)},
        {"commit", pxg_json_string(orders->commit ? orders->commit : "none")},
        {"set of devices and drivers", digest_devices(run)},
        {"baseline", digest(json_pack("[O?]", setup->baseline ? setup->baseline->cases : NULL))},
        {"pack, kernel or input file", digest_material(run)},
    };
    json_t *identity = json_object();
    for (size_t i = 0; i < PXG_COUNT(facts); i++) {
        json_object_set_new(identity, facts[i].what, facts[i].value);
    }
    free(options);
    return identity;
}

/* A shard lists only the backends that it has cases for, so the others are left out. */
static json_t *targets_by_backend(const pxg_setup *setup) {
    json_t *backends = json_object();
    for (const char *const *name = pxg_backend_names(); *name; name++) {
        if (pxg_plan_needs(setup->suite, &setup->selection, *name)) {
            json_object_set_new(backends, *name, json_array());
        }
    }
    for (size_t i = 0; i < setup->inventory.target_count; i++) {
        const pxg_target *target = &setup->inventory.targets[i];
        const char *driver = target->device.driver;
        json_array_append_new(
            json_object_get(backends, target->backend),
            json_sprintf("%s%s%s", target->id, *driver ? ", driver " : "", driver));
    }
    return backends;
}

/* Of every workload, whichever shard it falls to. */
static json_t *digest_packs(pxg_run *run) {
    const pxg_suite *suite = run->setup->suite;
    json_t *hashes = json_object();
    for (size_t i = 0; i < suite->workload_count; i++) {
        json_object_set_new(hashes, pxg_run_file_hash(run, suite->workloads[i].pack), json_true());
    }
    return digest(hashes);
}

json_t *pxg_identity_of_shard(pxg_run *run) {
    const pxg_orders *orders = run->setup->orders;
    pxg_shard shard = shard_of(orders);
    return json_pack("{s:i, s:i, s:o, s:o, s:o, s:o}", "index", shard.index, "count", shard.count,
                     "suite", digest_specs(run), "packs", digest_packs(run), "selection",
                     digest_selection(orders), "targets", targets_by_backend(run->setup));
}
