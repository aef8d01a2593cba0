#include "kernel/description.h"
#include "kernel/plan.h"
#include "support/file.h"
#include "support/memory.h"
#include "unit.h"

static const pxg_operation operation = {
    .name = "made_up",
    .params = {{"sigma", .kind = PXG_PARAM_REAL},
               {"to", .kind = PXG_PARAM_SIZE},
               {"width", .kind = PXG_PARAM_INTEGER}},
    .input_count = 2,
};
static const pxg_problem problem = {
    {40, 30, 3, PXG_U16}, .params = {{.number = 1.5}, {.width = 7, .height = 9}, {.number = 5}}};

static pxg_launch_request request = {.max_group_items = 1024,
                                     .max_group_size = {1024, 1024},
                                     .local_memory_bytes = 1000,
                                     .inputs = {{.pitch_bytes = 240}}};
static pxg_kernel kernel = {
    .operation = &operation, .problem = &problem, .output = {549, 412, 1, PXG_U8}};
static pxg_launch launch;
static pxg_error error;

/* `members` are the description's besides source and entry, with ' for ". */
static pxg_status plan(const char *members, const pxg_signature *signature) {
    static json_t *description;
    char *text = pxg_format("{'source': 'a.cl', 'entry': 'k', 'program': '', %s}", members);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    json_decref(description);
    kernel.description = description = json_loads(text, 0, NULL);
    ck_assert_msg(description != NULL, "%s", text);
    free(text);
    for (size_t i = 0; i < launch.buffer_count; i++) {
        free(launch.buffers[i].data);
    }
    launch = (pxg_launch){0};
    request.output.pitch_bytes = pxg_shape_row_bytes(kernel.output);
    return pxg_kernel_plan(&kernel, &request, signature, &launch, &error);
}

/* For a kernel that takes the output and then `parameter`. */
static pxg_status plan_item(const char *item, pxg_parameter parameter) {
    pxg_signature signature = {
        2, .parameters = {{"to", "uchar*", .space = PXG_SPACE_GLOBAL}, parameter}};
    char *members =
        pxg_format("'tables': {'table': {'short': ['1', '-2']}}, 'args': ['output', %s]", item);
    pxg_status status = plan(members, &signature);
    free(members);
    return status;
}

#define SCALAR(type)                                                                               \
    { "p", type, .space = PXG_SPACE_PRIVATE }
#define GLOBAL(type)                                                                               \
    { "p", type, .space = PXG_SPACE_GLOBAL }
#define UNTOLD                                                                                     \
    { .space = PXG_SPACE_UNKNOWN }
#define BYTES(type, ...)                                                                           \
    sizeof((type[]){__VA_ARGS__}), (const type[]) {                                                \
        __VA_ARGS__                                                                                \
    }

static const struct {
    const char *item;
    pxg_parameter parameter;
    size_t bytes;
    const void *value;
} values[] = {
    {"'width'", SCALAR("int"), BYTES(int32_t, 40)},
    {"'param_width'", SCALAR("uchar"), BYTES(uint8_t, 5)},
    {"'pitch'", SCALAR("ulong"), BYTES(uint64_t, 120)},
    {"'-pitch_bytes'", SCALAR("short"), BYTES(int16_t, -240)},
    {"'output_width'", SCALAR("float"), BYTES(float, 549)},
    {"'sigma'", SCALAR("double"), BYTES(double, 1.5)},
    {"['to_width', 'to_height']", SCALAR("ushort2"), BYTES(uint16_t, 7, 9)},
    {"{'float3': ['1', '2', 'sigma']}", SCALAR("float3"), BYTES(float, 1, 2, 1.5F, 0)},
    {"{'ushort': 'height'}", SCALAR("index_t"), BYTES(uint16_t, 30)},
    {"'channels'", UNTOLD, BYTES(int32_t, 3)},
    {"'sigma'", UNTOLD, BYTES(float, 1.5F)},
};

START_TEST(numbers_take_the_declared_type) {
    ck_assert_msg(plan_item(values[_i].item, values[_i].parameter) == PXG_OK, "%s", error.message);
    const pxg_argument *argument = &launch.passes[0].arguments[1];
    ck_assert_uint_eq(argument->bytes, values[_i].bytes);
    ck_assert_mem_eq(argument->value, values[_i].value, values[_i].bytes);
}
END_TEST

