/* Asks whether wrong output is the optimiser's doing. */
#include "execute/seat.h"

#include "support/json.h"
#include "support/memory.h"

#include <pixelgate/clock.h>

static const char no_optimiser[] = "-cl-opt-disable";

/* A fault that strikes runs at random passes for cured once in 4^RUNS times at most. The limits
 * hold for a whole run of Pixelgate, since each try costs two workers and a build. */
enum { RUNS = 5, MAX_TRIES = 10, UNTRIED = -1 };
static const int64_t max_spent_ns = 60000000000;

/* How many runs in a row, in a fresh worker, are wrong (or right); UNTRIED after any mishap. */
static int count_runs(const pxg_visit *failed, int side, const char *options, bool wrong) {
    pxg_trial trial = {.planned = failed->trial->planned, .sides = {failed->trial->sides[side]}};
    pxg_member fresh = {.post = trial.sides[PXG_NEW_SIDE].post};
    pxg_visit visit = {
        .executor = failed->executor, .trial = &trial, .seats = {{.member = &fresh}}};
    trial.sides[PXG_NEW_SIDE].settings.options.build_options = options;
    json_t *started = pxg_post_fill(&fresh.post, true, trial.planned->settings.timeout_s,
                                    &fresh.process, &visit.mishap);
    int64_t build_ns = 0;
    bool sound = started && pxg_visit_prepare(&visit, PXG_NEW_SIDE, &build_ns);
    bool alike = true;
    int count = 0;
    while (sound && alike && count < RUNS) {
        json_t *reply = pxg_visit_launch(&visit, PXG_NEW_SIDE, (size_t)count)
                            ? pxg_visit_ask_inspection(&visit, PXG_NEW_SIDE, true)
                            : NULL;
        sound = reply != NULL;
        alike = (json_object_get(reply, "failure") != NULL) == wrong;
        count += alike;
        json_decref(reply);
    }
    json_decref(started);
    pxg_member_dismiss(&fresh);
    return sound ? count : UNTRIED;
}

static void note_answer(json_t *findings, bool cured, const char *words) {
    json_object_set_new(json_object_get(findings, "failure"), "cured_by_opt_disable",
                        json_boolean(cured));
    json_object_set_new(
        findings, "reason",
        json_sprintf("%s; %s %s", pxg_json_text(findings, "reason"), no_optimiser, words));
}

static void try_both_builds(const pxg_visit *visit, int side, const char *options) {
    json_t *findings = visit->trial->findings;
    char *changed = pxg_format("%s %s", options, no_optimiser);
    int right = count_runs(visit, side, changed, false);
    free(changed);
    if (right != RUNS) {
        if (right != UNTRIED) {
            note_answer(findings, false, "does not cure it");
        }
        return;
    }
    int wrong = count_runs(visit, side, options, true);
    if (wrong != UNTRIED) {
        note_answer(findings, wrong == RUNS,
                    wrong == RUNS ? "cures it" : "proves nothing, since the fault is intermittent");
    }
}

void pxg_visit_suspect_optimiser(const pxg_visit *visit, int side) {
    pxg_executor *executor = visit->executor;
    const pxg_trial *trial = visit->trial;
    const char *options = trial->sides[side].settings.options.build_options;
    if (!json_object_get(trial->findings, "failure") || !executor->staged.has_reference ||
        !pxg_target_takes(trial->planned->target, "build_options") ||
        strstr(options, no_optimiser) || executor->optimiser.tries >= MAX_TRIES ||
        executor->optimiser.spent_ns >= max_spent_ns) {
        return;
    }
    int64_t start_ns = pxg_clock_ns();
    try_both_builds(visit, side, options);
    executor->optimiser.tries++;
    executor->optimiser.spent_ns += pxg_clock_ns() - start_ns;
}
