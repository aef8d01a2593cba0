#include "pair.h"

#include "image/image.h"

#include <float.h>
#include <math.h>

static const struct {
    pxg_bound bound;
    double expected;
    double actual;
    pxg_type type;
    bool passes;
} rules[] = {
    {{.absolute = 0}, 7, 8, PXG_U8, false},
    {{.absolute = 1}, 7, 8, PXG_U8, true},
    {{.absolute = 1}, 7, 6, PXG_U8, true},
    {{.absolute = 1.99999999}, 7, 9, PXG_U8, false},
    {{.absolute = 1}, 255, 0, PXG_U8, false},
    {{.absolute = 1}, 1, 0, PXG_U8, true},
    {{.absolute = 0}, 1, 0, PXG_U8, false},
    {{.absolute = 1}, 0, 65535, PXG_U16, false},
    {{.ulps = 2}, 300, 298, PXG_U16, true},
    {{.ulps = 2}, 300, 297, PXG_U16, false},
    {{.absolute = 1, .relative = 0.01}, 1000, 1010, PXG_U16, true},
    {{.absolute = 1, .relative = 0.01}, 1000, 1011, PXG_U16, false},
    {{.absolute = 1}, -1, 0, PXG_S16, true},
    {{.absolute = 1}, INT16_MAX, INT16_MIN, PXG_S16, false},
    {{.relative = 0.01}, -1000, -1010, PXG_S16, true},
    {{.absolute = 1}, 4e9, 4e9 + 1, PXG_U32, true},
    {{.absolute = 1}, 4e9, 4e9 + 2, PXG_U32, false},
    {{.absolute = 0}, 1, 1 + FLT_EPSILON, PXG_F32, false},
    {{.absolute = 0}, 0.0, -0.0, PXG_F32, false},
    {{.absolute = 0}, FLT_MIN / 2, 0, PXG_F32, false},
    {{.absolute = 0}, NAN, NAN, PXG_F32, true},
    {{.ulps = 1}, 0.0, -0.0, PXG_F32, true},
    {{.ulps = 1}, FLT_MIN / 2, 0, PXG_F32, true},
    {{.ulps = 1}, FLT_MIN, 0, PXG_F32, false},
    {{.ulps = 1}, FLT_TRUE_MIN, 2 * FLT_TRUE_MIN, PXG_F32, true},
    {{.ulps = 2.5}, -1.5, -1.5 - 2 * FLT_EPSILON, PXG_F32, true},
    {{.ulps = 2.5}, -1.5, -1.5 - 3 * FLT_EPSILON, PXG_F32, false},
    {{.relative = 0.01}, -100, -100.9, PXG_F32, true},
    {{.relative = 0.01}, -100, -101.1, PXG_F32, false},
    {{.absolute = 0.5, .ulps = 1}, 0, 0.5, PXG_F32, true},
    {{.of_input_peak = 0.01}, 0, 0.09, PXG_F32, true},
    {{.of_input_peak = 0.01}, 0, 0.11, PXG_F32, false},
    {{.absolute = 1e300}, 1, NAN, PXG_F32, false},
    {{.absolute = 1e300}, 1, INFINITY, PXG_F32, false},
    {{.ulps = 4}, FLT_MAX, INFINITY, PXG_F32, false},
    {{.relative = 1}, INFINITY, 1, PXG_F32, false},
    {{.relative = 1}, INFINITY, -INFINITY, PXG_F32, false},
    {{.relative = 1}, NAN, 0, PXG_F32, false},
    {{.relative = 1}, INFINITY, INFINITY, PXG_F32, true},
    {{.relative = 1}, NAN, -NAN, PXG_F32, true},
};

