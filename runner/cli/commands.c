#include "cli/commands.h"

#include "cli/manual.h"
#include "execute/scratch.h"
#include "explain/command.h"
#include "merge/command.h"
#include "repro/command.h"
#include "run/run.h"
#include "run/stale.h"
#include "spec/problems.h"

#include <signal.h>

typedef enum { NO_ARGUMENTS, ONE_FILE, FILES, CASE_AND_SPECS, SPECS, OPTIONAL_SPECS } argument_kind;

static const struct {
    const char *name;
    const char *usage;
    const char *help;
    pxg_command_function *function;
    argument_kind arguments;
    pxg_mode mode;
} commands[PXG_COMMAND_COUNT] = {
    [PXG_COMMAND_RUN] = {"run", "SPEC|DIR...", "verify, time, and judge against the baseline",
                         pxg_run_command, SPECS, PXG_MODE_RUN},
    [PXG_COMMAND_RECORD] = {"record", "SPEC|DIR...",
                            "run, then store what verified as the baseline", pxg_run_command, SPECS,
                            PXG_MODE_RECORD},
    [PXG_COMMAND_COMPARE] = {"compare", "SPEC|DIR...",
                             "judge one driver, pack or environment against another",
                             pxg_run_command, SPECS, PXG_MODE_COMPARE},
    [PXG_COMMAND_EXPLAIN] = {"explain", "SPEC|DIR...",
                             "say where the time goes, and from which size each device wins",
                             pxg_explain_command, SPECS, PXG_MODE_EXPLAIN},
    [PXG_COMMAND_CALIBRATE] = {"calibrate", "[SPEC|DIR...]",
                               "measure the gate's false alarms and detections on this machine",
                               pxg_calibrate_command, OPTIONAL_SPECS, PXG_MODE_COMPARE},
    [PXG_COMMAND_LIST] = {"list", "SPEC|DIR...", "print the ids of the cases", pxg_list_command,
                          SPECS, PXG_MODE_RUN},
    [PXG_COMMAND_CHECK] = {"check", "SPEC|DIR...", "validate specs, and run nothing",
                           pxg_check_command, SPECS, PXG_MODE_RUN},
    [PXG_COMMAND_DEVICES] = {"devices", "", "list this machine's targets, and explain absent ones",
                             pxg_devices_command, NO_ARGUMENTS, PXG_MODE_RUN},
    [PXG_COMMAND_OPERATIONS] = {"operations", "", "list the operations and their parameters",
                                pxg_operations_command, NO_ARGUMENTS, PXG_MODE_RUN},
    [PXG_COMMAND_SCHEMA] = {"schema", "", "print the JSON Schema of a spec, for editors",
                            pxg_schema_command, NO_ARGUMENTS, PXG_MODE_RUN},
    [PXG_COMMAND_REPORT] = {"report", "RESULTS|DIR", "print a report of an earlier run",
                            pxg_report_command, ONE_FILE, PXG_MODE_RUN},
    [PXG_COMMAND_MERGE] = {"merge", "RESULTS|DIR...", "join the results of shards and machines",
                           pxg_merge_command, FILES, PXG_MODE_RUN},
    [PXG_COMMAND_HISTORY] = {"history", "FILE", "show trends, and the night on which a step began",
                             pxg_history_command, ONE_FILE, PXG_MODE_RUN},
    [PXG_COMMAND_REPRO] = {"repro", "CASE [SPEC...]",
                           "write a standalone program that runs one OpenCL case",
                           pxg_repro_command, CASE_AND_SPECS, PXG_MODE_RUN},
};

const char pxg_summary[] = "verifies and times image kernels, and flags regressions";

const char *const pxg_exit_meanings[] = {
    [PXG_EXIT_OK] = "every case that ran is right, and none is slower",
    [PXG_EXIT_WRONG] = "wrong output",
    [PXG_EXIT_USAGE] = "bad command line or spec, bad or missing baseline; nothing ran",
    [PXG_EXIT_BROKEN] =
        "crash, hang, driver or build error, a missing device or case, or no case ran",
    [PXG_EXIT_SLOWER] = "slower than the baseline, an unexpected pass, or what --fail-on adds",
    NULL,
};

pxg_help_entry pxg_command_help(pxg_command command) {
    return (pxg_help_entry){commands[command].name, commands[command].usage,
                            commands[command].help};
}

static void print_overview(FILE *stream) {
    (void)fprintf(stream, "Pixelgate %s.\n\nusage: pixelgate COMMAND [OPTION...]\n\n", pxg_summary);
    for (size_t i = 0; i < PXG_COUNT(commands); i++) {
        (void)fprintf(stream, "  %-10s %-14s %s\n", commands[i].name, commands[i].usage,
                      commands[i].help);
    }
    (void)fputs(
        "\n`pixelgate COMMAND --help` gives a command's options, `pixelgate help spec` the keys"
        " of a spec,\n`pixelgate help man` the man page, and `pixelgate --version` the version.\n\n"
        "exit codes, of which the lowest that applies counts:\n",
        stream);
    for (int code = 0; pxg_exit_meanings[code]; code++) {
        (void)fprintf(stream, "  %d  %s\n", code, pxg_exit_meanings[code]);
    }
}

