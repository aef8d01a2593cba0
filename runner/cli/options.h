/* The command line's options: one table drives parsing and help. */
#ifndef PXG_CLI_OPTIONS_H
#define PXG_CLI_OPTIONS_H

#include "run/orders.h"

typedef enum {
    PXG_COMMAND_RUN,
    PXG_COMMAND_RECORD,
    PXG_COMMAND_COMPARE,
    PXG_COMMAND_EXPLAIN,
    PXG_COMMAND_CALIBRATE,
    PXG_COMMAND_LIST,
    PXG_COMMAND_CHECK,
    PXG_COMMAND_DEVICES,
    PXG_COMMAND_OPERATIONS,
    PXG_COMMAND_SCHEMA,
    PXG_COMMAND_REPORT,
    PXG_COMMAND_MERGE,
    PXG_COMMAND_HISTORY,
    PXG_COMMAND_REPRO,
    PXG_COMMAND_COUNT,
} pxg_command;

/* Reads what follows the command's name, which is argv[0]. With `*help` set, the rest is unread.
 * After an error, `orders` holds the options that were sound. */
pxg_status pxg_options_parse(pxg_command command, int argc, char **argv, pxg_orders *orders,
                             bool *help, pxg_error *error);

void pxg_options_print(pxg_command command, FILE *stream);

typedef struct {
    const char *name;
    const char *arguments; /* what follows the name; may be empty */
    const char *help;
} pxg_help_entry;

/* Describes option `index`, and returns the PXG_BIT of each command that takes it: 0 past the last
 * option. */
unsigned pxg_option_help(size_t index, pxg_help_entry *entry);

/* Whether the command leaves results and reports in --out. */
bool pxg_command_publishes(pxg_command command);

/* Frees what parsing allocated. */
void pxg_orders_clear(pxg_orders *orders);

#endif
