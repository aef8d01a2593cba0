#include "run/setup.h"

#include "execute/drivers.h"
#include "execute/home.h"
#include "run/machine.h"
#include "run/machine_lock.h"
#include "run/missing.h"
#include "store/history.h"
#include "support/json.h"
#include "support/memory.h"

#include <errno.h>
#include <math.h>

pxg_exit pxg_packs_add(pxg_words *packs, const char *path) {
    char *absolute = realpath(path, NULL);
    if (!absolute) {
        return pxg_complain(PXG_EXIT_USAGE, "cannot find the pack %s: %s", path, strerror(errno));
    }
    packs->items = pxg_grow((void *)packs->items, packs->count, sizeof(char *));
    packs->items[packs->count++] = absolute;
    return PXG_EXIT_OK;
}

void pxg_packs_clear(pxg_words *packs) {
    for (size_t i = 0; i < packs->count; i++) {
        free((void *)packs->items[i]);
    }
    free((void *)packs->items);
}

pxg_exit pxg_setup_packs(pxg_setup *setup) {
    const pxg_orders *orders = setup->orders;
    setup->machine = pxg_machine_describe(orders->machine);
    char *builtin = pxg_home_path("lib/pixelgate/builtin.so");
    pxg_exit code = pxg_packs_add(&setup->packs, builtin);
    free(builtin);
    for (size_t i = 0; code == PXG_EXIT_OK && i < orders->packs.count; i++) {
        code = pxg_packs_add(&setup->packs, orders->packs.items[i]);
    }
    if (code == PXG_EXIT_OK && orders->new_side.pack) {
        code = pxg_packs_add(&setup->packs, orders->new_side.pack);
    }
    for (size_t i = 0; code == PXG_EXIT_OK && i < orders->plugins.count; i++) {
        pxg_error error;
        if (pxg_backend_add(orders->plugins.items[i], &error) != PXG_OK) {
            code = pxg_complain(PXG_EXIT_USAGE, "%s", error.message);
        }
    }
    setup->catalog = (pxg_catalog){.packs = setup->packs.items,
                                   .pack_count = setup->packs.count,
                                   .ask = pxg_catalog_ask_worker,
                                   .context = &setup->catalog_workers,
                                   .backends = pxg_backend_names()};
    return code;
}

/* A plug-in that nothing names would go untested without a word. */
static pxg_exit check_plugins_are_named(const pxg_setup *setup) {
    const pxg_selection everything = {0};
    const char *const *names = pxg_backend_names();
    for (size_t i = 0; names[i] && setup->orders->backends.count == 0; i++) {
        if (pxg_backend_was_added(names[i]) &&
            !pxg_plan_needs(setup->suite, &everything, names[i])) {
            return pxg_complain(
                PXG_EXIT_USAGE,
                "no case runs on the plug-in %s; name it in a spec's `backends`, or with --backend",
                names[i]);
        }
    }
    return PXG_EXIT_OK;
}

pxg_exit pxg_setup_suite(pxg_setup *setup) {
    static const char *opencl_alone[] = {"opencl"};
    const pxg_orders *orders = setup->orders;
    setup->selection = (pxg_selection){.backends = orders->backends.items,
                                       .backend_count = orders->backends.count,
                                       .filters = orders->filters.items,
                                       .filter_count = orders->filters.count,
                                       .shard = orders->shard.index,
                                       .shard_count = orders->shard.count};
    if (orders->backends.count == 0 && (orders->old_side.icd || orders->new_side.icd)) {
        setup->selection.backends = opencl_alone;
        setup->selection.backend_count = 1;
    }
    /* Only `calibrate` comes here without a spec. */
    char *usual = pxg_home_path("share/pixelgate/specs/calibrate.yaml");
    bool given = orders->arguments.count > 0;
    setup->suite = pxg_suite_load(given ? (char *const *)orders->arguments.items : &usual,
                                  given ? orders->arguments.count : 1, &setup->catalog, stderr);
    free(usual);
    bool sound = setup->suite && pxg_plan_check(setup->suite, &setup->selection,
                                                pxg_backend_names(), stderr) == PXG_OK;
    return sound ? check_plugins_are_named(setup) : PXG_EXIT_USAGE;
}

