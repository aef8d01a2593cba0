#ifndef PXG_MERGE_COMMAND_H
#define PXG_MERGE_COMMAND_H

#include "run/setup.h"

/* `pixelgate merge`. Of the setup, only the orders are read. */
pxg_exit pxg_merge_command(pxg_setup *setup);

#endif
