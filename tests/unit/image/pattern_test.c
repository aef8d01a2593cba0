#include "images.h"

#include "support/hash.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PATTERNS = 4, KINDS = PATTERNS * PXG_INPUT_TYPE_COUNT };

static const double highest[PXG_INPUT_TYPE_COUNT] = {UINT8_MAX, UINT16_MAX, 1};

static pxg_hash hash_of(int pattern, uint64_t seed, pxg_shape shape, size_t padding) {
    pxg_image image = image_of_pattern(pxg_pattern_names[pattern], seed, shape, padding);
    pxg_hash hash = pxg_hash_image(&image);
    free(image.data);
    return hash;
}

/* Baselines hold hashes that follow from these pixels: they must never change. The image is large
 * enough for several strips, and for threads where there are several cores. */
START_TEST(pixels_are_pinned_whatever_the_pitch) {
    static const char *const pinned[KINDS] = {
        "db2750fc37a302fdb6cc76cfb8731d74", "32aa300423b37a08ae42a85ef1e90f4b",
        "bd2b9cedd6ad3c8863acba3adaa10c63", "05fb62ede94df4849452b7eb6105609d",
        "9436441750b1e0060fb95dcf79fc3544", "6038feb9f8b02302ff26d333318882c3",
        "708678e69aa7062847deff7c67e51fab", "7a35b1b0d1934d76e1d5b4c95b411170",
        "a428b04a3f702047000d7df9707060df", "27c3be6e5792b557a07cfd4c57053225",
        "e3294fa202c8afac5e64a5208b528d35", "3553519b06f616def9b14e8977643a0b",
    };
    pxg_shape shape = {1031, 211, 3, (pxg_type)(_i % PXG_INPUT_TYPE_COUNT)};
    for (size_t padding = 0; padding < 8; padding += 7) {
        pxg_hash hash = hash_of(_i / PXG_INPUT_TYPE_COUNT, 1, shape, padding);
        ck_assert_str_eq(hash.text, pinned[_i]);
    }
}
END_TEST

START_TEST(seeds_and_channels_differ_and_padding_is_kept) {
    enum { SIDE = 13, PADDING = 3 };
    pxg_shape shape = {SIDE, SIDE, PXG_MAX_CHANNELS, (pxg_type)(_i % PXG_INPUT_TYPE_COUNT)};
    for (uint64_t seed = 0; seed < 20; seed++) {
        pxg_image image =
            image_of_pattern(pxg_pattern_names[_i / PXG_INPUT_TYPE_COUNT], seed, shape, PADDING);
        pxg_hash own = pxg_hash_image(&image);
        pxg_hash next = hash_of(_i / PXG_INPUT_TYPE_COUNT, seed + 1, shape, 0);
        ck_assert_str_ne(own.text, next.text);
        for (size_t pair = 0; pair < PXG_MAX_CHANNELS * PXG_MAX_CHANNELS; pair++) {
            size_t a = pair / PXG_MAX_CHANNELS;
            size_t b = pair % PXG_MAX_CHANNELS;
            bool differ = false;
            for (size_t i = 0; i < SIDE * SIDE * PXG_MAX_CHANNELS; i += PXG_MAX_CHANNELS) {
                differ = differ || image_element(&image, i + a) != image_element(&image, i + b);
            }
            ck_assert(differ == (a != b));
        }
        for (size_t i = 0; i < PADDING; i++) {
            ck_assert_double_eq(
                pxg_element_get(image.data, shape.type, SIDE * PXG_MAX_CHANNELS + i), 0);
        }
        free(image.data);
    }
}
END_TEST

START_TEST(noise_is_uniform_over_the_range) {
    enum { SIDE = 256, BINS = 16, PER_BIN = SIDE * SIDE / BINS };
    pxg_image image = image_of_pattern("noise", 7, (pxg_shape){SIDE, SIDE, 1, (pxg_type)_i}, 0);
    double range = _i == PXG_F32 ? 1 : highest[_i] + 1;
    int counts[BINS + 1] = {0};
    for (size_t i = 0; i < SIDE * SIDE; i++) {
        counts[(int)(image_element(&image, i) / range * BINS)]++;
    }
    for (int bin = 0; bin < BINS; bin++) {
        ck_assert_int_lt(abs(counts[bin] - PER_BIN), PER_BIN / 16);
    }
    ck_assert_int_eq(counts[BINS], 0);
    free(image.data);
}
END_TEST

