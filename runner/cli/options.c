#include "cli/options.h"

#include "spec/problems.h"
#include "support/memory.h"
#include "support/shell.h"

#include <getopt.h>

typedef pxg_status option_reader(const char *text, void *field, pxg_error *error);

typedef struct {
    const char *name;
    const char *value; /* its name in the help; NULL for a flag */
    option_reader *read;
    size_t offset;
    unsigned commands;
    bool in_rerun; /* repeated in the command that reruns a case */
    const char *help;
} option_row;

static pxg_status read_flag(const char *text, void *field, pxg_error *error) {
    (void)text;
    (void)error;
    *(bool *)field = true;
    return PXG_OK;
}

static pxg_status read_text(const char *text, void *field, pxg_error *error) {
    if (*(const char **)field) {
        return pxg_fail(error, "it is given twice");
    }
    *(const char **)field = text;
    return PXG_OK;
}

static pxg_status read_word(const char *text, void *field, pxg_error *error) {
    (void)error;
    pxg_words *words = field;
    words->items = pxg_grow((void *)words->items, words->count, sizeof text);
    words->items[words->count++] = text;
    return PXG_OK;
}

static pxg_status read_variable(const char *text, void *field, pxg_error *error) {
    if (*text == '=' || !strchr(text, '=')) {
        return pxg_fail(error, "expected NAME=VALUE");
    }
    return read_word(text, field, error);
}

static pxg_status read_folder_name(const char *text, void *field, pxg_error *error) {
    if (*text == '.' || strchr(text, '/')) {
        return pxg_fail(error, "it names a folder, so it cannot hold a / or start with a dot");
    }
    return read_text(text, field, error);
}

/* Reads a count from 1 up, and returns what follows it; or NULL. */
static const char *scan_count(const char *text, int32_t *count) {
    char *end = NULL;
    long value = strtol(text, &end, 10);
    *count = (int32_t)value;
    return value >= 1 && value <= INT32_MAX ? end : NULL;
}

static pxg_status read_count(const char *text, void *field, pxg_error *error) {
    const char *rest = scan_count(text, field);
    return rest && !*rest ? PXG_OK : pxg_fail(error, "expected a whole number from 1 up");
}

static pxg_status read_shard(const char *text, void *field, pxg_error *error) {
    pxg_shard *shard = field;
    const char *rest = scan_count(text, &shard->index);
    rest = rest && *rest == '/' ? scan_count(rest + 1, &shard->count) : NULL;
    if (!rest || *rest || shard->index > shard->count) {
        return pxg_fail(error, "expected I/N with I from 1 to N, such as 1/3");
    }
    return PXG_OK;
}

static pxg_status read_fail_on(const char *text, void *field, pxg_error *error) {
    static const char *const words[] = {"new", "inconclusive", "skip"};
    for (const char *word = text;; word++) {
        size_t length = strcspn(word, ",");
        size_t known = 0;
        while (known < PXG_COUNT(words) &&
               (strlen(words[known]) != length || strncmp(word, words[known], length) != 0)) {
            known++;
        }
        if (known == PXG_COUNT(words)) {
            return pxg_fail(error,
                            "expected any of new, inconclusive and skip, with commas between");
        }
        *(unsigned *)field |= PXG_BIT(known);
        word += length;
        if (!*word) {
            return PXG_OK;
        }
    }
}

#define ON(command) PXG_BIT(PXG_COMMAND_##command)
#define FIELD(name) offsetof(pxg_orders, name)
#define GATING (ON(RUN) | ON(RECORD))
#define RUNNING (GATING | ON(COMPARE))
#define PUBLISHING (RUNNING | ON(EXPLAIN) | ON(MERGE))
#define PLANNING (RUNNING | ON(EXPLAIN) | ON(CALIBRATE) | ON(LIST))

