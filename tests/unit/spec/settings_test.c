#include "fixture.h"
#include "spec/keys.h"
#include "support/file.h"
#include "support/hash.h"
#include "support/memory.h"

static const char every_key[] =
    "{name: n, operation: blur, size: 5x4, channels: 2, type: u16,"
    " params: {sigma: 0.12345678901234567}, input: checker, seed: 8999999999999999999,"
    " backends: opencl:gpu, allow_absent: true, threads: 2, isa: avx2, memory: host_ptr, variant: "
    "plain,"
    " row_padding: 3, offset: 1, guards: false, cache: cold, local_size: 16x4, build_options: "
    "-DA=1,"
    " tolerance: {abs: 1, rel: 0.33333333333333331, ulp: 4}, warmup: 0, iterations: 7, rounds: 3,"
    " golden: a.pgm, kernel: {source: a.cl, entry: a, args: [output, pitch, offset]},"
    " soak: 9, threshold: 7.1%, gate: [build, kernel], timeout: 70.1ms}";

START_TEST(every_key_survives_json) {
    pxg_test_write("a.pgm", "P2 1 1 255 0\n");
    pxg_test_write("a.cl", "");
    const pxg_settings *first = &test_load(every_key)->workloads->settings;
    json_t *written = pxg_settings_to_json(first, PXG_KEYS_ALL);
    /* `packs` is spent by then, and `steps` rules out `operation`. */
    ck_assert_uint_eq(json_object_size(written), pxg_key_count - 2);
    json_t *loaded = test_round_trip(written);
    pxg_settings read = {0};
    pxg_error error;
    ck_assert_int_eq(pxg_settings_from_json(loaded, PXG_KEYS_ALL, &read, &error), PXG_OK);
    json_t *again = pxg_settings_to_json(&read, PXG_KEYS_ALL);
    ck_assert_str_eq(pxg_hash_json(again).text, pxg_hash_json(written).text);

    ck_assert(read.shape.width == 5 && read.shape.height == 4 && read.shape.type == PXG_U16);
    ck_assert(read.seed == 8999999999999999999 && read.options.isa == PXG_ISA_AVX2);
    ck_assert(read.options.memory == PXG_MEMORY_HOST_PTR &&
              read.options.variant == PXG_VARIANT_PLAIN);
    ck_assert(read.options.local_size[0] == 16 && read.options.local_size[1] == 4);
    ck_assert(read.row_padding == 3 && read.offset == 1 && !read.guards);
    ck_assert(read.tolerance.stated && read.tolerance.bias == -1 && read.tolerance.bound.ulps == 4);
    ck_assert(read.tolerance.bound.relative == first->tolerance.bound.relative);
    ck_assert(read.threshold == 0.071 && read.timeout_s == 0.0701);
    ck_assert_uint_eq(read.gate, PXG_BIT(PXG_PHASE_KERNEL) | PXG_BIT(PXG_PHASE_BUILD));
    json_decref(again);
    json_decref(loaded);
    json_decref(written);
}
END_TEST

START_TEST(defaults_are_left_out_of_json) {
    const pxg_suite *suite = test_load("{operation: blur, size: 5x4, seed: 1, threads: all, "
                                       "threshold: 5.0%, tolerance: {abs: 0}}");
    json_t *written = pxg_settings_to_json(&suite->workloads->settings, PXG_KEYS_ALL);
    char *text = json_dumps(written, JSON_COMPACT);
    ck_assert_str_eq(
        text,
        "{\"name\":\"blur\",\"operation\":\"blur\",\"size\":\"5x4\",\"channels\":3,\"type\":\"u8\","
        "\"params\":{\"ksize\":3,\"sigma\":1.5},\"tolerance\":{\"abs\":0.0}}");
    free(text);
    json_decref(written);
}
END_TEST

