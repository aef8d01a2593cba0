#include "fixture.h"
#include "support/memory.h"

#include <unistd.h>

#define COPY "operation: copy\nsize: 8x8\n"
#define BLUR "operation: blur\nsize: [8x8, 9x9]\nthreads: [1, 2]\n"

/* Each spec has one problem, which must be told once. */
static const struct {
    const char *spec;
    const char *place;
    const char *cause;
} faults[] = {
    {"", "1:1", "the spec is empty"},
    {"# note\n---\n", "1:1", "the spec is empty"},
    {"workloads: []", "1:1", "no workloads"},
    {"copy", "1:1", "a workload is a mapping"},
    {"size: 8x8", "1:1", "has no operation"},
    {"operation: copy", "1:1", "has no size"},
    {"operation: copy\nsiez: 8x8", "2:1", "did you mean \"size\"?"},
    {"operation: bulr\nsize: 8x8", "1:12", "did you mean \"blur\"?"},
    {"operation: zzz\nsize: 8x8", "1:12", "choose from copy, blur, scale, gray"},
    {"worklaods: []", "1:1", "did you mean \"workloads\"?"},
    {"size: 8x8\nworkloads: [{operation: copy}]", "1:1", "belongs in defaults"},
    {"defaults: {warmup: x, size: 8x8}\nworkloads: [{operation: copy}, {operation: blur}]", "1:20",
     "warmup takes auto or"},
    {"defaults: {params: {sigam: 1}, size: 8x8}\nworkloads: {operation: [blur, scale]}", "1:21",
     "did you mean \"sigma\"?"},
    {COPY "steps: [blur]", "1:1", "belong in each step"},
    {"size: 8x8\nsteps: []", "2:8", "1 to 16 steps"},
    {"size: 8x8\nsteps: [copy, bulr]", "2:15", "did you mean \"blur\"?"},
    {"size: 8x8\nsteps: [[copy]]", "2:9", "a step is an operation's name"},
    {"size: 8x8\nsteps: [{operation: blur, ksize: 3}]", "2:27", "unknown key of a step"},
    {"size: 8x8\nsteps: [{operation: blur, params: {ksize: [3, 5]}}]", "2:36", "within a step"},
    {"size: 8x8\nsteps: [copy, {operation: blur, params: {ksize: 4}}]", "2:8",
     "blur, step 2, gets 8x8x3-u8: ksize must be odd"},
    {"size: 8x8\nsteps: [gray, gray]", "2:8", "step 2, gets 8x8x1-u8"},
    {COPY "Size: 9x9", "3:1", "is repeated; it is first on line 2"},
    {COPY "iterations: 10ms", "3:13", "not \"10ms\""},
    {COPY "iterations: 4294967297", "3:13", "from 0 to 10000000"},
    {COPY "seed: 99999999999999999999", "3:7", "a whole number"},
    {COPY "rounds: 0", "3:9", "from 1 to"},
    {COPY "threads:", "3:9", "threads has no value"},
    {COPY "threads: []", "3:10", "at least one value"},
    {COPY "threads: [1, 2, 01]", "3:17", "repeats threads=1 from spec.yaml:3:11"},
    {COPY "name: [a, b]", "3:7", "takes one text"},
    {COPY "name: \"a\\0b\"", "3:7", "NUL"},
    {COPY "guards: flase", "3:9", "true or false"},
    {COPY "threshold: 0.05", "3:12", "with its % sign"},
    {COPY "timeout: 60", "3:10", "with its unit"},
    {COPY "isa: bets", "3:6", "did you mean \"best\"?"},
    {COPY "input: gradent", "3:8", "did you mean \"gradient\"?"},
    {COPY "gate: [kernel, uplaod]", "3:16", "did you mean \"upload\"?"},
    {COPY "backends: [[openmp]]", "3:12", "{sweep: [...]}"},
    {COPY "backends: [opencl: gpu]", "3:12", "no space after a colon"},
    {COPY "backends: [openmp, opnecl:gpu]", "3:20", "did you mean \"opencl\"?"},
    {COPY "tolerance: {abs: 1, ulps: 2}", "3:21", "did you mean \"ulp\"?"},
    {COPY "tolerance: {abs: inf}", "3:13", "abs takes a number"},
    {COPY "local_size: 0x8", "3:13", "WxH or N"},
    {COPY "row_padding: 2147483624", "3:14", "a row with its padding is over the limit"},
    {COPY "params:\n\tksize: 3", "4:1", "no tab"},
    {"```yaml\n" COPY "```\n", "1:1", "Markdown fence"},
    {COPY "```\n", "3:1", "Markdown fence"},
    {"# a:\u00a0b\n" COPY "seed:\u00a02", "4:6", "no-break space"},
    {BLUR "params:\n\u00a0\u00a0ksize: 3", "5:1", "no-break space"},
    {COPY "seed\u00a0: 2", "3:1", "beyond ASCII; did you mean \"seed\"?"},
    {COPY "isa: \u201cbest\u201d", "3:6", "beyond ASCII"},
    {"// a note\n" COPY, "2:10", "comments start with #"},
    {COPY "iterations: 1.000", "3:13", "a whole number"},
    {COPY "warmup = 3\n", "3:1", "expected KEY: VALUE"},
    {COPY "<<: {seed: 1}\n<<: {seed: 2}", "4:1", "<< is repeated"},
    {COPY "backends: openmp, opencl", "3:11", "a list needs its [brackets]"},
    {"operation: copy\nsize: 8\u04458", "2:7", "beyond ASCII"},
    {"operation:copy\nsize:8x8", "1:1", "put a space after each colon"},
    {COPY "name: [a\n", "4:1", "bad YAML"},
    {COPY "name: caf\xe9 noir\n", "3:11", "UTF-8"},
    {COPY "name: *other", "3:7", "needs a finished &other"},
    {COPY "name: !include a", "3:7", "no tag !include"},
    {"&a [*a]", "1:5", "needs a finished &a"},
    {BLUR "ksize: 3", "4:1", "params: {ksize: ...}"},
    {BLUR "params: {ksize:3}", "4:10", "put a space after \"ksize:\""},
    {BLUR "params: {ksize: [3, 4]}", "4:21", "blur: ksize must be odd"},
    {BLUR "params: {ksize: 65}", "4:17", "from 3 to 63"},
    {BLUR "params: {sigma: nan}", "4:17", "sigma takes a number"},
    {BLUR "params: {sigma: 1e999}", "4:17", "sigma takes a number"},
    {"operation: gray\nsize: [2x2, 4x4]\ntype: f32", "3:7", "does not take the type f32, only u8"},
    {"operation: gray\ninput: 2x3.pgm", "2:8", "channel count of 1, only 3, 4"},
    {"operation: copy\nsize: 0x8", "2:7", "size takes WxH"},
    {"operation: copy\nsize: 4294967297x1", "2:7", "size takes WxH"},
    {"operation: copy\nsize: 536870912x1\nchannels: 4", "2:7", "a row is over the limit"},
    {"operation: scale\nsize: 8x8\nparams: {to: 715827883x1}", "1:1", "a row of the output"},
    {"operation: scale\nsize: 8x8\nparams: {to: 1e20%}", "3:14", "a side over the limit"},
    {"operation: copy\ninput: 2x3.pgm\nsize: 3x2", "3:7", "size is 3x2, but 2x3.pgm is 2x3x1-u8"},
    {"operation: copy\ninput: gone.png", "2:8", "gone.png: No such file"},
    {"operation: [copy, blur]\ninput: cut.pgm", "2:8", "cut.pgm"},
};