static const option_row rows[] = {
    {"backend", "SELECTOR", read_word, FIELD(backends), PLANNING, false,
     "only here: reference, openmp, opencl, opencl:gpu, opencl:TEXT; repeatable"},
    {"filter", "GLOB", read_word, FIELD(filters), PLANNING | ON(HISTORY), false,
     "only cases whose whole id matches; repeatable"},
    {"shard", "I/N", read_shard, FIELD(shard), RUNNING | ON(LIST), false,
     "only part I of N, counted from 1"},
    {"pack", "FILE", read_word, FIELD(packs),
     PLANNING | ON(REPRO) | ON(CHECK) | ON(OPERATIONS) | ON(SCHEMA), true,
     "add a pack; its operations replace those of the same name; repeatable"},
    {"plugin", "FILE", read_word, FIELD(plugins), PLANNING | ON(CHECK) | ON(DEVICES), true,
     "add the backend NAME.so, for specs and --backend to name; repeatable"},
    {"baselines", "DIR", read_text, FIELD(baselines), GATING | ON(LIST), true,
     "where baselines are kept (default: baselines)"},
    {"machine", "NAME", read_folder_name, FIELD(machine), GATING | ON(LIST), true,
     "this machine's folder there (default: from its processor and cores)"},
    {"no-replay", NULL, read_flag, FIELD(no_replay), GATING, true,
     "neither run nor store a baseline's code: stored numbers judge"},
    {"history", "FILE", read_text, FIELD(history), GATING, false,
     "append this run, and learn the spread between nights from it"},
    {"commit", "ID", read_text, FIELD(commit), RUNNING, false,
     "what is under test (default: from the CI system, or git)"},
    {"timeout", "SECONDS", read_count, FIELD(timeout_s), ON(DEVICES), false,
     "how long a driver may take to answer, at least 5 (default: 60)"},
    {"accept-output", NULL, read_flag, FIELD(accept_output), ON(RECORD), false,
     "accept a reference whose output has changed"},
    {"prune", NULL, read_flag, FIELD(prune), ON(RECORD), false,
     "forget selected cases whose workload or device is gone"},
    {"old-icd", "FILE", read_text, FIELD(old_side.icd), ON(COMPARE), true,
     "the old side's OpenCL driver: an .icd file or the library"},
    {"new-icd", "FILE", read_text, FIELD(new_side.icd), ON(COMPARE), true, "the new side's"},
    {"old-pack", "FILE", read_text, FIELD(old_side.pack), ON(COMPARE), true, "the old side's pack"},
    {"new-pack", "FILE", read_text, FIELD(new_side.pack), ON(COMPARE), true, "the new side's"},
    {"old-env", "NAME=VALUE", read_variable, FIELD(old_side.variables), ON(COMPARE), true,
     "a variable for the old side; repeatable"},
    {"new-env", "NAME=VALUE", read_variable, FIELD(new_side.variables), ON(COMPARE), true,
     "one for the new side"},
    {"out", "DIR", read_text, FIELD(out), PUBLISHING | ON(CALIBRATE) | ON(REPRO), false,
     "where results and reports go (default: pixelgate-out)"},
    {"resume", NULL, read_flag, FIELD(resume), ON(RUN) | ON(COMPARE), false,
     "keep the cases that an earlier attempt finished in that folder"},
    {"save-images", NULL, read_flag, FIELD(save_images), RUNNING, false,
     "save every output, not only wrong ones"},
    {"fail-on", "LIST", read_fail_on, FIELD(fail_on), RUNNING, true,
     "also exit 4 on any of new,inconclusive,skip"},
    {"expect", "FILE", read_word, FIELD(expect), RUNNING, false,
     "known failures as ID,STATUS lines, such as a run's failures.csv; repeatable"},
    {"skips", "FILE", read_word, FIELD(skips), RUNNING, false,
     "regular expressions for ids that are not to run; repeatable"},
    {"flakes", "FILE", read_word, FIELD(flakes), RUNNING, false,
     "regular expressions for ids that may pass or fail; repeatable"},
    {"soak", "N", read_count, FIELD(soak_runs), RUNNING, true,
     "check each case on N more runs, and watch its memory"},
    {"ctest", NULL, read_flag, FIELD(ctest), ON(RUN), false,
     "print measurements for CDash, and exit 77 if every case is skipped"},
    {"trials", "N", read_count, FIELD(trials), ON(CALIBRATE), false,
     "runs for each size of slowdown (default: 5)"},
    {"own-size", NULL, read_flag, FIELD(own_size), ON(EXPLAIN), true,
     "try no other size than each workload's own"},
    {"max-mib", "N", read_count, FIELD(max_mib), ON(EXPLAIN), true,
     "the most that a call reads and writes at other sizes (default: 256)"},
    {"long", NULL, read_flag, FIELD(long_list), ON(LIST), false,
     "add the backend, the operation, and timed or check, with tabs between"},
    {"format", "NAME", read_text, FIELD(format), ON(REPORT), false,
     "text (the default), junit, markdown, html, csv, or benchmark (Google Benchmark's JSON)"},
};

enum { ARGUMENT = 1, FIRST_ROW = 256 };

