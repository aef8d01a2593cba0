/* GPUs that are in the machine and have no OpenCL driver. */
#ifndef PXG_EXECUTE_DRIVERLESS_H
#define PXG_EXECUTE_DRIVERLESS_H

#include "plan/target.h"

/* A new array of {what, reason}: for each maker, a GPU of this machine that neither a target nor
 * one of `drivers` (see drivers.h) accounts for. PIXELGATE_SYSROOT moves /sys and /dev. */
json_t *pxg_driverless_gpus(const pxg_inventory *inventory, const json_t *drivers);

#endif
