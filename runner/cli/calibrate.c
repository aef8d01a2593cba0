/* `calibrate`: today's code replayed against itself, with and without real extra work. */
#include "cli/commands.h"

#include "execute/interruption.h"
#include "reports/report.h"
#include "run/item.h"
#include "support/json.h"
#include "support/memory.h"

enum { USUAL_TRIALS = 5, PERCENT = 100 };

/* A threshold will do if this share of unchanged cases is `same`, none is `slower`, and this share
 * of slowdowns of twice the threshold is caught. */
static const double good_share = 0.9;
static const double largest_threshold = 0.5;

typedef struct {
    size_t verdicts[PXG_VERDICT_NEW + 1];
    size_t total;
    size_t rounds;
    pxg_samples ratios;
} tally;

static double share(const tally *counts, pxg_verdict verdict) {
    return (double)counts->verdicts[verdict] / (double)counts->total;
}

static void pair_with_itself(pxg_item *item, double extra_work) {
    pxg_trial *trial = &item->trial;
    trial->phases = item->gated;
    item->timed = item->gated;
    if (item->gated) {
        trial->pairing = PXG_REPLAY;
        trial->pace = PXG_PACE_ROUNDS;
        trial->sides[PXG_NEW_SIDE].extra_work = extra_work;
    } else {
        item->record = json_object(); /* nothing to learn from it */
    }
}

static pxg_exit count_item(const pxg_item *item, tally *counts) {
    pxg_outcome outcome = item->trial.outcome;
    if (!item->gated || outcome == PXG_SKIP) {
        return PXG_EXIT_OK;
    }
    if (outcome != PXG_PASS) {
        pxg_report_case_line(stderr, item->record);
        return outcome == PXG_WRONG ? PXG_EXIT_WRONG : PXG_EXIT_BROKEN;
    }
    const json_t *speed = json_object_get(item->record, "speed");
    for (size_t verdict = 0; verdict < PXG_COUNT(counts->verdicts); verdict++) {
        counts->verdicts[verdict] +=
            strcmp(pxg_json_text(speed, "verdict"), pxg_verdict_names[verdict]) == 0;
    }
    counts->total++;
    counts->rounds += item->trial.rounds;
    if (item->gated & PXG_BIT(PXG_PHASE_KERNEL)) {
        pxg_samples_add(&counts->ratios, item->phases[PXG_PHASE_KERNEL].paired.ratio);
    }
    return PXG_EXIT_OK;
}

static pxg_exit run_trial(pxg_setup *setup, double extra_work, tally *counts) {
    pxg_run run = {.setup = setup};
    pxg_run_begin(&run);
    for (size_t i = 0; i < run.item_count; i++) {
        pair_with_itself(&run.items[i], extra_work);
    }
    pxg_run_rounds(&run);
    pxg_exit code = pxg_interruption() ? PXG_EXIT_BROKEN : PXG_EXIT_OK;
    for (size_t i = 0; code == PXG_EXIT_OK && i < run.item_count; i++) {
        code = count_item(&run.items[i], counts);
    }
    pxg_run_clear(&run);
    if (code == PXG_EXIT_OK && counts->total == 0) {
        return pxg_complain(PXG_EXIT_BROKEN, "no gated case ran, so there is nothing to calibrate");
    }
    return code;
}

/* Runs the trials, and prints their row. */
static pxg_exit run_level(pxg_setup *setup, double threshold, double extra_work, tally *counts) {
    int32_t trials = setup->orders->trials ? setup->orders->trials : USUAL_TRIALS;
    for (size_t i = 0; i < setup->plan->case_count; i++) {
        setup->plan->cases[i].settings.threshold = threshold;
    }
    *counts = (tally){0};
    pxg_exit code = PXG_EXIT_OK;
    for (int32_t trial = 0; code == PXG_EXIT_OK && trial < trials; trial++) {
        code = run_trial(setup, extra_work, counts);
    }
    if (code == PXG_EXIT_OK) {
        const size_t *verdicts = counts->verdicts;
        printf("%8.4g%% %+9.4g%% %+8.1f%% %6zu %6zu %6zu %6zu %12zu %6.1f\n", threshold * PERCENT,
               extra_work * PERCENT, (pxg_samples_median(&counts->ratios) - 1) * PERCENT,
               counts->total, verdicts[PXG_VERDICT_SAME], verdicts[PXG_VERDICT_SLOWER],
               verdicts[PXG_VERDICT_FASTER], verdicts[PXG_VERDICT_INCONCLUSIVE],
               (double)counts->rounds / (double)counts->total);
        (void)fflush(stdout);
    }
    free(counts->ratios.values);
    return code;
}

typedef struct {
    double threshold;
    tally unchanged;
    tally slowed;
} outcome;

static bool will_do(const outcome *tried) {
    return tried->unchanged.verdicts[PXG_VERDICT_SLOWER] == 0 &&
           share(&tried->unchanged, PXG_VERDICT_SAME) >= good_share &&
           share(&tried->slowed, PXG_VERDICT_SLOWER) >= good_share;
}

static void print_conclusion(const outcome *tried) {
    printf("\nfalse-alarm rate: %.3g%% (%zu of %zu unchanged cases)\n"
           "detection rate:   %.3g%% (%zu of %zu cases with %.4g%% more work)\n",
           share(&tried->unchanged, PXG_VERDICT_SLOWER) * PERCENT,
           tried->unchanged.verdicts[PXG_VERDICT_SLOWER], tried->unchanged.total,
           share(&tried->slowed, PXG_VERDICT_SLOWER) * PERCENT,
           tried->slowed.verdicts[PXG_VERDICT_SLOWER], tried->slowed.total,
           2 * tried->threshold * PERCENT);
    if (will_do(tried)) {
        printf("threshold to use: %.4g%%\n", tried->threshold * PERCENT);
    } else {
        printf("threshold to use: none up to %.4g%% will do; try longer calls, no fixed `rounds`, "
               "or a quieter machine\n",
               tried->threshold * PERCENT);
    }
}

pxg_exit pxg_calibrate_command(pxg_setup *setup) {
    pxg_exit code = pxg_setup_plan(setup);
    if (code == PXG_EXIT_OK && json_array_size(setup->plan->unmet) > 0) {
        code = pxg_complain(PXG_EXIT_BROKEN, PXG_UNMET_SELECTOR,
                            json_string_value(json_array_get(setup->plan->unmet, 0)));
    }
    if (code != PXG_EXIT_OK || (code = pxg_setup_lock(setup)) != PXG_EXIT_OK) {
        return code;
    }
    pxg_interruptions_catch();
    puts("threshold extra work  measured  cases   same slower faster inconclusive  pairs");
    outcome tried = {.threshold = setup->suite->workloads[0].settings.threshold};
    for (;;) {
        code = run_level(setup, tried.threshold, 0, &tried.unchanged);
        if (code == PXG_EXIT_OK) {
            code = run_level(setup, tried.threshold, 2 * tried.threshold, &tried.slowed);
        }
        if (code != PXG_EXIT_OK) {
            return code;
        }
        if (will_do(&tried) || 2 * tried.threshold > largest_threshold) {
            print_conclusion(&tried);
            return PXG_EXIT_OK;
        }
        tried.threshold *= 2;
    }
}