static size_t count_lines(const char *text) {
    size_t count = 0;
    for (; *text; text++) {
        count += *text == '\n';
    }
    return count;
}

START_TEST(a_problem_is_told_once_with_place_and_cause) {
    pxg_test_write("2x3.pgm", "P5 2 3 255\nabcdef");
    pxg_test_write("cut.pgm", "P5 2 3 255\nabc");
    test_catalog.backends = (const char *[]){"openmp", "opencl", NULL};
    const char *problems = test_refuse(faults[_i].spec);
    char *start = pxg_format("spec.yaml:%s: ", faults[_i].place);
    ck_assert_contains(problems, start);
    ck_assert_contains(problems, faults[_i].cause);
    ck_assert_msg(count_lines(problems) == 1, "%s", problems);
    free(start);
}
END_TEST

START_TEST(all_problems_are_told_in_order) {
    const char *problems =
        test_refuse("- {operation: gray, size: 3x3, memory: pined}\n- {operation: copy}\n");
    ck_assert_str_eq(
        problems,
        "spec.yaml:1:3: gray: the width 3 is odd\n"
        "spec.yaml:1:40: unknown memory \"pined\"; did you mean \"pinned\"?\n"
        "spec.yaml:2:3: the workload has no size; give one, such as 1920x1080, or an input file\n");
}
END_TEST

