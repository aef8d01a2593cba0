#include "builtin.h"
#include "convolve/convolve.h"
#include "harness.h"

#include <math.h>

static const pxg_operation *const convolve = &pxg_convolve_operation;

static pxg_problem matrix(int width, int height, const double *taps) {
    pxg_problem problem = {.params = {{.width = width, .height = height}}};
    memcpy(problem.numbers, taps, (size_t)width * (size_t)height * sizeof *taps);
    return problem;
}

/* Taps that differ from their mean by up to `spread`, and sum to one. */
static pxg_problem random_matrix(int width, int height, double spread) {
    const int count = width * height;
    pxg_image noise = pxg_test_noise((pxg_shape){count, 1, 1, PXG_F32}, (uint32_t)count);
    pxg_problem problem = {.params = {{.width = width, .height = height}}};
    for (int i = 0; i < count; i++) {
        double step = pxg_test_at(&noise, i, 0, 0) - pxg_test_at(&noise, (i + 1) % count, 0, 0);
        problem.numbers[i] = 1.0 / count + step * spread / 2;
    }
    free(noise.data);
    return problem;
}

/* The real-number definition. */
static double model(const pxg_problem *problem, const pxg_image *input, int x, int y) {
    const int width = problem->params[0].width;
    const int height = problem->params[0].height;
    double sum = 0;
    for (int i = 0; i < width * height; i++) {
        sum += problem->numbers[i] *
               pxg_test_near(input, x + i % width - width / 2, y + i / width - height / 2, 0);
    }
    return input->shape.type == PXG_F32 ? sum
                                        : fmin(fmax(sum, 0), pxg_test_peak(input->shape.type));
}

/* Asserts that no element is further than `allowed` from the model, and gives the mean error. */
static double compare_with_model(pxg_problem problem, pxg_shape shape, double allowed) {
    pxg_image input = pxg_test_noise(shape, 2);
    pxg_image output = pxg_test_reference(convolve, problem, &input);
    double total = 0;
    double worst = 0;
    for (int y = 0; y < shape.height; y++) {
        for (int x = 0; x < shape.width; x++) {
            double error = pxg_test_at(&output, x, y, 0) - model(&problem, &input, x, y);
            worst = fmax(worst, fabs(error));
            total += error;
        }
    }
    ck_assert_double_le(worst, allowed);
    free(input.data);
    free(output.data);
    return total / shape.width / shape.height;
}

static const struct {
    int width;
    int height;
    double spread;
} windows[] = {{1, 1, 0}, {2, 4, 0.7}, {5, 5, 0.04}, {3, 2, 900}, {8, 7, 0.1}, {31, 31, 0.001}};

START_TEST(the_reference_follows_the_model) {
    const pxg_shape shape = {19, 11, 2, (pxg_type)_i};
    for (size_t i = 0; i < PXG_COUNT(windows); i++) {
        double allowed = shape.type == PXG_F32 ? 1e-6 * (1 + windows[i].spread) : 1;
        compare_with_model(random_matrix(windows[i].width, windows[i].height, windows[i].spread),
                           shape, allowed);
    }
}
END_TEST

/* That input is at its peak under the weights that are too large, or under the others. */
START_TEST(the_worst_input_stays_within_one_level) {
    for (size_t i = 0; i < PXG_COUNT(windows); i++) {
        pxg_problem problem = random_matrix(windows[i].width, windows[i].height, windows[i].spread);
        problem.input.type = (pxg_type)_i;
        pxg_convolve_weights weights;
        pxg_error error;
        ck_assert_int_eq(pxg_convolve_weigh(&problem, &weights, &error), PXG_OK);
        double excess[2] = {0, 0};
        for (int n = 0; n < weights.width * weights.height; n++) {
            double weight = weights.real[n % weights.width * weights.height + n / weights.width];
            excess[weight > problem.numbers[n]] += fabs(weight - problem.numbers[n]);
        }
        ck_assert_double_lt(fmax(excess[0], excess[1]) * pxg_test_peak(problem.input.type), 1);
        ck_assert_int_eq(weights.wide, _i == PXG_U16 || windows[i].spread > 1);
    }
}
END_TEST

/* Rounding the ties of two halves upwards would give 0.25. */
START_TEST(there_is_no_bias) {
    const pxg_shape shape = {200, 100, 1, (pxg_type)_i};
    const double halves[] = {0.5, 0.5};
    ck_assert_double_eq_tol(compare_with_model(matrix(2, 1, halves), shape, 0.5), 0, 0.02);
    ck_assert_double_eq_tol(compare_with_model(random_matrix(5, 5, 0.04), shape, 1), 0, 0.02);
}
END_TEST

START_TEST(an_even_window_is_anchored_after_its_middle_and_saturates) {
    const double taps[] = {-1, 0, 0, 2};
    const double values[] = {10, 200, 30, 40, 50, 60};
    const double expected[] = {10, 255, 0, 70, 90, 0};
    pxg_image input = pxg_test_image((pxg_shape){3, 2, 1, PXG_U8}, values);
    pxg_image output = pxg_test_reference(convolve, matrix(2, 2, taps), &input);
    for (int32_t i = 0; i < 6; i++) {
        ck_assert_double_eq(pxg_test_at(&output, i % 3, i / 3, 0), expected[i]);
    }
    free(input.data);
    free(output.data);
}
END_TEST

static void assert_refused(pxg_problem problem, const char *reason) {
    pxg_description description;
    pxg_error error;
    problem.input = (pxg_shape){1, 1, 1, PXG_U16};
    ck_assert_int_eq(pxg_operation_describe(convolve, &problem, &description, &error), PXG_FAILED);
    ck_assert_msg(strstr(error.message, reason), "%s", error.message);
}

START_TEST(impossible_taps_are_refused) {
    assert_refused(random_matrix(32, 1, 0), "32 wide and 1 high");
    assert_refused(random_matrix(1, 32, 0), "1 wide and 32 high");
    assert_refused(random_matrix(31, 31, 999.9), "too many and too large");
}
END_TEST

START_TEST(cpu_code_matches_at_any_size) {
    pxg_test_cpu_matches_at_sizes(convolve, random_matrix(4, 3, 0.5), (pxg_type)_i);
}
END_TEST

/* Each height up to 9 is split into passes in another way. */
START_TEST(cpu_code_matches_at_any_window) {
    pxg_image input = pxg_test_extremes((pxg_shape){139, 9, 4, (pxg_type)_i}, 3);
    for (int height = 1; height <= 9; height++) {
        pxg_test_cpu_matches_reference(convolve, random_matrix(2, height, 0.3), &input);
    }
    pxg_test_cpu_matches_reference(convolve, random_matrix(3, 2, 900), &input);
    pxg_test_cpu_matches_reference(convolve, random_matrix(31, 2, 9), &input);
    pxg_test_cpu_matches_reference(convolve, random_matrix(2, 31, 0.01), &input);
    free(input.data);
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_loop_test(tests, the_reference_follows_the_model, 0, PXG_INPUT_TYPE_COUNT);
    tcase_add_loop_test(tests, the_worst_input_stays_within_one_level, 0, PXG_F32);
    tcase_add_loop_test(tests, there_is_no_bias, 0, PXG_F32);
    tcase_add_test(tests, an_even_window_is_anchored_after_its_middle_and_saturates);
    tcase_add_test(tests, impossible_taps_are_refused);
    tcase_add_loop_test(tests, cpu_code_matches_at_any_size, 0, PXG_INPUT_TYPE_COUNT);
    tcase_add_loop_test(tests, cpu_code_matches_at_any_window, 0, PXG_INPUT_TYPE_COUNT);
}
