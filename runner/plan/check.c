/* The checks that need the backends' names but no device, so that they hold on every machine. */
#include "plan/plan.h"
#include "plan/selector.h"
#include "spec/sweep.h"
#include "support/memory.h"

#include <string.h>

typedef struct {
    const pxg_suite *suite;
    const pxg_selection *selection;
    pxg_problems problems;
    json_t *told; /* the pairs of entries whose clash is reported */
    size_t case_count;
} checker;

static pxg_status check_selector(const char *text, const char *const *backends, pxg_error *error) {
    if (strcspn(text, ",") < strcspn(text, ":")) {
        return pxg_fail(
            error, "\"%s\" names several backends; repeat --backend, or in a spec write a list",
            text);
    }
    if (pxg_backend_check(text, backends, error) != PXG_OK) {
        return PXG_FAILED;
    }
    if (pxg_selector_parse(text).malformed) {
        return pxg_fail(error,
                        "\"%s\" is no selector; write BACKEND, BACKEND:KIND, BACKEND:TEXT or a "
                        "whole id from `pixelgate devices`",
                        text);
    }
    return PXG_OK;
}

static void check_selectors(checker *check, const char *const *backends) {
    pxg_error error;
    for (size_t i = 0; i < check->selection->backend_count; i++) {
        if (check_selector(check->selection->backends[i], backends, &error) != PXG_OK) {
            pxg_problems_add(&check->problems, (pxg_place){.file = "--backend"}, "%s",
                             error.message);
        }
    }
    for (size_t w = 0; w < check->suite->workload_count; w++) {
        const pxg_workload *workload = &check->suite->workloads[w];
        const json_t *selectors = workload->settings.backends;
        if (w > 0 && selectors == workload[-1].settings.backends) {
            continue;
        }
        for (size_t i = 0; i < json_array_size(selectors); i++) {
            const json_t *item = json_array_get(selectors, i);
            if (check_selector(json_string_value(item), backends, &error) != PXG_OK) {
                pxg_problems_add(&check->problems, pxg_workload_place(workload, "backends", item),
                                 "%s", error.message);
            }
        }
    }
}

/* Whether one of the workload's selectors, if it has any, overlaps `other`. */
static bool may_reach(const pxg_workload *workload, const pxg_selector *other) {
    const json_t *selectors = workload->settings.backends;
    for (size_t i = 0; i < json_array_size(selectors); i++) {
        pxg_selector own = pxg_selector_parse(json_string_value(json_array_get(selectors, i)));
        if (pxg_selectors_overlap(&own, other)) {
            return true;
        }
    }
    return !selectors;
}

/* Only `opencl` runs a spec's own kernel, so without it the kernel would pass unseen. */
static void check_kernels(checker *check) {
    const pxg_selector opencl = pxg_selector_parse("opencl");
    for (size_t w = 0; w < check->suite->workload_count; w++) {
        const pxg_workload *workload = &check->suite->workloads[w];
        if (workload->settings.kernel && !may_reach(workload, &opencl)) {
            pxg_problems_add(&check->problems, pxg_workload_place(workload, "backends", NULL),
                             "`kernel` runs only on opencl, which `backends` leaves out");
        }
    }
}

/* Both workloads are known to reach `backend`. */
static bool may_share_target(const pxg_workload *a, const pxg_workload *b, const char *backend) {
    const json_t *selectors = a->settings.backends;
    for (size_t i = 0; i < json_array_size(selectors); i++) {
        pxg_selector own = pxg_selector_parse(json_string_value(json_array_get(selectors, i)));
        if (strcasecmp(own.backend, backend) == 0 && may_reach(b, &own)) {
            return true;
        }
    }
    return !selectors;
}

static void report_clash(checker *check, const pxg_workload *first, const pxg_workload *second,
                         const char *prefix, const char *backend) {
    pxg_place places[] = {first->sweep->place, second->sweep->place};
    if (first->sweep == second->sweep) {
        places[0] = pxg_workload_place(first, "backends", NULL);
        places[1] = pxg_workload_place(second, "backends", NULL);
    }
    char *pair = pxg_format("%s:%u:%u %s:%u:%u", places[0].file, places[0].line, places[0].column,
                            places[1].file, places[1].line, places[1].column);
    if (!json_object_get(check->told, pair)) {
        json_object_set_new_nocheck(check->told, pair, json_true());
        pxg_problems_add(&check->problems, places[1],
                         "the id %s%s is also that of the workload at %s:%u:%u; give one of them "
                         "another name or other backends, or make the two one sweep",
                         prefix, backend, places[0].file, places[0].line, places[0].column);
    }
    free(pair);
}

static bool runs_by_default(const pxg_selection *selection, const char *backend) {
    bool runs = pxg_word_find(backend, pxg_default_backends) >= 0;
    for (size_t i = 0; i < selection->backend_count; i++) {
        runs = runs || pxg_selector_names(selection->backends[i], backend);
    }
    return runs;
}

/* `holders` has the last workload that holds each prefix, and `before` the one before each. */
static void claim_id(checker *check, const pxg_workload *workload, const char *prefix,
                     const char *backend, json_t *holders, const pxg_workload **before) {
    const pxg_workload *all = check->suite->workloads;
    const json_t *last = json_object_get(holders, prefix);
    before[workload - all] = last ? &all[json_integer_value(last)] : NULL;
    for (const pxg_workload *other = before[workload - all]; other; other = before[other - all]) {
        if (may_share_target(other, workload, backend)) {
            report_clash(check, other, workload, prefix, backend);
            return;
        }
    }
    json_object_set_new_nocheck(holders, prefix, json_integer(workload - all));
}

static void check_ids(checker *check, const char *backend) {
    const pxg_suite *suite = check->suite;
    pxg_selector whole = pxg_selector_parse(backend);
    pxg_key_mask ignored = pxg_backend_ignores(backend);
    bool by_default = runs_by_default(check->selection, backend);
    json_t *holders = json_object();
    const pxg_workload **before = pxg_alloc(suite->workload_count, sizeof(pxg_workload *));
    for (size_t w = 0; w < suite->workload_count && check->case_count <= PXG_MAX_CASES; w++) {
        const pxg_workload *workload = &suite->workloads[w];
        bool runs = workload->settings.backends ? may_reach(workload, &whole) : by_default;
        if (!runs || pxg_workload_repeats(workload, ignored)) {
            continue;
        }
        if (++check->case_count > PXG_MAX_CASES) {
            pxg_problems_add(&check->problems, workload->sweep->place,
                             "on all its backends, the run is over the limit of %d cases",
                             PXG_MAX_CASES);
        }
        char *prefix = pxg_workload_prefix(workload, ignored);
        claim_id(check, workload, prefix, backend, holders, before);
        free(prefix);
    }
    free(before);
    json_decref(holders);
}

pxg_status pxg_plan_check(const pxg_suite *suite, const pxg_selection *selection,
                          const char *const *backends, FILE *problems) {
    checker check = {.suite = suite, .selection = selection, .told = json_object()};
    check_selectors(&check, backends);
    check_kernels(&check);
    for (size_t i = 0; backends[i]; i++) {
        check_ids(&check, backends[i]);
    }
    json_decref(check.told);
    return pxg_problems_flush(&check.problems, problems);
}
