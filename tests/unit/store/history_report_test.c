#include "unit.h"

#include "fixture.h"
#include "store/annotate.h"
#include "store/history_report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DAYS = 20 };

/* What is left out has a default; without a ratio there is no verdict. */
typedef struct {
    const char *machine;
    const char *id;
    const char *fingerprint;
    const char *driver;
    const char *baseline;
    const char *method;
    double kernel_ns;
    double upload_ns;
    double ratio;
} run;

static json_t *history;
static char *printed;
static int columns = 80;

static const char *or_else(const char *text, const char *fallback) {
    return text ? text : fallback;
}

/* A record of one case, as under ctest. */
static void add(int day, run night) {
    const char *method = or_else(night.method, "replay");
    const char *verdict = fabs(night.ratio - 1) < 0.05 ? "same" : "slower";
    history = history ? history : json_array();
    json_array_append_new(
        history,
        pxg_test_json("{'time': '2031-01-%02dT02:00:00Z', 'commit': 'c%d', 'machine': '%s', "
                      "'cases': {'%s': {'fingerprint': '%s', 'driver': '%s', 'baseline': '%s', "
                      "'time_ns': {'kernel': %f, 'upload': %f}, 'speed': {'kernel': "
                      "{'method': '%s', 'verdict': '%s', 'ratio': %f}}}}}",
                      day, day, or_else(night.machine, "box"), or_else(night.id, "blur"),
                      or_else(night.fingerprint, "f"), or_else(night.driver, "3.1"),
                      or_else(night.baseline, "first"), night.kernel_ns, night.upload_ns, method,
                      night.method ? "inconclusive" : verdict, night.ratio));
}

static void print(const char *filter) {
    free(printed);
    size_t bytes = 0;
    FILE *stream = open_memstream(&printed, &bytes);
    pxg_history_print(stream, history, &filter, filter != NULL, columns);
    ck_assert_int_eq(fclose(stream), 0);
}

/* A shared machine, whose speed halves for a week. */
static double drifting_ns(int day) {
    return day >= 5 && day < 12 ? 2e6 : 1e6;
}

START_TEST(a_step_names_its_night_commits_and_driver) {
    for (int day = 1; day <= 8; day++) {
        add(day, (run){.id = "copy", .kernel_ns = day == 3 ? 900 : 450});
        add(day, (run){.kernel_ns = day < 6 ? 50000 : 60000, .driver = day < 6 ? "3.1" : "7.1"});
    }
    add(9, (run){.machine = "arm", .kernel_ns = 2.5e9});
    print(NULL);
    ck_assert_str_eq(printed,
                     "arm\n"
                     "  blur  ▁                     2.50 s  -> 2.50 s   1 run\n"
                     "box\n"
                     "  blur  ▁▁▁▁▁███              50.0 us -> 60.0 us  8 runs\n"
                     "    kernel step +20.0% on 2031-01-06 at c6; last good 2031-01-05 at c5; "
                     "driver 3.1 -> 7.1\n"
                     "  copy  ▁▁█▁▁▁▁▁               450 ns ->  450 ns  8 runs\n"
                     "3 cases, 1 with a step or creep\n");
    print("c*");
    ck_assert_contains(printed, "1 case, 0 with");
    print("none");
    ck_assert_str_eq(printed, "The history holds no timed case that matches the filter.\n");
}
END_TEST

START_TEST(ids_that_would_wrap_a_row_get_lines_of_their_own) {
    add(1, (run){.id = "blur/549x412x3-u8/openmp", .kernel_ns = 450});
    print(NULL);
    ck_assert_contains(printed, "box\n  blur/549x412x3-u8/openmp\n"
                                "    ▁                      450 ns ->  450 ns  1 run\n");
    columns = 120;
    print(NULL);
    ck_assert_contains(printed, "/openmp  ▁ ");
}
END_TEST

START_TEST(replay_ratios_see_through_drift) {
    for (int day = 1; day <= DAYS; day++) {
        double ratio = day < 15 ? 1 : 1.1;
        add(day, (run){.kernel_ns = drifting_ns(day) * ratio, .ratio = ratio});
    }
    print(NULL);
    ck_assert_contains(printed,
                       "20 runs, 20 by ratio\n    kernel step +10.0% on 2031-01-15 at c15; "
                       "last good 2031-01-14 at c14\n1 case");
}
END_TEST

START_TEST(recording_again_does_not_undo_a_step) {
    for (int day = 1; day <= DAYS; day++) {
        add(day, (run){.kernel_ns = drifting_ns(day),
                       .ratio = day == 10 ? 1.2 : 1,
                       .baseline = day <= 10 ? "first" : "second"});
    }
    print(NULL);
    ck_assert_contains(printed, "ratio\n    kernel step +20.0% on 2031-01-10 at c10; "
                                "last good 2031-01-09 at c9\n1 case");
}
END_TEST

START_TEST(creep_shows_across_baselines) {
    for (int day = 1; day <= DAYS; day++) {
        add(day, (run){.kernel_ns = drifting_ns(day),
                       .ratio = pow(1.01, day <= 10 ? day : day - 10),
                       .baseline = day <= 10 ? "first" : "second"});
    }
    print(NULL);
    ck_assert_contains(printed,
                       "kernel creep +20.8% from 2031-01-01 at c1 to 2031-01-20 at c20\n1 case");
}
END_TEST

