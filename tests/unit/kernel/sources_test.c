#include "kernel/options.h"
#include "kernel/sources.h"
#include "support/file.h"
#include "support/memory.h"
#include "unit.h"

#include <string.h>

/* The program, or else the error. It lasts until the next call. */
static const char *join_file(const char *path) {
    static json_t *program;
    static pxg_error error;
    json_t *folders = json_pack("[s]", "lib");
    json_decref(program);
    program = pxg_sources_join("specs", path, folders, &error);
    json_decref(folders);
    return program ? json_string_value(program) : error.message;
}

static const char *join(const char *text) {
    pxg_test_write("specs/a.cl", text);
    return join_file("a.cl");
}

START_TEST(includes_are_written_out_with_their_places) {
    pxg_test_write("specs/sub/b.h", "#include \"c.h\"\n#include <c.h>");
    pxg_test_write("specs/sub/c.h", "beside");
    pxg_test_write("specs/lib/c.h", "in lib");
    ck_assert_str_eq(join("one\n # /* */ include \\\n \"sub\\b.h\" // why\ntwo"),
                     "#line 1 \"a.cl\"\none\n"
                     "#line 1 \"sub/b.h\"\n"
                     "#line 1 \"sub/c.h\"\nbeside\n\n#line 2 \"sub/b.h\"\n"
                     "#line 1 \"lib/c.h\"\nin lib\n\n#line 2 \"sub/b.h\"\n"
                     "#line 4 \"a.cl\"\ntwo\n\n");
}
END_TEST

START_TEST(comments_and_strings_hide_includes) {
    static const char text[] = "/*\n#include \"x\"\n*/\n// \\\n#include \"x\"\n"
                               "s = \"\\\"\\\n#include \";\n";
    const char *program = join(text);
    ck_assert_contains(program, text);
    program = join("s = \"/*\"; // /*\n#include \"x\"\n");
    ck_assert_contains(program, "a.cl:2: cannot find x");
}
END_TEST

START_TEST(a_file_as_windows_saves_it_gives_the_same_program) {
    char *clean = pxg_format("%s", join("#define A \\\n 1\n// ?\n"));
    ck_assert_str_eq(join("\xEF\xBB\xBF#define A \\\r\n 1\r\n// \xE9\r"), clean);
    free(clean);
}
END_TEST

START_TEST(no_break_spaces_become_ordinary_outside_strings) {
    const char *program = join("\u00a0char\u00a0a[] = \"\u00a0\"\u00a0;\n");
    ck_assert_contains(program, "\n char a[] = \"\u00a0\" ;\n");
}
END_TEST

START_TEST(no_path_of_the_machine_enters_the_program) {
    pxg_test_write("b.h", "inner");
    pxg_test_write("a.cl", "#include \"b.h\"\n");
    char *absolute = realpath("a.cl", NULL);
    const char *program = join_file(absolute);
    ck_assert_contains(program, "inner");
    ck_assert_ptr_null(strchr(program, '/'));
    free(absolute);
}
END_TEST

static const char *const untracked[] = {"#include \"none.h\"", "#include NAME",   "%:include <b.h>",
                                        "#include_next <b.h>", "#import \"b.h\"", "#embed \"b.h\""};

START_TEST(an_include_that_cannot_be_followed_never_reaches_the_driver) {
    pxg_test_write("specs/b.h", "");
    char *text = pxg_format("#if A\n#endif\n%s\n", untracked[_i]);
    ck_assert_int_eq(strncmp(join(text), "a.cl:3: ", 8), 0);
    free(text);
    text = pxg_format("#ifdef HOST\n%s\n#endif\n", untracked[_i]);
    const char *program = join(text);
    ck_assert_contains(program, "#ifdef HOST\n#error \"");
    ck_assert_ptr_null(strstr(program, untracked[_i]));
    free(text);
}
END_TEST

START_TEST(bad_files_are_refused) {
    pxg_test_write("specs/self.h", "#include \"self.h\"\n");
    const char *cause = join("#include \"self.h\"\n");
    ck_assert_contains(cause, "self.h:1: includes are nested too deeply");
    cause = join("```c\nint a;\n```\n");
    ck_assert_contains(cause, "a.cl:1: this is a Markdown fence");
    cause = join("\n/* open");
    ck_assert_contains(cause, "a.cl:2: this comment is never closed");
    cause = join("#if __has_include(\"self.h\")\n#endif\n");
    ck_assert_contains(cause, "a.cl:1: the driver sees no files");
    pxg_error error;
    ck_assert_int_eq(pxg_file_replace("specs/wide.cl", "\xFF\xFEk\0", 4, &error), PXG_OK);
    cause = join_file("wide.cl");
    ck_assert_contains(cause, "save it as UTF-8");
}
END_TEST

START_TEST(includes_that_double_end_at_the_limit) {
    for (int level = 0; level <= 50; level++) {
        char *path = pxg_format("specs/%d.h", level);
        char *text = pxg_format("#include \"%d.h\"\n#include \"%d.h\"\n", level + 1, level + 1);
        pxg_test_write(path, level < 50 ? text : "the end of the chain");
        free(text);
        free(path);
    }
    const char *cause = join_file("0.h");
    ck_assert_contains(cause, "over the limit of 8388608 bytes");
}
END_TEST

START_TEST(folders_are_taken_from_the_options) {
    json_t *folders = json_array();
    json_t *expected = json_pack("[sss]", "a", "b c", "/d");
    pxg_error error;
    char *rest = pxg_options_take_folders(" -Ia -DX=\"1 -Ie\" -I 'b c' -w -I/d", folders, &error);
    ck_assert_str_eq(rest, "-DX=\"1 -Ie\" -w");
    ck_assert(json_equal(folders, expected));
    ck_assert_ptr_null(pxg_options_take_folders("-w -include a.h", folders, &error));
    ck_assert_contains(error.message, "-include reads");
    free(rest);
    json_decref(expected);
    json_decref(folders);
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_test(tests, includes_are_written_out_with_their_places);
    tcase_add_test(tests, comments_and_strings_hide_includes);
    tcase_add_test(tests, a_file_as_windows_saves_it_gives_the_same_program);
    tcase_add_test(tests, no_break_spaces_become_ordinary_outside_strings);
    tcase_add_test(tests, no_path_of_the_machine_enters_the_program);
    tcase_add_loop_test(tests, an_include_that_cannot_be_followed_never_reaches_the_driver, 0,
                        PXG_COUNT(untracked));
    tcase_add_test(tests, bad_files_are_refused);
    tcase_add_test(tests, includes_that_double_end_at_the_limit);
    tcase_add_test(tests, folders_are_taken_from_the_options);
}
