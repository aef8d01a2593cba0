/* Google Benchmark's JSON. Each timed phase of a case is a benchmark, and each round a repetition:
 * turns within one process are too alike to be samples for compare.py's U test. */
#include "fields.h"
#include "printable.h"
#include "report.h"
#include "wording.h"

#include "judge/samples.h"
#include "judge/statistics.h"
#include "support/memory.h"

#include <math.h>
#include <string.h>

enum { SCHEMA_VERSION = 1, DIGITS = 15 };

static const double NS_PER_SECOND = 1e9;

typedef struct {
    FILE *stream;
    size_t entry_count; /* printed so far */
    json_int_t count;
} family_list;

/* What the entries of one benchmark share. */
typedef struct {
    family_list *list;
    json_int_t index;
    const char *name;
    const char *label;
    json_int_t threads;
    size_t repetitions;
    double bytes; /* of one call; 0 when unknown */
} family;

static family family_next(family_list *list, const char *name) {
    return (family){.list = list,
                    .index = list->count++,
                    .name = name,
                    .label = "",
                    .threads = 1,
                    .repetitions = 1};
}

/* Takes `own`. Readers insist on `cpu_time`, which is not measured, so it repeats the real time. */
static void add_entry(const family *shared, const char *aggregate, size_t iterations,
                      double time_ns, json_t *own) {
    json_t *entry = json_pack(
        "{s:s++, s:I, s:i, s:s, s:s, s:I, s:I, s:I, s:f, s:f, s:s, s:s*}", "name", shared->name,
        *aggregate ? "_" : "", aggregate, "family_index", shared->index,
        "per_family_instance_index", 0, "run_name", shared->name, "run_type",
        *aggregate ? "aggregate" : "iteration", "repetitions", (json_int_t)shared->repetitions,
        "threads", shared->threads, "iterations", (json_int_t)iterations, "real_time", time_ns,
        "cpu_time", time_ns, "time_unit", "ns", "label", *shared->label ? shared->label : NULL);
    json_object_update_new(entry, own);
    fputs(shared->list->entry_count++ > 0 ? ",\n    " : "\n    ", shared->list->stream);
    json_dumpf(entry, shared->list->stream, JSON_REAL_PRECISION(DIGITS));
    json_decref(entry);
}

static json_t *with_throughput(json_t *own, double bytes, double time_ns) {
    if (bytes > 0 && time_ns > 0) {
        json_object_set_new(own, "bytes_per_second", json_real(bytes * NS_PER_SECOND / time_ns));
    }
    return own;
}

static void add_aggregate(const family *shared, const char *name, const char *unit, double value,
                          double bytes) {
    json_t *own = json_pack("{s:s, s:s}", "aggregate_name", name, "aggregate_unit", unit);
    add_entry(shared, name, shared->repetitions, value, with_throughput(own, bytes, value));
}

static void add_aggregates(const family *shared, const double *times_ns) {
    size_t count = shared->repetitions;
    pxg_estimate estimate = pxg_trimmed_mean(times_ns, count, 0);
    add_aggregate(shared, "mean", "time", estimate.mean, shared->bytes);
    add_aggregate(shared, "median", "time", pxg_median(times_ns, count), shared->bytes);
    if (count > 1) {
        double deviation_ns = estimate.standard_error * sqrt((double)count);
        add_aggregate(shared, "stddev", "time", deviation_ns, 0);
        add_aggregate(shared, "cv", "percentage", deviation_ns / estimate.mean, 0);
    }
}

static double median_of(const json_t *numbers) {
    pxg_samples samples = pxg_samples_from_json(numbers);
    double median = pxg_samples_median(&samples);
    free(samples.values);
    return median;
}

