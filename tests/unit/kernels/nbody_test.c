#include "builtin.h"
#include "harness.h"
#include "nbody/nbody.h"

static pxg_problem softened(double softening) {
    return (pxg_problem){.params = {[PXG_NBODY_SOFTENING] = {.number = softening}}};
}

/* They are (1, 2, 2) apart, which is 3, and 5 with the softening. */
START_TEST(two_bodies_pull_at_each_other) {
    pxg_image bodies = pxg_test_image((pxg_shape){1, 2, 4, PXG_F32},
                                      (const double[]){1, 1, 1, 250, 2, 3, -1, 125});
    pxg_image output = pxg_test_reference(&pxg_nbody_operation, softened(4), &bodies);
    const float expected[] = {1, 2, -2, -2, -4, 4};
    ck_assert_int_eq(output.shape.channels, 3);
    ck_assert_mem_eq(output.data, expected, sizeof expected);
    free(bodies.data);
    free(output.data);
}
END_TEST

START_TEST(cpu_code_matches_the_reference) {
    static const int32_t sizes[][2] = {{1, 1}, {2, 1}, {1, 67}, {64, 1}, {23, 13}};
    static const double softenings[] = {1e-9, 0.01, 10};
    for (size_t i = 0; i < PXG_COUNT(sizes); i++) {
        pxg_image bodies = pxg_test_noise((pxg_shape){sizes[i][0], sizes[i][1], 4, PXG_F32}, 1);
        pxg_test_cpu_matches_reference(&pxg_nbody_operation, softened(softenings[_i]), &bodies);
        free(bodies.data);
    }
}
END_TEST

/* In metres and kilograms, the cube of a distance is beyond a float. */
START_TEST(a_solar_system_is_computed_and_checked) {
    pxg_image bodies = pxg_test_image((pxg_shape){2, 1, 4, PXG_F32},
                                      (const double[]){0, 0, 0, 2e30, 3e13, 4e13, 5e13, 1e26});
    pxg_test_cpu_matches_reference(&pxg_nbody_operation, softened(1e6), &bodies);
    pxg_image zeros = pxg_test_image((pxg_shape){2, 1, 3, PXG_F32}, NULL);
    ck_assert_uint_eq(pxg_test_count_wrong(&pxg_nbody_operation, softened(1e6), &bodies, &zeros),
                      6);
    free(bodies.data);
    free(zeros.data);
}
END_TEST

/* Among the most bodies of the conformance suite, and with a tenth of the average mass. */
START_TEST(a_lost_body_makes_most_elements_wrong) {
    const pxg_shape shape = {67, 31, 4, PXG_F32};
    pxg_image bodies = pxg_test_unsigned_noise(shape, 1);
    pxg_source *last = (pxg_source *)pxg_image_row(&bodies, shape.height - 1) + shape.width - 1;
    last->strength = 0;
    pxg_image without = pxg_test_reference(&pxg_nbody_operation, softened(0.01), &bodies);
    last->strength = 0.05F;
    ck_assert_uint_gt(pxg_test_count_wrong(&pxg_nbody_operation, softened(0.01), &bodies, &without),
                      (size_t)(shape.width * shape.height * 3 / 2));
    free(bodies.data);
    free(without.data);
}
END_TEST

START_TEST(too_many_bodies_are_refused) {
    pxg_problem problem = softened(0.01);
    pxg_description description;
    pxg_error error;
    problem.input = (pxg_shape){1024, 1024, 4, PXG_F32};
    ck_assert_int_eq(pxg_operation_describe(&pxg_nbody_operation, &problem, &description, &error),
                     PXG_OK);
    ck_assert_double_eq(description.flops, 20 * 0x1p40);
    problem.input.height = INT32_MAX;
    ck_assert_int_eq(pxg_operation_describe(&pxg_nbody_operation, &problem, &description, &error),
                     PXG_FAILED);
    ck_assert_ptr_nonnull(strstr(error.message, "at most 1048576 bodies"));
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_test(tests, two_bodies_pull_at_each_other);
    tcase_add_loop_test(tests, cpu_code_matches_the_reference, 0, 3);
    tcase_add_test(tests, a_solar_system_is_computed_and_checked);
    tcase_add_test(tests, a_lost_body_makes_most_elements_wrong);
    tcase_add_test(tests, too_many_bodies_are_refused);
}
