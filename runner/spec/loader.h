/* The steps of pxg_suite_load: documents to sweeps (entry.c, with axis.c), and sweeps to workloads
 * (expand.c, outputs.c). A step reports what is wrong and goes on with what is not. */
#ifndef PXG_SPEC_LOADER_H
#define PXG_SPEC_LOADER_H

#include "spec/sweep.h"

typedef struct {
    const pxg_catalog *catalog;
    pxg_suite *suite;
    pxg_pool *pool;
    pxg_problems problems;
    pxg_menu menu; /* of the packs in force where the reader is */
    json_t *packs; /* the paths of every pack so far, as keys */
    struct pxg_known_menu *menus;
    json_t *probes;     /* by absolute path: a shape or a refusal, as in questions.h */
    size_t point_count; /* of all sweeps so far; nothing is expanded once it passes the limit */
} pxg_loader;

/* Reads a value, a list of values or {sweep: [...]}. */
pxg_axis *pxg_axis_read(pxg_loader *loader, const pxg_key *key, size_t row, pxg_node *node);

/* Appends the absolute paths of a `packs` value, which may be NULL, to the array `paths`. */
bool pxg_packs_read(pxg_loader *loader, pxg_node *node, json_t *paths);

/* Makes the loader's menu that of the catalog with these packs of a spec. `place` gets the blame.
 */
bool pxg_packs_use(pxg_loader *loader, json_t *paths, pxg_place place);

/* Turns a value of `steps` into what pxg_settings holds, and gives what names it in ids. */
bool pxg_steps_read(pxg_loader *loader, pxg_field *field, pxg_field *named,
                    const pxg_listener *listener);

/* A pipeline as an operation: it takes what its first step takes, and has no parameters. */
const pxg_offer *pxg_steps_offer(pxg_loader *loader, const json_t *steps);

/* Adds the workloads of one YAML document. Returns false if it is empty. */
bool pxg_entries_read(pxg_loader *loader, const pxg_node *document);

/* Adds the sweep's workloads, with the input's shape as the output's. */
void pxg_sweep_expand(pxg_loader *loader, const pxg_sweep *sweep);

/* Has the operations accept the workloads and state their outputs: one question for each pack. */
void pxg_outputs_read(pxg_loader *loader);

/* Part of that: gives workloads their golden image's shape and their kernel's program. */
void pxg_kernels_read(pxg_loader *loader);

#endif
