/* Each input is read as every kind of record: a baseline, a history, expectations, the entries of a
 * journal, and results, which go on to the report writers and to `merge`. */
#include "folder.h"

#include "merge/command.h"
#include "reports/report.h"
#include "run/journal.h"
#include "run/out_folder.h"
#include "run/results.h"
#include "store/annotate.h"
#include "store/history.h"
#include "store/history_report.h"
#include "support/memory.h"

#include <string.h>

static void read_baseline(const uint8_t *data, size_t bytes) {
    pxg_error error;
    free(fuzz_write("baseline.json", data, bytes));
    pxg_baseline_free(pxg_baseline_load(fuzz_folder(), &error));
}

static void read_history(const char *path) {
    pxg_error error;
    json_t *history = pxg_history_load(path, &error);
    if (history) {
        json_t *results = json_pack("{s:{s:s}, s:[{s:s, s:s}]}", "machine", "name", "box", "cases",
                                    "id", "blur", "fingerprint", "f");
        pxg_history_print(fuzz_sink(), history, NULL, 0, 80);
        pxg_history_annotate(history, results);
        double nights_ns[4];
        (void)pxg_history_nights(history, "box", "blur", "f", "kernel", nights_ns,
                                 PXG_COUNT(nights_ns));
        json_decref(results);
    }
    json_decref(history);
}

/* Skips and flakes are left out: their lines go straight to the C library's regcomp. */
static void read_expectations(const char *path) {
    pxg_expectations known = {.machine = "box"};
    (void)pxg_expectations_load(&known, &(pxg_orders){.expect = {&path, 1}});
    pxg_expectations_clear(&known);
}

/* A header must match its run, which no mutation would achieve. So the run writes its own. */
static void read_journal(const uint8_t *data, size_t bytes) {
    pxg_orders orders = {.out = fuzz_folder()};
    pxg_setup setup = {.orders = &orders, .suite = &(pxg_suite){0}};
    pxg_run run = {.setup = &setup};
    pxg_journal journal;
    pxg_error error;
    if (pxg_journal_load(&journal, &run, &error) != PXG_OK ||
        pxg_journal_open(&journal, &error) != PXG_OK) {
        abort();
    }
    (void)fwrite(data, 1, bytes, journal.stream);
    pxg_journal_clear(&journal);
    orders.resume = true;
    if (pxg_journal_load(&journal, &run, &error) != PXG_OK) {
        abort();
    }
    pxg_journal_clear(&journal);
}

static void read_results(const char *path) {
    static void (*const writers[])(FILE *, const json_t *) = {
        pxg_report_markdown, pxg_report_csv,  pxg_report_benchmark, pxg_report_cdash,
        pxg_report_junit,    pxg_report_html, pxg_failures_print};
    pxg_error error;
    json_t *results = pxg_results_load(path, &error);
    if (!results) {
        return;
    }
    json_object_set_new(results, "out", json_string(fuzz_folder()));
    for (size_t i = 0; i < PXG_COUNT(writers); i++) {
        writers[i](fuzz_sink(), results);
    }
    pxg_report_text(fuzz_sink(), results, (pxg_text_style){true, true, .columns = 80});
    json_decref(pxg_history_record(results));
    json_decref(results);

    char *out = pxg_format("%s/merged", fuzz_folder());
    (void)pxg_merge_command(
        &(pxg_setup){.orders = &(pxg_orders){.arguments = {&path, 1}, .out = out}});
    free(out);
}

/* Those that the seeds name. */
static void write_images(void) {
    static const char *const images[][2] = {
        {"images/a.png", "P6 2 1 255\nabcdef"},
        {"images/a-expected.png", "P6 2 1 255\nabcdeg"},
        {"images/a-difference.png", "P2 2 1 255 0 255"},
    };
    for (size_t i = 0; i < PXG_COUNT(images); i++) {
        free(fuzz_write(images[i][0], images[i][1], strlen(images[i][1])));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    write_images();
    char *path = fuzz_write("record", data, bytes);
    read_baseline(data, bytes);
    read_history(path);
    read_expectations(path);
    read_journal(data, bytes);
    read_results(path);
    free(path);
    return 0;
}
