/* Feeds each round's samples to the rules of judge/, and says what more they need. */
#include "run/item.h"

#include "store/history.h"
#include "support/json.h"
#include "support/memory.h"
#include "worker/surroundings.h"

enum { MAX_NIGHTS = 30 };

double pxg_item_threshold(const pxg_item *item, pxg_phase phase) {
    const double build_threshold = 0.5;
    return phase == PXG_PHASE_BUILD ? build_threshold : item->trial.planned->settings.threshold;
}

static void note_change(json_t *changed, const char *name, const json_t *was, const json_t *is) {
    bool late = strncmp(name, PXG_LATE_LIBRARY, strlen(PXG_LATE_LIBRARY)) == 0;
    if (!json_equal(was, is) && (!late || (was && is))) {
        json_array_append_new(changed, json_sprintf("%s: %s -> %s", name,
                                                    was ? json_string_value(was) : "none",
                                                    is ? json_string_value(is) : "none"));
    }
}

static json_t *list_changes(json_t *then, json_t *now) {
    json_t *changed = json_array();
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (now, name, value) {
        note_change(changed, name, json_object_get(then, name), value);
    }
    json_object_foreach (then, name, value) {
        if (!json_object_get(now, name)) {
            note_change(changed, name, value, NULL);
        }
    }
    return changed;
}

static void compare_surroundings(pxg_run *run, pxg_item *item) {
    /* Thousands of cases have the same, so they share one copy. */
    pxg_trial *trial = &item->trial;
    item->surroundings = pxg_hash_json(trial->surroundings);
    json_t *shared = json_object_get(run->surroundings, item->surroundings.text);
    if (shared) {
        json_decref(trial->surroundings);
        trial->surroundings = json_incref(shared);
    } else {
        json_object_set(run->surroundings, item->surroundings.text, trial->surroundings);
    }
    json_t *recorded = item->entry ? json_object_get(run->setup->baseline->surroundings,
                                                     pxg_json_text(item->entry, "surroundings"))
                                   : NULL;
    item->changed = recorded ? list_changes(recorded, trial->surroundings) : json_array();
}

static pxg_finding judge_stored(const pxg_run *run, const pxg_item *item, pxg_phase phase,
                                const pxg_gate *gate) {
    const pxg_case *planned = item->trial.planned;
    const char *name = pxg_phase_names[phase];
    pxg_samples stored_ns =
        pxg_samples_from_json(json_object_get(json_object_get(item->entry, "time_ns"), name));
    double nights_ns[MAX_NIGHTS];
    const pxg_samples *today_ns = &item->trial.times[phase].medians_ns;
    pxg_numbers numbers = {
        .stored_ns = stored_ns.values,
        .stored_count = stored_ns.count,
        .today_ns = today_ns->values,
        .today_count = today_ns->count,
        .nights_ns = nights_ns,
        .night_count =
            pxg_history_nights(run->setup->history, pxg_json_text(run->setup->machine, "name"),
                               planned->id, item->fingerprint.text, name, nights_ns, MAX_NIGHTS),
        .on_gpu = phase == PXG_PHASE_KERNEL && strcmp(planned->target->device.kind, "gpu") == 0,
    };
    pxg_finding finding = pxg_judge_stored(gate, &numbers);
    free(stored_ns.values);
    return finding;
}

/* One preemption can decide a round or two, so even under a small fixed `rounds` a suspect is
 * measured again before it stands. A build is too long for that to happen. */
static void update_stored(const pxg_run *run, pxg_item *item, pxg_phase phase, pxg_gate gate) {
    enum { TRUSTED_ROUNDS = 5 };
    pxg_phase_findings *findings = &item->phases[phase];
    gate.rounds = findings->remeasuring ? 0 : gate.rounds;
    findings->stored = judge_stored(run, item, phase, &gate);
    if (findings->stored.verdict == PXG_VERDICT_SLOWER && phase != PXG_PHASE_BUILD &&
        gate.rounds > 0 && gate.rounds < TRUSTED_ROUNDS) {
        findings->remeasuring = true;
        findings->stored.verdict = PXG_VERDICT_INCONCLUSIVE;
        findings->stored.settled = false;
    }
}

/* Whether the phase wants another round. A finding that has settled stays as it is. */
static bool judge_phase(const pxg_run *run, pxg_item *item, pxg_phase phase) {
    const pxg_trial *trial = &item->trial;
    pxg_phase_findings *findings = &item->phases[phase];
    int32_t rounds = trial->planned->settings.rounds;
    pxg_gate gate = {.threshold = pxg_item_threshold(item, phase),
                     .comparisons = run->comparisons,
                     .rounds = rounds == PXG_AUTO ? 0 : (size_t)rounds};
    bool paired = pxg_trial_pairs(trial, phase);
    if (paired && !findings->paired.settled) {
        const pxg_samples *pairs = &trial->times[phase].log_ratios;
        findings->paired = pxg_judge_pairs(&gate, pairs->values, pairs->count);
    }
    if (findings->has_stored && !findings->stored.settled) {
        update_stored(run, item, phase, gate);
    }
    return (paired && !findings->paired.settled) ||
           (findings->has_stored && !findings->stored.settled);
}

unsigned pxg_item_judge(pxg_run *run, pxg_item *item) {
    if (item->trial.surroundings && !item->changed) {
        compare_surroundings(run, item);
    }
    unsigned wanted = 0;
    bool slower = false;
    for (int phase = 0; phase < PXG_PHASE_COUNT; phase++) {
        if (item->gated & PXG_BIT(phase)) {
            wanted |= judge_phase(run, item, (pxg_phase)phase) ? PXG_BIT(phase) : 0;
            slower = slower ||
                     pxg_item_ruling(item, (pxg_phase)phase).finding.verdict == PXG_VERDICT_SLOWER;
        }
    }
    if (item->trial.rounds < item->least_rounds) {
        return item->timed;
    }
    return slower ? 0 : wanted;
}
