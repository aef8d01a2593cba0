#include "builtin.h"
#include "harness.h"

#include <math.h>

/* `ends` holds the lows, then the highs. */
static pxg_problem range(int32_t lows, int32_t highs, const double *ends) {
    pxg_problem problem = {
        .params = {{.width = lows, .height = 1, .number_count = lows},
                   {.width = highs, .height = 1, .first_number = lows, .number_count = highs}}};
    memcpy(problem.numbers, ends, (size_t)(lows + highs) * sizeof *ends);
    return problem;
}

/* `expected` has a character for each pixel: # inside, and . outside. */
static void assert_mask(pxg_problem problem, pxg_type type, int32_t channels, const double *values,
                        const char *expected) {
    pxg_shape shape = {(int32_t)strlen(expected), 1, channels, type};
    pxg_image input = pxg_test_image(shape, values);
    pxg_image output = pxg_test_reference(&pxg_in_range_operation, problem, &input);
    for (int32_t x = 0; x < shape.width; x++) {
        ck_assert_double_eq(pxg_test_at(&output, x, 0, 0), expected[x] == '#' ? UINT8_MAX : 0);
    }
    pxg_test_cpu_matches_reference(&pxg_in_range_operation, problem, &input);
    free(input.data);
    free(output.data);
}

START_TEST(ends_are_included_and_every_channel_counts) {
    const double pixels[] = {10, 20, 30, 11, 21, 31, 9, 20, 30, 10, 22, 30, 10, 20, 29};
    assert_mask(range(3, 3, (double[]){10, 20, 30, 11, 21, 31}), (pxg_type)_i, 3, pixels, "##...");
    assert_mask(range(1, 3, (double[]){10, 11, 21, 31}), (pxg_type)_i, 3, pixels, "##..#");
}
END_TEST

START_TEST(ends_need_not_be_values_of_the_type) {
    const double pixels[] = {0, 1, 2, 254, 255};
    assert_mask(range(1, 1, (double[]){0.5, 254.5}), (pxg_type)_i, 1, pixels, ".###.");
    assert_mask(range(1, 1, (double[]){-7, 1e9}), (pxg_type)_i, 1, pixels, "#####");
    assert_mask(range(1, 1, (double[]){1.25, 1.75}), (pxg_type)_i, 1, pixels, ".....");
    assert_mask(range(1, 1, (double[]){65536, 1e9}), (pxg_type)_i, 1, pixels, ".....");
    assert_mask(range(1, 1, (double[]){-2, -1}), (pxg_type)_i, 1, pixels, ".....");
}
END_TEST

START_TEST(floats_meet_ends_that_were_rounded_like_them) {
    const double pixels[] = {0.2, 0.7, nextafterf(0.2F, 0), NAN, INFINITY, -0.0};
    assert_mask(range(1, 1, (double[]){0.2, 0.2}), PXG_F32, 1, pixels, "#.....");
    assert_mask(range(1, 1, (double[]){0.7, 0.7}), PXG_F32, 1, pixels, ".#....");
    assert_mask(range(1, 1, (double[]){0, 1e38}), PXG_F32, 1, pixels, "###..#");
}
END_TEST

static void assert_refused(pxg_problem problem, const char *cause) {
    problem.input = (pxg_shape){4, 4, 3, PXG_U8};
    pxg_description description;
    pxg_error error;
    ck_assert_int_eq(
        pxg_operation_describe(&pxg_in_range_operation, &problem, &description, &error),
        PXG_FAILED);
    ck_assert_msg(strstr(error.message, cause), "%s", error.message);
}

START_TEST(senseless_ends_are_refused) {
    assert_refused(range(1, 2, (double[]){1, 2, 3}), "high has 2 numbers, but the image has 3");
    assert_refused(range(3, 1, (double[]){1, 9, 3, 5}), "low (9) is above high (5) in channel 1");
}
END_TEST

START_TEST(cpu_code_matches_the_reference) {
    static const int32_t sizes[][2] = {{63, 3}, {64, 2}, {257, 35}};
    for (int32_t channels = 1; channels <= PXG_MAX_CHANNELS; channels++) {
        double ends[2 * PXG_MAX_CHANNELS];
        for (int32_t c = 0; c < channels; c++) {
            ends[c] = pxg_test_peak((pxg_type)_i) * 0.02 * (c + 1);
            ends[channels + c] = pxg_test_peak((pxg_type)_i) - ends[c];
        }
        for (size_t i = 0; i < PXG_COUNT(sizes); i++) {
            pxg_image input =
                pxg_test_noise((pxg_shape){sizes[i][0], sizes[i][1], channels, (pxg_type)_i}, 2);
            pxg_test_cpu_matches_reference(&pxg_in_range_operation, range(channels, channels, ends),
                                           &input);
            free(input.data);
        }
    }
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_loop_test(tests, ends_are_included_and_every_channel_counts, 0, PXG_INPUT_TYPE_COUNT);
    tcase_add_loop_test(tests, ends_need_not_be_values_of_the_type, 0, PXG_INPUT_TYPE_COUNT);
    tcase_add_test(tests, floats_meet_ends_that_were_rounded_like_them);
    tcase_add_test(tests, senseless_ends_are_refused);
    tcase_add_loop_test(tests, cpu_code_matches_the_reference, 0, PXG_INPUT_TYPE_COUNT);
}
