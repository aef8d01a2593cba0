#include "unit.h"

#include "fixture.h"
#include "store/history.h"
#include "support/json.h"
#include "support/memory.h"

#include <string.h>
#include <unistd.h>

#define PATH "nights/history.jsonl"
#define LINE(cases) "{\"format\":1,\"time\":\"2030\",\"machine\":\"box\",\"cases\":" cases "}"

static pxg_error error;

static pxg_status append_results(json_t *results) {
    json_t *record = pxg_history_record(results);
    pxg_status status = pxg_history_append(PATH, record, &error);
    json_decref(record);
    json_decref(results);
    return status;
}

/* A run of the case `a` that took as many nanoseconds as its day's number. */
static pxg_status append(int day, const char *machine, const char *fingerprint) {
    return append_results(pxg_test_json(
        "{'started': '2031-01-%02d', 'machine': {'name': '%s'}, 'commit': null, 'cases': [{'id': "
        "'a', 'status': 'pass', 'fingerprint': '%s', 'driver': 'é', 'time_ns': {'kernel': %d}, "
        "'speed': null}]}",
        day, machine, fingerprint, day));
}

static void expect_records(size_t count) {
    json_t *history = pxg_history_load(PATH, &error);
    ck_assert_msg(history != NULL, "%s", error.message);
    ck_assert_uint_eq(json_array_size(history), count);
    json_decref(history);
}

START_TEST(a_record_holds_the_timed_cases_that_passed) {
    expect_records(0);
    json_t *results = pxg_test_json(
        "{'pixelgate': '1.2', 'command': 'run', 'started': 'T', 'commit': 'abc', "
        "'machine': {'name': 'box', 'cores': 2}, 'cases': ["
        "{'id': 'a', 'status': 'pass', 'fingerprint': 'f', 'driver': '3.1', 'time_ns': "
        "{'kernel': 8400, 'upload': 0}, 'speed': {'baseline': 'B', 'phases': {'kernel': "
        "{'verdict': 'same', 'method': 'replay', 'ratio': 1.004, 'log_ratios': [0]}}}},"
        "{'id': 'wrong', 'status': 'wrong', 'time_ns': {'kernel': 5}},"
        "{'id': 'checked', 'status': 'pass', 'time_ns': {'kernel': 0, 'build': 9}}]}");
    ck_assert_int_eq(append_results(results), PXG_OK);
    pxg_test_expect_file(
        PATH, "{\"format\":1,\"time\":\"T\",\"machine\":\"box\",\"commit\":\"abc\",\"pixelgate\":"
              "\"1.2\",\"command\":\"run\",\"cases\":{\"a\":{\"fingerprint\":\"f\",\"driver\":"
              "\"3.1\",\"time_ns\":{\"kernel\":8400},\"baseline\":\"B\",\"speed\":{\"kernel\":"
              "{\"verdict\":\"same\",\"method\":\"replay\",\"ratio\":1.004}}}}}\n");
}
END_TEST

START_TEST(nights_are_the_latest_of_one_machine_and_fingerprint) {
    const int days[] = {1, 4, 2, 3};
    for (size_t i = 0; i < PXG_COUNT(days); i++) {
        ck_assert_int_eq(append(days[i], "box", "f"), PXG_OK);
    }
    ck_assert_int_eq(append(5, "other", "f"), PXG_OK);
    ck_assert_int_eq(append(6, "box", "other"), PXG_OK);
    json_t *history = pxg_history_load(PATH, &error);
    double nights_ns[9];
    ck_assert_uint_eq(pxg_history_nights(history, "box", "a", "f", "kernel", nights_ns, 3), 3);
    ck_assert(nights_ns[0] == 2 && nights_ns[1] == 3 && nights_ns[2] == 4);
    ck_assert_uint_eq(pxg_history_nights(history, "box", "a", "f", "kernel", nights_ns, 9), 4);
    ck_assert(nights_ns[0] == 1 && nights_ns[3] == 4);
    ck_assert_uint_eq(pxg_history_nights(history, "box", "a", "f", "upload", nights_ns, 9), 0);
    ck_assert_uint_eq(pxg_history_nights(history, "box", "b", "f", "kernel", nights_ns, 9), 0);
    json_decref(history);
}
END_TEST

