/* A trial: one case on its way through the rounds, and all that was measured of it. */
#ifndef PXG_EXECUTE_TRIAL_H
#define PXG_EXECUTE_TRIAL_H

#include "execute/crew.h"
#include "judge/samples.h"
#include "plan/plan.h"
#include "support/hash.h"

enum { PXG_NO_SIDE = -1, PXG_NEW_SIDE, PXG_OLD_SIDE, PXG_SIDE_COUNT };

typedef struct {
    pxg_post post;
    pxg_settings settings;
    double extra_work;       /* 0.1 makes each timed call of the kernel do a tenth more */
    pxg_hash trusted_output; /* of an output that has passed the full comparison */
} pxg_side;

typedef enum {
    PXG_ALONE,
    PXG_REPLAY, /* the old side is stored code: it is not checked, and may drop out */
    PXG_PAIRED, /* both sides are under test */
} pxg_pairing;

typedef enum {
    PXG_PACE_BRIEF,   /* the ungated reference */
    PXG_PACE_ONE_OFF, /* a single round, which must give a good figure by itself */
    PXG_PACE_ROUNDS,
} pxg_pace;

typedef struct {
    json_t *samples_ns;     /* the new side's: a list for each round */
    pxg_samples medians_ns; /* the new side's, for each round */
    pxg_samples log_ratios; /* new over old, for each round with both */
} pxg_phase_times;

typedef struct {
    /* Set by the caller. */
    const pxg_case *planned;
    pxg_side sides[PXG_SIDE_COUNT];
    pxg_pairing pairing;
    pxg_pace pace;
    unsigned phases;             /* PXG_BIT of each that the next round times */
    const char *recorded_output; /* the hash that the reference's output must have, or NULL */

    int32_t soak_runs; /* further checked runs in the first round */

    /* Filled by rounds. */
    size_t rounds;
    int64_t duration_ns;
    pxg_outcome outcome;
    json_t *findings; /* fields of the case's record: reason, step, log, failure, images, threads */
    char *replay_problem; /* why the stored code dropped out */
    json_t *surroundings; /* of a timed case */
    pxg_hash reference_output;
    int64_t decode_ns; /* of an input file */
    int64_t start_ns;
    int64_t build_ns;
    int64_t first_run_ns;
    pxg_phase_times times[PXG_PHASE_COUNT];
    json_t *warmup_ns;
    pxg_samples event_ns;     /* the device's own time per call, for each turn */
    pxg_samples event_shares; /* that over the host's time; 0 where it made no sense */
} pxg_trial;

/* A trial of the planned case alone, checked and not timed. */
void pxg_trial_init(pxg_trial *trial, const pxg_case *planned);

/* Whether two sides take turns at the phase. A replay pairs no transfers: they are the runner's own
 * code on both sides, so any difference between the two would be a false alarm. */
bool pxg_trial_pairs(const pxg_trial *trial, pxg_phase phase);

/* Ends the trial with the mishap's outcome, step and reason. */
void pxg_trial_fail(pxg_trial *trial, const pxg_mishap *mishap, int side);

/* Keeps what a worker has printed, if anything, as the case's log. */
void pxg_trial_take_log(pxg_trial *trial, pxg_process *process);

void pxg_trial_clear(pxg_trial *trial);

#endif
