#include "builtin.h"
#include "common/fold.h"
#include "harness.h"

#include <float.h>
#include <math.h>

static const pxg_operation *const operations[] = {
    [PXG_FOLD_MEAN] = &pxg_box_blur_operation,
    [PXG_FOLD_LEAST] = &pxg_erode_operation,
    [PXG_FOLD_GREATEST] = &pxg_dilate_operation,
};

enum { KINDS = PXG_COUNT(operations), TYPES = PXG_INPUT_TYPE_COUNT };

static pxg_problem window(int ksize) {
    return (pxg_problem){.params = {{.number = ksize}}};
}

/* The real-number definition, sharing nothing with the pack. */
static double model(pxg_fold_kind kind, const pxg_image *input, int ksize, int x, int y,
                    int channel) {
    double results[KINDS] = {0, INFINITY, -INFINITY};
    for (int j = y - ksize / 2; j <= y + ksize / 2; j++) {
        for (int i = x - ksize / 2; i <= x + ksize / 2; i++) {
            double value = pxg_test_at(input, (int)fmin(fmax(i, 0), input->shape.width - 1),
                                       (int)fmin(fmax(j, 0), input->shape.height - 1), channel);
            results[PXG_FOLD_MEAN] += value / ksize / ksize;
            results[PXG_FOLD_LEAST] = fmin(results[PXG_FOLD_LEAST], value);
            results[PXG_FOLD_GREATEST] = fmax(results[PXG_FOLD_GREATEST], value);
        }
    }
    return results[kind];
}

START_TEST(the_reference_follows_the_model) {
    static const int ksizes[] = {3, 5, 17, 63};
    pxg_fold_kind kind = (pxg_fold_kind)(_i / TYPES);
    pxg_shape shape = {19, 11, 2, (pxg_type)(_i % TYPES)};
    pxg_image input = pxg_test_noise(shape, 1);
    double rounding = shape.type == PXG_F32 ? FLT_EPSILON / 2 : 0.5;
    for (size_t k = 0; k < PXG_COUNT(ksizes); k++) {
        pxg_image output = pxg_test_reference(operations[kind], window(ksizes[k]), &input);
        double worst = 0;
        for (int i = 0; i < shape.width * shape.height * shape.channels; i++) {
            int pixel = i / shape.channels;
            double wanted = model(kind, &input, ksizes[k], pixel % shape.width, pixel / shape.width,
                                  i % shape.channels);
            worst = fmax(worst, fabs(pxg_element_get(output.data, shape.type, (size_t)i) - wanted));
        }
        ck_assert_double_le(worst, kind == PXG_FOLD_MEAN ? rounding : 0);
        free(output.data);
    }
    free(input.data);
}
END_TEST

START_TEST(an_even_ksize_is_refused) {
    pxg_problem problem = window(4);
    pxg_description description;
    pxg_error error;
    ck_assert_int_eq(pxg_operation_describe(operations[_i], &problem, &description, &error),
                     PXG_FAILED);
    ck_assert_contains(error.message, "use 3 or 5");
}
END_TEST

/* The quotient only rises with the sum, so the two sums around each step cover all. */
START_TEST(the_divisor_is_exact_for_every_sum) {
    int lane_bits = _i ? 32 : 16;
    uint64_t peak = _i ? UINT16_MAX : UINT8_MAX;
    for (int ksize = 3; ksize <= (_i ? PXG_FOLD_MAX_KSIZE : PXG_FOLD_MAX_NARROW_KSIZE);
         ksize += 2) {
        pxg_divisor divisor = pxg_divisor_of(ksize, lane_bits);
        uint64_t count = (uint64_t)ksize * (uint64_t)ksize;
        bool exact = (uint64_t)divisor.multiplier >> lane_bits == 0 &&
                     (peak * count + divisor.half) >> lane_bits == 0;
        for (uint64_t mean = 1; mean <= peak; mean++) {
            uint64_t least = mean * count - count / 2 + divisor.half;
            exact &= least * divisor.multiplier >> (lane_bits + divisor.shift) == mean;
            exact &= (least - 1) * divisor.multiplier >> (lane_bits + divisor.shift) == mean - 1;
        }
        ck_assert_msg(exact, "ksize %d", ksize);
    }
}
END_TEST

