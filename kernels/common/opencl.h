/* The host side of prelude.cl. */
#ifndef PXG_KERNELS_OPENCL_H
#define PXG_KERNELS_OPENCL_H

#include <pixelgate/pack.h>

/* Starts a program with the prelude, specialised for `shape`, followed by `source`. */
void pxg_opencl_begin(pxg_launch *launch, const pxg_launch_request *request, pxg_shape shape,
                      const char *source);

/* For an output whose type or channels are not the input's. */
void pxg_opencl_output_shape(pxg_launch *launch, pxg_shape output);

/* Appends the arguments behind a SOURCE(name) or TARGET(name) parameter. */
void pxg_opencl_input(pxg_launch *launch, const pxg_launch_request *request, size_t index);
void pxg_opencl_output(pxg_launch *launch, const pxg_launch_request *request);

/* Appends SOURCE(input), TARGET(output), and the output's `int width, int height`. */
void pxg_opencl_images(pxg_launch *launch, const pxg_launch_request *request, pxg_shape output);

/* Starts a pass with an item for each pixel of `output`, and appends pxg_opencl_images. */
void pxg_opencl_pixel_pass(pxg_launch *launch, const pxg_launch_request *request, const char *entry,
                           pxg_shape output);

/* Starts a pass of exactly `groups`, for a kernel that shares a group's work among however many
 * items it has: `items`, unless the spec or the device says otherwise. */
void pxg_opencl_group_pass(pxg_launch *launch, const pxg_launch_request *request, const char *entry,
                           const size_t groups[2], size_t items);

enum { PXG_SPAN_BYTES = 16 };

/* Whether each of `height` rows of the inputs and of the output starts on a span. */
bool pxg_opencl_rows_aligned(const pxg_launch_request *request, int32_t height);

/* Adds span.cl to the program. */
void pxg_opencl_spans(pxg_launch *launch, bool aligned, size_t margin_words);

enum { PXG_CPU_FLOAT_LANES = 16 };

/* Adds floats.cl to the program, followed by `source`. */
void pxg_opencl_floats(pxg_launch *launch, size_t lanes, const char *source);

static inline size_t pxg_divide_up(size_t count, size_t step) {
    return (count + step - 1) / step;
}

#endif