static pxg_status apply(const option_row *row, const char *text, pxg_orders *orders,
                        pxg_error *error) {
    pxg_error cause = {"it is empty"};
    if ((text && !*text) || row->read(text, (char *)orders + row->offset, &cause) != PXG_OK) {
        return pxg_fail(error, "--%s \"%s\": %.900s", row->name, text, cause.message);
    }
    if (row->in_rerun) {
        pxg_append(&orders->rerun_options, "%s--%s", orders->rerun_options ? " " : "", row->name);
        if (text) {
            pxg_shell_append(&orders->rerun_options, text);
        }
    }
    return PXG_OK;
}

static pxg_status refuse(const char *given, const char *command, const struct option *known,
                         pxg_error *error) {
    const char *names[PXG_COUNT(rows) + 2] = {0};
    for (size_t i = 0; known[i].name; i++) {
        names[i] = known[i].name;
    }
    const char *start = given + strspn(given, "-");
    char *name = pxg_format("%.*s", (int)strcspn(start, "="), start);
    const char *nearest = pxg_word_nearest(name, names);
    bool resumes_record = strcmp(command, "record") == 0 && strcmp(name, "resume") == 0;
    free(name);
    if (resumes_record) {
        return pxg_fail(error, "record cannot --resume, since a baseline is stored from one whole "
                               "run; start again, or record in parts with --shard or --filter");
    }
    if (nearest) {
        return pxg_fail(error, "%s does not take %s; did you mean --%s?", command, given, nearest);
    }
    return pxg_fail(error, "%s does not take %s; see `pixelgate %s --help`", command, given,
                    command);
}

pxg_status pxg_options_parse(pxg_command command, int argc, char **argv, pxg_orders *orders,
                             bool *help, pxg_error *error) {
    struct option known[PXG_COUNT(rows) + 2] = {{"help", no_argument, NULL, 'h'}};
    size_t count = 1;
    for (size_t i = 0; i < PXG_COUNT(rows); i++) {
        if (rows[i].commands & PXG_BIT(command)) {
            known[count++] =
                (struct option){rows[i].name, rows[i].value ? required_argument : no_argument, NULL,
                                FIRST_ROW + (int)i};
        }
    }
    pxg_status status = PXG_OK;
    optind = 0;
    /* After an error the rest is still read, since the caller needs --out even then. */
    pxg_error later_error;
    for (int found, at = 1; !*help && (found = getopt_long(argc, argv, "-:h", known, NULL)) != -1;
         at = optind) {
        pxg_error *fault = status == PXG_OK ? error : &later_error;
        pxg_status own = PXG_OK;
        if (found >= FIRST_ROW) {
            own = apply(&rows[found - FIRST_ROW], optarg, orders, fault);
        } else if (found == ARGUMENT) {
            own = read_word(optarg, &orders->arguments, fault);
        } else if (found == ':') {
            own = pxg_fail(fault, "%s needs a value", argv[at]);
        } else if (found == 'h') {
            *help = true;
        } else {
            own = refuse(argv[at], argv[0], known, fault);
        }
        status = status == PXG_OK ? own : status;
    }
    while (optind < argc) {
        (void)read_word(argv[optind++], &orders->arguments, error);
    }
    orders->out = orders->out ? orders->out : "pixelgate-out";
    return status;
}

bool pxg_command_publishes(pxg_command command) {
    return (PUBLISHING & PXG_BIT(command)) != 0;
}

void pxg_options_print(pxg_command command, FILE *stream) {
    enum { NAME_COLUMNS = 22 };
    for (size_t i = 0; i < PXG_COUNT(rows); i++) {
        const option_row *row = &rows[i];
        if (row->commands & PXG_BIT(command)) {
            int used = fprintf(stream, "  --%s %s", row->name, row->value ? row->value : "");
            (void)fprintf(stream, "%*s %s\n", NAME_COLUMNS - used, "", row->help);
        }
    }
}

unsigned pxg_option_help(size_t index, pxg_help_entry *entry) {
    if (index >= PXG_COUNT(rows)) {
        return 0;
    }
    const option_row *row = &rows[index];
    *entry = (pxg_help_entry){row->name, row->value ? row->value : "", row->help};
    return row->commands;
}

void pxg_orders_clear(pxg_orders *orders) {
    const pxg_words lists[] = {orders->arguments,
                               orders->backends,
                               orders->filters,
                               orders->packs,
                               orders->plugins,
                               orders->expect,
                               orders->skips,
                               orders->flakes,
                               orders->old_side.variables,
                               orders->new_side.variables};
    for (size_t i = 0; i < PXG_COUNT(lists); i++) {
        free((void *)lists[i].items);
    }
    free(orders->rerun_options);
}
