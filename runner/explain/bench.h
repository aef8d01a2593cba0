/* Measures cases one at a time, each checked and timed in a single round, and keeps their probes.
 */
#ifndef PXG_EXPLAIN_BENCH_H
#define PXG_EXPLAIN_BENCH_H

#include "explain/derive.h"
#include "explain/probes.h"
#include "run/item.h"
#include "run/progress.h"

/* Starts zeroed but for `run`, which has begun. */
typedef struct {
    pxg_run *run;
    pxg_deriver deriver;
    struct pxg_extra **extras; /* the cases beyond the plan */
    size_t extra_count;
    json_t *records; /* by a hash of what was measured, so that nothing is measured twice */
    json_t *probes;  /* of the workload in hand; the caller's */
    pxg_progress progress;
    double reference_ns; /* what the slowest reference took since the caller zeroed this */
    size_t position;     /* among the run's items */
} pxg_bench;

/* A variation of one of the specs' cases. */
typedef struct {
    const char *role;
    const pxg_case *origin;
    pxg_case varied; /* its id is made from the difference to `origin` */
    int step;
    /* Measure it anew. One busy core holds up a whole team, so a CPU backend gets two tries. */
    bool again;
} pxg_variation;

void pxg_bench_begin(pxg_bench *bench);

/* Each adds a probe and lends it; NULL once the run is interrupted. A device's own case gets a new
 * worker, so that its start, build and first run are those of a program that does nothing else. */
const json_t *pxg_bench_case(pxg_bench *bench, pxg_item *item);
const json_t *pxg_bench_vary(pxg_bench *bench, const pxg_variation *variation);

/* The variation that changes nothing yet. */
pxg_variation pxg_variation_of(const pxg_case *origin, const char *role);

/* Puts another workload's data in, and keeps the placement and launch settings. */
void pxg_variation_move(pxg_bench *bench, pxg_variation *variation, const pxg_workload *workload);

/* The most bytes that a call may read and write at a size that no spec names. */
double pxg_bench_max_bytes(const pxg_bench *bench);

/* Ends the workers. Returns a new list of the records of the variations that failed. */
json_t *pxg_bench_end(pxg_bench *bench);

void pxg_bench_clear(pxg_bench *bench);

/* Whether the target is a device behind a driver, as opposed to a CPU backend. */
bool pxg_target_is_device(const pxg_target *target);

/* A memory mode as specs write it; NULL past the last. */
const char *pxg_memory_name(int32_t memory);

#endif
