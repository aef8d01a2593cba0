/* Which of the usual causes makes a device look slower than the CPU (docs/explain.md). */
#ifndef PXG_EXPLAIN_CAUSE_H
#define PXG_EXPLAIN_CAUSE_H

#include "explain/probes.h"

typedef enum {
    PXG_NO_CAUSE,
    PXG_GPU_NOT_USED,
    PXG_FIRST_RUN,
    PXG_TRANSFERS,
    PXG_TOO_SMALL,
    PXG_TOO_LIGHT,
    PXG_NAIVE,
} pxg_cause;

/* As results.json writes them; NULL for PXG_NO_CAUSE. */
extern const char *const pxg_cause_names[];

/* What is known of one device case, at the workload's own size. */
typedef struct {
    const json_t *entry; /* of the explanation, with its figures */
    const json_t *own;
    const json_t *best_mode; /* may be `own` */
    const json_t *cpu;       /* this and the next two may be NULL */
    const json_t *tuned;
    const json_t *copy; /* of as many bytes */
    const json_t *gpus; /* the evidence's */
} pxg_facts;

pxg_cause pxg_cause_find(const pxg_facts *facts);

/* What a program pays once: the driver's start, the build, and the first run's extra time. */
double pxg_start_up_ns(const json_t *probe);

/* Whether the tuned kernel is much faster than this one. */
bool pxg_facts_can_be_tuned(const pxg_facts *facts);

/* The share of the ceiling that limits the kernel; 0 when no ceiling was measured. */
double pxg_facts_share(const pxg_facts *facts);

/* The entry's crossover for a mode, or NULL. */
const json_t *pxg_facts_crossover(const pxg_facts *facts, const char *mode);

/* The crossover with transfers at whose size the device first wins, or NULL if it has none. */
const json_t *pxg_facts_earliest_win(const pxg_facts *facts);

#endif
