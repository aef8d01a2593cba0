#include "builtin.h"
#include "gaussian_blur/gaussian_blur.h"
#include "harness.h"

#include <math.h>

static const pxg_operation *const blur = &pxg_gaussian_blur_operation;
static const double sigmas[] = {0.05, 0.4, 0.8, 1.7, 3.5, 9, 30, 1000};

enum { MAX_KSIZE = 63 };

static pxg_problem window(int ksize, double sigma) {
    return (pxg_problem){.params = {{.number = ksize}, {.number = sigma}}};
}

/* The real-number definition, sharing nothing with the pack. */
static void model_weights(int ksize, double sigma, double *weights) {
    double total = 0;
    for (int i = 0; i < ksize; i++) {
        total += weights[i] = exp(-pow(i - (ksize - 1) / 2.0, 2) / (2 * sigma * sigma));
    }
    for (int i = 0; i < ksize; i++) {
        weights[i] /= total;
    }
}

static double model(const pxg_image *input, int ksize, const double *weights, int x, int y,
                    int channel) {
    double sum = 0;
    for (int j = 0; j < ksize; j++) {
        int row = (int)fmin(fmax(y + j - (ksize - 1) / 2.0, 0), input->shape.height - 1);
        for (int i = 0; i < ksize; i++) {
            int column = (int)fmin(fmax(x + i - (ksize - 1) / 2.0, 0), input->shape.width - 1);
            sum += weights[i] * weights[j] * pxg_test_at(input, column, row, channel);
        }
    }
    return sum;
}

typedef struct {
    double worst;
    double mean;
} deviation;

/* Of the reference from the unrounded model. Frees the input. */
static deviation deviation_on(pxg_image input, int ksize, double sigma) {
    double weights[MAX_KSIZE];
    model_weights(ksize, sigma, weights);
    pxg_image output = pxg_test_reference(blur, window(ksize, sigma), &input);
    deviation found = {0, 0};
    for (int y = 0; y < input.shape.height; y++) {
        for (int i = 0; i < input.shape.width * input.shape.channels; i++) {
            int x = i / input.shape.channels;
            int channel = i % input.shape.channels;
            double error =
                pxg_test_at(&output, x, y, channel) - model(&input, ksize, weights, x, y, channel);
            found.worst = fmax(found.worst, fabs(error));
            found.mean += error;
        }
    }
    found.mean /= (double)pxg_shape_row_elements(input.shape) * input.shape.height;
    free(input.data);
    free(output.data);
    return found;
}

/* An error below one level leaves at most one level to the rounded model. */
START_TEST(the_reference_follows_the_model) {
    static const int ksizes[] = {3, 5, 15, 63};
    pxg_shape shape = {19, 11, 2, (pxg_type)_i};
    double limit = shape.type == PXG_F32 ? 6e-8 : 1;
    for (size_t k = 0; k < PXG_COUNT(ksizes); k++) {
        for (size_t s = 0; s < PXG_COUNT(sigmas); s++) {
            ck_assert_double_lt(deviation_on(pxg_test_noise(shape, 1), ksizes[k], sigmas[s]).worst,
                                limit);
            ck_assert_double_lt(
                deviation_on(pxg_test_extremes(shape, 2), ksizes[k], sigmas[s]).worst, limit);
        }
    }
}
END_TEST

/* One window, at its peak exactly where the integer weights are too large (or too small). */
static pxg_image worst_window(pxg_problem problem, const double *real, double sign) {
    pxg_gaussian weights = pxg_gaussian_weights(&problem);
    pxg_image image = pxg_test_image(problem.input, NULL);
    for (int y = 0; y < image.shape.height; y++) {
        for (int x = 0; x < image.shape.width; x++) {
            double used = ldexp((double)weights.whole[abs(x - weights.radius)] *
                                    weights.whole[abs(y - weights.radius)],
                                -2 * weights.weight_bits);
            if (sign * (used - real[x] * real[y]) > 0) {
                pxg_element_set(pxg_image_row(&image, y), image.shape.type, (size_t)x,
                                pxg_test_peak(image.shape.type));
            }
        }
    }
    return image;
}

