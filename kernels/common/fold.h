/* box_blur, erode and dilate: each folds the ksize x ksize window around an element, of the same
 * channel, into one value. Borders replicate the edge pixel.
 *
 * The mean of integers is exact: with n = ksize^2, it is (sum + n / 2) / n. As n is odd there are
 * no ties, and no bias. Floats are scaled by 2^-12 before they are added, so that no sum overflows,
 * and nothing is ever subtracted: errors do not build up along a row or column, and a NaN or an
 * infinity reaches only the windows that hold it.
 *
 * The least and the greatest are elements of the window, bit for bit. Floats are in the order of
 * IEEE 754's totalOrder: -NaN < -infinity < -1 < -0 < +0 < +1 < +infinity < +NaN. */
#ifndef PXG_KERNELS_FOLD_H
#define PXG_KERNELS_FOLD_H

#include <pixelgate/pack.h>

typedef enum { PXG_FOLD_MEAN, PXG_FOLD_LEAST, PXG_FOLD_GREATEST } pxg_fold_kind;

enum {
    PXG_FOLD_MAX_KSIZE = 63,
    PXG_FOLD_MAX_NARROW_KSIZE = 15, /* up to here, a window of u8 sums within 16 bits */
    PXG_FOLD_HEADROOM = 4096,       /* 2^12: more than any window has elements */
};

static inline int32_t pxg_fold_ksize(const pxg_problem *problem) {
    return (int32_t)problem->params[0].number;
}

/* Divides by a window's element count: an integer is (sum + half) * multiplier >> (B + shift), in
 * lanes of B bits. Rounding the multiplier up adds less than 1 / count to the quotient of any sum
 * below 2^(B-1), and of all that windows of 13 and 15 reach in 16 bits. */
typedef struct {
    uint32_t half;
    uint32_t multiplier;
    int32_t shift;
    float reciprocal;
} pxg_divisor;

static inline pxg_divisor pxg_divisor_of(int32_t ksize, int lane_bits) {
    uint32_t count = (uint32_t)(ksize * ksize);
    int shift = 31 - __builtin_clz(count);
    uint64_t scale = UINT64_C(1) << (lane_bits + shift);
    return (pxg_divisor){count / 2, (uint32_t)(scale / count + 1), shift, 1.0F / (float)count};
}

pxg_status pxg_fold_describe(pxg_fold_kind kind, const pxg_problem *problem,
                             pxg_description *description, pxg_error *error);

/* The code that these two give has the pxg_fold_kind as its tables. */
pxg_status pxg_fold_reference(pxg_fold_kind kind, const pxg_problem *problem, pxg_cpu_code *code,
                              pxg_error *error);
pxg_status pxg_fold_cpu(pxg_fold_kind kind, const pxg_problem *problem, pxg_isa isa,
                        pxg_cpu_code *code, pxg_error *error);

pxg_status pxg_fold_opencl(pxg_fold_kind kind, const pxg_problem *problem,
                           const pxg_launch_request *request, pxg_launch *launch, pxg_error *error);

/* Defines pxg_NAME_operation. */
#define PXG_FOLD_OPERATION(NAME, fold, help_text)                                                  \
    static pxg_status describe(const pxg_problem *problem, pxg_description *description,           \
                               pxg_error *error) {                                                 \
        return pxg_fold_describe(fold, problem, description, error);                               \
    }                                                                                              \
    static pxg_status reference(const pxg_problem *problem, pxg_cpu_code *code,                    \
                                pxg_error *error) {                                                \
        return pxg_fold_reference(fold, problem, code, error);                                     \
    }                                                                                              \
    static pxg_status cpu(const pxg_problem *problem, pxg_isa isa, pxg_cpu_code *code,             \
                          pxg_error *error) {                                                      \
        return pxg_fold_cpu(fold, problem, isa, code, error);                                      \
    }                                                                                              \
    static pxg_status opencl(const pxg_problem *problem, const pxg_launch_request *request,        \
                             pxg_launch *launch, pxg_error *error) {                               \
        return pxg_fold_opencl(fold, problem, request, launch, error);                             \
    }                                                                                              \
    const pxg_operation pxg_##NAME##_operation = {                                                 \
        .name = #NAME,                                                                             \
        .help = (help_text),                                                                       \
        .params = {{.name = "ksize",                                                               \
                    .help = "the window's width and height; odd",                                  \
                    .kind = PXG_PARAM_INTEGER,                                                     \
                    .default_text = "3",                                                           \
                    .minimum = 3,                                                                  \
                    .maximum = PXG_FOLD_MAX_KSIZE}},                                               \
        .input_count = 1,                                                                          \
        .types = PXG_ALL_TYPES,                                                                    \
        .channels = PXG_ALL_CHANNELS,                                                              \
        .usual_type = PXG_U8,                                                                      \
        .usual_channels = 3,                                                                       \
        .describe = describe,                                                                      \
        .reference = reference,                                                                    \
        .cpu = cpu,                                                                                \
        .opencl = opencl,                                                                          \
    }

#endif
