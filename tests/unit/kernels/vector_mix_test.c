#include "builtin.h"
#include "harness.h"

static const pxg_problem no_params;

START_TEST(only_the_first_input_is_halved) {
    pxg_shape shape = {4, 1, 1, PXG_F32};
    pxg_image inputs[] = {pxg_test_image(shape, (double[]){1, 2, -4, 0x1p-100}),
                          pxg_test_image(shape, (double[]){2, 1, 1, 0x1p100})};
    pxg_image output = pxg_test_reference(&pxg_vector_mix_operation, no_params, inputs);
    ck_assert_mem_eq(output.data, ((float[]){4.5F, 9, -18, 0x1p99F}), pxg_shape_bytes(shape));
    pxg_test_cpu_matches_reference(&pxg_vector_mix_operation, no_params, inputs);
    free(inputs[0].data);
    free(inputs[1].data);
    free(output.data);
}
END_TEST

START_TEST(cpu_code_matches_the_reference) {
    static const int32_t sizes[][2] = {{1, 1}, {5, 3}, {16, 2}, {257, 35}, {9001, 1}};
    for (size_t i = 0; i < PXG_COUNT(sizes); i++) {
        pxg_shape shape = {sizes[i][0], sizes[i][1], 3, PXG_F32};
        pxg_image inputs[] = {pxg_test_noise(shape, 2), pxg_test_noise(shape, 3)};
        pxg_test_cpu_matches_reference(&pxg_vector_mix_operation, no_params, inputs);
        free(inputs[0].data);
        free(inputs[1].data);
    }
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_test(tests, only_the_first_input_is_halved);
    tcase_add_test(tests, cpu_code_matches_the_reference);
}
