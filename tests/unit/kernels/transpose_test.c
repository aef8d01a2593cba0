#include "builtin.h"
#include "harness.h"

static const pxg_problem no_params;

START_TEST(rows_become_columns_of_whole_pixels) {
    const double rows[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    const double columns[] = {1, 2, 7, 8, 3, 4, 9, 10, 5, 6, 11, 12};
    pxg_image input = pxg_test_image((pxg_shape){3, 2, 2, (pxg_type)_i}, rows);
    pxg_image expected = pxg_test_image((pxg_shape){2, 3, 2, (pxg_type)_i}, columns);
    pxg_image output = pxg_test_reference(&pxg_transpose_operation, no_params, &input);
    ck_assert_mem_eq(&output.shape, &expected.shape, sizeof output.shape);
    ck_assert_mem_eq(output.data, expected.data, pxg_shape_bytes(expected.shape));
    free(input.data);
    free(expected.data);
    free(output.data);
}
END_TEST

START_TEST(a_column_that_would_make_too_long_a_row_is_refused) {
    pxg_problem problem = {.input = {1, INT32_MAX / 12, 3, PXG_F32}};
    pxg_description description;
    pxg_error error;
    const pxg_operation *operation = &pxg_transpose_operation;
    ck_assert_int_eq(pxg_operation_describe(operation, &problem, &description, &error), PXG_OK);
    problem.input.height++;
    ck_assert_int_eq(pxg_operation_describe(operation, &problem, &description, &error), PXG_FAILED);
    ck_assert_ptr_nonnull(strstr(error.message, "at most 178956970 rows"));
}
END_TEST

START_TEST(cpu_code_matches_the_reference) {
    static const int32_t sizes[][2] = {{1, 1}, {2, 70}, {70, 2}, {16, 64}, {21, 801}, {801, 65}};
    for (size_t i = 0; i < PXG_COUNT(sizes); i++) {
        for (int32_t channels = 1; channels <= PXG_MAX_CHANNELS; channels++) {
            pxg_shape shape = {sizes[i][0], sizes[i][1], channels, (pxg_type)_i};
            pxg_image input = pxg_test_noise(shape, 2);
            pxg_test_cpu_matches_reference(&pxg_transpose_operation, no_params, &input);
            free(input.data);
        }
    }
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_loop_test(tests, rows_become_columns_of_whole_pixels, 0, PXG_INPUT_TYPE_COUNT);
    tcase_add_test(tests, a_column_that_would_make_too_long_a_row_is_refused);
    tcase_add_loop_test(tests, cpu_code_matches_the_reference, 0, PXG_INPUT_TYPE_COUNT);
}