START_TEST(a_line_torn_at_any_byte_is_healed) {
    enum { ZEROS = 64 };
    ck_assert_int_eq(append(1, "box", "f"), PXG_OK);
    char *line = pxg_test_read(PATH);
    size_t length = strlen(line);
    for (size_t kept = 0; kept < length; kept++) {
        char *torn = pxg_format("%s%.*s", line, (int)kept, line);
        pxg_test_write(PATH, torn);
        ck_assert_int_eq(truncate(PATH, (off_t)(length + kept) + _i * ZEROS), 0);
        bool whole = kept == length - 1;
        expect_records(1 + whole);
        ck_assert_int_eq(append(1, "box", "f"), PXG_OK);
        char *healed = pxg_format("%s%s%s", line, line, whole ? line : "");
        pxg_test_expect_file(PATH, healed);
        free(healed);
        free(torn);
    }
    free(line);
}
END_TEST

START_TEST(a_file_as_windows_saves_it_loads) {
    pxg_test_write(PATH, "\xEF\xBB\xBF" LINE("{}") "\r\n\r\n" LINE("{}") "\r\n ");
    expect_records(2);
    ck_assert_int_eq(append(1, "box", "f"), PXG_OK);
    expect_records(3);
}
END_TEST

static const char *const refused[][2] = {
    {"somebody's notes, with no newline", PATH ":1: damaged history"},
    {"{\n  \"format\": 1,\n  \"cases\": []\n}\n", PATH ":1: damaged history"},
    {LINE("{}") "\n<<<<<<< HEAD\n" LINE("{}") "\n", PATH ":2: damaged history"},
    {"{\"format\":1,\"ti\n" LINE("{}") "\n", PATH ":1: damaged history"},
    {LINE("{}") "\r" LINE("{}") "\r", PATH ":1: damaged history: a line feed must follow"},
    {LINE("{}") LINE("{}"), PATH ":1: damaged history: a line feed must follow"},
    {"{\"time\":\"2030\"}\n", "no format number"},
    {LINE("{}") "\n{\"format\":2}", PATH ":2: this history has format 2"},
    {LINE("[]"), "`cases` must be an object"},
    {LINE("{\"a\":{\"time_ns\":{\"kernel\":\"5\"}}}"), "`time_ns` of a"},
    {LINE("{\"a\":{\"time_ns\":{},\"speed\":{\"kernel\":{\"ratio\":\"1\"}}}}"), "`speed` of a"},
};

START_TEST(damaged_and_newer_files_are_refused_by_name_and_kept) {
    pxg_test_write(PATH, refused[_i][0]);
    ck_assert_ptr_null(pxg_history_load(PATH, &error));
    ck_assert_contains(error.message, refused[_i][1]);
    ck_assert_int_eq(append(1, "box", "f"), PXG_FAILED);
    pxg_test_expect_file(PATH, refused[_i][0]);
}
END_TEST

enum { WRITERS = 6, TURNS = 20 };

/* Each line takes several writes. */
static void append_long_lines(int writer) {
    char *commit = pxg_format("%020000d", writer);
    for (int turn = 0; turn < TURNS; turn++) {
        ck_assert_int_eq(append_results(json_pack("{s:s}", "commit", commit)), PXG_OK);
    }
    free(commit);
}

START_TEST(concurrent_writers_lose_nothing) {
    pxg_test_at_once(WRITERS, append_long_lines);
    expect_records(WRITERS * TURNS);
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_test(tests, a_record_holds_the_timed_cases_that_passed);
    tcase_add_test(tests, nights_are_the_latest_of_one_machine_and_fingerprint);
    tcase_add_loop_test(tests, a_line_torn_at_any_byte_is_healed, 0, 2);
    tcase_add_test(tests, a_file_as_windows_saves_it_loads);
    tcase_add_loop_test(tests, damaged_and_newer_files_are_refused_by_name_and_kept, 0,
                        PXG_COUNT(refused));
    tcase_add_test(tests, concurrent_writers_lose_nothing);
}
