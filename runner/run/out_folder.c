#include "run/out_folder.h"

#include "reports/fields.h"
#include "reports/report.h"
#include "run/results.h"
#include "support/file.h"
#include "support/json.h"
#include "support/memory.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* The results go last, so that they hold any failure to write the others. */
static const struct {
    const char *name;
    void (*print)(FILE *, const json_t *);
} reports[] = {
    {"failures.csv", pxg_failures_print},
    {"junit.xml", pxg_report_junit},
    {"report.html", pxg_report_html},
    {"results.json", NULL},
};

const char *pxg_report_name(size_t index) {
    return index < PXG_COUNT(reports) ? reports[index].name : NULL;
}

static pxg_exit lowest_failure(pxg_exit a, pxg_exit b) {
    return a == PXG_EXIT_OK || (b != PXG_EXIT_OK && b < a) ? b : a;
}

static pxg_exit grade(json_t *results) {
    bool broken = json_array_size(json_object_get(results, "errors")) > 0 ||
                  !pxg_json_flag(results, "complete");
    pxg_exit code = broken ? PXG_EXIT_BROKEN : PXG_EXIT_OK;
    size_t index = 0;
    json_t *record = NULL;
    json_array_foreach (json_object_get(results, "cases"), index, record) {
        if (pxg_case_failed(record)) {
            json_int_t own = json_integer_value(json_object_get(record, "exit"));
            bool known = own >= PXG_EXIT_WRONG && own <= PXG_EXIT_SLOWER;
            code = lowest_failure(code, known ? (pxg_exit)own : PXG_EXIT_BROKEN);
        }
    }
    json_object_set_new(results, "exit", json_integer(code));
    return code;
}

/* A folder that is given to `merge` stands for its results. */
bool pxg_report_is_input(const pxg_orders *orders, const char *path) {
    const pxg_words lists[] = {orders->arguments, orders->expect, orders->skips, orders->flakes};
    bool named = false;
    for (size_t list = 0; list < PXG_COUNT(lists); list++) {
        for (size_t i = 0; !named && i < lists[list].count; i++) {
            char *input = pxg_results_path(lists[list].items[i]);
            named = pxg_path_is_same(input, path);
            free(input);
        }
    }
    return named;
}

pxg_status pxg_results_prepare(const pxg_orders *orders, pxg_error *error) {
    const char *out = orders->out;
    pxg_status status = pxg_folder_make(out, error);
    if (status == PXG_OK && access(out, W_OK | X_OK) != 0) {
        status = pxg_fail(error, "cannot write into %s: %s", out, strerror(errno));
    }
    for (size_t i = 0; status == PXG_OK && i < PXG_COUNT(reports); i++) {
        char *path = pxg_format("%s/%s", out, reports[i].name);
        if (!pxg_report_is_input(orders, path) && unlink(path) != 0 && errno != ENOENT) {
            status = pxg_fail(error, "cannot replace %s: %s", path, strerror(errno));
        }
        free(path);
    }
    return status;
}

char *pxg_results_path(const char *path) {
    struct stat facts;
    bool is_folder = stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
    return pxg_format("%s%s", path, is_folder ? "/results.json" : "");
}

json_t *pxg_results_load(const char *path, pxg_error *error) {
    char *file = pxg_results_path(path);
    json_t *results = pxg_json_load(file, "results file", PXG_RESULTS_FORMAT, error);
    if (results && !json_is_array(json_object_get(results, "cases"))) {
        pxg_error_set(error, "%s is no results file: it has no list of cases", file);
        json_decref(results);
        results = NULL;
    }
    free(file);
    return results;
}

static pxg_status save_report(const char *path, void (*print)(FILE *, const json_t *),
                              const json_t *results, pxg_error *error) {
    pxg_replacement file;
    if (pxg_replacement_begin(&file, path, error) != PXG_OK) {
        return PXG_FAILED;
    }
    print(file.stream, results);
    return pxg_replacement_end(&file, error);
}

pxg_exit pxg_results_publish(json_t *results, const char *out, bool for_ctest) {
    pxg_exit code = grade(results);
    for (size_t i = 0; i < PXG_COUNT(reports); i++) {
        char *path = pxg_format("%s/%s", out, reports[i].name);
        pxg_error error;
        if ((reports[i].print ? save_report(path, reports[i].print, results, &error)
                              : pxg_json_save(path, results, &error)) != PXG_OK) {
            json_array_append_new(json_object_get(results, "errors"),
                                  pxg_json_string(error.message));
            code = grade(results);
        }
        free(path);
    }
    if (for_ctest) {
        pxg_report_cdash(stdout, results);
    } else {
        pxg_report_text(stdout, results, pxg_text_style_of(stdout));
    }
    return code;
}
