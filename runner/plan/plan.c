#include "plan/prospect.h"
#include "plan/selector.h"
#include "spec/sweep.h"
#include "support/json.h"
#include "support/memory.h"

#include <fnmatch.h>
#include <string.h>

bool pxg_selection_takes(const pxg_selection *selection, const char *id) {
    bool taken = selection->filter_count == 0;
    for (size_t i = 0; !taken && i < selection->filter_count; i++) {
        taken = fnmatch(selection->filters[i], id, 0) == 0;
    }
    const char *slash = strrchr(id, '/');
    return taken && pxg_shard_takes(selection, id, slash ? (size_t)(slash + 1 - id) : strlen(id));
}

bool pxg_selection_reaches(const pxg_selection *selection, const json_t *backends,
                           const pxg_target *target) {
    bool by_spec = json_array_size(backends) == 0;
    if (by_spec && selection->backend_count == 0) {
        return pxg_word_find(target->backend, pxg_default_backends) >= 0;
    }
    for (size_t i = 0; !by_spec && i < json_array_size(backends); i++) {
        const char *selector = json_string_value(json_array_get(backends, i));
        by_spec = selector && pxg_selector_matches(selector, target);
    }
    bool by_command = selection->backend_count == 0;
    for (size_t i = 0; !by_command && i < selection->backend_count; i++) {
        by_command = pxg_selector_matches(selection->backends[i], target);
    }
    return by_spec && by_command;
}

char *pxg_workload_stem(const pxg_workload *workload) {
    char *stem = pxg_workload_prefix(workload, ~(pxg_key_mask)0);
    stem[strlen(stem) - 1] = '\0';
    return stem;
}

static bool workload_needs(pxg_prospects *prospects, const pxg_workload *workload,
                           const char *backend) {
    const json_t *backends = workload->settings.backends;
    if (!backends) {
        return pxg_word_find(backend, pxg_default_backends) >= 0 &&
               pxg_prospects_include(prospects, workload, backend);
    }
    for (size_t i = 0; i < json_array_size(backends); i++) {
        const char *selector = json_string_value(json_array_get(backends, i));
        if (pxg_selector_names(selector, backend) &&
            pxg_prospects_include(prospects, workload, selector)) {
            return true;
        }
    }
    return false;
}

bool pxg_plan_needs(const pxg_suite *suite, const pxg_selection *selection, const char *backend) {
    /* What the command line names must be there, whether or not a case runs on it. */
    bool needed = false;
    for (size_t i = 0; i < selection->backend_count; i++) {
        needed = needed || pxg_selector_names(selection->backends[i], backend);
    }
    if (selection->backend_count > 0) {
        return needed;
    }
    pxg_prospects prospects = {.selection = selection, .heads = json_object()};
    for (size_t i = 0; !needed && i < suite->workload_count; i++) {
        needed = workload_needs(&prospects, &suite->workloads[i], backend);
    }
    json_decref(prospects.heads);
    return needed;
}

static void add_case(pxg_plan *plan, const pxg_selection *selection, const pxg_workload *workload,
                     const pxg_target *target, pxg_key_mask ignored) {
    char *prefix = pxg_workload_prefix(workload, ignored);
    char *id = pxg_alloc(strlen(prefix) + strlen(target->id) + 1, 1);
    (void)stpcpy(stpcpy(id, prefix), target->id);
    free(prefix);
    if (!pxg_selection_takes(selection, id)) {
        free(id);
        return;
    }
    plan->cases = pxg_grow(plan->cases, plan->case_count, sizeof *plan->cases);
    pxg_case *added = &plan->cases[plan->case_count++];
    *added = (pxg_case){.id = id,
                        .workload = workload,
                        .target = target,
                        .settings = workload->settings,
                        .named = workload->settings.backends || selection->backend_count > 0};
    pxg_settings_reset(&added->settings, ignored);
}

static void add_cases(pxg_plan *plan, const pxg_suite *suite, const pxg_inventory *inventory,
                      const pxg_selection *selection) {
    struct {
        pxg_key_mask ignored;
        bool reached;
    } *facts = pxg_alloc(inventory->target_count, sizeof *facts);
    for (size_t t = 0; t < inventory->target_count; t++) {
        facts[t].ignored = pxg_keys_ignored(inventory->targets[t].keys);
    }
    for (size_t w = 0; w < suite->workload_count; w++) {
        const pxg_workload *workload = &suite->workloads[w];
        const json_t *backends = workload->settings.backends;
        for (size_t t = 0; t < inventory->target_count; t++) {
            const pxg_target *target = &inventory->targets[t];
            if (w == 0 || backends != workload[-1].settings.backends) {
                facts[t].reached = pxg_selection_reaches(selection, backends, target);
            }
            if (facts[t].reached && !pxg_workload_repeats(workload, facts[t].ignored)) {
                add_case(plan, selection, workload, target, facts[t].ignored);
            }
        }
    }
    free(facts);
}

