/* A run in progress, and its items: each a trial, how it stands to the baseline, and its verdicts.
 */
#ifndef PXG_RUN_ITEM_H
#define PXG_RUN_ITEM_H

#include "execute/executor.h"
#include "judge/verdict.h"
#include "run/setup.h"
#include "spec/pool.h"

typedef struct {
    pxg_finding paired;
    pxg_finding stored;
    bool has_stored;  /* the baseline has numbers for this phase, from the same hardware */
    bool remeasuring; /* beyond a fixed `rounds`, as a suspect */
} pxg_phase_findings;

typedef struct {
    pxg_trial trial;
    const pxg_case *origin; /* the specs' case that leads to this one: as a rule, itself */
    unsigned timed;         /* PXG_BIT of each phase that the target has and the spec times */
    unsigned gated;
    size_t least_rounds;

    pxg_hash workload;
    pxg_hash fingerprint;
    json_t *entry;      /* the baseline's, if it is of the same workload */
    json_t *old_kernel; /* the entry's own kernel with its stored program, for a replay */
    bool same_hardware;
    char *note;            /* sentences for the verdict */
    pxg_hash surroundings; /* the key of the trial's in the run's `surroundings` */
    json_t *changed;       /* what differs from the entry's surroundings, once that is known */
    pxg_phase_findings phases[PXG_PHASE_COUNT];
    json_t *record; /* once it is done */
} pxg_item;

typedef struct {
    pxg_setup *setup;
    pxg_executor executor;
    struct pxg_journal *journal; /* or NULL */
    pxg_item *items;
    size_t item_count;
    size_t comparisons;   /* that share the false-alarm budget */
    json_t *file_hashes;  /* by path, as they were when the run began */
    json_t *stored_code;  /* by hash: {path, program} or {problem} */
    json_t *surroundings; /* by hash: one copy of each */
    json_t *errors;       /* of results.json */

    /* The old side of `compare`. */
    pxg_inventory old_inventory;
    json_t *old_environment;
    pxg_pool *old_operations;
} pxg_run;

/* Makes an item of each planned case. The run starts zeroed but for `setup`. */
void pxg_run_begin(pxg_run *run);
void pxg_run_clear(pxg_run *run);

/* For an item beyond the plan's, which starts zeroed. */
void pxg_item_begin(pxg_run *run, pxg_item *item, const pxg_case *planned);
void pxg_item_clear(pxg_item *item);

/* The hash of a file's content, remembered for the run; "" if it cannot be read. */
const char *pxg_run_file_hash(pxg_run *run, const char *path);

/* Appends a sentence to the item's note. */
void pxg_item_note(pxg_item *item, const char *sentence);

/* Sets each item against the baseline: to be replayed, judged by stored numbers, or new. */
void pxg_run_bind_baseline(pxg_run *run);

/* Gives each item the old side that the orders of `compare` describe. Prints its own errors. */
pxg_exit pxg_run_bind_old_side(pxg_run *run);

/* Visits the items, round after round, until each is done or the run is interrupted. */
void pxg_run_rounds(pxg_run *run);

/* After a visit that passed: updates the findings, and gives the phases that want another round. */
unsigned pxg_item_judge(pxg_run *run, pxg_item *item);

double pxg_item_threshold(const pxg_item *item, pxg_phase phase);

typedef struct {
    pxg_finding finding;
    const char *method;
    const char *doubt; /* why a replay's `same` does not stand, or NULL */
    bool abstains;     /* nothing that could move this phase has changed, so the others speak */
} pxg_ruling;

/* What the findings of a gated phase come to. */
pxg_ruling pxg_item_ruling(const pxg_item *item, pxg_phase phase);

/* The `speed` of results.json. */
json_t *pxg_item_speed(const pxg_item *item);

/* Stores the items that passed as the baseline. Returns how many, or adds to the run's errors. */
size_t pxg_run_store(pxg_run *run, const char *time);

#endif
