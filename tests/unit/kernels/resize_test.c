#include "harness.h"

#include "builtin.h"
#include "resize/resize.h"

#include <math.h>

typedef struct {
    int32_t width;
    int32_t height;
    int32_t to_width;
    int32_t to_height;
} sizes;

static const sizes some_sizes[] = {
    {1, 1, 1, 1},      {1, 1, 5, 3},      {2, 3, 37, 41},   {7, 5, 1, 1},    {33, 17, 33, 17},
    {64, 48, 32, 24},  {99, 75, 66, 50},  {61, 47, 27, 21}, {50, 9, 13, 70}, {23, 90, 71, 7},
    {1500, 5, 701, 3}, {700, 3, 1601, 4}, {2000, 6, 41, 2}, {7680, 3, 1, 1}, {3, 4320, 2, 1},
};

static pxg_problem problem_of(sizes size, int filter) {
    pxg_problem problem = {.input = {size.width, size.height, 1, PXG_U8}};
    problem.params[RESIZE_PARAM_TO].width = size.to_width;
    problem.params[RESIZE_PARAM_TO].height = size.to_height;
    problem.params[RESIZE_PARAM_FILTER].choice = filter;
    return problem;
}

/* The model: the definitions in doubles and pixels, sharing nothing with the operation. */

static double model_mitchell(double x) {
    const double b = 1.0 / 3;
    const double c = 1.0 / 3;
    if (x < 1) {
        return (12 - 9 * b - 6 * c) * pow(x, 3) + (-18 + 12 * b + 6 * c) * x * x + 6 - 2 * b;
    }
    if (x < 2) {
        return (-b - 6 * c) * pow(x, 3) + (6 * b + 30 * c) * x * x + (-12 * b - 48 * c) * x +
               8 * b + 24 * c;
    }
    return 0;
}

static double model_lanczos3(double x) {
    if (x == 0) {
        return 1;
    }
    return x < 3 ? 3 * sin(M_PI * x) * sin(M_PI * x / 3) / pow(M_PI * x, 2) : 0;
}

static double model_weight(int filter, int32_t inputs, int32_t outputs, int32_t to, int32_t from) {
    const double nudge = 1e-7; /* decides exact ties, and is less than any other gap here */
    double ratio = (double)inputs / outputs;
    double width = fmax(ratio, 1);
    double centre = (to + 0.5) * ratio;
    double offset = from + 0.5 - centre;
    switch (filter) {
    case RESIZE_NEAREST:
        return from == (int32_t)(centre + nudge);
    case RESIZE_BILINEAR:
        return fmax(0, 1 - fabs(from - fmin(fmax(centre - 0.5, 0), inputs - 1)));
    case RESIZE_AREA:
        return fmax(0, fmin(from + 1, (to + 1) * ratio) - fmax(from, to * ratio));
    case RESIZE_BOX:
        return offset > nudge - width / 2 && offset < nudge + width / 2;
    case RESIZE_MITCHELL:
        return model_mitchell(fabs(offset) / width);
    default:
        return model_lanczos3(fabs(offset) / width);
    }
}

/* A row of `inputs` normalised weights for each output. */
static double *model_matrix(int filter, int32_t inputs, int32_t outputs) {
    double *matrix = calloc((size_t)inputs * (size_t)outputs, sizeof *matrix);
    ck_assert_ptr_nonnull(matrix);
    for (int32_t to = 0; to < outputs; to++) {
        double *row = matrix + (size_t)to * (size_t)inputs;
        double total = 0;
        for (int32_t from = 0; from < inputs; from++) {
            row[from] = model_weight(filter, inputs, outputs, to, from);
            total += row[from];
        }
        for (int32_t from = 0; from < inputs; from++) {
            row[from] /= total;
        }
    }
    return matrix;
}

static double model_at(const pxg_image *input, const double *across, const double *down,
                       int32_t channel) {
    double sum = 0;
    for (int32_t y = 0; y < input->shape.height; y++) {
        for (int32_t x = 0; down[y] != 0 && x < input->shape.width; x++) {
            sum += across[x] == 0 ? 0 : down[y] * across[x] * pxg_test_at(input, x, y, channel);
        }
    }
    pxg_type type = input->shape.type;
    return type == PXG_F32 ? sum : fmin(fmax(sum, 0), pxg_test_peak(type));
}

typedef struct {
    double worst;
    double mean;
} deviation;