START_TEST(a_driver_step_that_replay_shares_is_found_in_the_times) {
    for (int day = 1; day <= DAYS; day++) {
        bool old = day < 15;
        add(day, (run){.kernel_ns = old ? 1e6 : 1.7e6,
                       .ratio = old ? 1 : 1.7,
                       .method = old ? NULL : "stored",
                       .driver = old ? "3.1" : "7.1"});
        add(day, (run){.id = "both",
                       .kernel_ns = old ? 1e6 : 2e6,
                       .ratio = old ? 1 : 2,
                       .driver = old ? "3.1" : "7.1"});
    }
    print("blur");
    ck_assert_contains(printed, "14 by ratio\n    kernel step +70.0% on 2031-01-15");
    print("both");
    ck_assert_contains(printed, "ratio\n    kernel step +100.0% on 2031-01-15 at c15; last good "
                                "2031-01-14 at c14; driver 3.1 -> 7.1\n1 case");
}
END_TEST

START_TEST(transfers_have_steps_of_their_own) {
    for (int day = 1; day <= DAYS; day++) {
        add(day, (run){.kernel_ns = 1e6, .upload_ns = day < 8 ? 4e6 : 1e6});
    }
    print(NULL);
    ck_assert_contains(printed, "runs\n    upload step -75.0% on 2031-01-08 at c8; last slow");
}
END_TEST

START_TEST(another_workload_is_no_step) {
    for (int day = 1; day <= DAYS; day++) {
        add(day, (run){.kernel_ns = day < 8 ? 1e6 : 4e6, .fingerprint = day < 8 ? "old" : "new"});
    }
    print(NULL);
    ck_assert_contains(printed, "4.00 ms -> 4.00 ms  13 runs\n    left out: 7 of 20 runs");
}
END_TEST

START_TEST(control_characters_do_not_reach_the_terminal) {
    add(1, (run){.id = "a\\u001b[2J\\n", .kernel_ns = 1});
    print(NULL);
    ck_assert_contains(printed, "  a?[2J?  ");
}
END_TEST

/* A new reference: the `history` that the case `blur` of the machine `box` gets, or NULL. */
static json_t *annotation(void) {
    json_t *results = pxg_test_json(
        "{'machine': {'name': 'box'}, 'cases': [{'id': 'blur', 'fingerprint': 'f'}]}");
    pxg_history_annotate(history, results);
    json_t *record = json_array_get(json_object_get(results, "cases"), 0);
    json_t *own = json_incref(json_object_get(record, "history"));
    json_decref(results);
    return own;
}

START_TEST(results_get_the_runs_that_compare_and_their_changes) {
    add(1, (run){.kernel_ns = 50});
    add(2, (run){.kernel_ns = 900, .machine = "arm"});
    add(2, (run){.kernel_ns = 900, .fingerprint = "other"});
    ck_assert_ptr_null(annotation());
    for (int day = 3; day <= 7; day++) {
        add(day, (run){.kernel_ns = day < 6 ? 50 : 100});
    }
    json_t *expected = pxg_test_json(
        "{'runs': ['2031-01-01 at c1', '2031-01-03 at c3', '2031-01-04 at c4', '2031-01-05 at c5', "
        "'2031-01-06 at c6', '2031-01-07 at c7'], 'kernel_ns': [50, 50, 50, 50, 100, 100], "
        "'changes': ['kernel step +100.0%% on 2031-01-06 at c6; last good 2031-01-05 at c5']}");
    json_t *found = annotation();
    ck_assert(json_equal(found, expected));
    json_decref(found);
    json_decref(expected);
}
END_TEST

START_TEST(results_get_the_latest_thirty_ratios_of_a_replayed_case) {
    for (int day = 1; day <= 31; day++) {
        add(day, (run){.kernel_ns = drifting_ns(day), .ratio = day == 2 ? 1.01 : 1});
    }
    json_t *found = annotation();
    const json_t *ratios = json_object_get(found, "ratio");
    ck_assert_uint_eq(json_array_size(ratios), 30);
    ck_assert_double_eq(json_number_value(json_array_get(ratios, 0)), 1.01);
    ck_assert_uint_eq(json_array_size(json_object_get(found, "changes")), 0);
    json_decref(found);
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_test(tests, a_step_names_its_night_commits_and_driver);
    tcase_add_test(tests, ids_that_would_wrap_a_row_get_lines_of_their_own);
    tcase_add_test(tests, replay_ratios_see_through_drift);
    tcase_add_test(tests, recording_again_does_not_undo_a_step);
    tcase_add_test(tests, creep_shows_across_baselines);
    tcase_add_test(tests, a_driver_step_that_replay_shares_is_found_in_the_times);
    tcase_add_test(tests, transfers_have_steps_of_their_own);
    tcase_add_test(tests, another_workload_is_no_step);
    tcase_add_test(tests, control_characters_do_not_reach_the_terminal);
    tcase_add_test(tests, results_get_the_runs_that_compare_and_their_changes);
    tcase_add_test(tests, results_get_the_latest_thirty_ratios_of_a_replayed_case);
}
