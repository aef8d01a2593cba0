/* The commands that only read and print. */
#include "cli/commands.h"

#include "reports/printable.h"
#include "reports/report.h"
#include "run/out_folder.h"
#include "spec/problems.h"
#include "store/history.h"
#include "store/history_report.h"
#include "support/file.h"
#include "support/json.h"

#include <limits.h>

static void list_case(const pxg_orders *orders, const char *id, const char *backend,
                      const char *operation, bool timed) {
    if (orders->long_list) {
        printf("%s\t%s\t%s\t%s\n", id, backend, operation, timed ? "timed" : "check");
    } else {
        puts(id);
    }
}

/* What must be there and is not is listed too, or fails the command, so that a list of tests made
 * from this one cannot shrink unnoticed. */
pxg_exit pxg_list_command(pxg_setup *setup) {
    const pxg_orders *orders = setup->orders;
    pxg_exit code = pxg_setup_plan(setup);
    if (code == PXG_EXIT_OK && orders->baselines) {
        code = pxg_setup_baseline(setup);
    }
    if (code != PXG_EXIT_OK) {
        return code;
    }
    for (size_t i = 0; i < setup->plan->case_count; i++) {
        const pxg_case *planned = &setup->plan->cases[i];
        list_case(orders, planned->id, planned->target->backend, planned->settings.operation,
                  planned->settings.iterations != 0);
    }
    for (size_t i = 0; i < setup->missing_count; i++) {
        const pxg_missing *missing = &setup->missing[i];
        list_case(orders, missing->id, pxg_json_text(missing->entry, "backend"),
                  pxg_json_text(missing->entry, "operation"), false);
    }
    size_t index = 0;
    const json_t *value = NULL;
    json_array_foreach (setup->plan->unmet, index, value) {
        code = pxg_complain(PXG_EXIT_BROKEN, PXG_UNMET_SELECTOR, json_string_value(value));
    }
    json_t *absences = pxg_printable(setup->inventory.absences, NULL);
    json_array_foreach (absences, index, value) {
        if (pxg_json_flag(value, "broken")) {
            code = pxg_complain(PXG_EXIT_BROKEN, "%s: %s", pxg_json_text(value, "what"),
                                pxg_json_text(value, "reason"));
        }
    }
    json_decref(absences);
    return code;
}

pxg_exit pxg_check_command(pxg_setup *setup) {
    const pxg_suite *suite = setup->suite;
    printf("ok: %zu workload%s in %zu spec%s\n", suite->workload_count,
           suite->workload_count == 1 ? "" : "s", suite->spec_count,
           suite->spec_count == 1 ? "" : "s");
    return PXG_EXIT_OK;
}

pxg_exit pxg_schema_command(pxg_setup *setup) {
    pxg_error error;
    json_t *schema = pxg_spec_schema(&setup->catalog, &error);
    if (!schema) {
        return pxg_complain(PXG_EXIT_USAGE, "%s", error.message);
    }
    (void)json_dumpf(schema, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(schema);
    return PXG_EXIT_OK;
}

pxg_exit pxg_operations_command(pxg_setup *setup) {
    pxg_error error;
    return pxg_catalog_print(&setup->catalog, stdout, &error) == PXG_OK
               ? PXG_EXIT_OK
               : pxg_complain(PXG_EXIT_USAGE, "%s", error.message);
}

static void report_text(FILE *stream, const json_t *results) {
    pxg_report_text(stream, results, pxg_text_style_of(stream));
}

static const struct {
    const char *name;
    void (*print)(FILE *stream, const json_t *results);
} writers[] = {
    {"text", report_text},
    {"junit", pxg_report_junit},
    {"markdown", pxg_report_markdown},
    {"md", pxg_report_markdown},
    {"html", pxg_report_html},
    {"csv", pxg_report_csv},
    {"benchmark", pxg_report_benchmark},
    {"gbench", pxg_report_benchmark},
    {"google-benchmark", pxg_report_benchmark},
};

pxg_exit pxg_report_command(pxg_setup *setup) {
    const pxg_orders *orders = setup->orders;
    const char *names[PXG_COUNT(writers) + 1] = {0};
    for (size_t i = 0; i < PXG_COUNT(writers); i++) {
        names[i] = writers[i].name;
    }
    pxg_error error;
    int32_t writer = orders->format ? pxg_word_find(orders->format, names) : 0;
    if (writer < 0) {
        (void)pxg_word_refuse("--format", orders->format, names, &error);
        return pxg_complain(PXG_EXIT_USAGE, "%s", error.message);
    }
    json_t *results = pxg_results_load(orders->arguments.items[0], &error);
    if (!results) {
        return pxg_complain(PXG_EXIT_USAGE, "%s", error.message);
    }
    /* The images are beside the results, wherever the run first wrote them. */
    if (writers[writer].print == pxg_report_html) {
        char *file = pxg_results_path(orders->arguments.items[0]);
        char *folder = pxg_path_folder(file);
        json_object_set_new(results, "out", pxg_json_string(folder));
        free(folder);
        free(file);
    }
    writers[writer].print(stdout, results);
    json_decref(results);
    return PXG_EXIT_OK;
}

pxg_exit pxg_history_command(pxg_setup *setup) {
    const pxg_orders *orders = setup->orders;
    const char *path = orders->arguments.items[0];
    if (pxg_path_is_missing(path)) {
        return pxg_complain(PXG_EXIT_USAGE, "there is no %s; `run --history %s` starts it", path,
                            path);
    }
    pxg_error error;
    setup->history = pxg_history_load(path, &error);
    if (!setup->history) {
        return pxg_complain(PXG_EXIT_USAGE, "%s", error.message);
    }
    pxg_text_style style = pxg_text_style_of(stdout);
    pxg_history_print(stdout, setup->history, orders->filters.items, orders->filters.count,
                      style.terminal ? style.columns : INT_MAX);
    return PXG_EXIT_OK;
}