/* `wanted` is the output's bits, from the reference and from every instruction set. */
static void assert_gives(pxg_fold_kind kind, int ksize, const pxg_image *input,
                         const void *wanted) {
    pxg_image output = pxg_test_reference(operations[kind], window(ksize), input);
    ck_assert_mem_eq(output.data, wanted, pxg_shape_bytes(input->shape));
    free(output.data);
    for (pxg_isa isa = PXG_ISA_BASELINE; isa < PXG_ISA_COUNT; isa++) {
        if (pxg_test_isa_available(isa)) {
            output = pxg_test_cpu(operations[kind], window(ksize), isa, input);
            ck_assert_mem_eq(output.data, wanted, pxg_shape_bytes(input->shape));
            free(output.data);
        }
    }
}

START_TEST(floats_have_one_order) {
    /* -NaN, -infinity, -1, the least denormals and zeros, 1, infinity, signalling and quiet NaN. */
    uint32_t rising[] = {0xFFC00000, 0xFF800000, 0xBF800000, 0x80000001, 0x80000000, 0,
                         1,          0x3F800000, 0x7F800000, 0x7F800001, 0x7FC00000};
    enum { COUNT = PXG_COUNT(rising) };
    const pxg_image inputs[] = {{{COUNT, 1, 1, PXG_F32}, sizeof rising, rising},
                                {{1, COUNT, 1, PXG_F32}, sizeof rising[0], rising}};
    for (int radius = 1; radius <= 4; radius++) {
        uint32_t least[COUNT];
        uint32_t greatest[COUNT];
        for (int i = 0; i < COUNT; i++) {
            least[i] = rising[i < radius ? 0 : i - radius];
            greatest[i] = rising[i + radius < COUNT ? i + radius : COUNT - 1];
        }
        assert_gives(PXG_FOLD_LEAST, 2 * radius + 1, &inputs[_i], least);
        assert_gives(PXG_FOLD_GREATEST, 2 * radius + 1, &inputs[_i], greatest);
    }
}
END_TEST

/* A running sum would keep the NaN, or the huge value's rounding error, ever after. */
START_TEST(a_float_reaches_only_its_windows) {
    enum { SIDE = 40, AT = 10, RADIUS = 4 };
    const double outliers[] = {NAN, INFINITY, 1e30};
    pxg_image input = pxg_test_noise((pxg_shape){SIDE, SIDE, 1, PXG_F32}, 2);
    const pxg_operation *box = operations[PXG_FOLD_MEAN];
    pxg_image clean = pxg_test_cpu(box, window(2 * RADIUS + 1), PXG_ISA_BASELINE, &input);
    pxg_element_set(pxg_image_row(&input, AT), PXG_F32, AT, outliers[_i]);
    pxg_image output = pxg_test_cpu(box, window(2 * RADIUS + 1), PXG_ISA_BASELINE, &input);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int x = i % SIDE;
        int y = i / SIDE;
        bool reached = abs(x - AT) <= RADIUS && abs(y - AT) <= RADIUS;
        ck_assert(reached == (pxg_test_at(&output, x, y, 0) != pxg_test_at(&clean, x, y, 0)));
    }
    free(input.data);
    free(clean.data);
    free(output.data);
}
END_TEST

static void assert_cpu_matches(pxg_fold_kind kind, pxg_image input, int ksize) {
    pxg_test_cpu_matches_reference(operations[kind], window(ksize), &input);
    free(input.data);
}

START_TEST(sums_of_huge_floats_do_not_overflow) {
    const double huge[] = {3e38, 2e38, 3e38, 1e38};
    assert_cpu_matches(PXG_FOLD_MEAN, pxg_test_image((pxg_shape){2, 2, 1, PXG_F32}, huge), 3);
    assert_cpu_matches(PXG_FOLD_MEAN, pxg_test_image((pxg_shape){2, 2, 1, PXG_F32}, huge), 63);
}
END_TEST

