#ifndef PXG_RUN_RUN_H
#define PXG_RUN_RUN_H

#include "run/item.h"

/* `run`, `record` and `compare`, by the orders' mode, from a setup that has its suite. */
pxg_exit pxg_run_command(pxg_setup *setup);

/* Adds the errors of the run as a whole, stores what the orders ask for, and writes the reports. */
pxg_exit pxg_run_publish(pxg_run *run, json_t *results);

#endif
