#include "vips/pipeline.h"

#include <math.h>

bool pxg_vips_convolves_integers(const pxg_peer_problem *problem) {
    return problem->output.type ==
           PXG_U8; /* it clips to the type, so a signed result needs floats */
}

VipsImage *pxg_vips_mask(const pxg_peer_problem *problem) {
    /* The integer path rounds a mask to whole numbers, and divides by its scale. */
    enum { SUM_BITS = 22 };
    if (problem->operation == PXG_PEER_RGB_TO_GRAY) {
        const double luma[] = {0.299, 0.587, 0.114, 0};
        return vips_image_new_matrix_from_array(problem->input.channels, 1, luma,
                                                problem->input.channels);
    }
    size_t count = pxg_peer_tap_count(problem);
    if (count == 0) {
        return NULL;
    }
    double magnitude = 1;
    for (size_t i = 0; i < count; i++) {
        magnitude += fabs(problem->taps[i]);
    }
    double scale = pxg_vips_convolves_integers(problem)
                       ? fmax(1, ldexp(1, SUM_BITS - 1 - ilogb(magnitude)))
                       : 1;
    double scaled[PXG_MAX_NUMBERS];
    for (size_t i = 0; i < count; i++) {
        scaled[i] = problem->taps[i] * scale;
    }
    VipsImage *mask = vips_image_new_matrix_from_array(problem->taps_width, problem->taps_height,
                                                       scaled, (int)count);
    vips_image_set_double(mask, "scale", scale);
    return mask;
}

/* From floats to the output's type. A cast truncates, so half a level is added first. */
static int round_off(const pxg_peer_problem *problem, VipsImage **stage) {
    VipsBandFormat format = pxg_vips_format(problem->output.type);
    if (stage[0]->BandFmt == format) {
        return 0;
    }
    if (problem->output.type == PXG_F32 || problem->output.type == PXG_S16) {
        return vips_cast(stage[0], &stage[1], format, NULL);
    }
    return vips_linear1(stage[0], &stage[1], 1, 0.5, NULL) ||
           vips_cast(stage[1], &stage[2], format, NULL);
}

static int convolve(const pxg_peer_problem *problem, VipsImage *mask, VipsImage *in,
                    VipsImage **stage) {
    bool is_sobel = problem->operation == PXG_PEER_SOBEL;
    VipsPrecision precision =
        pxg_vips_convolves_integers(problem) ? VIPS_PRECISION_INTEGER : VIPS_PRECISION_FLOAT;
    if (is_sobel || problem->operation == PXG_PEER_CONVOLVE) {
        return vips_conv(in, stage, mask, "precision", precision, NULL) ||
               round_off(problem, stage);
    }
    return vips_convsep(in, stage, mask, "precision", precision, NULL) || round_off(problem, stage);
}

static int resize(const pxg_peer_problem *problem, VipsImage *in, VipsImage **stage) {
    double across = (double)problem->input.width / problem->output.width;
    double down = (double)problem->input.height / problem->output.height;
    if (problem->filter == PXG_PEER_AREA || problem->filter == PXG_PEER_BOX) {
        return vips_shrink(in, stage, across, down, NULL);
    }
    if (problem->filter == PXG_PEER_MITCHELL || problem->filter == PXG_PEER_LANCZOS3) {
        return vips_reduce(in, stage, across, down, "kernel",
                           problem->filter == PXG_PEER_MITCHELL ? VIPS_KERNEL_MITCHELL
                                                                : VIPS_KERNEL_LANCZOS3,
                           NULL);
    }
    /* vips_resize widens its linear kernel, and aligns corners when it enlarges. `nearest` rounds
     * a position down, so it wants the corner of the input's first pixel at 0, not its centre. */
    bool nearest = problem->filter == PXG_PEER_NEAREST;
    double shift = nearest ? 0 : 0.5;
    VipsArrayInt *area =
        vips_array_int_newv(4, 0, 0, problem->output.width, problem->output.height);
    int failed = vips_affine(in, stage, 1 / across, 0, 0, 1 / down, "interpolate",
                             nearest ? vips_interpolate_nearest_static()
                                     : vips_interpolate_bilinear_static(),
                             "oarea", area, "idx", shift, "idy", shift, "odx", -0.5, "ody", -0.5,
                             "extend", VIPS_EXTEND_COPY, "premultiplied", TRUE, NULL);
    vips_area_unref(VIPS_AREA(area));
    return failed;
}

static int in_range(const pxg_peer_problem *problem, VipsImage *in, VipsImage **stage) {
    int channels = problem->input.channels;
    return vips_moreeq_const(in, &stage[0], problem->low, channels, NULL) ||
           vips_lesseq_const(in, &stage[1], problem->high, channels, NULL) ||
           vips_andimage(stage[0], stage[1], &stage[2], NULL) ||
           vips_bandand(stage[2], &stage[3], NULL);
}

int pxg_vips_build(const pxg_peer_problem *problem, VipsImage *mask, VipsImage **inputs,
                   VipsImage **stage) {
    VipsImage *in = inputs[0];
    int side = problem->ksize;
    switch (problem->operation) {
    case PXG_PEER_COPY:
        return vips_copy(in, stage, NULL);
    case PXG_PEER_MEDIAN:
        return vips_median(in, stage, side, NULL);
    case PXG_PEER_ERODE: /* vips_morph is for two-level images */
        return vips_rank(in, stage, side, side, 0, NULL);
    case PXG_PEER_DILATE:
        return vips_rank(in, stage, side, side, side * side - 1, NULL);
    case PXG_PEER_RESIZE:
        return resize(problem, in, stage);
    case PXG_PEER_RGB_TO_GRAY:
        return vips_recomb(in, stage, mask, NULL) || round_off(problem, stage);
    case PXG_PEER_IN_RANGE:
        return in_range(problem, in, stage);
    case PXG_PEER_TRANSPOSE:
        return vips_rot90(in, &stage[0], NULL) ||
               vips_flip(stage[0], &stage[1], VIPS_DIRECTION_HORIZONTAL, NULL);
    case PXG_PEER_HISTOGRAM:
        return vips_hist_find(in, stage, NULL);
    case PXG_PEER_SQRT_MUL:
        return vips_pow_const1(in, &stage[0], 0.5, NULL) ||
               vips_linear1(stage[0], &stage[1], problem->scale, 0, NULL);
    case PXG_PEER_VECTOR_MIX:
        return vips_add(in, inputs[1], &stage[0], NULL) ||
               vips_multiply(stage[0], stage[0], &stage[1], NULL) ||
               vips_multiply(stage[1], in, &stage[2], NULL) ||
               vips_linear1(stage[2], &stage[3], 0.5, 0, NULL);
    case PXG_PEER_DOT:
        return vips_multiply(in, inputs[1], &stage[0], NULL) ||
               vips_bandunfold(stage[0], &stage[1], NULL) ||
               vips_project(stage[1], &stage[2], &stage[3], NULL) || round_off(problem, &stage[3]);
    default:
        return convolve(problem, mask, in, stage);
    }
}