START_TEST(cpu_code_matches_at_any_size) {
    static const int ksizes[] = {3, 5, 7, 15, 17, 63};
    static const int32_t sizes[][2] = {{1, 1}, {2, 9}, {16, 3}, {33, 19}, {65, 2}, {1400, 2}};
    for (size_t k = 0; k < PXG_COUNT(ksizes); k++) {
        for (size_t i = 0; i < PXG_COUNT(sizes); i++) {
            int32_t channels = (int32_t)(k + i) % PXG_MAX_CHANNELS + 1;
            pxg_shape shape = {sizes[i][0], sizes[i][1], channels, (pxg_type)(_i % TYPES)};
            assert_cpu_matches((pxg_fold_kind)(_i / TYPES), pxg_test_noise(shape, 3), ksizes[k]);
        }
    }
}
END_TEST

/* Each ksize has a ladder and a divisor of its own. The images are taller than a block, but hardly
 * wider than the window, or its extremes would be the same everywhere. */
START_TEST(cpu_code_matches_at_any_ksize) {
    pxg_fold_kind kind = (pxg_fold_kind)(_i / TYPES);
    pxg_type type = (pxg_type)(_i % TYPES);
    for (int ksize = 3; ksize <= PXG_FOLD_MAX_KSIZE; ksize += 2) {
        assert_cpu_matches(kind, pxg_test_noise((pxg_shape){200, 1, 1, type}, 4), ksize);
        assert_cpu_matches(kind, pxg_test_noise((pxg_shape){1, 2 * ksize, 1, type}, 5), ksize);
        if (kind == PXG_FOLD_MEAN) {
            assert_cpu_matches(kind, pxg_test_extremes((pxg_shape){90, 2, 1, type}, 6), ksize);
        }
    }
}
END_TEST

static const char *planned_entry(pxg_fold_kind kind, pxg_shape shape, int ksize,
                                 size_t local_bytes) {
    const pxg_launch_request request = {.gpu = true,
                                        .max_group_items = 16,
                                        .max_group_size = {8, 16},
                                        .local_memory_bytes = local_bytes};
    pxg_problem problem = window(ksize);
    problem.input = shape;
    pxg_launch launch = {0};
    pxg_error error;
    ck_assert_int_eq(operations[kind]->opencl(&problem, &request, &launch, &error), PXG_OK);
    ck_assert(!launch.overfull);
    free(launch.buffers[0].data);
    return launch.passes[0].entry;
}

/* The plain kernel is a hundred times slower on these, and OpenCL 1.2 promises 32 KiB. */
START_TEST(large_windows_are_tiled_unless_local_memory_is_short) {
    pxg_fold_kind kind = (pxg_fold_kind)(_i / TYPES);
    for (int32_t channels = 1; channels <= PXG_MAX_CHANNELS; channels++) {
        pxg_shape shape = {1000, 100, channels, (pxg_type)(_i % TYPES)};
        for (int ksize = 7; ksize <= PXG_FOLD_MAX_KSIZE; ksize += 2) {
            ck_assert_str_eq(planned_entry(kind, shape, ksize, 32768), "fold_tile");
        }
        ck_assert_str_eq(planned_entry(kind, shape, PXG_FOLD_MAX_KSIZE, 1024), "stencil_plain");
    }
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_loop_test(tests, the_reference_follows_the_model, 0, KINDS * TYPES);
    tcase_add_loop_test(tests, an_even_ksize_is_refused, 0, KINDS);
    tcase_add_loop_test(tests, the_divisor_is_exact_for_every_sum, 0, 2);
    tcase_add_loop_test(tests, floats_have_one_order, 0, 2);
    tcase_add_loop_test(tests, a_float_reaches_only_its_windows, 0, 3);
    tcase_add_test(tests, sums_of_huge_floats_do_not_overflow);
    tcase_add_loop_test(tests, cpu_code_matches_at_any_size, 0, KINDS * TYPES);
    tcase_add_loop_test(tests, cpu_code_matches_at_any_ksize, 0, KINDS * TYPES);
    tcase_add_loop_test(tests, large_windows_are_tiled_unless_local_memory_is_short, 0,
                        KINDS * TYPES);
}
