#include "fixture.h"
#include "spec/sweep.h"
#include "support/file.h"
#include "support/memory.h"

#include <unistd.h>

static const char photo[] = "P5 2 3 255\nabcdef";

/* A line for each workload: its id on a backend that honours every key. */
static const char *ids(const pxg_suite *suite) {
    FILE *stream = test_capture();
    for (size_t i = 0; i < suite->workload_count; i++) {
        char *prefix = pxg_workload_prefix(&suite->workloads[i], 0);
        fprintf(stream, "%s\n", prefix);
        free(prefix);
    }
    return test_captured(stream);
}

static void expect_ids(const pxg_suite *suite, const char *expected) {
    const char *actual = ids(suite);
    ck_assert_str_eq(actual, expected);
}

START_TEST(an_operation_and_a_size_are_a_whole_spec) {
    const pxg_suite *suite = test_load("\noperation: scale\nsize: 5x1\n");
    ck_assert_uint_eq(suite->workload_count, 1);
    const pxg_workload *workload = suite->workloads;
    const pxg_settings *settings = &workload->settings;
    ck_assert_str_eq(settings->name, "scale");
    ck_assert_str_eq(json_string_value(json_object_get(settings->params, "to")), "3x1");
    ck_assert_str_eq(settings->input, "noise");
    ck_assert(settings->warmup == PXG_AUTO && settings->iterations == PXG_AUTO &&
              settings->rounds == PXG_AUTO);
    ck_assert(settings->options.threads == 0 && settings->options.isa == PXG_ISA_COUNT);
    ck_assert_str_eq(settings->options.build_options, "");
    ck_assert(settings->guards && !settings->tolerance.stated && !settings->backends);
    ck_assert(settings->threshold == 0.05 && settings->timeout_s == 60);
    ck_assert_uint_eq(settings->gate, PXG_BIT(PXG_PHASE_BUILD) - 1);
    ck_assert(workload->output.width == 3 && workload->output.channels == 3);
    ck_assert(workload->line == 2 && workload->column == 1 && workload->input_count == 1);
}
END_TEST

static const struct {
    const char *spec;
    const char *ids;
} expansions[] = {
    {"{threads: [1, all], operation: blur, params: {sigma: 2.50, ksize: [3, 5]}, size: 8x4}",
     "blur/8x4x3-u8/ksize=3/sigma=2.5/threads=1/\nblur/8x4x3-u8/ksize=3/sigma=2.5/threads=all/\n"
     "blur/8x4x3-u8/ksize=5/sigma=2.5/threads=1/\nblur/8x4x3-u8/ksize=5/sigma=2.5/threads=all/\n"},
    {"{operation: [copy, blur], size: 8x4, params: {ksize: 5}}",
     "copy/8x4x3-u8/\nblur/8x4x3-u8/ksize=5/\n"},
    {"{name: n, operation: [copy, gray], size: {sweep: [8x4]}}",
     "n/8x4x3-u8/operation=copy/\nn/8x4x4-u8/operation=gray/\n"},
    {"defaults: {size: 8x4, params: {ksize: 5, sigma: 1}}\n"
     "workloads: [{operation: blur, params: {sigma: 2}}, {operation: copy, size: 1x1}]",
     "blur/8x4x3-u8/ksize=5/sigma=2/\ncopy/1x1x3-u8/\n"},
    {"{operation: copy, size: 4k, local_size: 8, build_options: -w, tolerance: {abs: 1}, warmup: 1,"
     " iterations: 1, rounds: 1, threshold: 1%, gate: build, timeout: 1s, backends: openmp}",
     "copy/3840x2160x3-u8/\n"},
    {"{operation: copy, size: 1x1, guards: no, offset: 1, row_padding: 2, variant: plain,"
     " memory: copy, isa: best, seed: 0x10, input: Checker}",
     "copy/1x1x3-u8/input=checker/seed=16/isa=best/memory=copy/variant=plain/row_padding=2/"
     "offset=1/guards=false/\n"},
    {"{operation: scale, size: 1x1, params: {to: 12.5%}, local_size: [8], threshold: [7%],"
     " timeout: [2min], tolerance: [{abs: 1, bias: 0.25}], gate: {sweep: [[upload, kernel]]}}",
     "scale/1x1x3-u8/to=12.5pct/local_size=8x1/tolerance=abs1+bias0.25/threshold=7pct/"
     "gate=kernel+upload/timeout=120s/\n"},
    {"{name: Größe_画像, operation: copy, size: 1x1}", "Größe_画像/1x1x3-u8/\n"},
    {"{operation: copy, size: 1x1}\n---\n- {operation: copy, size: 2x2}\n---\n",
     "copy/1x1x3-u8/\ncopy/2x2x3-u8/\n"},
};