/* At every place in a row, so that the vector loop and its remainder both decide. */
START_TEST(an_element_passes_if_any_bound_holds) {
    enum { WIDTH = 37 };
    for (int32_t x = 0; x < WIDTH; x++) {
        pxg_comparison pair = pair_new((pxg_shape){WIDTH, 2, 1, rules[_i].type}, 1);
        pair.bound = rules[_i].bound;
        pair.input_peak = 10;
        set_element(&pair.expected, x, 1, 0, rules[_i].expected);
        set_element(&pair.actual, x, 1, 0, rules[_i].actual);
        json_t *failure = pxg_comparison_run(&pair);
        ck_assert_double_eq(pxg_json_number(failure, "count"), rules[_i].passes ? 0 : 1);
        json_decref(failure);
        pair_free(&pair);
    }
}
END_TEST

START_TEST(an_allowance_holds_for_its_own_element) {
    static const struct {
        double allowance;
        double actual;
        bool passes;
    } cases[] = {{0.5, 1.5, true},  {0.5, 0.5, true},      {0.5, 1.51, false},
                 {0.5, NAN, false}, {INFINITY, NAN, true}, {NAN, 1.01, false}};
    for (size_t i = 0; i < PXG_COUNT(cases); i++) {
        pxg_comparison pair = pair_new((pxg_shape){37, 3, 2, PXG_F32}, 1);
        pxg_image allowances = pair.expected;
        allowances.data = calloc(3, allowances.pitch_bytes);
        pair.bound.by_element = true;
        pair.allowances = allowances.data;
        set_element(&allowances, _i, 2, 1, cases[i].allowance);
        for (int32_t channel = 1; channel >= 0; channel--) {
            set_element(&pair.expected, _i, 2, channel, 1);
            set_element(&pair.actual, _i, 2, channel, cases[i].actual);
            json_t *failure = pxg_comparison_run(&pair);
            ck_assert_double_eq(pxg_json_number(failure, "count"), !cases[i].passes + !channel);
            json_decref(failure);
        }
        free(allowances.data);
        pair_free(&pair);
    }
}
END_TEST

START_TEST(the_last_element_of_a_large_image_counts) {
    pxg_comparison pair = pair_new((pxg_shape){20000, 20, 3, (pxg_type)(_i / 2)}, 1);
    pair.bound.absolute = _i % 2;
    ck_assert_ptr_null(pxg_comparison_run(&pair));
    set_element(&pair.expected, 19999, 19, 2, 1);
    set_element(&pair.actual, 19999, 19, 2, 3);
    assert_failure(pxg_comparison_run(&pair), "corner", "(19999, 19) channel 2, expected 1, got 3");
    pair_free(&pair);
}
END_TEST

START_TEST(a_failure_gives_the_first_and_the_worst) {
    pxg_comparison pair = pair_new((pxg_shape){20, 10, 2, PXG_F32}, 1);
    set_element(&pair.expected, 5, 2, 1, 1);
    set_element(&pair.actual, 5, 2, 1, 1 + FLT_EPSILON);
    set_element(&pair.expected, 9, 7, 0, 0.5);
    set_element(&pair.actual, 9, 7, 0, -INFINITY);
    json_t *failure = pxg_comparison_run(&pair);
    json_t *wanted = json_pack(
        "{ss ss si si s{si si si sf sf} s{si si si sf ss}}", "pattern", "nan", "message",
        "2 of 400 elements are wrong, 1 of them NaN or infinite; first at (5, 2) channel 1, "
        "expected 1, got 1.00000012",
        "count", 2, "elements", 400, "first", "x", 5, "y", 2, "channel", 1, "expected", 1.0,
        "actual", 1.00000012, "worst", "x", 9, "y", 7, "channel", 0, "expected", 0.5, "actual",
        "-inf");
    ck_assert_msg(json_equal(failure, wanted), "%s", json_dumps(failure, 0));
    json_decref(wanted);
    json_decref(failure);
    pair_free(&pair);
}
END_TEST