static pxg_exit print_help(pxg_command command) {
    printf("usage: pixelgate %s [OPTION...] %s\n\n%s\n\n", commands[command].name,
           commands[command].usage, commands[command].help);
    pxg_options_print(command, stdout);
    return PXG_EXIT_OK;
}

/* PXG_COMMAND_COUNT, after a complaint, when there is none of that name. */
static pxg_command find_command(const char *name) {
    const char *names[PXG_COMMAND_COUNT + 1] = {0};
    for (size_t i = 0; i < PXG_COUNT(commands); i++) {
        if (strcmp(commands[i].name, name) == 0) {
            return (pxg_command)i;
        }
        names[i] = commands[i].name;
    }
    const char *nearest = pxg_word_nearest(name, names);
    (void)pxg_complain(PXG_EXIT_USAGE, "unknown command \"%s\"; %s`pixelgate %s`%s", name,
                       nearest ? "did you mean " : "see ", nearest ? nearest : "--help",
                       nearest ? "?" : "");
    return PXG_COMMAND_COUNT;
}

static bool takes(argument_kind kind, size_t count) {
    switch (kind) {
    case NO_ARGUMENTS:
        return count == 0;
    case ONE_FILE:
        return count == 1;
    default:
        return count > 0 || kind == OPTIONAL_SPECS;
    }
}

static pxg_exit carry_out(pxg_command command, const pxg_orders *orders) {
    argument_kind kind = commands[command].arguments;
    if (!takes(kind, orders->arguments.count)) {
        return pxg_complain(PXG_EXIT_USAGE, "usage: pixelgate %s [OPTION...] %s",
                            commands[command].name, commands[command].usage);
    }
    pxg_setup setup = {.orders = orders};
    pxg_exit code = kind == ONE_FILE || kind == FILES || kind == CASE_AND_SPECS
                        ? PXG_EXIT_OK
                        : pxg_setup_packs(&setup);
    if (code == PXG_EXIT_OK && (kind == SPECS || kind == OPTIONAL_SPECS)) {
        code = pxg_setup_suite(&setup);
    }
    if (code == PXG_EXIT_OK) {
        code = commands[command].function(&setup);
    }
    pxg_setup_clear(&setup);
    return code;
}

static volatile sig_atomic_t reader_left;

static void note_closed_pipe(int number) {
    reader_left = number;
}

/* When the reader of the output leaves, as `head` does, the signal waits until the reports are
 * written and the scratch folder is gone. */
static pxg_exit carry_out_despite_closed_pipe(pxg_command command, const pxg_orders *orders) {
    struct sigaction before;
    const struct sigaction noting = {.sa_handler = note_closed_pipe, .sa_flags = SA_RESTART};
    (void)sigaction(SIGPIPE, &noting, &before);
    pxg_exit code = carry_out(command, orders);
    pxg_scratch_remove();
    (void)sigaction(SIGPIPE, &before, NULL);
    if (reader_left) {
        (void)raise(SIGPIPE);
    }
    return code;
}

static pxg_exit help_on(const char *topic) {
    if (!topic) {
        print_overview(stdout);
        return PXG_EXIT_OK;
    }
    if (strcmp(topic, "spec") == 0) {
        pxg_keys_print(stdout);
        return PXG_EXIT_OK;
    }
    if (strcmp(topic, "man") == 0) {
        pxg_manual_print(stdout);
        return PXG_EXIT_OK;
    }
    pxg_command command = find_command(topic);
    return command == PXG_COMMAND_COUNT ? PXG_EXIT_USAGE : print_help(command);
}

pxg_exit pxg_commands_run(int argc, char **argv) {
    if (argc < 2) {
        print_overview(stderr);
        return PXG_EXIT_USAGE;
    }
    const char *name = argv[1];
    if (strcmp(name, "--version") == 0) {
        puts("pixelgate " PXG_VERSION);
        return PXG_EXIT_OK;
    }
    if (strcmp(name, "help") == 0 || strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0) {
        return help_on(argv[2]);
    }
    pxg_command command = find_command(name);
    if (command == PXG_COMMAND_COUNT) {
        return PXG_EXIT_USAGE;
    }
    pxg_orders orders = {.mode = commands[command].mode, .program = argv[0]};
    pxg_error error;
    bool help = false;
    bool sound = pxg_options_parse(command, argc - 1, argv + 1, &orders, &help, &error) == PXG_OK;
    bool publishes = pxg_command_publishes(command) && !help;
    bool set_aside = publishes && pxg_stale_set_aside(&orders);
    pxg_exit code = PXG_EXIT_USAGE;
    if (sound) {
        code = help ? print_help(command) : carry_out_despite_closed_pipe(command, &orders);
    } else {
        (void)pxg_complain(code, "%s", error.message);
    }
    if (publishes) {
        pxg_stale_settle(&orders, code, set_aside);
    }
    pxg_orders_clear(&orders);
    return code;
}