START_TEST(specs_expand_to_their_ids) {
    expect_ids(test_load(expansions[_i].spec), expansions[_i].ids);
}
END_TEST

static const char typed_id[] = "blur/1920x1080x1-f32/ksize=5/\n";
static const char *const typings[] = {
    "\xef\xbb\xbfoperation: blur\r\nsize: 1920x1080\r\nchannels: 1\r\ntype: f32\r\nparams:\r\n  "
    "ksize: 5\r\n",
    "# note\n{Operation: BLUR, SIZE: 1920X1080, channels: '1', type: F32, Params: {KSize: \" 5 "
    "\"}}",
    "{operation: blur, size: 1920 × 1080, channels: 1, type: f32, params: {ksize: !!int 5}} # note",
    "{\"operation\": \"blur\", \"size\": \"1080P\", \"channels\": 1.0, \"type\": \"f32\", "
    "\"params\": {\"ksize\": 5}}",
    "X-a: &a {operation: blur, channels: 2}\n.b: &b {operation: copy, type: f32, size: 1080p}\n"
    "workloads:\n  - channels: 1\n    <<: [*a, *b]\n    params: {<<: {ksize: 5}}\n",
    "%YAML 1.1\n---\ndefaults:\nworkloads: {operation: blur, size: 1080p, channels: 1, type: f32, "
    "params: {ksize: 5}}\n...\n",
};

START_TEST(specs_as_people_type_them_give_the_same_case) {
    expect_ids(test_load(typings[_i]), typed_id);
}
END_TEST

START_TEST(utf16_is_read) {
    const char *text = typings[1];
    char wide[512] = "\xff\xfe";
    for (size_t i = 0; text[i]; i++) {
        wide[2 + 2 * i] = text[i];
    }
    pxg_error error;
    ck_assert_int_eq(pxg_file_replace("wide.yaml", wide, 2 + 2 * strlen(text), &error), PXG_OK);
    expect_ids(test_load_paths((char *[]){"wide.yaml"}, 1), typed_id);
}
END_TEST

START_TEST(unsafe_texts_get_safe_and_distinct_ids) {
    char *spec = pxg_format(
        "{name: '-../a b;$(x)', operation: copy, size: 1x1, build_options: ['-D A=1', '-D A 1', "
        "'-D_A_1', '..', '*?[%%]', \"\\u202e\\u00a0\\n\", '', x%0300d1, x%0300d2]}",
        0, 0);
    const pxg_suite *suite = test_load(spec);
    free(spec);
    ck_assert_uint_eq(suite->workload_count, 9);
    ck_assert_str_eq(suite->workloads[0].settings.options.build_options, "-D A=1");
    json_t *seen = json_object();
    for (size_t i = 0; i < suite->workload_count; i++) {
        char *id = pxg_workload_prefix(&suite->workloads[i], 0);
        ck_assert_uint_eq(strspn(id, "abcdefghijklmnopqrstuvwxyzAD0123456789_-=/"), strlen(id));
        ck_assert(*id != '-' && strlen(id) < 200);
        json_object_set_new(seen, id, json_true());
        free(id);
    }
    ck_assert_uint_eq(json_object_size(seen), suite->workload_count);
    json_decref(seen);
}
END_TEST

