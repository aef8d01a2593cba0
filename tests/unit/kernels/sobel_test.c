#include "builtin.h"
#include "harness.h"
#include "sobel/sobel.h"

static const pxg_operation *const sobel = &pxg_sobel_operation;

static pxg_problem along(int32_t axis) {
    return (pxg_problem){.params = {{.choice = axis}}};
}

START_TEST(the_reference_gives_known_values) {
    const pxg_type type = (pxg_type)_i;
    const double values[] = {9, 1, 4, 0, 7, 2};
    const double expected[2][6] = {{-17, -13, 4, 13, 1, -12}, {-21, 1, 0, -21, 1, 0}};
    pxg_image input = pxg_test_image((pxg_shape){3, 2, 1, type}, values);
    for (int32_t axis = PXG_SOBEL_X; axis <= PXG_SOBEL_Y; axis++) {
        pxg_image output = pxg_test_reference(sobel, along(axis), &input);
        ck_assert_int_eq(output.shape.type, type == PXG_U8 ? PXG_S16 : PXG_F32);
        for (int32_t i = 0; i < 6; i++) {
            ck_assert_double_eq(pxg_test_at(&output, i % 3, i / 3, 0), expected[axis][i]);
        }
        free(output.data);
    }
    free(input.data);
}
END_TEST

START_TEST(the_steepest_edges_are_exact) {
    const pxg_type type = (pxg_type)_i;
    const double peak = pxg_test_peak(type);
    const double values[] = {0, peak, peak, 0};
    pxg_image input = pxg_test_image((pxg_shape){2, 1, 2, type}, values);
    pxg_image output = pxg_test_reference(sobel, along(PXG_SOBEL_X), &input);
    ck_assert_double_eq(pxg_test_at(&output, 0, 0, 0), 4 * peak);
    ck_assert_double_eq(pxg_test_at(&output, 0, 0, 1), -4 * peak);
    free(output.data);
    free(input.data);
}
END_TEST

START_TEST(cpu_code_matches_at_any_size) {
    for (int32_t axis = PXG_SOBEL_X; axis <= PXG_SOBEL_Y; axis++) {
        pxg_test_cpu_matches_at_sizes(sobel, along(axis), (pxg_type)_i);
    }
}
END_TEST

START_TEST(cpu_code_matches_when_it_streams) {
    pxg_image input = pxg_test_extremes((pxg_shape){1031, 683, 3, PXG_U8}, 1);
    pxg_test_cpu_matches_reference(sobel, along(PXG_SOBEL_X), &input);
    free(input.data);
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_loop_test(tests, the_reference_gives_known_values, 0, PXG_INPUT_TYPE_COUNT);
    tcase_add_loop_test(tests, the_steepest_edges_are_exact, 0, PXG_INPUT_TYPE_COUNT);
    tcase_add_loop_test(tests, cpu_code_matches_at_any_size, 0, PXG_INPUT_TYPE_COUNT);
    tcase_add_test(tests, cpu_code_matches_when_it_streams);
}
