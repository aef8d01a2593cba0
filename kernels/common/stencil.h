/* Plans the OpenCL kernels of an operation on a window around each element, with the edge pixel
 * replicated. They own borders, alignment and stores; stencil.cl says what an operation gives. */
#ifndef PXG_KERNELS_STENCIL_H
#define PXG_KERNELS_STENCIL_H

#include <pixelgate/pack.h>

typedef struct {
    const char *formula;    /* defines stencil_element */
    const char *tuned;      /* defines stencil_column; NULL asks for the plain kernel */
    const char *more_tuned; /* optional: follows it */
    const void *table;      /* optional: copied, and passed to those functions */
    size_t table_bytes;
    pxg_type output_type; /* as wide as the input's, or twice that; must be set */

    /* For the tuned kernels, which are built for one window and hold it in registers. */
    int32_t width; /* in pixels, anchored at width / 2 and height / 2 */
    int32_t height;
    int32_t rows;     /* of output, computed together */
    bool own_block;   /* on a GPU, `tuned` defines stencil_block instead */
    bool loads_first; /* on a GPU, no load is delayed to save registers: good for light work */
} pxg_stencil;

/* Starts the program and adds its one pass. The caller may then add defines. */
pxg_status pxg_stencil_plan(const pxg_stencil *stencil, pxg_shape input,
                            const pxg_launch_request *request, pxg_launch *launch,
                            pxg_error *error);

/* For an operation that has a kernel of its own too: only starts the program, as far as `formula`,
 * and gives the table's buffer. */
pxg_status pxg_stencil_begin(const pxg_stencil *stencil, pxg_shape input,
                             const pxg_launch_request *request, pxg_launch *launch,
                             size_t *table_buffer, pxg_error *error);

#endif
