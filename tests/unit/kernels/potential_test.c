#include "builtin.h"
#include "harness.h"
#include "potential/potential.h"

static pxg_problem of_atoms(int32_t atoms, double kappa) {
    return (pxg_problem){
        .params = {
            [PXG_POTENTIAL_ATOMS] = {.number = atoms}, [PXG_POTENTIAL_KAPPA] = {.number = kappa}}};
}

/* The first atom lies at the steps over 2^32, and a grid of 3x1 has a spacing of 1/4. */
START_TEST(one_atom_gives_the_screened_coulomb_law) {
    const double heights[] = {0, 0.5, -2};
    pxg_image surface = pxg_test_image((pxg_shape){3, 1, 1, PXG_F32}, heights);
    pxg_image output = pxg_test_reference(&pxg_potential_operation, of_atoms(1, 2), &surface);
    for (int32_t x = 0; x < 3; x++) {
        double r = hypot(hypot(0.856675 - (x + 0.5) / 4, 0.733892 - 0.125),
                         hypot(0.628707 - heights[x], 0.0625));
        ck_assert_double_eq_tol(pxg_test_at(&output, x, 0, 0) * r * exp(2 * r), 1.538597 / 2, 1e-5);
    }
    free(surface.data);
    free(output.data);
}
END_TEST

/* With one atom, this holds the vector root and exponential to their stated errors. */
START_TEST(cpu_code_matches_the_reference) {
    static const int32_t cases[][3] = {{1, 1, 9001}, {1, 67, 64}, {65, 2, 65}, {131, 67, 1}};
    static const double kappas[] = {0, 1, 20, 100};
    for (size_t i = 0; i < PXG_COUNT(cases); i++) {
        pxg_image surface = pxg_test_noise((pxg_shape){cases[i][0], cases[i][1], 1, PXG_F32}, 1);
        pxg_test_cpu_matches_reference(&pxg_potential_operation, of_atoms(cases[i][2], kappas[_i]),
                                       &surface);
        free(surface.data);
    }
}
END_TEST

START_TEST(cpu_code_matches_far_from_the_atoms) {
    const double heights[] = {87, 88, 200, -1e7, 1e12, 1e18, 1e30, INFINITY};
    pxg_image surface = pxg_test_image((pxg_shape){PXG_COUNT(heights), 1, 1, PXG_F32}, heights);
    pxg_test_cpu_matches_reference(&pxg_potential_operation, of_atoms(3, _i), &surface);
    free(surface.data);
}
END_TEST

/* Up to the most atoms of the conformance suite. */
START_TEST(a_lost_atom_makes_every_element_wrong) {
    static const int32_t counts[] = {2, 257, 9001};
    pxg_image surface = pxg_test_unsigned_noise((pxg_shape){19, 7, 1, PXG_F32}, 1);
    pxg_image without =
        pxg_test_reference(&pxg_potential_operation, of_atoms(counts[_i] - 1, 1), &surface);
    ck_assert_uint_eq(
        pxg_test_count_wrong(&pxg_potential_operation, of_atoms(counts[_i], 1), &surface, &without),
        19 * 7);
    free(surface.data);
    free(without.data);
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_test(tests, one_atom_gives_the_screened_coulomb_law);
    tcase_add_loop_test(tests, cpu_code_matches_the_reference, 0, 4);
    tcase_add_loop_test(tests, cpu_code_matches_far_from_the_atoms, 0, 2);
    tcase_add_loop_test(tests, a_lost_atom_makes_every_element_wrong, 0, 3);
}
