#ifndef PXG_EXPLAIN_COMMAND_H
#define PXG_EXPLAIN_COMMAND_H

#include "run/setup.h"

/* `explain`, for a setup that has its suite. */
pxg_exit pxg_explain_command(pxg_setup *setup);

#endif