START_TEST(gradient_is_smooth_and_spans_the_range) {
    enum { SIDE = 200 };
    pxg_image image = image_of_pattern("gradient", 3, (pxg_shape){SIDE, SIDE, 1, (pxg_type)_i}, 0);
    double low = INFINITY;
    double high = 0;
    double steepest = 0;
    for (size_t i = SIDE; i < SIDE * SIDE; i++) {
        double value = image_element(&image, i);
        low = fmin(low, value);
        high = fmax(high, value);
        steepest = fmax(steepest, fabs(value - image_element(&image, i - SIDE)));
    }
    ck_assert_double_gt(high - low, 0.98 * highest[_i]);
    ck_assert_double_lt(steepest, 0.03 * highest[_i]);
    free(image.data);
}
END_TEST

START_TEST(extremes_has_short_and_long_runs_both_ways) {
    enum { LENGTH = 600, LARGEST_WINDOW = 63 };
    pxg_type type = (pxg_type)(_i / 2);
    pxg_shape line = {_i % 2 ? LENGTH : 1, _i % 2 ? 1 : LENGTH, 1, type};
    pxg_image image = image_of_pattern("extremes", 5, line, 0);
    int shortest = LENGTH;
    int longest[2] = {0};
    for (int i = 1, run = 1; i < LENGTH; i++, run++) {
        double previous = image_element(&image, (size_t)i - 1);
        ck_assert(previous == 0 || previous == highest[type]);
        if (image_element(&image, (size_t)i) != previous) {
            shortest = run < shortest ? run : shortest;
            longest[previous > 0] = run > longest[previous > 0] ? run : longest[previous > 0];
            run = 0;
        }
    }
    ck_assert_int_le(shortest, 2);
    ck_assert_int_ge(longest[0], LARGEST_WINDOW);
    ck_assert_int_ge(longest[1], LARGEST_WINDOW);
    free(image.data);
}
END_TEST

START_TEST(muted_is_noise_in_the_middle_half) {
    enum { SIDE = 37 };
    pxg_shape shape = {SIDE, SIDE, 1, (pxg_type)_i};
    pxg_image noise = image_of_pattern("noise", 7, shape, 0);
    pxg_image muted = image_of_pattern("muted", 7, shape, 0);
    double range = _i == PXG_F32 ? 1 : highest[_i] + 1;
    for (size_t i = 0; i < SIDE * SIDE; i++) {
        double level = image_element(&noise, i) / 2 + range / 4;
        ck_assert_double_eq(image_element(&muted, i), _i == PXG_F32 ? (float)level : floor(level));
    }
    free(noise.data);
    free(muted.data);
}
END_TEST

START_TEST(an_unknown_name_is_refused) {
    pxg_image image = image_new((pxg_shape){1, 1, 1, PXG_U8}, 0);
    pxg_error error;
    ck_assert_int_eq(pxg_pattern_fill("plaid", 0, &image, &error), PXG_FAILED);
    ck_assert_contains(error.message, "plaid");
    ck_assert_str_eq(pxg_pattern_names[PATTERNS], "muted"); /* pinned through `noise` */
    ck_assert_ptr_null(pxg_pattern_names[PATTERNS + 1]);
    free(image.data);
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_loop_test(tests, pixels_are_pinned_whatever_the_pitch, 0, KINDS);
    tcase_add_loop_test(tests, seeds_and_channels_differ_and_padding_is_kept, 0, KINDS);
    tcase_add_loop_test(tests, noise_is_uniform_over_the_range, 0, PXG_INPUT_TYPE_COUNT);
    tcase_add_loop_test(tests, gradient_is_smooth_and_spans_the_range, 0, PXG_INPUT_TYPE_COUNT);
    tcase_add_loop_test(tests, extremes_has_short_and_long_runs_both_ways, 0,
                        2 * PXG_INPUT_TYPE_COUNT);
    tcase_add_loop_test(tests, muted_is_noise_in_the_middle_half, 0, PXG_INPUT_TYPE_COUNT);
    tcase_add_test(tests, an_unknown_name_is_refused);
}
