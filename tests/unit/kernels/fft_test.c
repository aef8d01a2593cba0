#include "builtin.h"
#include "harness.h"

#include <complex.h>
#include <math.h>

static const pxg_problem no_params;

static double complex number_at(const pxg_image *image, int32_t x, int32_t y) {
    return pxg_test_at(image, x, y, 0) + I * pxg_test_at(image, x, y, 1);
}

static double complex turned(double turns) {
    return cexp(-2 * I * acos(-1) * turns);
}

START_TEST(the_reference_is_the_sum_that_defines_it) {
    const int32_t width = 1 << _i;
    pxg_image input = pxg_test_noise((pxg_shape){width, 2, 2, PXG_F32}, 1);
    pxg_image output = pxg_test_reference(&pxg_fft_operation, no_params, &input);
    double worst = 0;
    for (int32_t k = 0; k < width; k++) {
        double complex sum = 0;
        for (int32_t n = 0; n < width; n++) {
            sum += number_at(&input, n, 1) * turned((double)n * k / width);
        }
        worst = fmax(worst, cabs(number_at(&output, k, 1) / sum - 1));
    }
    ck_assert_double_lt(worst, 1e-7);
    free(input.data);
    free(output.data);
}
END_TEST

START_TEST(cpu_code_matches_the_reference) {
    pxg_image input = pxg_test_noise((pxg_shape){1 << _i, _i < 9 ? 19 : 2, 2, PXG_F32}, 2);
    pxg_test_cpu_matches_reference(&pxg_fft_operation, no_params, &input);
    free(input.data);
}
END_TEST

/* Decimation in frequency into every `step`th pixel of `target`. A butterfly of the first transform
 * of `faulty_length` is left out. */
static void model(double complex *values, size_t length, float *target, size_t step,
                  size_t faulty_length) {
    if (length == 1) {
        target[0] = (float)creal(*values);
        target[1] = (float)cimag(*values);
        return;
    }
    size_t half = length / 2;
    for (size_t k = length == faulty_length ? 1 : 0; k < half; k++) {
        double complex difference = values[k] - values[half + k];
        values[k] += values[half + k];
        values[half + k] = difference * turned((double)k / (double)length);
    }
    model(values, half, target, 2 * step, faulty_length);
    model(values + half, half, target + 2 * step, 2 * step, 0);
}

static size_t wrong_without_butterfly(int32_t width, size_t faulty_length) {
    pxg_image input = pxg_test_unsigned_noise((pxg_shape){width, 1, 2, PXG_F32}, 3);
    pxg_image output = pxg_test_image(input.shape, NULL);
    double complex *values = malloc((size_t)width * sizeof *values);
    for (int32_t x = 0; x < width; x++) {
        values[x] = number_at(&input, x, 0);
    }
    model(values, (size_t)width, output.data, 1, faulty_length);
    size_t count = pxg_test_count_wrong(&pxg_fft_operation, no_params, &input, &output);
    free(values);
    free(input.data);
    free(output.data);
    return count;
}

START_TEST(a_butterfly_lost_at_any_level_is_wrong) {
    ck_assert_uint_eq(wrong_without_butterfly(4096, 0), 0);
    for (size_t length = 2; length <= 4096; length *= 2) {
        ck_assert_uint_ge(wrong_without_butterfly(4096, length), length);
    }
    /* The first level's values are the smallest beside the bound. */
    ck_assert_uint_gt(wrong_without_butterfly(65536, 65536), 0);
}
END_TEST

START_TEST(other_widths_are_refused) {
    static const struct {
        int32_t width;
        const char *phrase;
    } refusals[] = {{3, "use 2 or 4"}, {1920, "use 1024 or 2048"}, {1 << 25, "at most 16777216"}};
    pxg_problem problem = {.input = {refusals[_i].width, 1, 2, PXG_F32}};
    pxg_description description;
    pxg_error error;
    ck_assert_int_eq(pxg_operation_describe(&pxg_fft_operation, &problem, &description, &error),
                     PXG_FAILED);
    ck_assert_ptr_nonnull(strstr(error.message, refusals[_i].phrase));
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_loop_test(tests, the_reference_is_the_sum_that_defines_it, 0, 8);
    tcase_add_loop_test(tests, cpu_code_matches_the_reference, 0, 16);
    tcase_add_test(tests, a_butterfly_lost_at_any_level_is_wrong);
    tcase_add_loop_test(tests, other_widths_are_refused, 0, 3);
}