START_TEST(a_file_gives_the_shape_wherever_the_spec_lies) {
    static const char spec[] =
        "defaults: {size: [8x8, 9x9], channels: 3}\nworkloads: {operation: copy, input: ./é.pgm}";
    pxg_test_write("a/spec.yaml", spec);
    pxg_test_write("a/é.pgm", photo);
    const pxg_suite *suite = test_load_paths((char *[]){"a/spec.yaml"}, 1);
    expect_ids(suite, "copy/2x3x1-u8/input=é.pgm/\n");
    char *absolute = realpath("a/é.pgm", NULL);
    ck_assert_str_eq(suite->workloads->settings.input, absolute);
    free(absolute);
    ck_assert(rename("a", "b") == 0 && chdir("b") == 0);
    expect_ids(test_load(spec), "copy/2x3x1-u8/input=é.pgm/\n");
    expect_ids(test_load("{operation: copy, input: é.pgm, size: 2x3, type: u8}"),
               "copy/2x3x1-u8/input=é.pgm/\n");
}
END_TEST

START_TEST(folders_are_read_in_order_and_each_file_once) {
    pxg_test_write("all/b/c.YML", "{operation: copy, size: 2x2}");
    pxg_test_write("all/a.yaml", "{operation: copy, size: 1x1}");
    pxg_test_write("all/z.yaml", "{operation: copy, size: 3x3}");
    pxg_test_write("all/._a.yaml", "[");
    pxg_test_write("all/notes.txt", "[");
    ck_assert_int_eq(symlink("..", "all/b/loop"), 0);
    const pxg_suite *suite = test_load_paths((char *[]){"all/", "./all/a.yaml", "all/b"}, 3);
    expect_ids(suite, "copy/1x1x3-u8/\ncopy/2x2x3-u8/\ncopy/3x3x3-u8/\n");
    ck_assert_uint_eq(suite->spec_count, 3);
    ck_assert_str_eq(suite->workloads[1].spec, "all/b/c.YML");
}
END_TEST

START_TEST(a_large_suite_asks_the_pack_for_outputs_in_batches) {
    enum { ENTRIES = 5000 };
    FILE *file = fopen("large.yaml", "w");
    for (int i = 1; i <= ENTRIES; i++) {
        fprintf(file, "- {operation: [gray, scale], size: %dx2, threads: [1, 2]}\n", 2 * i);
    }
    ck_assert_int_eq(fclose(file), 0);
    test_question_count = 0;
    const pxg_suite *suite = test_load_paths((char *[]){"large.yaml"}, 1);
    ck_assert_uint_eq(test_question_count, 1 + 20); /* the operations, then 1,024 outputs a time */
    ck_assert_uint_eq(suite->workload_count, 4 * ENTRIES);
    size_t right = 0;
    for (size_t i = 0; i < suite->workload_count; i++) {
        pxg_shape output = suite->workloads[i].output;
        bool is_gray = i % 4 < 2;
        right += (size_t)output.width == (i / 4 + 1) * (is_gray ? 2 : 1) &&
                 output.channels == (is_gray ? 1 : 3);
    }
    ck_assert_uint_eq(right, suite->workload_count);
}
END_TEST

START_TEST(the_last_pack_supplies_an_operation) {
    test_catalog.packs = (const char *[]){"test", "extra"};
    test_catalog.pack_count = 2;
    const pxg_suite *suite = test_load("{operation: [copy, blur], size: 1x1}");
    ck_assert_str_eq(suite->workloads[0].pack, "extra");
    ck_assert_uint_eq(suite->workloads[0].input_count, 2);
    ck_assert_str_eq(suite->workloads[1].pack, "test");
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_test(tests, an_operation_and_a_size_are_a_whole_spec);
    tcase_add_loop_test(tests, specs_expand_to_their_ids, 0, PXG_COUNT(expansions));
    tcase_add_loop_test(tests, specs_as_people_type_them_give_the_same_case, 0, PXG_COUNT(typings));
    tcase_add_test(tests, utf16_is_read);
    tcase_add_test(tests, unsafe_texts_get_safe_and_distinct_ids);
    tcase_add_test(tests, a_file_gives_the_shape_wherever_the_spec_lies);
    tcase_add_test(tests, folders_are_read_in_order_and_each_file_once);
    tcase_add_test(tests, a_large_suite_asks_the_pack_for_outputs_in_batches);
    tcase_add_test(tests, the_last_pack_supplies_an_operation);
}