/* Of the reference from the model before it is rounded. Frees the input. */
static deviation deviation_from_model(sizes size, int filter, pxg_image input) {
    pxg_image output = pxg_test_reference(&pxg_resize_operation, problem_of(size, filter), &input);
    double *across = model_matrix(filter, size.width, size.to_width);
    double *down = model_matrix(filter, size.height, size.to_height);
    int32_t channels = input.shape.channels;
    deviation found = {0};
    for (int32_t y = 0; y < size.to_height; y++) {
        for (int32_t i = 0; i < size.to_width * channels; i++) {
            int32_t x = i / channels;
            double error =
                pxg_test_at(&output, x, y, i % channels) -
                model_at(&input, across + x * size.width, down + y * size.height, i % channels);
            found.worst = fabs(error) <= found.worst ? found.worst : fabs(error);
            found.mean += error / (size.to_width * size.to_height * channels);
        }
    }
    free(across);
    free(down);
    free(output.data);
    free(input.data);
    return found;
}

static pxg_shape shape_of(sizes size, int32_t channels, int type) {
    return (pxg_shape){size.width, size.height, channels, (pxg_type)type};
}

/* Under one level from the real value is at most one from the rounded value. */
static double allowed_deviation(int type) {
    return type == PXG_F32 ? 2e-7 : 0.9999;
}

START_TEST(the_reference_follows_the_model) {
    for (size_t i = 0; i < PXG_COUNT(some_sizes); i++) {
        for (int type = 0; type < PXG_INPUT_TYPE_COUNT; type++) {
            pxg_shape shape = shape_of(some_sizes[i], (int32_t)(i % 4) + 1, type);
            deviation noise = deviation_from_model(some_sizes[i], _i, pxg_test_noise(shape, 1));
            deviation runs = deviation_from_model(some_sizes[i], _i, pxg_test_extremes(shape, 2));
            ck_assert_msg(noise.worst < allowed_deviation(type) &&
                              runs.worst < allowed_deviation(type),
                          "size %zu, type %d: off by %g and %g", i, type, noise.worst, runs.worst);
        }
    }
}
END_TEST

/* The weight that the formula gives an input; `bits` is that of the axis. */
static double whole_weight(const resize_formula *formula, const resize_axis *axis, int bits,
                           int32_t to, int32_t from) {
    int32_t tap = from - axis->windows[to].first;
    bool inside = tap >= 0 && tap < axis->windows[to].count;
    return inside ? ldexp(resize_formula_weight(formula, axis, to, tap), -bits) : 0;
}

/* Bright exactly where the middle output's whole weight exceeds the real one, or else where the
 * real one is positive, which makes the sums largest. */
static pxg_image worst_input(sizes size, int filter, int type, bool for_rounding) {
    pxg_problem problem = problem_of(size, filter);
    problem.input.type = (pxg_type)type;
    pxg_error error;
    resize_formula *formula = resize_formula_new(&problem, &error);
    ck_assert_ptr_nonnull(formula);
    int32_t to_x = size.to_width / 2;
    int32_t to_y = size.to_height / 2;
    double *across = model_matrix(filter, size.width, size.to_width);
    double *down = model_matrix(filter, size.height, size.to_height);
    pxg_image input = pxg_test_image(problem.input, NULL);
    for (int32_t y = 0; y < size.height; y++) {
        for (int32_t x = 0; x < size.width; x++) {
            double real = across[to_x * size.width + x] * down[to_y * size.height + y];
            double whole = whole_weight(formula, &formula->x,
                                        formula->x.shift - RESIZE_FRACTION_BITS, to_x, x) *
                           whole_weight(formula, &formula->y,
                                        formula->y.shift + RESIZE_FRACTION_BITS, to_y, y);
            bool bright = for_rounding ? whole > real : real > 0;
            pxg_element_set(pxg_image_row(&input, y), input.shape.type, (size_t)x,
                            bright ? pxg_test_peak(input.shape.type) : 0);
        }
    }
    free(across);
    free(down);
    free(formula);
    return input;
}

START_TEST(the_worst_input_stays_within_one_level) {
    static const sizes worst[] = {
        {7680, 1, 1, 1},  {1, 7680, 1, 1},   {300007, 1, 1, 1}, {1, 300007, 1, 1},
        {7680, 2, 19, 1}, {7680, 1, 400, 1}, {401, 397, 1, 1},  {1200, 1, 1, 1},
        {12, 12, 23, 23}, {2, 2, 99, 99},    {2, 1, 70001, 1},
    };
    for (size_t i = 0; i < PXG_COUNT(worst); i++) {
        for (int run = 0; run < 4; run++) {
            pxg_image input = worst_input(worst[i], _i, run / 2 ? PXG_U16 : PXG_U8, run % 2);
            pxg_test_cpu_matches_reference(&pxg_resize_operation, problem_of(worst[i], _i), &input);
            double off = deviation_from_model(worst[i], _i, input).worst;
            ck_assert_msg(off < 1, "size %zu, run %d: off by %g", i, run, off);
        }
    }
}
END_TEST

