/* Keeps timed work on one machine from overlapping. */
#ifndef PXG_RUN_MACHINE_LOCK_H
#define PXG_RUN_MACHINE_LOCK_H

#include <pixelgate/core.h>

/* Waits for the machine's lock: alone for timed work, or beside other untimed work. Returns the
 * descriptor that holds it, or -1. */
int pxg_machine_lock(bool timed, pxg_error *error);

#endif
