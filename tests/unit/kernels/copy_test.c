#include "builtin.h"
#include "harness.h"

static const pxg_problem no_params;

START_TEST(the_reference_returns_its_input) {
    pxg_image input = pxg_test_noise((pxg_shape){7, 9, 3, (pxg_type)_i}, 1);
    pxg_image output = pxg_test_reference(&pxg_copy_operation, no_params, &input);
    ck_assert_mem_eq(output.data, input.data, pxg_shape_bytes(input.shape));
    free(input.data);
    free(output.data);
}
END_TEST

START_TEST(cpu_code_matches_the_reference) {
    static const int32_t sizes[][2] = {{1, 1}, {1, 9}, {63, 3}, {257, 7}, {9001, 1}};
    for (size_t i = 0; i < PXG_COUNT(sizes); i++) {
        for (int32_t channels = 1; channels <= PXG_MAX_CHANNELS; channels++) {
            pxg_shape shape = {sizes[i][0], sizes[i][1], channels, (pxg_type)_i};
            pxg_image input = pxg_test_noise(shape, 2);
            pxg_test_cpu_matches_reference(&pxg_copy_operation, no_params, &input);
            free(input.data);
        }
    }
}
END_TEST

START_TEST(streamed_rows_match_the_reference) {
    pxg_image input = pxg_test_noise((pxg_shape){1031, 1020, 1, PXG_F32}, 3);
    pxg_test_cpu_matches_reference(&pxg_copy_operation, no_params, &input);
    free(input.data);
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_test(tests, streamed_rows_match_the_reference);
    tcase_add_loop_test(tests, the_reference_returns_its_input, 0, PXG_INPUT_TYPE_COUNT);
    tcase_add_loop_test(tests, cpu_code_matches_the_reference, 0, PXG_INPUT_TYPE_COUNT);
}
