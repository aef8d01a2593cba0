#include "run/run.h"

#include "execute/interruption.h"
#include "run/case_record.h"
#include "run/journal.h"
#include "run/out_folder.h"
#include "run/results.h"
#include "store/annotate.h"
#include "store/history.h"
#include "support/json.h"

#include <pixelgate/clock.h>

static void add_unmet_selectors(pxg_run *run) {
    size_t index = 0;
    const json_t *selector = NULL;
    json_array_foreach (run->setup->plan->unmet, index, selector) {
        json_array_append_new(run->errors,
                              json_sprintf(PXG_UNMET_SELECTOR, json_string_value(selector)));
    }
}

static bool every_case_skipped(const json_t *results) {
    size_t index = 0;
    const json_t *record = NULL;
    json_array_foreach (json_object_get(results, "cases"), index, record) {
        if (!pxg_json_is(record, "status", "skip")) {
            return false;
        }
    }
    return true;
}

/* The hash may deal one shard nothing, or only skips; that is no fault if the selection has cases.
 */
static bool other_shards_have_cases(const pxg_setup *setup) {
    if (setup->selection.shard == 0) {
        return false;
    }
    pxg_selection whole = setup->selection;
    whole.shard = 0;
    whole.shard_count = 0;
    pxg_plan *plan = pxg_plan_make(setup->suite, &setup->inventory, &whole);
    bool some = plan->case_count > setup->plan->case_count;
    pxg_plan_free(plan);
    /* A backend that only other shards need was not asked for its devices. */
    for (const char *const *name = pxg_backend_names(); !some && *name; name++) {
        some = pxg_plan_needs(setup->suite, &whole, *name) &&
               !pxg_plan_needs(setup->suite, &setup->selection, *name);
    }
    return some;
}

/* Whether ctest is to be told of a skip. */
static bool note_if_nothing_ran(pxg_run *run, const json_t *results) {
    if (!every_case_skipped(results) || pxg_interruption() || json_array_size(run->errors) > 0 ||
        other_shards_have_cases(run->setup)) {
        return false;
    }
    if (run->setup->orders->ctest && run->item_count > 0) {
        return true;
    }
    json_array_append_new(
        run->errors,
        json_string(run->item_count > 0
                        ? "no case ran: every one was skipped"
                        : "no case ran: the specs' `backends`, the options and this "
                          "machine's devices leave none (--backend only narrows a spec's "
                          "`backends`); see `pixelgate list`"));
    return false;
}

/* An earlier attempt may have added the run already, or have been stopped just before that. */
static void add_to_history(pxg_run *run, json_t *results) {
    const pxg_setup *setup = run->setup;
    json_t *night = pxg_history_record(results);
    pxg_error error;
    if (!json_object_get(results, "resumed") || !pxg_history_holds(setup->history, night)) {
        if (pxg_history_append(setup->orders->history, night, &error) != PXG_OK) {
            json_array_append_new(run->errors, pxg_json_string(error.message));
        }
        json_array_append(setup->history, night);
    }
    json_decref(night);
}

pxg_exit pxg_run_publish(pxg_run *run, json_t *results) {
    const pxg_orders *orders = run->setup->orders;
    add_unmet_selectors(run);
    bool skipped = note_if_nothing_ran(run, results);
    if (orders->mode == PXG_MODE_RECORD) {
        size_t count =
            pxg_interruption() ? 0 : pxg_run_store(run, pxg_json_text(results, "started"));
        json_object_set_new(results, "recorded", json_integer((json_int_t)count));
    }
    if (orders->history && !pxg_interruption()) {
        add_to_history(run, results);
    }
    pxg_history_annotate(run->setup->history, results);
    pxg_exit code = pxg_results_publish(results, orders->out, orders->ctest);
    return skipped && code == PXG_EXIT_OK ? PXG_EXIT_SKIPPED : code;
}

/* Gives their records to the cases that an earlier attempt finished, and to those that are not to
 * run. Returns how many are left. */