START_TEST(reading_json_sets_only_its_groups) {
    pxg_settings settings = {.options = {.threads = 4, .local_size = {8, 8}}};
    json_t *object = json_pack("{ss si}", "build_options", "-w", "threads", 2);
    pxg_error error;
    ck_assert_int_eq(pxg_settings_from_json(object, PXG_KEYS_LAUNCH, &settings, &error), PXG_OK);
    ck_assert(settings.options.threads == 4 && settings.options.local_size[0] == 0);
    ck_assert_str_eq(settings.options.build_options, "-w");
    json_object_set_new(object, "memory", json_string("shared"));
    ck_assert_int_eq(pxg_settings_from_json(object, PXG_KEYS_ALL, &settings, &error), PXG_FAILED);
    ck_assert_contains(error.message, "unknown memory \"shared\"");
    json_decref(object);
    object = json_pack("{si}", "lanes", 2);
    ck_assert_int_eq(pxg_settings_from_json(object, PXG_KEYS_ALL, &settings, &error), PXG_FAILED);
    ck_assert_contains(error.message, "unknown key \"lanes\"");
    json_decref(object);
}
END_TEST

START_TEST(parameters_go_by_name) {
    pxg_settings settings = {
        .operation = "blur", .shape = {4, 4, 1, PXG_U8}, .params = json_pack("{sf}", "sigma", 2.5)};
    const pxg_operation *operation = NULL;
    pxg_problem problem;
    pxg_error error;
    ck_assert_int_eq(pxg_problem_read(&test_pack, &settings, &operation, &problem, &error), PXG_OK);
    ck_assert(problem.params[0].number == 3 && problem.params[1].number == 2.5);
    json_object_set_new(settings.params, "ksize", json_integer(65));
    ck_assert_int_eq(pxg_problem_read(&test_pack, &settings, &operation, &problem, &error),
                     PXG_FAILED);
    ck_assert_contains(error.message, "from 3 to 63");
    settings.operation = "scale";
    ck_assert_int_eq(pxg_problem_read(&test_pack, &settings, &operation, &problem, &error),
                     PXG_FAILED);
    ck_assert_contains(error.message, "unknown scale parameter \"sigma\"");
    json_decref(settings.params);
}
END_TEST

START_TEST(help_lists_keys_and_operations) {
    FILE *stream = test_capture();
    pxg_error error;
    pxg_keys_print(stream);
    ck_assert_int_eq(pxg_catalog_print(&test_catalog, stream, &error), PXG_OK);
    const char *help = test_captured(stream);
    ck_assert_contains(help, "tuned, plain (default: tuned)");
    ck_assert_contains(help, "type: u8 (default: u8); channels: 3, 4 (default: 4)");
    ck_assert_contains(help, "filter: weights [nearest, box; default: nearest]");
}
END_TEST

START_TEST(each_key_has_a_valid_default_and_a_row_in_the_manual) {
    pxg_error error;
    size_t bytes = 0;
    char *manual = pxg_file_read(PXG_SOURCE_DIR "/docs/specs.md", SIZE_MAX, &bytes, &error);
    ck_assert_ptr_nonnull(manual);
    for (const pxg_key *key = pxg_keys; key < pxg_keys + pxg_key_count; key++) {
        char *row = pxg_format("| `%s` |", key->name);
        ck_assert_msg(strstr(manual, row), "docs/specs.md lacks %s", key->name);
        free(row);
        json_t *value = pxg_key_default(key);
        pxg_field field;
        ck_assert_msg(!value || pxg_field_parse(key, value, &field, &error) == PXG_OK, "%s",
                      error.message);
        json_decref(value);
    }
    free(manual);
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_test(tests, every_key_survives_json);
    tcase_add_test(tests, defaults_are_left_out_of_json);
    tcase_add_test(tests, reading_json_sets_only_its_groups);
    tcase_add_test(tests, parameters_go_by_name);
    tcase_add_test(tests, help_lists_keys_and_operations);
    tcase_add_test(tests, each_key_has_a_valid_default_and_a_row_in_the_manual);
}
