#include "explain/command.h"

#include "execute/interruption.h"
#include "explain/analysis.h"
#include "explain/gather.h"
#include "run/out_folder.h"
#include "run/results.h"
#include "run/run.h"

#include <pixelgate/clock.h>

/* Every case is timed, even one that its spec only checks. The reference stays only where it is
 * named: it is never the best CPU backend, and on heavy work it would take most of the time. */
static void adapt_plan(pxg_plan *plan) {
    size_t kept = 0;
    for (size_t i = 0; i < plan->case_count; i++) {
        pxg_case planned = plan->cases[i];
        if (planned.settings.iterations == 0) {
            planned.settings.iterations = PXG_AUTO;
        }
        if (planned.named || strcmp(planned.target->backend, "reference") != 0) {
            plan->cases[kept++] = planned;
        } else {
            free(planned.id);
        }
    }
    plan->case_count = kept;
}

static pxg_exit explain(pxg_run *run) {
    pxg_timestamp started = pxg_timestamp_now();
    int64_t start_ns = pxg_clock_ns();
    pxg_bench bench = {.run = run};
    pxg_bench_begin(&bench);
    json_t *evidence = pxg_evidence_gather(&bench);
    json_t *failures = pxg_bench_end(&bench);
    json_t *explanations = json_array();
    for (size_t i = 0; i < json_array_size(evidence); i++) {
        json_array_append_new(explanations, pxg_explanation_make(json_array_get(evidence, i)));
    }
    const pxg_expectations none = {0};
    json_t *results = pxg_results_make(run, &none, started.text, pxg_clock_ns() - start_ns);
    json_array_extend(json_object_get(results, "cases"), failures);
    json_object_set_new(results, "explanations", explanations);
    json_object_set_new(results, "evidence", evidence);
    pxg_exit code = pxg_run_publish(run, results);
    json_decref(results);
    json_decref(failures);
    pxg_bench_clear(&bench);
    return code;
}

pxg_exit pxg_explain_command(pxg_setup *setup) {
    pxg_exit code = pxg_setup_plan(setup);
    if (code != PXG_EXIT_OK) {
        return code;
    }
    adapt_plan(setup->plan);
    if ((code = pxg_setup_lock(setup)) != PXG_EXIT_OK) {
        return code;
    }
    pxg_error error;
    if (pxg_results_prepare(setup->orders, &error) != PXG_OK) {
        return pxg_complain(PXG_EXIT_USAGE, "%s", error.message);
    }
    pxg_interruptions_catch();
    pxg_run run = {.setup = setup};
    pxg_run_begin(&run);
    code = explain(&run);
    pxg_run_clear(&run);
    return code;
}
