/* Reading the `probes` of a workload's evidence (docs/results.md). */
#ifndef PXG_EXPLAIN_PROBES_H
#define PXG_EXPLAIN_PROBES_H

#include <jansson.h>
#include <stdbool.h>

/* Probes to look for. A text that is NULL matches any. */
typedef struct {
    const char *role;
    const char *of;
    const char *memory;
    int step;
} pxg_probe_query;

bool pxg_probe_matches(const json_t *probe, pxg_probe_query query);

/* The fastest match among those that passed, a device's with its transfers; or NULL. */
const json_t *pxg_probe_find(const json_t *probes, pxg_probe_query query);

/* The best that any CPU backend did at a step, with any team, or NULL. */
const json_t *pxg_probe_best_cpu(const json_t *probes, int step);

/* The worst of the matches, which are tries of one case on `target`; NULL is any. */
double pxg_probe_slowest_ns(const json_t *probes, pxg_probe_query query, const char *target,
                            const char *phase);

bool pxg_probe_passed(const json_t *probe);

/* Neither passed nor skipped. */
bool pxg_probe_failed(const json_t *probe);

/* Only a device's probe has a memory mode. */
bool pxg_probe_is_device(const json_t *probe);

/* 0 for NULL. A probe's times are read as a case's are. */
double pxg_probe_transfers_ns(const json_t *probe);

typedef enum { PXG_CPU_WINS, PXG_TOO_CLOSE, PXG_DEVICE_WINS } pxg_winner;

/* Sets the device's `phase`, kernel or total, against the CPU's kernel. */
pxg_winner pxg_probe_winner(const json_t *device, const char *phase, const json_t *cpu);

#endif
