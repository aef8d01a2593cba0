/* The page's heading and its rows. */
#include "reports/html/view.h"

#include "reports/details.h"
#include "reports/facts.h"
#include "reports/fields.h"
#include "reports/table.h"
#include "reports/wording.h"
#include "support/json.h"
#include "support/memory.h"

#include <stdlib.h>
#include <sys/param.h>

/* The cases share a page's samples, but for the gravest failures, which get the most there is. */
enum { PAGE_SAMPLES = 500000, MOST_SAMPLES = 3000, FAVOURED_FAILURES = 100 };

/* The room that a run in a history takes. */
enum { SAMPLES_A_RUN = 8 };

/* NULL when there is nothing to say. */
static json_t *figure(double value, pxg_phrase wording) {
    return *wording.text ? json_pack("[f, s]", value, wording.text) : NULL;
}

json_t *pxg_view_of_times(const json_t *time_ns) {
    json_t *times = json_object();
    const char *phase = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)time_ns, phase, value) {
        double ns = json_number_value(value);
        if (ns > 0) {
            json_object_set_new(times, phase, figure(ns, pxg_word_time(ns)));
        }
    }
    return times;
}

/* Of a case's `speed`, or of one of its phases. */
static json_t *describe_estimate(json_t *speed) {
    double ratio = pxg_json_number(speed, "ratio");
    if (ratio <= 0) {
        return NULL;
    }
    json_t *record = json_pack("{s:O}", "speed", speed);
    json_t *estimate =
        json_pack("{s:s, s:f, s:f, s:f, s:s}", "verdict", pxg_json_text(speed, "verdict"), "ratio",
                  ratio, "low", pxg_json_number(speed, "low"), "high",
                  pxg_json_number(speed, "high"), "text", pxg_word_estimate(record).text);
    json_decref(record);
    return estimate;
}

static json_t *describe_speed(json_t *speed) {
    json_t *estimate = describe_estimate(speed);
    if (!estimate) {
        return NULL;
    }
    json_t *phases = json_object();
    const char *phase = NULL;
    json_t *own = NULL;
    json_object_foreach (json_object_get(speed, "phases"), phase, own) {
        json_object_set_new(phases, phase, describe_estimate(own));
    }
    json_object_update_new(estimate, json_pack("{s:f, s:s, s:o}", "threshold",
                                               pxg_json_number(speed, "threshold"), "method",
                                               pxg_json_text(speed, "method"), "phases", phases));
    return estimate;
}

static json_t *describe_facts(const json_t *printable, const json_t *record) {
    json_t *facts = pxg_facts_of_case(printable, record, true);
    double threads = pxg_json_number(record, "threads");
    const char *isa = pxg_json_text(record, "isa");
    if (threads > 0) {
        pxg_facts_add(facts, "prose", "threads",
                      json_sprintf("%.0f%s%s", threads, *isa ? ", " : "", isa));
    }
    pxg_facts_add(facts, "prose", "departure",
                  json_string(pxg_json_text(json_object_get(record, "departure"), "how")));
    pxg_facts_add(facts, "prose", "events",
                  json_string(pxg_word_events(pxg_json_text(record, "events"))));
    return facts;
}

static json_t *describe_row(const json_t *printable, const json_t *record) {
    static const char *const tones[] = {[PXG_INK_PLAIN] = "plain",
                                        [PXG_INK_GOOD] = "good",
                                        [PXG_INK_DOUBT] = "doubt",
                                        [PXG_INK_BAD] = "bad"};
    double kernel_ns = MAX(pxg_case_time_ns(record, "kernel"), 1);
    return json_pack(
        "{s:s, s:s, s:s, s:s, s:o, s:o*, s:o*, s:o*, s:o*, s:o}", "id", pxg_json_text(record, "id"),
        "target", pxg_json_text(record, "target"), "result", pxg_word_result(record), "tone",
        tones[pxg_table_ink(record)], "times",
        pxg_view_of_times(json_object_get(record, "time_ns")), "throughput",
        figure(pxg_json_number(record, "bytes") / kernel_ns, pxg_word_throughput(record)),
        "arithmetic",
        figure(pxg_json_number(record, "flops") / kernel_ns, pxg_word_arithmetic(record)),
        "speedup", figure(pxg_json_number(record, "speedup"), pxg_word_speedup(record)), "speed",
        describe_speed(json_object_get(record, "speed")), "facts",
        describe_facts(printable, record));
}

static size_t count_samples(const json_t *rounds) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(rounds); i++) {
        count += json_array_size(json_array_get(rounds, i));
    }
    return count;
}

static json_t *thin_rounds(const json_t *rounds, size_t stride) {
    json_t *thinned = json_array();
    for (size_t i = 0; i < json_array_size(rounds); i++) {
        const json_t *round = json_array_get(rounds, i);
        json_t *kept = json_array();
        for (size_t at = 0; at < json_array_size(round); at += stride) {
            json_array_append(kept, json_array_get(round, at));
        }
        json_array_append_new(thinned, kept);
    }
    return thinned;
}

