/* What the command line asks for. */
#ifndef PXG_RUN_ORDERS_H
#define PXG_RUN_ORDERS_H

#include "plan/plan.h"
#include "support/exit.h"

typedef enum { PXG_MODE_RUN, PXG_MODE_RECORD, PXG_MODE_COMPARE, PXG_MODE_EXPLAIN } pxg_mode;

typedef enum { PXG_FAIL_ON_NEW, PXG_FAIL_ON_INCONCLUSIVE, PXG_FAIL_ON_SKIP } pxg_fail_on;

typedef struct {
    const char **items;
    size_t count;
} pxg_words;

/* One side of `compare`. */
typedef struct {
    const char *icd;
    const char *pack;
    pxg_words variables; /* NAME=VALUE */
} pxg_side_orders;

typedef struct {
    int32_t index; /* from 1; 0 for no sharding */
    int32_t count;
} pxg_shard;

/* A string is NULL when it was not given. */
typedef struct {
    pxg_mode mode;
    pxg_words arguments; /* what is no option: specs, mostly */
    pxg_words backends;
    pxg_words filters;
    pxg_shard shard;
    pxg_words packs;
    pxg_words plugins;
    pxg_words expect;
    pxg_words skips;
    pxg_words flakes;
    const char *baselines;
    const char *machine;
    const char *out;
    const char *history;
    const char *commit;
    const char *format;
    unsigned fail_on; /* PXG_BIT of each pxg_fail_on */
    int32_t trials;
    int32_t timeout_s; /* of `devices`; 0 when not given */
    int32_t soak_runs;
    int32_t max_mib; /* of `explain`; 0 when not given */
    bool own_size;
    bool resume;
    bool save_images;
    bool no_replay;
    bool accept_output;
    bool prune;
    bool ctest;
    bool long_list;
    pxg_side_orders old_side;
    pxg_side_orders new_side;

    const char *program; /* as it was called */
    char *rerun_options; /* those that a case's rerun needs, quoted for a shell */
} pxg_orders;

#endif