static size_t settle(pxg_run *run, const pxg_expectations *known) {
    size_t left_count = 0;
    for (size_t i = 0; i < run->item_count; i++) {
        pxg_item *item = &run->items[i];
        const char *id = item->trial.planned->id;
        char *reason = pxg_expectations_skip(known, id);
        item->record = reason ? pxg_record_of_skip(item, reason)
                              : json_incref(json_object_get(run->journal->kept, id));
        if (item->record) {
            /* Nothing is learnt of it now, so `record` neither stores nor prunes it. */
            item->trial.outcome = PXG_INTERRUPTED;
        }
        left_count += item->record == NULL;
        free(reason);
    }
    return left_count;
}

static int64_t duration_of_kept_ns(const pxg_journal *journal) {
    int64_t sum_ns = 0;
    const char *id = NULL;
    const json_t *record = NULL;
    json_object_foreach (journal->kept, id, record) {
        sum_ns += json_integer_value(json_object_get(record, "duration_ns"));
    }
    return sum_ns;
}

static pxg_exit execute(pxg_run *run, const pxg_expectations *known) {
    const char *started = pxg_json_text(run->journal->header, "started");
    size_t kept_count = json_object_size(run->journal->kept);
    size_t left_count = settle(run, known);
    if (kept_count > 0) {
        (void)pxg_complain(PXG_EXIT_OK, "resuming the run of %s: %zu done, %zu to go", started,
                           kept_count, left_count);
    }
    int64_t start_ns = pxg_clock_ns() - duration_of_kept_ns(run->journal);
    pxg_run_rounds(run);
    json_t *results = pxg_results_make(run, known, started, pxg_clock_ns() - start_ns);
    if (kept_count > 0) {
        json_object_set_new(results, "resumed", json_integer((json_int_t)kept_count));
    }
    pxg_exit code = pxg_run_publish(run, results);
    json_decref(results);
    return code;
}

/* A journal is refused before anything in OUT is touched. */
static pxg_exit execute_with_journal(pxg_run *run, const pxg_expectations *known) {
    pxg_journal journal = {0};
    pxg_error error;
    run->journal = &journal;
    pxg_interruptions_catch();
    bool ready = pxg_journal_load(&journal, run, &error) == PXG_OK &&
                 pxg_results_prepare(run->setup->orders, &error) == PXG_OK &&
                 pxg_journal_open(&journal, &error) == PXG_OK;
    pxg_exit code = ready ? execute(run, known) : pxg_complain(PXG_EXIT_USAGE, "%s", error.message);
    pxg_journal_clear(&journal);
    run->journal = NULL;
    return code;
}

static pxg_exit plan_and_execute(pxg_setup *setup, const pxg_expectations *known) {
    bool comparing = setup->orders->mode == PXG_MODE_COMPARE;
    pxg_exit code = pxg_setup_plan(setup);
    if (code == PXG_EXIT_OK) {
        code = pxg_setup_lock(setup);
    }
    /* The baseline is read under the lock, so that no `record` prunes its code meanwhile. */
    if (code == PXG_EXIT_OK && !comparing) {
        code = pxg_setup_baseline(setup);
    }
    if (code != PXG_EXIT_OK) {
        return code;
    }
    pxg_run run = {.setup = setup};
    pxg_run_begin(&run);
    if (comparing) {
        code = pxg_run_bind_old_side(&run);
    } else {
        pxg_run_bind_baseline(&run);
    }
    if (code == PXG_EXIT_OK) {
        code = execute_with_journal(&run, known);
    }
    pxg_run_clear(&run);
    return code;
}

pxg_exit pxg_run_command(pxg_setup *setup) {
    pxg_expectations known = {.machine = pxg_json_text(setup->machine, "name")};
    pxg_exit code = pxg_expectations_load(&known, setup->orders);
    if (code == PXG_EXIT_OK) {
        code = plan_and_execute(setup, &known);
    }
    pxg_expectations_clear(&known);
    return code;
}