static void add_samples(json_t *row, const json_t *record, size_t share) {
    const json_t *samples = json_object_get(record, "samples_ns");
    const json_t *warmup = json_object_get(record, "warmup_ns");
    size_t count = count_samples(warmup);
    for (const char *const *phase = pxg_timed_phases; *phase; phase++) {
        count += count_samples(json_object_get(samples, *phase));
    }
    if (count == 0) {
        return;
    }
    size_t stride = (count - 1) / share + 1;
    json_t *phases = json_object();
    for (const char *const *phase = pxg_timed_phases; *phase; phase++) {
        const json_t *rounds = json_object_get(samples, *phase);
        if (count_samples(rounds) > 0) {
            json_object_set_new(phases, *phase, thin_rounds(rounds, stride));
        }
    }
    json_object_set_new(row, "samples",
                        json_pack("{s:I, s:o, s:o}", "stride", (json_int_t)stride, "warmup",
                                  thin_rounds(warmup, stride), "phases", phases));
}

static void add_history(json_t *row, const json_t *history, size_t most_runs) {
    const json_t *ratios = json_object_get(history, "ratio");
    const json_t *values = ratios ? ratios : json_object_get(history, "kernel_ns");
    size_t count = json_array_size(values);
    if (count == 0) {
        return;
    }
    json_t *points = json_array();
    for (size_t i = count - MIN(count, most_runs); i < count; i++) {
        double value = json_number_value(json_array_get(values, i));
        const char *run = pxg_field_sentence(history, "runs", i);
        pxg_phrase text = ratios ? pxg_word_amount(value, "x") : pxg_word_time(value);
        json_array_append_new(points, json_pack("{s:I, s:f, s:s, s:s}", "x", (json_int_t)i, "y",
                                                value, "at", run ? run : "", "text", text.text));
    }
    json_object_set_new(row, "history",
                        json_pack("{s:s, s:s, s:[{s:s, s:o}], s:o}", "kind",
                                  ratios ? "ratios" : "times", "title", "History", "series", "name",
                                  ratios ? "kernel, over the first baseline" : "kernel", "points",
                                  points, "notes", pxg_field_sentences(history, "changes")));
}

static json_t *describe_origin(const json_t *printable) {
    static const struct {
        const char *parent;
        const char *key;
        const char *label;
    } rows[] = {{"machine", "name", "machine"},
                {"machine", "cpu", "processor"},
                {NULL, "commit", "commit"},
                {NULL, "started", "started"},
                {NULL, "baseline", "baseline"}};
    json_t *facts = json_array();
    for (size_t i = 0; i < PXG_COUNT(rows); i++) {
        pxg_facts_add(facts, "prose", rows[i].label,
                      json_incref(pxg_field_within(printable, rows[i].parent, rows[i].key)));
    }
    return facts;
}

json_t *pxg_view_of_text(const json_t *printable, void (*print)(const pxg_page *page)) {
    pxg_capture capture;
    print(&(pxg_page){.stream = pxg_capture_begin(&capture), .results = printable});
    char *text = pxg_capture_end(&capture);
    json_t *printed = pxg_json_string(text);
    free(text);
    return printed;
}

json_t *pxg_view_of_run(const json_t *printable) {
    const json_t *cases = json_object_get(printable, "cases");
    json_t *view = json_pack(
        "{s:s, s:s, s:b, s:s, s:s, s:o, s:o, s:o, s:o, s:o, s:o}", "version",
        pxg_json_text(printable, "pixelgate"), "command", pxg_json_text(printable, "command"),
        "passed", pxg_run_passed(printable), "ending", pxg_word_ending(printable), "exit",
        pxg_word_exit(printable).text, "tally", pxg_word_tally(printable), "origin",
        describe_origin(printable), "errors", pxg_word_run_errors(printable), "notes",
        pxg_field_sentences(printable, "notes"), "remarks",
        pxg_view_of_text(printable, pxg_details_of_remarks), "comparison",
        pxg_facts_of_comparison(printable));
    json_object_update_new(
        view, json_pack("{s:o, s:o, s:o}", "explanations",
                        pxg_view_of_explanations(json_object_get(printable, "explanations")),
                        "sizes", pxg_view_of_sizes(cases), "threads", pxg_view_of_threads(cases)));
    return view;
}

/* Failures come first, also in line for what a page has only so much of. */
void pxg_view_print_rows(FILE *stream, const json_t *results, const json_t *printable,
                         void (*print)(FILE *stream, const json_t *row)) {
    const json_t *cases = json_object_get(printable, "cases");
    size_t count = json_array_size(cases);
    size_t share = MAX(MIN(PAGE_SAMPLES / MAX(count, 1), MOST_SAMPLES), 1);
    pxg_picture_budget budget = pxg_picture_budget_of_page();
    size_t printed = 0;
    for (pxg_gravity gravity = PXG_GRAVITY_WRONG; gravity <= PXG_GRAVITY_NONE; gravity++) {
        for (size_t i = 0; i < count; i++) {
            const json_t *record = json_array_get(cases, i);
            if (pxg_case_gravity(record) != gravity) {
                continue;
            }
            bool favoured = pxg_case_failed(record) && printed < FAVOURED_FAILURES;
            size_t own_share = favoured ? MOST_SAMPLES : share;
            const json_t *raw = json_array_get(json_object_get(results, "cases"), i);
            json_t *row = describe_row(printable, record);
            add_samples(row, record, own_share);
            add_history(row, json_object_get(record, "history"), MAX(own_share / SAMPLES_A_RUN, 2));
            json_object_set_new(row, "pictures", pxg_view_of_pictures(results, raw, &budget));
            fputs(printed++ > 0 ? "," : "", stream);
            print(stream, row);
            json_decref(row);
        }
    }
}
