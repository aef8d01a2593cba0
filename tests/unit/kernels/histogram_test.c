#include "builtin.h"
#include "harness.h"

static const pxg_problem no_params;

START_TEST(each_channel_is_counted_apart) {
    const double pixels[] = {0, 255, 7, 255, 7, 0, 7, 255};
    const uint32_t expected[256][2] = {[0] = {1, 1}, [7] = {3, 0}, [255] = {0, 3}};
    pxg_image input = pxg_test_image((pxg_shape){2, 2, 2, PXG_U8}, pixels);
    pxg_image output = pxg_test_reference(&pxg_histogram_operation, no_params, &input);
    ck_assert_mem_eq(&output.shape, (&(pxg_shape){256, 1, 2, PXG_U32}), sizeof output.shape);
    ck_assert_mem_eq(output.data, expected, sizeof expected);
    free(input.data);
    free(output.data);
}
END_TEST

START_TEST(a_flat_image_fills_one_bin) {
    pxg_image input = pxg_test_image((pxg_shape){1021, 523, 1, PXG_U8}, NULL);
    pxg_image output = pxg_test_reference(&pxg_histogram_operation, no_params, &input);
    ck_assert_double_eq(pxg_test_at(&output, 0, 0, 0), 1021 * 523);
    pxg_test_cpu_matches_reference(&pxg_histogram_operation, no_params, &input);
    free(input.data);
    free(output.data);
}
END_TEST

START_TEST(more_pixels_than_a_count_holds_are_refused) {
    pxg_problem problem = {.input = {65535, 65537, 4, PXG_U8}};
    pxg_description description;
    pxg_error error;
    const pxg_operation *operation = &pxg_histogram_operation;
    ck_assert_int_eq(pxg_operation_describe(operation, &problem, &description, &error), PXG_OK);
    problem.input = (pxg_shape){65536, 65536, 1, PXG_U8};
    ck_assert_int_eq(pxg_operation_describe(operation, &problem, &description, &error), PXG_FAILED);
    ck_assert_ptr_nonnull(strstr(error.message, "4294967296 pixels could overflow"));
}
END_TEST

START_TEST(cpu_code_matches_the_reference) {
    static const int32_t sizes[][2] = {{1, 1}, {1, 9}, {48, 2}, {257, 35}};
    for (size_t i = 0; i < PXG_COUNT(sizes); i++) {
        pxg_image input = pxg_test_noise((pxg_shape){sizes[i][0], sizes[i][1], _i, PXG_U8}, 2);
        pxg_test_cpu_matches_reference(&pxg_histogram_operation, no_params, &input);
        free(input.data);
    }
}
END_TEST

/* Large enough to be counted in pairs. Runs of extremes make the pairs' counters wrap. */
START_TEST(large_images_match_the_reference) {
    pxg_shape shape = {331, 311, _i, PXG_U8};
    pxg_image inputs[] = {pxg_test_noise(shape, 3), pxg_test_extremes(shape, 3)};
    for (size_t i = 0; i < PXG_COUNT(inputs); i++) {
        pxg_test_cpu_matches_reference(&pxg_histogram_operation, no_params, &inputs[i]);
        free(inputs[i].data);
    }
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_loop_test(tests, large_images_match_the_reference, 1, PXG_MAX_CHANNELS + 1);
    tcase_add_test(tests, each_channel_is_counted_apart);
    tcase_add_test(tests, a_flat_image_fills_one_bin);
    tcase_add_test(tests, more_pixels_than_a_count_holds_are_refused);
    tcase_add_loop_test(tests, cpu_code_matches_the_reference, 1, PXG_MAX_CHANNELS + 1);
}
