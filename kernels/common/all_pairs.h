/* Sums over all pairs of an output pixel's point and a source, which is four floats: x, y, z and a
 * strength. all_pairs_cpu.h is the tuned CPU code, and all_pairs.cl the kernels. */
#ifndef PXG_KERNELS_ALL_PAIRS_H
#define PXG_KERNELS_ALL_PAIRS_H

#include "common/allowance.h"

typedef struct {
    float x, y, z, strength;
} pxg_source;

enum {
    PXG_PAIRS_MOST_SOURCES = 1 << 20,
    PXG_PAIRS_RUN = 64,         /* terms that are summed plainly, before a compensated total */
    PXG_PAIRS_MOST_SLICES = 32, /* of the sources, whose totals go into a second one */
};

/* What summing adds to each term's own roundings. */
static inline double pxg_pairs_roundings(int32_t sources) {
    return (sources < PXG_PAIRS_RUN ? sources : PXG_PAIRS_RUN) + pxg_total_roundings(sources) +
           pxg_total_roundings(PXG_PAIRS_MOST_SLICES);
}

typedef struct {
    const char *law; /* the operation's part of the program: see all_pairs.cl */
    pxg_shape output;
    int32_t source_count;
    pxg_source *table;  /* NULL, or the sources from malloc, which the plan takes */
    float constants[4]; /* for the law */
} pxg_pairs_work;

void pxg_pairs_plan(const pxg_pairs_work *work, pxg_shape input, const pxg_launch_request *request,
                    pxg_launch *launch);

#endif
