/* What can be said of selectors and backends without a device at hand. */
#ifndef PXG_PLAN_SELECTOR_H
#define PXG_PLAN_SELECTOR_H

#include "plan/target.h"
#include "spec/keys.h"

/* Each ends with NULL. */
extern const char *const pxg_default_backends[];
extern const char *const pxg_device_kinds[];

enum { PXG_WORD_BYTES = 64 };

typedef struct {
    char backend[PXG_WORD_BYTES]; /* in lower case */
    const char *id;               /* the whole selector, if it has the dots of a target's id */
    const char *text;             /* of BACKEND:TEXT, or NULL */
    const char *kind;             /* one of pxg_device_kinds, or NULL if it could be any */
    bool malformed;
} pxg_selector;

/* The result points into `text`. */
pxg_selector pxg_selector_parse(const char *text);

/* False only if no target on any machine could match both. */
bool pxg_selectors_overlap(const pxg_selector *a, const pxg_selector *b);

/* The keys that one of Pixelgate's backends ignores. Another may ignore all that can be. */
pxg_key_mask pxg_backend_ignores(const char *backend);

/* Whether its devices are OpenCL's, so that each driver gets a worker: `opencl`, and NAME_ocl. */
bool pxg_backend_uses_opencl(const char *backend);

#endif