static json_t *find_unmet(const pxg_suite *suite, const pxg_inventory *inventory,
                          const pxg_selection *selection) {
    json_t *unmet = json_array();
    json_t *settled = json_object(); /* the selectors that match a target or are in `unmet` */
    for (size_t i = 0; i < selection->backend_count; i++) {
        const char *selector = selection->backends[i];
        if (!json_object_get(settled, selector) && !pxg_inventory_matches(inventory, selector)) {
            json_array_append_new(unmet, pxg_json_string(selector));
        }
        json_object_set_new_nocheck(settled, selector, json_true());
    }
    pxg_prospects prospects = {selection, inventory, json_object()};
    /* A spec's own kernel names OpenCL: it must not pass without having run. */
    json_t *implied = json_pack("[s]", "opencl");
    for (size_t w = 0; w < suite->workload_count; w++) {
        const pxg_workload *workload = &suite->workloads[w];
        size_t index = 0;
        json_t *item = NULL;
        json_t *named = workload->settings.backends;
        if (named && workload->settings.allow_absent) {
            continue;
        }
        named = !named && workload->settings.kernel ? implied : named;
        json_array_foreach (named, index, item) {
            const char *selector = json_string_value(item);
            if (json_object_get(settled, selector)) {
                continue;
            }
            bool met = pxg_inventory_matches(inventory, selector);
            bool missed = !met && pxg_prospects_include(&prospects, workload, selector);
            if (missed) {
                json_array_append(unmet, item);
            }
            if (met || missed) {
                json_object_set_new(settled, selector, json_true());
            }
        }
    }
    json_decref(prospects.heads);
    json_decref(implied);
    json_decref(settled);
    return unmet;
}

pxg_plan *pxg_plan_make(const pxg_suite *suite, const pxg_inventory *inventory,
                        const pxg_selection *selection) {
    pxg_plan *plan = pxg_alloc(1, sizeof *plan);
    add_cases(plan, suite, inventory, selection);
    plan->unmet = find_unmet(suite, inventory, selection);
    return plan;
}

/* Whether the selector takes any device of `backend`, or any of one kind. */
static bool is_open(const char *selector, const char *backend) {
    pxg_selector parts = pxg_selector_parse(selector);
    return pxg_selector_names(selector, backend) && !parts.text && !parts.id;
}

static bool specs_are_open(const pxg_suite *suite, const char *backend) {
    bool open = false;
    for (size_t w = 0; !open && w < suite->workload_count; w++) {
        const json_t *backends = suite->workloads[w].settings.backends;
        open = !backends || suite->workloads[w].settings.allow_absent;
        for (size_t i = 0; !open && i < json_array_size(backends); i++) {
            open = is_open(json_string_value(json_array_get(backends, i)), backend);
        }
    }
    return open;
}

bool pxg_plan_has_named_devices(const pxg_plan *plan, const pxg_suite *suite,
                                const pxg_selection *selection, const char *backend) {
    bool by_filter = selection->filter_count > 0 && plan->case_count == selection->filter_count;
    for (size_t i = 0; i < selection->filter_count; i++) {
        by_filter = by_filter && !strpbrk(selection->filters[i], "*?[");
    }
    bool by_command = selection->backend_count > 0;
    for (size_t i = 0; i < selection->backend_count; i++) {
        by_command = by_command && !is_open(selection->backends[i], backend);
    }
    return json_array_size(plan->unmet) == 0 &&
           (by_filter || by_command || !specs_are_open(suite, backend));
}

bool pxg_plan_is_timed(const pxg_plan *plan) {
    bool timed = false;
    for (size_t i = 0; !timed && i < plan->case_count; i++) {
        timed = plan->cases[i].settings.iterations != 0;
    }
    return timed;
}

pxg_hash pxg_case_data(const pxg_case *planned) {
    json_t *identity = json_pack("[o, o]", pxg_json_string(planned->workload->pack),
                                 pxg_settings_to_json(&planned->settings, PXG_KEYS_DATA));
    pxg_hash data = pxg_hash_json(identity);
    json_decref(identity);
    return data;
}

void pxg_plan_free(pxg_plan *plan) {
    if (!plan) {
        return;
    }
    for (size_t i = 0; i < plan->case_count; i++) {
        free(plan->cases[i].id);
    }
    free(plan->cases);
    json_decref(plan->unmet);
    free(plan);
}
