/* The loop of a run: every round visits the cases that are still undecided. */
#include "run/case_record.h"
#include "run/journal.h"
#include "run/progress.h"

#include "execute/interruption.h"
#include "support/json.h"
#include "support/memory.h"

#include <poll.h>

/* A case that passed in the baseline must not slip away as a skip. */
static void insist_on_recorded(const pxg_run *run, pxg_item *item) {
    pxg_trial *trial = &item->trial;
    const pxg_orders *orders = run->setup->orders;
    if (trial->outcome == PXG_SKIP && item->entry && !orders->prune) {
        pxg_mishap mishap = {.outcome = PXG_ERROR};
        PXG_COPY_TEXT(mishap.step, pxg_json_text(trial->findings, "step"));
        pxg_error_set(&mishap.error,
                      "it passed in the baseline, but cannot run now: %s; "
                      "`record --prune` forgets it",
                      pxg_json_text(trial->findings, "reason"));
        pxg_trial_fail(trial, &mishap, PXG_NEW_SIDE);
    }
}

/* A scheduler or a shutdown sends SIGTERM to every process, and a worker may get it a moment before
 * the parent. Its death is then no finding. */
static bool fell_to_interruption(const pxg_trial *trial) {
    enum { MOMENT_MS = 50 };
    if (trial->outcome == PXG_CRASH && !pxg_interruption()) {
        (void)poll(NULL, 0, MOMENT_MS);
    }
    return (trial->outcome == PXG_CRASH || trial->outcome == PXG_ERROR) && pxg_interruption();
}

static void conclude(pxg_run *run, pxg_item *item) {
    if (fell_to_interruption(&item->trial)) {
        return;
    }
    insist_on_recorded(run, item);
    json_decref(item->record);
    item->record = pxg_record_of_item(run, item);
    pxg_journal_add(run->journal, item->record);
}

static void conclude_trial(void *run, pxg_trial *trial) {
    _Static_assert(offsetof(pxg_item, trial) == 0, "an item starts with its trial");
    conclude(run, (pxg_item *)trial);
}

static void advance(pxg_run *run, pxg_item *item) {
    pxg_trial *trial = &item->trial;
    if (trial->outcome == PXG_PASS) {
        pxg_journal_mark(run->journal, trial->planned->id);
        pxg_executor_visit(&run->executor, trial);
    }
    if (trial->outcome == PXG_INTERRUPTED) {
        return;
    }
    if (trial->outcome == PXG_PASS) {
        trial->phases = pxg_item_judge(run, item);
    }
    if (trial->outcome != PXG_PASS || (!trial->phases && trial->rounds >= item->least_rounds)) {
        conclude(run, item);
    }
}

static size_t count_undecided(const pxg_run *run) {
    size_t count = 0;
    for (size_t i = 0; i < run->item_count; i++) {
        count += run->items[i].record == NULL;
    }
    return count;
}

/* An item's place in a round. */
typedef struct {
    size_t leader; /* the first item that has the same data */
    size_t item;
} place;

static int compare_places(const void *first, const void *second) {
    const place *a = first;
    const place *b = second;
    return a->leader != b->leader ? (a->leader > b->leader) - (a->leader < b->leader)
                                  : (a->item > b->item) - (a->item < b->item);
}

/* Items with the same data follow the first of them, so that they share its reference output and
 * are timed close together. */
static place *order_items(const pxg_run *run) {
    place *order = pxg_alloc(run->item_count, sizeof *order);
    json_t *leaders = json_object();
    for (size_t i = 0; i < run->item_count; i++) {
        pxg_hash data = pxg_case_data(run->items[i].trial.planned);
        if (!json_object_get(leaders, data.text)) {
            json_object_set_new(leaders, data.text, json_integer((json_int_t)i));
        }
        order[i] = (place){(size_t)pxg_json_number(leaders, data.text), i};
    }
    json_decref(leaders);
    qsort(order, run->item_count, sizeof *order, compare_places);
    return order;
}

void pxg_run_rounds(pxg_run *run) {
    pxg_progress progress = pxg_progress_begin();
    place *order = order_items(run);
    size_t count = 0;
    for (size_t round = 1; (count = count_undecided(run)) > 0 && !pxg_interruption(); round++) {
        size_t visited = 0;
        for (size_t i = 0; i < run->item_count && !pxg_interruption(); i++) {
            pxg_item *item = &run->items[order[i].item];
            if (!item->record) {
                pxg_progress_show(&progress, round, visited++, count, item->trial.planned->id);
                advance(run, item);
            }
        }
        pxg_journal_mark(run->journal, NULL);
        pxg_executor_end_round(&run->executor, conclude_trial, run);
    }
    free(order);
    pxg_progress_end(&progress);
}