/* Sizes at which no filter meets many exact halves, which round up by definition. */
START_TEST(integers_have_no_bias) {
    const sizes size = {307, 302, 101, 100};
    for (int type = PXG_U8; type <= PXG_U16; type++) {
        pxg_image input = pxg_test_noise(shape_of(size, 2, type), 3);
        ck_assert_double_eq_tol(deviation_from_model(size, _i, input).mean, 0, 0.01);
    }
}
END_TEST

START_TEST(windows_keep_the_promises_that_kernels_rely_on) {
    enum { MOST = 48 };
    for (int32_t pair = 0; pair < MOST * MOST; pair++) {
        resize_scale scale = {(resize_filter)_i, pair / MOST + 1, pair % MOST + 1};
        resize_window windows[MOST];
        bool kept = true;
        for (int32_t to = 0; to < scale.outputs; to++) {
            double weights[MOST];
            resize_window window = windows[to] = resize_scale_weigh(scale, to, weights);
            double gain = 0;
            for (int32_t tap = 0; tap < window.count; tap++) {
                gain += fabs(weights[tap]);
            }
            kept = kept && gain < RESIZE_MAX_GAIN && window.first >= 0 && window.count > 0 &&
                   window.count <= resize_scale_taps(scale) &&
                   resize_window_end(window) <= scale.inputs;
            for (int32_t left = 0; left < to; left++) {
                int32_t read = resize_window_end(window) - windows[left].first;
                kept = kept && windows[left].first <= window.first &&
                       resize_window_end(windows[left]) <= resize_window_end(window) &&
                       resize_scale_outputs_within(scale, read - 1) <= to - left;
            }
        }
        ck_assert_msg(kept, "%d to %d", scale.inputs, scale.outputs);
    }
}
END_TEST

static const struct {
    resize_filter filter;
    int32_t inputs;
    int32_t outputs;
    double input[6];
    double output[6];
} by_hand[] = {
    /* Centres 1 and 3 lie on edges, and take the later pixel. */
    {RESIZE_NEAREST, 4, 2, {10, 20, 30, 40}, {20, 40}},
    {RESIZE_NEAREST, 2, 5, {10, 20}, {10, 10, 20, 20, 20}},
    {RESIZE_BILINEAR, 2, 4, {0, 100}, {0, 25, 75, 100}},
    {RESIZE_BILINEAR, 4, 1, {255, 10, 21, 255}, {16}},
    {RESIZE_AREA, 3, 2, {30, 60, 120}, {40, 100}},
    {RESIZE_AREA, 2, 3, {10, 50}, {10, 30, 50}},
    /* The middle pixel's centre lies on the edge, and belongs to the earlier footprint. */
    {RESIZE_BOX, 3, 2, {30, 60, 120}, {45, 120}},
    {RESIZE_BOX, 2, 3, {10, 50}, {10, 50, 50}},
    /* 1, 16, 1 over 18; at the ends 16, 1 over 17. */
    {RESIZE_MITCHELL, 5, 5, {170, 0, 180, 0, 0}, {160, 19, 160, 10, 0}},
    {RESIZE_LANCZOS3, 4, 4, {7, 255, 0, 99}, {7, 255, 0, 99}},
    /* At 1/4, 3/4 and 5/4 the kernel is 0.8901, 0.2702 and -0.1329; the first output clamps. */
    {RESIZE_LANCZOS3, 2, 4, {0, 100}, {0, 23, 77, 118}},
};

START_TEST(tiny_images_give_the_values_worked_by_hand) {
    int32_t inputs = by_hand[_i].inputs;
    int32_t outputs = by_hand[_i].outputs;
    const sizes row_and_column[] = {{inputs, 1, outputs, 1}, {1, inputs, 1, outputs}};
    for (int run = 0; run < 4; run++) {
        sizes size = row_and_column[run % 2];
        pxg_shape shape = shape_of(size, 1, run / 2 ? PXG_U16 : PXG_U8);
        pxg_image input = pxg_test_image(shape, by_hand[_i].input);
        pxg_problem problem = problem_of(size, (int)by_hand[_i].filter);
        pxg_image output = pxg_test_reference(&pxg_resize_operation, problem, &input);
        for (int32_t i = 0; i < outputs; i++) {
            ck_assert_double_eq(pxg_element_get(output.data, shape.type, (size_t)i),
                                by_hand[_i].output[i]);
        }
        free(input.data);
        free(output.data);
    }
}
END_TEST

