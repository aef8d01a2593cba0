#include "builtin.h"
#include "harness.h"

#include <math.h>

static const pxg_problem no_params;

START_TEST(primaries_give_their_weights_and_alpha_is_ignored) {
    const double pixels[] = {255, 0, 0, 9, 0, 255, 0, 99, 0, 0, 255, 0, 77, 77, 77, 255};
    pxg_image input = pxg_test_image((pxg_shape){4, 1, 4, PXG_U8}, pixels);
    pxg_image output = pxg_test_reference(&pxg_rgb_to_gray_operation, no_params, &input);
    ck_assert_mem_eq(output.data, ((uint8_t[]){76, 150, 29, 77}), 4);
    free(input.data);
    free(output.data);
}
END_TEST

/* The mean error of the reference, after asserting that no pixel's is above `allowed`. */
static double mean_error(pxg_image input, double allowed) {
    pxg_image output = pxg_test_reference(&pxg_rgb_to_gray_operation, no_params, &input);
    double sum = 0;
    double largest = 0;
    for (int32_t x = 0; x < input.shape.width; x++) {
        double real = 0.299 * pxg_test_at(&input, x, 0, 0) + 0.587 * pxg_test_at(&input, x, 0, 1) +
                      0.114 * pxg_test_at(&input, x, 0, 2);
        double error = pxg_test_at(&output, x, 0, 0) - real;
        sum += error;
        largest = fmax(largest, fabs(error));
    }
    ck_assert_double_le(largest, allowed);
    free(input.data);
    free(output.data);
    return sum / input.shape.width;
}

START_TEST(the_reference_is_near_the_real_sum_and_has_no_bias) {
    static const double allowed[] = {[PXG_U8] = 0.505, [PXG_U16] = 0.87, [PXG_F32] = 1e-7};
    pxg_shape shape = {50000, 1, 3, (pxg_type)_i};
    ck_assert_double_le(fabs(mean_error(pxg_test_noise(shape, 1), allowed[_i])), 0.01);
    mean_error(pxg_test_extremes(shape, 1), allowed[_i]);
}
END_TEST

START_TEST(cpu_code_matches_the_reference) {
    static const int32_t sizes[][2] = {{1, 1}, {15, 3}, {64, 2}, {65, 1}, {257, 35}};
    for (size_t i = 0; i < PXG_COUNT(sizes); i++) {
        for (int32_t channels = 3; channels <= 4; channels++) {
            pxg_shape shape = {sizes[i][0], sizes[i][1], channels, (pxg_type)_i};
            pxg_image inputs[] = {pxg_test_noise(shape, 2), pxg_test_extremes(shape, 2)};
            for (size_t k = 0; k < PXG_COUNT(inputs); k++) {
                pxg_test_cpu_matches_reference(&pxg_rgb_to_gray_operation, no_params, &inputs[k]);
                free(inputs[k].data);
            }
        }
    }
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_test(tests, primaries_give_their_weights_and_alpha_is_ignored);
    tcase_add_loop_test(tests, the_reference_is_near_the_real_sum_and_has_no_bias, 0,
                        PXG_INPUT_TYPE_COUNT);
    tcase_add_loop_test(tests, cpu_code_matches_the_reference, 0, PXG_INPUT_TYPE_COUNT);
}