/* Every second element is one too low, and with `balanced` the others are one too high. */
static pxg_comparison rounded(int32_t side, pxg_type type, bool balanced) {
    pxg_comparison pair = pair_new((pxg_shape){side, side, 1, type}, 1);
    for (int32_t i = 0; i < side * side; i++) {
        set_element(&pair.expected, i % side, i / side, 0, 100);
        set_element(&pair.actual, i % side, i / side, 0, i % 2 ? 99 : 100 + balanced);
    }
    pair.bound.absolute = 1;
    pair.bias = 0.25;
    return pair;
}

START_TEST(truncation_fails_by_its_mean) {
    pxg_comparison pair = rounded(64, (pxg_type)_i, false);
    assert_failure(pxg_comparison_run(&pair), "bias", "mean error of -0.5 ");
    pair.bias = 0.45; /* the excess could be chance */
    ck_assert_ptr_null(pxg_comparison_run(&pair));
    pair.bias = -1;
    ck_assert_ptr_null(pxg_comparison_run(&pair));
    pair_free(&pair);
}
END_TEST

START_TEST(balanced_or_few_errors_have_no_bias) {
    pxg_comparison pair = _i ? rounded(64, PXG_U8, true) : rounded(63, PXG_U8, false);
    ck_assert_ptr_null(pxg_comparison_run(&pair));
    pair_free(&pair);
}
END_TEST

START_TEST(the_map_shows_one_slight_error) {
    enum { WIDTH = 480, HEIGHT = 100 };
    pxg_comparison pair = pair_new((pxg_shape){WIDTH, HEIGHT, 3, PXG_F32}, 1);
    pair.bound.ulps = _i; /* 1: no element fails, as with a bias */
    set_element(&pair.expected, 478, 99, 2, 1);
    set_element(&pair.actual, 478, 99, 2, 1 + FLT_EPSILON);
    pxg_error error;
    ck_assert_int_eq(pxg_comparison_save_difference(&pair, "out/map.png", &error), PXG_OK);
    static uint8_t levels[HEIGHT][WIDTH];
    pxg_image map = {{WIDTH, HEIGHT, 1, PXG_U8}, WIDTH, levels};
    ck_assert_int_eq(pxg_image_load("out/map.png", &map, &error), PXG_OK);
    ck_assert_int_eq(levels[99][478], 255);
    ck_assert(levels[99][475] > 0 && levels[99][475] < 255);
    ck_assert_int_eq(levels[50][240], 0);
    pair_free(&pair);
}
END_TEST

START_TEST(the_peak_is_the_largest_finite_magnitude) {
    float floats[] = {1, NAN, 99, -3, -INFINITY, 99};
    uint16_t words[] = {1, 40000, 7, 2};
    uint8_t bytes[] = {1, 2, 200};
    ck_assert_double_eq(pxg_image_peak(&(pxg_image){{2, 2, 1, PXG_F32}, 12, floats}), 3);
    ck_assert_double_eq(pxg_image_peak(&(pxg_image){{1, 2, 2, PXG_U16}, 4, words}), 40000);
    ck_assert_double_eq(pxg_image_peak(&(pxg_image){{1, 1, 3, PXG_U8}, 3, bytes}), 200);
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_loop_test(tests, an_element_passes_if_any_bound_holds, 0, PXG_COUNT(rules));
    tcase_add_loop_test(tests, an_allowance_holds_for_its_own_element, 0, 37);
    tcase_add_loop_test(tests, the_last_element_of_a_large_image_counts, 0, 2 * PXG_TYPE_COUNT);
    tcase_add_test(tests, a_failure_gives_the_first_and_the_worst);
    tcase_add_loop_test(tests, truncation_fails_by_its_mean, 0, PXG_INPUT_TYPE_COUNT);
    tcase_add_loop_test(tests, balanced_or_few_errors_have_no_bias, 0, 2);
    tcase_add_loop_test(tests, the_map_shows_one_slight_error, 0, 2);
    tcase_add_test(tests, the_peak_is_the_largest_finite_magnitude);
}
