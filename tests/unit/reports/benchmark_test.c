#include "render.h"

#include "reports/fields.h"

/* A new object that lists the entries under each name. */
static json_t *entries_by_name(const json_t *results) {
    json_auto_t *document = json_loads(as_written(pxg_report_benchmark, results), 0, NULL);
    ck_assert_ptr_nonnull(document);
    return pxg_group_by(json_object_get(document, "benchmarks"), "name");
}

static const json_t *entry(const json_t *entries, const char *name, size_t index) {
    const json_t *found = json_array_get(json_object_get(entries, name), index);
    ck_assert_msg(found != NULL, "there is no entry %zu of %s", index, name);
    return found;
}

static double time_of(const json_t *entries, const char *name, size_t index) {
    return pxg_json_number(entry(entries, name, index), "real_time");
}

START_TEST(rounds_are_repetitions) {
    json_auto_t *results =
        parse("{'exit': 0, 'cases': [{'id': 'a', 'status': 'pass', 'bytes': 600, 'samples_ns': "
              "{'kernel': [[300, 900, 290], [310], [330, 370]], 'upload': [[7]]}}]}");
    json_auto_t *entries = entries_by_name(results);
    ck_assert_uint_eq(json_array_size(json_object_get(entries, "a")), 3);
    ck_assert_double_eq(time_of(entries, "a", 0), 300);
    ck_assert_double_eq(time_of(entries, "a", 2), 350);
    ck_assert_double_eq(pxg_json_number(entry(entries, "a", 2), "repetition_index"), 2);
    ck_assert_double_eq(pxg_json_number(entry(entries, "a", 0), "bytes_per_second"), 2e9);
    ck_assert_double_eq(time_of(entries, "a_mean", 0), 320);
    ck_assert_double_eq(time_of(entries, "a_median", 0), 310);
    ck_assert_double_eq_tol(time_of(entries, "a_stddev", 0), 26.4575, 1e-4);
    ck_assert_double_eq_tol(time_of(entries, "a_cv", 0), 0.08268, 1e-5);
    ck_assert_double_eq(time_of(entries, "a/upload_median", 0), 7);
    ck_assert_ptr_null(json_object_get(entry(entries, "a/upload", 0), "bytes_per_second"));
    ck_assert_ptr_null(json_object_get(entries, "a/upload_stddev"));
    ck_assert_uint_eq(json_object_size(entries), 8);
}
END_TEST

START_TEST(failures_are_errors_and_never_times) {
    json_auto_t *results = night();
    json_auto_t *entries = entries_by_name(results);
    const json_t *crash = entry(entries, "thumbnail/549x412x3-u8/opencl.nvidia.gpu.0/error", 0);
    ck_assert(json_is_true(json_object_get(crash, "error_occurred")));
    ck_assert_str_eq(pxg_json_text(crash, "error_message"), "the worker was killed by SIGSEGV");
    ck_assert_str_eq(pxg_json_text(entry(entries, "run/error", 0), "error_message"),
                     "no device matches opencl:radeon");
    const char *text = as_written(pxg_report_benchmark, results);
    assert_count(text, "error_occurred", 3);
    assert_lacks(text, "opencl.nvidia.gpu.0\"");
    assert_lacks(text, "huge/");
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_test(tests, rounds_are_repetitions);
    tcase_add_test(tests, failures_are_errors_and_never_times);
}