START_TEST(the_worst_input_stays_within_one_level) {
    for (int ksize = 3; ksize <= MAX_KSIZE; ksize += 2) {
        for (size_t i = 0; i < 2 * PXG_COUNT(sigmas); i++) {
            double real[MAX_KSIZE];
            model_weights(ksize, sigmas[i / 2], real);
            pxg_problem problem = window(ksize, sigmas[i / 2]);
            problem.input = (pxg_shape){ksize, ksize, 1, (pxg_type)_i};
            pxg_image input = worst_window(problem, real, i % 2 ? 1 : -1);
            pxg_image output = pxg_test_reference(blur, problem, &input);
            ck_assert_double_eq_tol(pxg_test_at(&output, ksize / 2, ksize / 2, 0),
                                    model(&input, ksize, real, ksize / 2, ksize / 2, 0), 1);
            free(input.data);
            free(output.data);
        }
    }
}
END_TEST

/* The mean of 120,000 rounding errors has a deviation of 0.001. */
START_TEST(there_is_no_bias) {
    pxg_shape shape = {200, 200, 3, (pxg_type)_i};
    ck_assert_double_eq_tol(deviation_on(pxg_test_noise(shape, 3), 3, 3.5).mean, 0, 0.004);
    ck_assert_double_eq_tol(deviation_on(pxg_test_noise(shape, 4), 3, 0.8).mean, 0, 0.004);
    ck_assert_double_eq_tol(deviation_on(pxg_test_noise(shape, 5), 15, 3).mean, 0, 0.004);
}
END_TEST

static void assert_blurs_to(pxg_shape shape, pxg_problem problem, const double *values,
                            const double *expected) {
    pxg_image input = pxg_test_image(shape, values);
    pxg_image wanted = pxg_test_image(shape, expected);
    pxg_image output = pxg_test_reference(blur, problem, &input);
    ck_assert_mem_eq(output.data, wanted.data, pxg_shape_bytes(shape));
    free(input.data);
    free(wanted.data);
    free(output.data);
}

START_TEST(tiny_images_give_known_values) {
    pxg_type type = (pxg_type)_i;
    pxg_problem one_two_one = window(3, sqrt(0.5 / log(2)));
    assert_blurs_to((pxg_shape){3, 3, 1, type}, one_two_one, (double[9]){[4] = 160},
                    (double[]){10, 20, 10, 20, 40, 20, 10, 20, 10});
    assert_blurs_to((pxg_shape){2, 2, 1, type}, one_two_one, (double[4]){160},
                    (double[]){90, 30, 30, 10});
    assert_blurs_to((pxg_shape){2, 1, 2, type}, one_two_one, (double[]){0, 200, 100, 0},
                    (double[]){25, 150, 75, 50});
    const double pixel[] = {0, 1, 77, pxg_test_peak(type)};
    assert_blurs_to((pxg_shape){1, 1, 4, type}, window(MAX_KSIZE, 20), pixel, pixel);
    assert_blurs_to((pxg_shape){2, 2, 1, type}, window(5, 1e-300), pixel, pixel);
}
END_TEST

START_TEST(integer_weights_have_known_values) {
    pxg_problem problem = window(3, 3.5);
    ck_assert_uint_eq(pxg_gaussian_weights(&problem).whole[0], 11222);
    ck_assert_uint_eq(pxg_gaussian_weights(&problem).whole[1], 10773);
    problem.input.type = PXG_U16;
    ck_assert_uint_eq(pxg_gaussian_weights(&problem).whole[1], 5515808);
}
END_TEST

START_TEST(a_sigma_of_zero_follows_from_ksize) {
    double real[MAX_KSIZE];
    model_weights(15, 2.6, real);
    pxg_problem problem = window(15, 0);
    ck_assert_double_eq_tol(pxg_gaussian_weights(&problem).real[7], real[0], 1e-15);
}
END_TEST

START_TEST(an_even_ksize_is_refused) {
    pxg_problem problem = window(4, 1);
    pxg_description description;
    pxg_error error;
    ck_assert_int_eq(pxg_operation_describe(blur, &problem, &description, &error), PXG_FAILED);
    ck_assert_contains(error.message, "use 3 or 5");
}
END_TEST

static void assert_cpu_matches(pxg_image input, int ksize, double sigma) {
    pxg_test_cpu_matches_reference(blur, window(ksize, sigma), &input);
    free(input.data);
}

