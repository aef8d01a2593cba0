/* The size from which a device beats the best CPU backend. Pure functions of the probes. */
#ifndef PXG_EXPLAIN_CROSSOVER_H
#define PXG_EXPLAIN_CROSSOVER_H

#include "explain/probes.h"

/* A step doubles the pixels; step 0 is the workload's own size. */
enum { PXG_MAX_DOUBLINGS = 32 };

typedef struct {
    int step;
    const json_t *device;
    const json_t *cpu;
    pxg_winner winner;
    bool is_lasting; /* the winner's lead should hold in another run */
} pxg_point;

/* One phase of one device case in one memory mode, by rising size. */
typedef struct {
    const char *phase;
    pxg_point points[2 * PXG_MAX_DOUBLINGS + 1];
    size_t count;
} pxg_curve;

/* `phase` is kernel, for resident data, or total. */
pxg_curve pxg_curve_read(const json_t *probes, const char *of, const char *memory,
                         const char *phase);

/* Whether a point at `step` is missing, and would narrow down a change of the winner. */
bool pxg_curve_wants(const pxg_curve *curve, int step);

/* Whether the curve has a crossover, and `step` is half or twice its size. */
bool pxg_curve_rests_on(const pxg_curve *curve, int step);

/* An item of `crossovers`, as a new reference. The curve must have a point. */
json_t *pxg_curve_crossover(const pxg_curve *curve, const char *mode);

/* The item of `crossovers` for a mode, or NULL. */
const json_t *pxg_crossover_find(const json_t *crossovers, const char *mode);

#endif
