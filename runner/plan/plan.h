/* From workloads and targets to the cases of one run. */
#ifndef PXG_PLAN_PLAN_H
#define PXG_PLAN_PLAN_H

#include "plan/target.h"
#include "spec/suite.h"
#include "support/hash.h"

/* The command line's choice. An empty list chooses everything. */
typedef struct {
    const char *
        *backends; /* selectors; they narrow a spec's own `backends`, or replace the default */
    size_t backend_count;
    const char **filters; /* globs over whole ids, in which `*` crosses `/`; any may match */
    size_t filter_count;
    int32_t shard; /* from 1 to `shard_count`, by a hash of the id; 0 for no sharding */
    int32_t shard_count;
} pxg_selection;

typedef struct {
    char *id;
    const pxg_workload *workload;
    const pxg_target *target;
    pxg_settings
        settings; /* the workload's, with the options that the backend ignores at default */
    bool named;   /* by the spec's `backends` or by the command line */
} pxg_case;

/* Borrows from the suite and the inventory. Cases follow the order of the workloads. */
typedef struct {
    pxg_case *cases;
    size_t case_count;
    json_t *unmet; /* an array of the selectors that were named, selected, and match no target */
} pxg_plan;

/* Refuses selectors whose backend is none of `backends` (NULL-terminated), with the nearest valid
 * word, and two workloads with one id. Problems are printed as by pxg_suite_load. */
pxg_status pxg_plan_check(const pxg_suite *suite, const pxg_selection *selection,
                          const char *const *backends, FILE *problems);

/* Whether any case could run on `backend`, so that no other backend need be started. */
bool pxg_plan_needs(const pxg_suite *suite, const pxg_selection *selection, const char *backend);

pxg_plan *pxg_plan_make(const pxg_suite *suite, const pxg_inventory *inventory,
                        const pxg_selection *selection);

/* Whether every device of `backend` that the run wants was asked for by its name or id, and found:
 * a driver that could not be listed then takes no case away. */
bool pxg_plan_has_named_devices(const pxg_plan *plan, const pxg_suite *suite,
                                const pxg_selection *selection, const char *backend);

/* Whether any case is timed, and not only checked. */
bool pxg_plan_is_timed(const pxg_plan *plan);

/* The same for cases that have the same inputs and reference output. */
pxg_hash pxg_case_data(const pxg_case *planned);

void pxg_plan_free(pxg_plan *plan);

/* Whether the filters and the shard take `id`. */
bool pxg_selection_takes(const pxg_selection *selection, const char *id);

/* Whether a workload with the selectors `backends` (NULL for none) would run on `target`, which
 * need not be present. */
bool pxg_selection_reaches(const pxg_selection *selection, const json_t *backends,
                           const pxg_target *target);

/* `name/WxHxC-type`, the start of the id of each of the workload's cases, to free. */
char *pxg_workload_stem(const pxg_workload *workload);

#endif
