#include "builtin.h"
#include "fma_peak/fma_peak.h"
#include "harness.h"

#include <math.h>

static pxg_problem of_depth(int32_t depth) {
    return (pxg_problem){.params = {[PXG_FMA_DEPTH] = {.number = depth}}};
}

START_TEST(a_chain_starts_at_the_top_bits_and_a_pair_of_steps_adds_one) {
    static const double values[] = {0, 1, -2, INFINITY};
    static const double starts[] = {0, 0x3F800, 0xC0000, 0x7F800};
    pxg_image input = pxg_test_image((pxg_shape){4, 1, 1, PXG_F32}, values);
    pxg_image even = pxg_test_reference(&pxg_fma_peak_operation, of_depth(10), &input);
    pxg_image odd = pxg_test_reference(&pxg_fma_peak_operation, of_depth(11), &input);
    for (int32_t x = 0; x < 4; x++) {
        ck_assert_double_eq(pxg_test_at(&even, x, 0, 0), starts[x] + 5);
        ck_assert_double_eq(pxg_test_at(&odd, x, 0, 0), 2 - 2 * (starts[x] + 5));
    }
    free(input.data);
    free(even.data);
    free(odd.data);
}
END_TEST

START_TEST(the_shortcut_gives_the_bytes_of_the_chains) {
    static const int32_t depths[] = {1, 2, 3, 1024, PXG_FMA_MAX_DEPTH - 1, PXG_FMA_MAX_DEPTH};
    pxg_image input = pxg_test_noise((pxg_shape){3, 2, 2, PXG_F32}, 1);
    memset(input.data, 0xFF, sizeof(float)); /* the largest start */
    pxg_problem problem = of_depth(depths[_i]);
    problem.input = input.shape;
    pxg_image chains = pxg_test_reference(&pxg_fma_peak_operation, problem, &input);
    pxg_cpu_code code = {0};
    pxg_error error;
    ck_assert_int_eq(pxg_fma_peak_operation.reference(&problem, &code, &error), PXG_OK);
    pxg_call call = {
        .problem = &problem, .inputs = {input}, .output = pxg_test_image(input.shape, NULL)};
    code.shortcut(&call, 0, input.shape.height);
    ck_assert_mem_eq(call.output.data, chains.data, pxg_shape_bytes(input.shape));
    free(input.data);
    free(chains.data);
    free(call.output.data);
}
END_TEST

START_TEST(floats_are_exact_on_the_longest_chain) {
    pxg_image input = pxg_test_noise((pxg_shape){1, 1, 2, PXG_F32}, 1);
    memset(input.data, 0xFF, sizeof(float));
    pxg_test_cpu_matches_reference(&pxg_fma_peak_operation, of_depth(PXG_FMA_MAX_DEPTH), &input);
    free(input.data);
}
END_TEST

START_TEST(cpu_code_matches_the_reference) {
    static const int32_t widths[] = {1, 47, 48, 97, 256, 515};
    for (size_t i = 0; i < PXG_COUNT(widths); i++) {
        pxg_image input = pxg_test_noise((pxg_shape){widths[i], 3, _i, PXG_F32}, 2);
        pxg_test_cpu_matches_reference(&pxg_fma_peak_operation, of_depth(_i * _i), &input);
        free(input.data);
    }
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_test(tests, a_chain_starts_at_the_top_bits_and_a_pair_of_steps_adds_one);
    tcase_add_loop_test(tests, the_shortcut_gives_the_bytes_of_the_chains, 0, 6);
    tcase_add_test(tests, floats_are_exact_on_the_longest_chain);
    tcase_add_loop_test(tests, cpu_code_matches_the_reference, 1, PXG_MAX_CHANNELS + 1);
}