START_TEST(cpu_code_matches_at_any_size) {
    static const int ksizes[] = {3, 5, 7, 9, 15, 63};
    static const int32_t sizes[][2] = {{1, 1},  {1, 9},  {2, 2},  {5, 3},    {16, 4},
                                       {31, 8}, {33, 2}, {65, 7}, {1031, 3}, {3100, 2}};
    for (size_t k = 0; k < PXG_COUNT(ksizes); k++) {
        for (size_t i = 0; i < PXG_COUNT(sizes); i++) {
            for (int32_t channels = 1; channels <= PXG_MAX_CHANNELS; channels++) {
                pxg_shape shape = {sizes[i][0], sizes[i][1], channels, (pxg_type)_i};
                assert_cpu_matches(pxg_test_noise(shape, 6), ksizes[k], 0);
            }
        }
    }
}
END_TEST

START_TEST(cpu_code_matches_at_any_weights) {
    pxg_shape shape = {150, 12, 1, (pxg_type)_i};
    for (int ksize = 3; ksize <= MAX_KSIZE; ksize += 2) {
        for (size_t s = 0; s < PXG_COUNT(sigmas); s++) {
            assert_cpu_matches(pxg_test_extremes(shape, 7), ksize, sigmas[s]);
        }
    }
}
END_TEST

START_TEST(cpu_code_matches_when_it_streams) {
    pxg_shape shape = {1501, 1000 / (int32_t)pxg_type_bytes((pxg_type)_i), 3, (pxg_type)_i};
    assert_cpu_matches(pxg_test_noise(shape, 8), 3, 3.5);
}
END_TEST

static pxg_pass planned_pass(const pxg_launch_request *request, int ksize) {
    pxg_problem problem = window(ksize, 0);
    problem.input = (pxg_shape){1000, 100, 4, PXG_F32};
    pxg_launch launch = {0};
    pxg_error error;
    ck_assert_int_eq(blur->opencl(&problem, request, &launch, &error), PXG_OK);
    ck_assert(!launch.overfull);
    free(launch.buffers[0].data);
    return launch.passes[0];
}

START_TEST(launch_plans_fit_the_request) {
    pxg_launch_request request = {
        .gpu = _i, .max_group_items = 16, .max_group_size = {8, 16}, .local_memory_bytes = 16384};
    for (int ksize = 3; ksize <= MAX_KSIZE; ksize += 2) {
        pxg_pass pass = planned_pass(&request, ksize);
        ck_assert_str_ne(pass.entry, "stencil_plain");
        ck_assert_uint_le(pass.local_size[0], 8);
        ck_assert_uint_le(pass.local_size[0] * pass.local_size[1], 16);
        ck_assert_uint_le(pass.arguments[pass.argument_count - 1].bytes, 16384);
    }
    request.local_size[0] = 5;
    request.local_size[1] = 3;
    ck_assert_mem_eq(planned_pass(&request, 15).local_size, request.local_size,
                     sizeof request.local_size);
    request.local_memory_bytes = 1024;
    ck_assert_str_eq(planned_pass(&request, MAX_KSIZE).entry, "stencil_plain");
    request.images = true;
    ck_assert_str_eq(planned_pass(&request, 3).entry, "stencil_plain");
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_loop_test(tests, launch_plans_fit_the_request, 0, 2);
    tcase_add_loop_test(tests, the_reference_follows_the_model, 0, PXG_INPUT_TYPE_COUNT);
    tcase_add_loop_test(tests, the_worst_input_stays_within_one_level, 0, PXG_F32);
    tcase_add_loop_test(tests, there_is_no_bias, 0, PXG_F32);
    tcase_add_loop_test(tests, tiny_images_give_known_values, 0, PXG_INPUT_TYPE_COUNT);
    tcase_add_test(tests, integer_weights_have_known_values);
    tcase_add_test(tests, a_sigma_of_zero_follows_from_ksize);
    tcase_add_test(tests, an_even_ksize_is_refused);
    tcase_add_loop_test(tests, cpu_code_matches_at_any_size, 0, PXG_INPUT_TYPE_COUNT);
    tcase_add_loop_test(tests, cpu_code_matches_at_any_weights, 0, PXG_INPUT_TYPE_COUNT);
    tcase_add_loop_test(tests, cpu_code_matches_when_it_streams, 0, PXG_INPUT_TYPE_COUNT);
}
