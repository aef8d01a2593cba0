/* Targets, the places where cases run, and the selectors that choose among them. */
#ifndef PXG_PLAN_TARGET_H
#define PXG_PLAN_TARGET_H

#include <jansson.h>
#include <pixelgate/backend.h>

typedef struct {
    char id[128]; /* the backend's name, or opencl.PLATFORM.KIND.N */
    char backend[64];
    pxg_device device;
    char *icd;      /* the driver's .icd file or library, or NULL */
    size_t index;   /* among the devices that the backend lists with that driver alone */
    json_t *keys;   /* the backend's `keys`, as an array */
    bool transfers; /* whether the backend has upload and download phases */
} pxg_target;

/* What was found on this machine. Owns everything that it points to. */
typedef struct {
    pxg_target *targets;
    size_t target_count;
    json_t *absences; /* an array of {backend, what, reason, broken}; `broken`: a crash or hang */
} pxg_inventory;

/* Adds a target and gives it its id. Copies `icd` and shares `keys`. PLATFORM is a short word that
 * survives a driver's upgrades (pocl, nvidia, intel...), and N counts from 0 within it and KIND. */
void pxg_inventory_add(pxg_inventory *inventory, const char *backend, const pxg_device *device,
                       const char *icd, size_t index, json_t *keys);

/* Frees the content. */
void pxg_inventory_clear(pxg_inventory *inventory);

/* Whether its backend honours `key`, one of those that a backend may ignore. */
bool pxg_target_takes(const pxg_target *target, const char *key);

/* A selector is BACKEND, BACKEND:KIND, BACKEND:TEXT (part of the platform's or device's name) or
 * a target's id, in any letter case. Only id, backend and device are read. */
bool pxg_selector_matches(const char *selector, const pxg_target *target);

/* Whether `selector` could match a target of `backend`. */
bool pxg_selector_names(const char *selector, const char *backend);

#endif