pxg_exit pxg_setup_baseline(pxg_setup *setup) {
    const pxg_orders *orders = setup->orders;
    const char *machine = pxg_json_text(setup->machine, "name");
    pxg_error error;
    char *folder =
        pxg_format("%s/%s", orders->baselines ? orders->baselines : "baselines", machine);
    setup->baseline = pxg_baseline_load(folder, &error);
    free(folder);
    if (!setup->baseline) {
        return pxg_complain(PXG_EXIT_USAGE, "%s", error.message);
    }
    if (orders->baselines && orders->mode == PXG_MODE_RUN && !setup->baseline->exists) {
        return pxg_complain(PXG_EXIT_USAGE,
                            "%s holds no baseline for this machine, \"%s\"; make one with "
                            "`pixelgate record`, or name another with --machine",
                            orders->baselines, machine);
    }
    pxg_missing_find(setup);
    setup->history = orders->history ? pxg_history_load(orders->history, &error) : json_array();
    return setup->history ? PXG_EXIT_OK : pxg_complain(PXG_EXIT_USAGE, "%s", error.message);
}

static json_t *read_variables(const pxg_words *variables) {
    json_t *environment = variables->count > 0 ? json_object() : NULL;
    for (size_t i = 0; i < variables->count; i++) {
        const char *text = variables->items[i];
        size_t length = strcspn(text, "=");
        json_object_setn_new(environment, text, length, pxg_json_string(text + length + 1));
    }
    return environment;
}

pxg_exit pxg_setup_discover(const pxg_setup *setup, const pxg_side_orders *side,
                            pxg_inventory *inventory, json_t **environment) {
    enum { USUAL_TIMEOUT_S = 60 };
    const pxg_suite *suite = setup->suite;
    *environment = read_variables(&side->variables);
    double timeout_s = setup->orders->timeout_s ? setup->orders->timeout_s : USUAL_TIMEOUT_S;
    pxg_search search = {.environment = *environment,
                         .drivers = side->icd ? json_array() : NULL,
                         .cpu = pxg_json_text(setup->machine, "cpu"),
                         .timeout_s = suite ? 0 : timeout_s};
    for (size_t i = 0; suite && i < suite->workload_count; i++) {
        search.timeout_s = fmax(search.timeout_s, suite->workloads[i].settings.timeout_s);
    }
    pxg_error error;
    bool readable = !side->icd || pxg_drivers_add(search.drivers, side->icd, &error) == PXG_OK;
    for (const char *const *backend = pxg_backend_names(); readable && *backend; backend++) {
        /* `explain` sets every device against OpenMP. */
        bool is_rival = setup->orders->mode == PXG_MODE_EXPLAIN && strcmp(*backend, "openmp") == 0;
        if (!suite || is_rival || pxg_plan_needs(suite, &setup->selection, *backend)) {
            pxg_discover(inventory, *backend, &search);
        }
    }
    json_decref(search.drivers);
    return readable ? PXG_EXIT_OK : pxg_complain(PXG_EXIT_USAGE, "%s", error.message);
}

/* A broken driver that cannot have cost the run a case is only absent. */
static void excuse_broken_drivers(pxg_setup *setup) {
    size_t index = 0;
    json_t *absence = NULL;
    json_array_foreach (setup->inventory.absences, index, absence) {
        if (pxg_json_flag(absence, "broken") &&
            pxg_plan_has_named_devices(setup->plan, setup->suite, &setup->selection,
                                       pxg_json_text(absence, "backend"))) {
            json_object_set_new(absence, "broken", json_false());
        }
    }
}

pxg_exit pxg_setup_plan(pxg_setup *setup) {
    pxg_exit code =
        pxg_setup_discover(setup, &setup->orders->new_side, &setup->inventory, &setup->environment);
    if (code == PXG_EXIT_OK) {
        setup->plan = pxg_plan_make(setup->suite, &setup->inventory, &setup->selection);
        excuse_broken_drivers(setup);
    }
    return code;
}

pxg_exit pxg_setup_lock(const pxg_setup *setup) {
    pxg_error error;
    return pxg_machine_lock(pxg_plan_is_timed(setup->plan), &error) >= 0
               ? PXG_EXIT_OK
               : pxg_complain(PXG_EXIT_BROKEN, "%s", error.message);
}

void pxg_setup_clear(pxg_setup *setup) {
    for (size_t i = 0; i < setup->missing_count; i++) {
        free(setup->missing[i].reason);
    }
    free(setup->missing);
    json_decref(setup->superseded);
    pxg_plan_free(setup->plan);
    pxg_inventory_clear(&setup->inventory);
    json_decref(setup->environment);
    json_decref(setup->history);
    pxg_baseline_free(setup->baseline);
    pxg_suite_free(setup->suite);
    pxg_crew_clear(&setup->catalog_workers);
    pxg_packs_clear(&setup->packs);
    json_decref(setup->machine);
}