static const struct {
    const char *item;
    pxg_parameter parameter;
    const char *cause;
} misfits[] = {
    {"'input'", SCALAR("int"), "\"input\" does not fit parameter 2 of k, `int p`: it takes a num"},
    {"'width'", GLOBAL("uchar*"), "`global uchar* p`: it takes a buffer, not a number"},
    {"'input'", {"p", "int*", .space = PXG_SPACE_LOCAL}, "write {local: BYTES}"},
    {"{'local': '8'}", GLOBAL("int*"), "it takes a buffer, not local memory"},
    {"'input'", GLOBAL("image2d_t"), "`memory: image`"},
    {"'input'", GLOBAL("image3d_t"), "only image2d_t"},
    {"'0'", SCALAR("sampler_t"), "a constant in the source"},
    {"'sigma'", SCALAR("int"), "the real number 1.5 does not fit the type int"},
    {"'output_width'", SCALAR("uchar"), "549 does not fit the type uchar"},
    {"'-1'", SCALAR("uint"), "-1 does not fit the type uint"},
    {"'1e39'", SCALAR("float"), "does not fit the type float"},
    {"{'int': '1'}", SCALAR("float"), "the types differ"},
    {"{'int': '1'}", SCALAR("long"), "the types differ"},
    {"'width'", SCALAR("int2"), "takes 2 numbers, not 1"},
    {"'width'", SCALAR("real_t"), "say what type real_t stands for"},
    {"'input'", GLOBAL("float4*"), "the image holds integers"},
    {"'table'", GLOBAL("int*"), "the table holds short"},
    {"'input3'", UNTOLD, "made_up has 2 inputs"},
    {"'width', 'height'", SCALAR("int"), "3 items, but k takes 2: global uchar* to, int p"},
};

START_TEST(a_misfit_names_the_parameter) {
    ck_assert_int_eq(plan_item(misfits[_i].item, misfits[_i].parameter), PXG_FAILED);
    ck_assert_contains(error.message, misfits[_i].cause);
}
END_TEST

static const struct {
    const char *members;
    pxg_signature signature;
    size_t sizes[4]; /* global, then local */
} grids[] = {
    {"", {.parameter_count = 1}, {549, 412, 61, 4}},
    {"", {1, .max_group_items = 40}, {549, 412, 9, 4}},
    {", 'global_size': '1920x1080'", {.parameter_count = 1}, {1920, 1080, 128, 2}},
    {", 'global_size': '1021'", {.parameter_count = 1}, {1021, 1, 1, 1}},
    {", 'global_size': ['width * channels', 'height']", {.parameter_count = 1}, {120, 30, 120, 2}},
    {", 'local_size': '16x4'", {.parameter_count = 1}, {560, 412, 16, 4}},
    {"", {1, .required_size = {8, 8, 1}}, {552, 416, 8, 8}},
};

START_TEST(the_grid_is_exact_unless_a_group_is_stated) {
    char *members = pxg_format("'args': ['output']%s", grids[_i].members);
    ck_assert_int_eq(plan(members, &grids[_i].signature), PXG_OK);
    ck_assert_mem_eq(launch.passes[0].global_size, grids[_i].sizes, sizeof(size_t[2]));
    ck_assert_mem_eq(launch.passes[0].local_size, grids[_i].sizes + 2, sizeof(size_t[2]));
    free(members);
}
END_TEST

START_TEST(what_a_device_cannot_hold_is_unsupported) {
    ck_assert_int_eq(plan("'args': ['output'], 'local_size': '64x32'", NULL), PXG_UNSUPPORTED);
    ck_assert_int_eq(plan("'args': ['output', {'local': '500'}, {'local': '500'}]", NULL), PXG_OK);
    ck_assert_int_eq(plan("'args': ['output', {'local': '500'}, {'local': '501'}]", NULL),
                     PXG_UNSUPPORTED);
}
END_TEST

START_TEST(only_defines_that_use_names_are_worked_out) {
    ck_assert_int_eq(plan("'args': ['output'], 'local_size': '8', 'defines': {'A': 'width / 3', "
                          "'B': 'sigma * 2', 'C': '1.0', 'D': 'uchar4', 'E': null, "
                          "'F': 'local_width + 2', 'G': 'A * 2'}",
                          NULL),
                     PXG_OK);
    ck_assert_contains(launch.sources[0], "#define A 13\n#define B 3.00000000f\n#define C 1.0\n"
                                          "#define D uchar4\n#define E 1\n#define F 10\n"
                                          "#define G A * 2\n");
}
END_TEST

START_TEST(the_manual_has_a_row_for_each_key_of_the_schema) {
    size_t bytes = 0;
    char *manual = pxg_file_read(PXG_SOURCE_DIR "/docs/kernels.md", SIZE_MAX, &bytes, &error);
    json_t *schema = pxg_kernel_schema();
    size_t count = 0;
    for (size_t form = 0; form < 2; form++) {
        json_t *keys =
            json_object_get(json_array_get(json_object_get(schema, "anyOf"), form), "properties");
        const char *key = NULL;
        json_t *value = NULL;
        json_object_foreach (keys, key, value) {
            char *row = pxg_format("| `%s` |", key);
            ck_assert_msg(strstr(manual, row), "docs/kernels.md lacks %s", key);
            free(row);
            count++;
        }
    }
    ck_assert_uint_gt(count, 0);
    json_decref(schema);
    free(manual);
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_loop_test(tests, numbers_take_the_declared_type, 0, PXG_COUNT(values));
    tcase_add_loop_test(tests, a_misfit_names_the_parameter, 0, PXG_COUNT(misfits));
    tcase_add_loop_test(tests, the_grid_is_exact_unless_a_group_is_stated, 0, PXG_COUNT(grids));
    tcase_add_test(tests, what_a_device_cannot_hold_is_unsupported);
    tcase_add_test(tests, only_defines_that_use_names_are_worked_out);
    tcase_add_test(tests, the_manual_has_a_row_for_each_key_of_the_schema);
}
