#include "run/results.h"

#include "execute/interruption.h"
#include "reports/fields.h"
#include "run/case_record.h"
#include "run/identity.h"
#include "run/notes.h"
#include "spec/keys.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/shell.h"

#include <math.h>
#include <time.h>

pxg_timestamp pxg_timestamp_now(void) {
    pxg_timestamp stamp;
    time_t now = time(NULL);
    struct tm utc;
    (void)strftime(stamp.text, sizeof stamp.text, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));
    return stamp;
}

/* Equal for a case and the one on `reference` that does its work on images laid out alike. */
static pxg_hash data_of(const pxg_item *item) {
    pxg_settings settings = item->trial.planned->settings;
    pxg_settings_reset(&settings, pxg_keys_ignored(NULL));
    json_t *keys = pxg_settings_to_json(&settings, PXG_KEYS_DATA | PXG_KEYS_PLACEMENT);
    pxg_hash hash = pxg_hash_json(keys);
    json_decref(keys);
    return hash;
}

static void add_speedups(const pxg_run *run) {
    json_t *references = json_object();
    for (size_t i = 0; i < run->item_count; i++) {
        const pxg_item *item = &run->items[i];
        if (pxg_case_time_ns(item->record, "kernel") > 0 &&
            strcmp(item->trial.planned->target->backend, "reference") == 0) {
            json_object_set(references, data_of(item).text, item->record);
        }
    }
    for (size_t i = 0; i < run->item_count; i++) {
        const pxg_item *item = &run->items[i];
        const json_t *reference = pxg_case_time_ns(item->record, "kernel") > 0
                                      ? json_object_get(references, data_of(item).text)
                                      : NULL;
        if (reference) {
            json_object_set_new(item->record, "speedup",
                                pxg_json_real(pxg_case_time_ns(reference, "kernel") /
                                              pxg_case_time_ns(item->record, "kernel")));
        }
    }
    json_decref(references);
}

static json_t *gather_cases(const pxg_run *run, const pxg_expectations *known, json_t *absent) {
    const pxg_setup *setup = run->setup;
    json_t *cases = json_array();
    size_t index = 0;
    json_t *absence = NULL;
    json_array_foreach (setup->inventory.absences, index, absence) {
        if (pxg_json_flag(absence, "broken")) {
            json_array_append_new(cases, pxg_record_of_broken_driver(absence));
        } else {
            json_array_append(absent, absence);
        }
    }
    add_speedups(run);
    for (size_t i = 0; i < run->item_count; i++) {
        json_array_append(cases, run->items[i].record);
    }
    for (size_t i = 0; !setup->orders->prune && i < setup->missing_count; i++) {
        char *skip_reason = pxg_expectations_skip(known, setup->missing[i].id);
        json_array_append_new(cases, pxg_record_of_missing(&setup->missing[i], skip_reason));
        free(skip_reason);
    }
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *record = json_array_get(cases, i);
        pxg_expectations_apply(known, record);
        json_object_set_new(record, "exit", json_integer(pxg_record_exit(record, setup->orders)));
    }
    return cases;
}

static json_t *describe_side(const pxg_side_orders *side, const pxg_inventory *inventory) {
    char *text = NULL;
    if (side->icd) {
        pxg_shell_append(&text, side->icd);
        if (inventory->target_count > 0 &&
            *inventory->targets[inventory->target_count - 1].device.driver) {
            pxg_append(&text, " (%s)",
                       inventory->targets[inventory->target_count - 1].device.driver);
        }
    }
    if (side->pack) {
        pxg_shell_append(&text, side->pack);
    }
    for (size_t i = 0; i < side->variables.count; i++) {
        pxg_shell_append(&text, side->variables.items[i]);
    }
    json_t *description = pxg_json_string(text ? text : "as installed");
    free(text);
    return description;
}

static json_t *describe_sides(const pxg_run *run) {
    const pxg_setup *setup = run->setup;
    return json_pack("{s:o, s:o}", "old",
                     describe_side(&setup->orders->old_side, &run->old_inventory), "new",
                     describe_side(&setup->orders->new_side, &setup->inventory));
}

void pxg_results_summarise(json_t *results) {
    double log_sum = 0;
    int count = 0;
    size_t index = 0;
    const json_t *record = NULL;
    json_array_foreach (json_object_get(results, "cases"), index, record) {
        const json_t *phases = json_object_get(json_object_get(record, "speed"), "phases");
        const json_t *kernel = json_object_get(phases, "kernel");
        double ratio = pxg_json_number(kernel, "ratio");
        if (ratio > 0 && !pxg_json_is(kernel, "verdict", "inconclusive")) {
            log_sum += log(ratio);
            count++;
        }
    }
    json_object_update_new(json_object_get(results, "summary"),
                           json_pack("{s:o, s:i}", "geometric_mean",
                                     count > 0 ? pxg_json_real(exp(log_sum / count)) : json_null(),
                                     "cases", count));
}

static json_t *find_commit(const pxg_orders *orders) {
    static const char *const variables[] = {"GITHUB_SHA", "CI_COMMIT_SHA", "GIT_COMMIT"};
    const char *commit = orders->commit;
    for (size_t i = 0; !commit && i < PXG_COUNT(variables); i++) {
        commit = getenv(variables[i]);
    }
    char head[80] = "";
    if (!commit && orders->history) {
        // NOLINTNEXTLINE(cert-env33-c): a constant command
        FILE *git = popen("git rev-parse --verify --quiet HEAD 2>/dev/null", "re");
        commit = git && fscanf(git, "%79s", head) == 1 ? head : NULL;
        if (git) {
            (void)pclose(git);
        }
    }
    return pxg_json_string(commit);
}

static json_t *describe_spending(const pxg_executor *executor) {
    static const char *const names[PXG_SPENT_COUNT] = {"references", "checks", "measuring",
                                                       "setup"};
    json_t *spent = json_object();
    for (size_t i = 0; i < PXG_SPENT_COUNT; i++) {
        json_object_set_new(spent, names[i], json_integer(executor->spent_ns[i]));
    }
    return spent;
}

json_t *pxg_results_make(pxg_run *run, const pxg_expectations *known, const char *started,
                         int64_t duration_ns) {
    const pxg_setup *setup = run->setup;
    const pxg_orders *orders = setup->orders;
    bool has_baseline =
        setup->baseline && (setup->baseline->exists || orders->mode == PXG_MODE_RECORD);
    json_t *absent = json_array();
    json_t *cases = gather_cases(run, known, absent);
    json_t *results =
        json_pack("{s:i, s:s, s:s, s:s, s:I, s:o, s:O, s:o, s:o, s:o, s:b, s:n, s:n, s:O, s:o, "
                  "s:o, s:o*, s:o}",
                  "format", PXG_RESULTS_FORMAT, "pixelgate", PXG_VERSION, "command",
                  pxg_command_name(orders->mode), "started", started, "duration_ns",
                  (json_int_t)duration_ns, "commit", find_commit(orders), "machine", setup->machine,
                  "shard", pxg_identity_of_shard(run), "out", pxg_json_string(orders->out),
                  "baseline", pxg_json_string(has_baseline ? setup->baseline->folder : NULL),
                  "complete", !pxg_interruption(), "exit", "recorded", "errors", run->errors,
                  "notes", pxg_coverage_notes(run), "absent", absent, "summary",
                  orders->mode == PXG_MODE_COMPARE ? describe_sides(run) : NULL, "cases", cases);
    json_object_set_new(results, "spent_ns", describe_spending(&run->executor));
    pxg_results_summarise(results);
    return results;
}
