#include "builtin.h"
#include "harness.h"

#include <math.h>

static const pxg_problem times_three = {.params = {{.number = 3}}};

START_TEST(squares_give_their_scaled_roots) {
    pxg_image input = pxg_test_image((pxg_shape){2, 1, 2, PXG_F32}, (double[]){0, 0.25, 49, -1});
    pxg_image outputs[] = {
        pxg_test_reference(&pxg_sqrt_mul_operation, times_three, &input),
        pxg_test_cpu(&pxg_sqrt_mul_operation, times_three, PXG_ISA_BASELINE, &input)};
    for (size_t i = 0; i < PXG_COUNT(outputs); i++) {
        ck_assert_double_eq(pxg_test_at(&outputs[i], 0, 0, 0), 0);
        ck_assert_double_eq(pxg_test_at(&outputs[i], 0, 0, 1), 1.5);
        ck_assert_double_eq(pxg_test_at(&outputs[i], 1, 0, 0), 21);
        ck_assert_double_nan(pxg_test_at(&outputs[i], 1, 0, 1));
        free(outputs[i].data);
    }
    free(input.data);
}
END_TEST

START_TEST(the_bound_takes_three_ulp_of_a_root_but_not_an_estimate) {
    pxg_shape shape = {1, 1, 1, PXG_F32};
    pxg_image input = pxg_test_image(shape, (double[]){1});
    pxg_image near = pxg_test_image(shape, (double[]){3 * (1 + 0x3p-23)});
    pxg_image far = pxg_test_image(shape, (double[]){3 * (1 + 0x1p-20)});
    ck_assert_uint_eq(pxg_test_count_wrong(&pxg_sqrt_mul_operation, times_three, &input, &near), 0);
    ck_assert_uint_eq(pxg_test_count_wrong(&pxg_sqrt_mul_operation, times_three, &input, &far), 1);
    free(input.data);
    free(near.data);
    free(far.data);
}
END_TEST

START_TEST(one_long_row_has_work_for_many_threads) {
    pxg_problem problem = times_three;
    problem.input = (pxg_shape){5000000, 1, 1, PXG_F32};
    pxg_cpu_code code = {0};
    pxg_error error;
    ck_assert_int_eq(pxg_sqrt_mul_operation.cpu(&problem, PXG_ISA_BASELINE, &code, &error), PXG_OK);
    ck_assert_int_ge(code.parts / code.rows_per_thread, 64);
}
END_TEST

START_TEST(cpu_code_matches_the_reference) {
    static const int32_t sizes[][2] = {{1, 1}, {5, 3}, {16, 2}, {257, 35}, {9001, 1}};
    pxg_shape shape = {sizes[_i][0], sizes[_i][1], 3, PXG_F32};
    pxg_image input = pxg_test_noise(shape, 2);
    float *values = input.data;
    for (size_t i = 0; i < pxg_shape_bytes(shape) / sizeof *values; i++) {
        values[i] = fabsf(values[i]);
    }
    pxg_test_cpu_matches_reference(&pxg_sqrt_mul_operation, times_three, &input);
    free(input.data);
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_test(tests, squares_give_their_scaled_roots);
    tcase_add_test(tests, the_bound_takes_three_ulp_of_a_root_but_not_an_estimate);
    tcase_add_test(tests, one_long_row_has_work_for_many_threads);
    tcase_add_loop_test(tests, cpu_code_matches_the_reference, 0, 5);
}
