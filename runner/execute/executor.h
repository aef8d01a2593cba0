/* Runs trials, a round at a time. A round is a fresh worker for each target and side, which serves
 * every case that the caller visits until it ends the round. */
#ifndef PXG_EXECUTE_EXECUTOR_H
#define PXG_EXECUTE_EXECUTOR_H

#include "execute/trial.h"

/* What workers' time goes into. */
typedef enum {
    PXG_SPENT_REFERENCES, /* inputs too */
    PXG_SPENT_CHECKS,     /* checked runs, with their poison and transfers */
    PXG_SPENT_MEASURING,  /* warm-up too */
    PXG_SPENT_SETUP,      /* builds and allocations */
    PXG_SPENT_COUNT,
} pxg_spending;

/* Starts zeroed, but for the first two fields. */
typedef struct {
    const char *out;  /* where images go */
    bool save_images; /* also those of cases that pass */

    int64_t spent_ns[PXG_SPENT_COUNT];
    pxg_crew crew;
    pxg_crew stagers; /* write the stage, and outlast rounds */
    struct {
        pxg_hash data; /* which workload's inputs are there */
        int64_t decode_ns;
        bool has_reference;
        pxg_hash reference_output;
    } staged;
    struct {
        int tries;
        int64_t spent_ns;
    } optimiser; /* what went into building wrong cases again without it */
} pxg_executor;

/* Gives the trial one round: checks it, and times its `phases`. */
void pxg_executor_visit(pxg_executor *executor, pxg_trial *trial);

/* Lets the round's workers exit. A driver that fails even at that fails the last case that it
 * served, which is then passed to `failed`. */
void pxg_executor_end_round(pxg_executor *executor, void (*failed)(void *context, pxg_trial *trial),
                            void *context);

void pxg_executor_clear(pxg_executor *executor);

#endif
