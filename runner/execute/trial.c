#include "execute/trial.h"

#include "support/json.h"
#include "support/memory.h"

void pxg_trial_init(pxg_trial *trial, const pxg_case *planned) {
    *trial = (pxg_trial){.planned = planned, .findings = json_object()};
    for (int side = 0; side < PXG_SIDE_COUNT; side++) {
        trial->sides[side].settings = planned->settings;
        trial->sides[side].post =
            (pxg_post){.pack = planned->workload->pack, .target = planned->target, .side = side};
    }
}

bool pxg_trial_pairs(const pxg_trial *trial, pxg_phase phase) {
    bool is_transfer = phase == PXG_PHASE_UPLOAD || phase == PXG_PHASE_DOWNLOAD;
    return trial->pairing == PXG_PAIRED || (trial->pairing == PXG_REPLAY && !is_transfer);
}

void pxg_trial_fail(pxg_trial *trial, const pxg_mishap *mishap, int side) {
    char *reason =
        pxg_format("%s%s", side == PXG_OLD_SIDE ? "on the old side, " : "", mishap->error.message);
    trial->outcome = mishap->outcome;
    trial->phases = 0;
    json_object_set_new(trial->findings, "reason", pxg_json_string(reason));
    json_object_set_new(trial->findings, "step", json_string(mishap->step));
    free(reason);
}

void pxg_trial_take_log(pxg_trial *trial, pxg_process *process) {
    char *log = process ? pxg_process_take_log(process) : NULL;
    if (log) {
        json_object_set_new(trial->findings, "log", pxg_json_string(log));
    }
    free(log);
}

void pxg_trial_clear(pxg_trial *trial) {
    for (size_t phase = 0; phase < PXG_PHASE_COUNT; phase++) {
        json_decref(trial->times[phase].samples_ns);
        free(trial->times[phase].medians_ns.values);
        free(trial->times[phase].log_ratios.values);
    }
    json_decref(trial->findings);
    json_decref(trial->surroundings);
    json_decref(trial->warmup_ns);
    free(trial->replay_problem);
    free(trial->event_ns.values);
    free(trial->event_shares.values);
}