START_TEST(missing_specs_and_packs_are_named) {
    pxg_test_write("folder/notes.txt", "");
    const char *problems = test_refuse_paths((char *[]){"folder", "gone.yaml"}, 2);
    ck_assert_contains(problems, "folder: the folder holds no spec");
    ck_assert_contains(problems, "gone.yaml: No such file");
    test_catalog.packs = (const char *[]){"broken"};
    problems = test_refuse(COPY);
    ck_assert_str_eq(problems, "pixelgate: the pack crashed\n");
}
END_TEST

/* `start`, then `count` times `format` with the numbers 1, 3, 5..., then `end`. */
static const char *refuse_repeated(const char *start, const char *format, int count,
                                   const char *end) {
    FILE *file = fopen("spec.yaml", "w");
    fputs(start, file);
    for (int i = 0; i < count; i++) {
        fprintf(file, format, 2 * i + 1);
    }
    fputs(end, file);
    ck_assert_int_eq(fclose(file), 0);
    return test_refuse_paths((char *[]){"spec.yaml"}, 1);
}

START_TEST(limits_are_refused_by_name) {
    const char *problems = refuse_repeated("", "[", 100000, "");
    ck_assert_contains(problems, "limit of 32 levels");
    problems = refuse_repeated("", "key%d: 1\n", 257, "");
    ck_assert_contains(problems, "limit of 256 keys");
    problems = refuse_repeated("name: ", "a", 16385, "");
    ck_assert_contains(problems, "limit of 16384 bytes");
    problems = refuse_repeated("- &a [1, 1]\n", "- &a [*a, *a, *a, *a]\n", 20, "");
    ck_assert_contains(problems, "with aliases written out");
    problems = refuse_repeated(COPY "seed: &a [", "%d, ", 1000, "]\noffset: *a\nwarmup: *a\n");
    ck_assert_contains(problems, "1000000000 combinations here, the run is over the limit");
    ck_assert_int_eq(truncate("spec.yaml", (64 << 20) + 1), 0);
    problems = test_refuse_paths((char *[]){"spec.yaml"}, 1);
    ck_assert_contains(problems, "larger than the limit");
}
END_TEST

START_TEST(a_refusal_that_quotes_each_size_does_not_flood) {
    const char *problems = refuse_repeated("operation: gray\nsize: [", "%dx1, ", 1000, "]");
    ck_assert_uint_eq(count_lines(problems), 8);
}
END_TEST

START_TEST(the_longest_row_is_accepted) {
    const pxg_suite *suite = test_load(COPY "row_padding: 2147483623");
    ck_assert_uint_eq(suite->workload_count, 1);
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_loop_test(tests, a_problem_is_told_once_with_place_and_cause, 0, PXG_COUNT(faults));
    tcase_add_test(tests, all_problems_are_told_in_order);
    tcase_add_test(tests, missing_specs_and_packs_are_named);
    tcase_add_test(tests, limits_are_refused_by_name);
    tcase_add_test(tests, a_refusal_that_quotes_each_size_does_not_flood);
    tcase_add_test(tests, the_longest_row_is_accepted);
}
