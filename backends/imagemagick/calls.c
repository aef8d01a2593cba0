#include "imagemagick/calls.h"

#include <stdlib.h>

static void write_kernel(FILE *text, const double *taps, int32_t width, int32_t height) {
    (void)fprintf(text, "%dx%d+%d+%d:", width, height, width / 2, height / 2);
    for (int32_t i = 0; i < width * height; i++) {
        (void)fprintf(text, " %.17g", taps ? taps[i] : 1);
    }
    (void)fputs(";", text);
}

/* BlurImage does the same with two kernels of its own, which average the Gaussian over each pixel.
 */
KernelInfo *pxg_magick_kernel(const pxg_peer_problem *problem) {
    char *definition = NULL;
    size_t bytes = 0;
    FILE *text = open_memstream(&definition, &bytes);
    if (!text) {
        return NULL;
    }
    const double *taps = pxg_peer_tap_count(problem) > 0 ? problem->taps : NULL;
    if (problem->operation == PXG_PEER_CONVOLVE) {
        write_kernel(text, taps, problem->taps_width, problem->taps_height);
    } else if (problem->ksize > 0) {
        write_kernel(text, taps, problem->ksize, 1);
        write_kernel(text, taps, 1, problem->ksize);
    }
    KernelInfo *kernel = fclose(text) == 0 && bytes > 0 ? AcquireKernelInfo(definition) : NULL;
    free(definition);
    return kernel;
}

static Image *resize(const pxg_peer_problem *problem, const Image *input,
                     ExceptionInfo *exception) {
    static const FilterTypes filters[PXG_PEER_FILTER_COUNT] = {[PXG_PEER_BOX] = BoxFilter,
                                                               [PXG_PEER_MITCHELL] = MitchellFilter,
                                                               [PXG_PEER_LANCZOS3] = LanczosFilter};
    size_t width = (size_t)problem->output.width;
    size_t height = (size_t)problem->output.height;
    switch (problem->filter) {
    case PXG_PEER_NEAREST:
        return SampleImage(input, width, height, exception);
    case PXG_PEER_BILINEAR:
        return InterpolativeResizeImage(input, width, height, BilinearInterpolatePixel, exception);
    case PXG_PEER_AREA:
        return ScaleImage(input, width, height, exception);
    default:
        return ResizeImage(input, width, height, filters[problem->filter], 1, exception);
    }
}

/* A clone shares its pixels until they are written. */
static Image *on_clone(const pxg_peer_problem *problem, const Image *input,
                       ExceptionInfo *exception) {
    bool copies = problem->operation == PXG_PEER_COPY;
    Image *image = CloneImage(input, copies ? input->columns : 0, copies ? input->rows : 0,
                              MagickTrue, exception);
    const RectangleInfo all = {.width = input->columns, .height = input->rows};
    if (image && !(copies ? CopyImagePixels(image, input, &all, &(OffsetInfo){0, 0}, exception)
                          : GrayscaleImage(image, Rec601LumaPixelIntensityMethod))) {
        InheritException(exception, &image->exception);
        return DestroyImage(image);
    }
    return image;
}

Image *pxg_magick_apply(const pxg_peer_problem *problem, const KernelInfo *kernel,
                        const Image *input, ExceptionInfo *exception) {
    size_t side = (size_t)problem->ksize;
    switch (problem->operation) {
    case PXG_PEER_COPY:
    case PXG_PEER_RGB_TO_GRAY:
        return on_clone(problem, input, exception);
    case PXG_PEER_CONVOLVE:
        return MorphologyImage(input, CorrelateMorphology, 1, kernel, exception);
    case PXG_PEER_MEDIAN:
        return StatisticImage(input, MedianStatistic, side, side, exception);
    case PXG_PEER_ERODE:
        return MorphologyImage(input, ErodeMorphology, 1, kernel, exception);
    case PXG_PEER_DILATE:
        return MorphologyImage(input, DilateMorphology, 1, kernel, exception);
    case PXG_PEER_RESIZE:
        return resize(problem, input, exception);
    case PXG_PEER_TRANSPOSE:
        return TransposeImage(input, exception);
    default:
        return MorphologyImage(input, ConvolveMorphology, 1, kernel, exception);
    }
}