START_TEST(cpu_code_equals_the_reference) {
    for (size_t i = 0; i < PXG_COUNT(some_sizes); i++) {
        for (int run = 0; run < PXG_INPUT_TYPE_COUNT * PXG_MAX_CHANNELS; run++) {
            pxg_shape shape =
                shape_of(some_sizes[i], run / PXG_INPUT_TYPE_COUNT + 1, run % PXG_INPUT_TYPE_COUNT);
            pxg_image input = run % 2 ? pxg_test_noise(shape, 4) : pxg_test_extremes(shape, 5);
            pxg_test_cpu_matches_reference(&pxg_resize_operation, problem_of(some_sizes[i], _i),
                                           &input);
            free(input.data);
        }
    }
}
END_TEST

START_TEST(cpu_code_matches_when_it_streams) {
    const sizes size = {301, 9, 1031, 1361};
    pxg_image input = pxg_test_noise(shape_of(size, 3, PXG_U8), 6);
    pxg_test_cpu_matches_reference(&pxg_resize_operation, problem_of(size, RESIZE_BILINEAR),
                                   &input);
    free(input.data);
}
END_TEST

/* At the same size each window is one pixel, and a second tap of weight zero would make a NaN. */
START_TEST(an_infinite_pixel_stays_in_its_window) {
    const sizes size = {9, 3, 9, 3};
    pxg_image input = pxg_test_noise(shape_of(size, 1, PXG_F32), 7);
    ((float *)pxg_image_row(&input, 1))[4] = INFINITY;
    for (int isa = 0; isa < PXG_ISA_COUNT; isa++) {
        if (pxg_test_isa_available((pxg_isa)isa)) {
            pxg_image output = pxg_test_cpu(
                &pxg_resize_operation, problem_of(size, RESIZE_BILINEAR), (pxg_isa)isa, &input);
            ck_assert_mem_eq(output.data, input.data, pxg_shape_bytes(input.shape));
            free(output.data);
        }
    }
    free(input.data);
}
END_TEST

START_TEST(a_side_past_the_limit_is_refused) {
    pxg_problem problem = problem_of((sizes){4, 4, 4, RESIZE_MAX_SIDE + 1}, RESIZE_BOX);
    pxg_description description;
    pxg_error error;
    ck_assert_int_eq(pxg_operation_describe(&pxg_resize_operation, &problem, &description, &error),
                     PXG_FAILED);
    ck_assert_contains(error.message, "up to 8388608 pixels");
}
END_TEST

static void assert_planned(sizes size, pxg_launch_request request, const char *entry) {
    pxg_problem problem = problem_of(size, RESIZE_LANCZOS3);
    pxg_launch *launch = calloc(1, sizeof *launch);
    pxg_error error;
    ck_assert_ptr_nonnull(launch);
    ck_assert_int_eq(pxg_resize_operation.opencl(&problem, &request, launch, &error), PXG_OK);
    ck_assert(!launch->overfull);
    ck_assert_str_eq(launch->passes[0].entry, entry);
    ck_assert_uint_le(launch->passes[0].local_size[0] * launch->passes[0].local_size[1],
                      request.max_group_items);
    for (size_t i = 0; i < launch->buffer_count; i++) {
        free(launch->buffers[i].data);
    }
    free(launch);
}

START_TEST(the_launch_plan_fits_the_request) {
    const sizes usual = {640, 480, 320, 200};
    pxg_launch_request request = {.gpu = true,
                                  .compute_units = 8,
                                  .max_group_items = 16,
                                  .max_group_size = {16, 16},
                                  .local_memory_bytes = 32768};
    assert_planned(usual, request, "resize_tile");
    assert_planned((sizes){7680, 480, 1, 200}, request, "resize_down");
    request.local_memory_bytes = 1024;
    assert_planned(usual, request, "resize_down");
    request.images = true;
    assert_planned(usual, request, "resize_plain");
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_loop_test(tests, the_reference_follows_the_model, 0, RESIZE_FILTER_COUNT);
    tcase_add_loop_test(tests, the_worst_input_stays_within_one_level, 0, RESIZE_FILTER_COUNT);
    tcase_add_loop_test(tests, integers_have_no_bias, 0, RESIZE_FILTER_COUNT);
    tcase_add_loop_test(tests, windows_keep_the_promises_that_kernels_rely_on, 0,
                        RESIZE_FILTER_COUNT);
    tcase_add_loop_test(tests, tiny_images_give_the_values_worked_by_hand, 0, PXG_COUNT(by_hand));
    tcase_add_loop_test(tests, cpu_code_equals_the_reference, 0, RESIZE_FILTER_COUNT);
    tcase_add_test(tests, cpu_code_matches_when_it_streams);
    tcase_add_test(tests, an_infinite_pixel_stays_in_its_window);
    tcase_add_test(tests, the_launch_plan_fits_the_request);
    tcase_add_test(tests, a_side_past_the_limit_is_refused);
}
