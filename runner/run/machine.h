#ifndef PXG_RUN_MACHINE_H
#define PXG_RUN_MACHINE_H

#include "plan/target.h"

/* The `machine` of results.json. Without a `name`, it is named after its processor and cores. */
json_t *pxg_machine_describe(const char *name);

/* What a target's times depend on, in words that survive a driver's upgrade; to free. */
char *pxg_machine_hardware(const json_t *machine, const pxg_target *target);

#endif
