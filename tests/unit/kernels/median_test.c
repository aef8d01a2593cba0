#include "builtin.h"
#include "harness.h"

static const pxg_operation *const median = &pxg_median_operation;

static pxg_problem window(int ksize) {
    return (pxg_problem){.params = {{.number = ksize}}};
}

/* At most half of the window lies on either side of its median, so the median is in it. */
static void assert_is_median(const pxg_image *input, int ksize, int x, int y, int channel,
                             double value) {
    int below = 0;
    int above = 0;
    for (int i = 0; i < ksize * ksize; i++) {
        double tap =
            pxg_test_near(input, x + i % ksize - ksize / 2, y + i / ksize - ksize / 2, channel);
        below += tap < value;
        above += tap > value;
    }
    ck_assert_msg(below <= ksize * ksize / 2 && above <= ksize * ksize / 2,
                  "(%d, %d) has %d below and %d above", x, y, below, above);
}

START_TEST(the_reference_is_the_median) {
    const pxg_shape shape = {47, 6, 3, (pxg_type)_i};
    pxg_image input = pxg_test_noise(shape, 1);
    for (int ksize = 3; ksize <= 5; ksize += 2) {
        pxg_image output = pxg_test_reference(median, window(ksize), &input);
        for (int i = 0; i < shape.width * shape.height * shape.channels; i++) {
            int x = i % shape.width;
            int y = i / shape.width % shape.height;
            int channel = i / shape.width / shape.height;
            assert_is_median(&input, ksize, x, y, channel, pxg_test_at(&output, x, y, channel));
        }
        free(output.data);
    }
    free(input.data);
}
END_TEST

START_TEST(an_even_ksize_is_refused) {
    pxg_problem problem = window(4);
    pxg_description description;
    pxg_error error;
    ck_assert_int_eq(pxg_operation_describe(median, &problem, &description, &error), PXG_FAILED);
    ck_assert_ptr_nonnull(strstr(error.message, "use 3 or 5"));
}
END_TEST

START_TEST(cpu_code_matches_at_any_size) {
    pxg_test_cpu_matches_at_sizes(median, window(3), (pxg_type)_i);
    pxg_test_cpu_matches_at_sizes(median, window(5), (pxg_type)_i);
}
END_TEST

/* A network of comparisons that is right on all zeros and ones is right on anything. Once its rows
 * are sorted, such a window is known by the number of ones in each row; here each combination of
 * those stands in five columns, its ones turned by a different amount. Windows start at odd rows
 * and at even ones, which the network treats differently. */
START_TEST(the_network_of_25_is_right_for_every_window) {
    enum { SIDE = 5, COMBINATIONS = 6 * 6 * 6 * 6 * 6 };
    pxg_image input = pxg_test_image((pxg_shape){COMBINATIONS * SIDE, 2 * SIDE, 1, PXG_U8}, NULL);
    for (int y = 0, digit = 1; y < 2 * SIDE; y++, digit = y % SIDE ? digit * (SIDE + 1) : 1) {
        uint8_t *row = pxg_image_row(&input, y);
        for (int x = 0; x < input.shape.width; x++) {
            int combination = x / SIDE;
            row[x] = (x + combination / 7) % SIDE < combination / digit % (SIDE + 1);
        }
    }
    pxg_test_cpu_matches_reference(median, window(SIDE), &input);
    free(input.data);
}
END_TEST

START_TEST(cpu_code_matches_when_it_streams) {
    pxg_image input = pxg_test_noise((pxg_shape){512, 515, 4, PXG_F32}, 1);
    pxg_test_cpu_matches_reference(median, window(3), &input);
    free(input.data);
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_loop_test(tests, the_reference_is_the_median, 0, PXG_INPUT_TYPE_COUNT);
    tcase_add_test(tests, an_even_ksize_is_refused);
    tcase_add_loop_test(tests, cpu_code_matches_at_any_size, 0, PXG_INPUT_TYPE_COUNT);
    tcase_add_test(tests, the_network_of_25_is_right_for_every_window);
    tcase_add_test(tests, cpu_code_matches_when_it_streams);
}