static void add_rounds(const family *shared, const json_t *rounds) {
    double *times_ns = pxg_alloc(shared->repetitions, sizeof *times_ns);
    for (size_t i = 0; i < shared->repetitions; i++) {
        const json_t *turns = json_array_get(rounds, i);
        json_t *own = json_pack("{s:I}", "repetition_index", (json_int_t)i);
        times_ns[i] = median_of(turns);
        add_entry(shared, "", json_array_size(turns), times_ns[i],
                  with_throughput(own, shared->bytes, times_ns[i]));
    }
    add_aggregates(shared, times_ns);
    free(times_ns);
}

static void add_phase(family_list *list, const json_t *record, const char *phase,
                      const json_t *rounds) {
    if (json_array_size(json_array_get(rounds, 0)) == 0) {
        return;
    }
    bool is_kernel = strcmp(phase, "kernel") == 0;
    char *name = pxg_format("%s%s%s", pxg_json_text(record, "id"), is_kernel ? "" : "/",
                            is_kernel ? "" : phase);
    json_int_t threads = json_integer_value(json_object_get(record, "threads"));
    family shared = family_next(list, name);
    shared.label = pxg_json_text(record, "device");
    shared.threads = threads > 0 ? threads : 1;
    shared.repetitions = json_array_size(rounds);
    shared.bytes = is_kernel ? pxg_json_number(record, "bytes") : 0;
    add_rounds(&shared, rounds);
    free(name);
}

/* Under a name of its own: most readers ignore `error_occurred`, and would take the time of 0 for a
 * great speed-up of the case. */
static void add_error(family_list *list, const char *id, json_t *message) {
    char *name = pxg_format("%s/error", id);
    family shared = family_next(list, name);
    add_entry(&shared, "", 0, 0,
              json_pack("{s:i, s:b, s:O}", "repetition_index", 0, "error_occurred", true,
                        "error_message", message));
    free(name);
}

static void add_case(family_list *list, const json_t *record) {
    const json_t *samples = json_object_get(record, "samples_ns");
    if (pxg_json_is(record, "status", "pass")) {
        for (const char *const *phase = pxg_timed_phases; *phase; phase++) {
            add_phase(list, record, *phase, json_object_get(samples, *phase));
        }
    } else if (pxg_case_failed(record) || pxg_case_failed_as_expected(record)) {
        json_t *reason = pxg_word_reason(record);
        add_error(list, pxg_json_text(record, "id"), reason);
        json_decref(reason);
    }
}

static json_t *describe_context(const json_t *results) {
    const json_t *machine = json_object_get(results, "machine");
    return json_pack(
        "{s:s, s:s, s:s, s:I, s:[], s:i, s:s, s:s, s:s, s:s}", "date",
        pxg_json_text(results, "started"), "host_name", pxg_json_text(machine, "host"),
        "executable", "pixelgate", "num_cpus",
        json_integer_value(json_object_get(machine, "cores")), "caches", "json_schema_version",
        SCHEMA_VERSION, "pixelgate_version", pxg_json_text(results, "pixelgate"),
        "pixelgate_machine", pxg_json_text(machine, "name"), "pixelgate_commit",
        pxg_json_text(results, "commit"), "pixelgate_result", pxg_word_ending(results));
}

void pxg_report_benchmark(FILE *stream, const json_t *results) {
    json_t *printable = pxg_printable(results, NULL);
    const json_t *cases = json_object_get(printable, "cases");
    json_t *context = describe_context(printable);
    fputs("{\n  \"context\": ", stream);
    json_dumpf(context, stream, 0);
    fputs(",\n  \"benchmarks\": [", stream);
    family_list list = {.stream = stream};
    for (size_t i = 0; i < json_array_size(cases); i++) {
        add_case(&list, json_array_get(cases, i));
    }
    json_t *errors = pxg_word_run_errors(printable);
    for (size_t i = 0; i < json_array_size(errors); i++) {
        add_error(&list, "run", json_array_get(errors, i));
    }
    fputs("\n  ]\n}\n", stream);
    json_decref(context);
    json_decref(errors);
    json_decref(printable);
}
