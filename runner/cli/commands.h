#ifndef PXG_CLI_COMMANDS_H
#define PXG_CLI_COMMANDS_H

#include "cli/options.h"
#include "run/setup.h"

/* Carries out a command line. */
pxg_exit pxg_commands_run(int argc, char **argv);

/* What the help and the man page say: of the program, of each exit code from 0 up to a NULL, and of
 * a command. */
extern const char pxg_summary[];
extern const char *const pxg_exit_meanings[];
pxg_help_entry pxg_command_help(pxg_command command);

/* A command gets a setup with its orders, and with its packs and suite if its row asks for them. */
typedef pxg_exit pxg_command_function(pxg_setup *setup);

pxg_command_function pxg_list_command;
pxg_command_function pxg_check_command;
pxg_command_function pxg_devices_command;
pxg_command_function pxg_operations_command;
pxg_command_function pxg_schema_command;
pxg_command_function pxg_report_command;
pxg_command_function pxg_history_command;
pxg_command_function pxg_calibrate_command;

#endif
