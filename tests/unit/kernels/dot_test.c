#include "builtin.h"
#include "harness.h"

#include <math.h>

static const pxg_problem no_params;

static void free_pair(pxg_image pair[2]) {
    free(pair[0].data);
    free(pair[1].data);
}

START_TEST(a_row_sums_the_products_of_all_its_channels) {
    const pxg_shape shape = {2, 2, 2, PXG_F32};
    pxg_image pair[] = {pxg_test_image(shape, (const double[]){1, 2, 3, 4, 1e8, 1, -1e8, 0}),
                        pxg_test_image(shape, (const double[]){5, 6, 7, -8, 1, 0.5, 1, 9})};
    pxg_image output = pxg_test_reference(&pxg_dot_operation, no_params, pair);
    ck_assert_uint_eq(pxg_shape_row_elements(output.shape), 1);
    ck_assert_double_eq(pxg_test_at(&output, 0, 0, 0), 6);
    ck_assert_double_eq(pxg_test_at(&output, 0, 1, 0), 0.5);
    pxg_test_cpu_matches_reference(&pxg_dot_operation, no_params, pair);
    free(output.data);
    free_pair(pair);
}
END_TEST

START_TEST(cpu_code_matches_the_reference) {
    static const int32_t widths[] = {1, 2, 3, 7, 16, 31, 64, 127, 128, 513, 20011};
    for (size_t i = 0; i < PXG_COUNT(widths); i++) {
        const pxg_shape shape = {widths[i], 3, _i, PXG_F32};
        pxg_image pair[] = {pxg_test_noise(shape, 1), pxg_test_noise(shape, 2)};
        pxg_test_cpu_matches_reference(&pxg_dot_operation, no_params, pair);
        free_pair(pair);
    }
}
END_TEST

/* Equal terms round the same way again and again, so a plain sum of them drifts far. */
START_TEST(the_bound_holds_for_a_long_row_of_equal_terms) {
    const pxg_shape shape = {1 << 20, 1, 1, PXG_F32};
    pxg_image row = pxg_test_image(shape, NULL);
    for (int32_t x = 0; x < shape.width; x++) {
        ((float *)row.data)[x] = 0.7F;
    }
    pxg_test_cpu_matches_reference(&pxg_dot_operation, no_params, (pxg_image[]){row, row});
    free(row.data);
}
END_TEST

/* In the longest row of the conformance suite, and at any scale. */
START_TEST(a_lost_product_of_average_size_is_wrong) {
    const float scale = ldexpf(1, 40 * (_i - 1));
    const pxg_shape shape = {300007, 1, 1, PXG_F32};
    pxg_image pair[] = {pxg_test_unsigned_noise(shape, 1), pxg_test_unsigned_noise(shape, 2)};
    float *a = pair[0].data;
    float *b = pair[1].data;
    a[0] = 0;
    b[0] = 0.5F;
    for (int32_t x = 0; x < shape.width; x++) {
        a[x] *= scale;
    }
    pxg_image without = pxg_test_cpu(&pxg_dot_operation, no_params, PXG_ISA_BASELINE, pair);
    ck_assert_uint_eq(pxg_test_count_wrong(&pxg_dot_operation, no_params, pair, &without), 0);
    a[0] = 0.5F * scale;
    ck_assert_uint_eq(pxg_test_count_wrong(&pxg_dot_operation, no_params, pair, &without), 1);
    free(without.data);
    free_pair(pair);
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_test(tests, a_row_sums_the_products_of_all_its_channels);
    tcase_add_loop_test(tests, cpu_code_matches_the_reference, 1, PXG_MAX_CHANNELS + 1);
    tcase_add_test(tests, the_bound_holds_for_a_long_row_of_equal_terms);
    tcase_add_loop_test(tests, a_lost_product_of_average_size_is_wrong, 0, 3);
}
