/* All that a command reads and finds out before any case runs. */
#ifndef PXG_RUN_SETUP_H
#define PXG_RUN_SETUP_H

#include "execute/discover.h"
#include "run/orders.h"
#include "spec/catalog.h"
#include "store/baseline.h"

/* A case that passed in the baseline, is selected, and cannot be run. */
typedef struct {
    const char *id;
    json_t *entry;
    char *reason;
} pxg_missing;

/* Starts zeroed but for `orders`. Each function prints its own errors, and needs those above it. */
typedef struct {
    const pxg_orders *orders;

    json_t *machine;
    pxg_words packs;
    pxg_crew catalog_workers;
    pxg_catalog catalog;

    pxg_selection selection;
    pxg_suite *suite;

    json_t *environment; /* of the workers on the new side, or NULL */
    pxg_inventory inventory;
    pxg_plan *plan;

    pxg_baseline *baseline; /* NULL for `compare` */
    json_t *history;
    pxg_missing *missing;
    size_t missing_count;
    json_t *superseded; /* the ids of selected baseline cases whose workloads have other ids now */
} pxg_setup;

pxg_exit pxg_setup_packs(pxg_setup *setup);
pxg_exit pxg_setup_suite(pxg_setup *setup);
pxg_exit pxg_setup_plan(pxg_setup *setup);
/* Waits for the machine's lock, which lasts as long as the process. Only for running. */
pxg_exit pxg_setup_lock(const pxg_setup *setup);
pxg_exit pxg_setup_baseline(pxg_setup *setup);
void pxg_setup_clear(pxg_setup *setup);

/* Lists the devices of the needed backends as one side of `compare` sees them. `*environment` gets
 * that side's variables, or stays NULL. */
pxg_exit pxg_setup_discover(const pxg_setup *setup, const pxg_side_orders *side,
                            pxg_inventory *inventory, json_t **environment);

/* Appends the absolute path of a pack to `packs`. */
pxg_exit pxg_packs_add(pxg_words *packs, const char *path);
void pxg_packs_clear(pxg_words *packs);

#define PXG_UNMET_SELECTOR "\"%s\" was named, but matches no device here; see `pixelgate devices`"

#endif
