/* A command that ends before it has results must not leave an earlier run's reports to pass for its
 * own. Nothing is lost: they wait as NAME.stale until there are new ones. A file that the command
 * line names as an input is never touched. */
#ifndef PXG_RUN_STALE_H
#define PXG_RUN_STALE_H

#include "run/orders.h"

/* Before anything else, so that it also holds for a command that is killed. Returns whether any
 * report was renamed. */
bool pxg_stale_set_aside(const pxg_orders *orders);

/* Once the command has ended: removes the stale reports if there are new ones, and otherwise says
 * where those that were `set_aside` are. */
void pxg_stale_settle(const pxg_orders *orders, pxg_exit code, bool set_aside);

#endif
