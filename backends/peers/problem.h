/* A built-in operation's problem, read by name, as the adapters of other libraries need it. */
#ifndef PXG_PEERS_PROBLEM_H
#define PXG_PEERS_PROBLEM_H

#include <pixelgate/backend.h>

typedef enum {
    PXG_PEER_COPY,
    PXG_PEER_GAUSSIAN_BLUR,
    PXG_PEER_BOX_BLUR,
    PXG_PEER_CONVOLVE,
    PXG_PEER_SOBEL,
    PXG_PEER_MEDIAN,
    PXG_PEER_ERODE,
    PXG_PEER_DILATE,
    PXG_PEER_RESIZE,
    PXG_PEER_RGB_TO_GRAY,
    PXG_PEER_IN_RANGE,
    PXG_PEER_TRANSPOSE,
    PXG_PEER_HISTOGRAM,
    PXG_PEER_SQRT_MUL,
    PXG_PEER_VECTOR_MIX,
    PXG_PEER_DOT,
    PXG_PEER_FFT,
    PXG_PEER_OPERATION_COUNT,
} pxg_peer_operation;

typedef enum {
    PXG_PEER_NEAREST,
    PXG_PEER_BILINEAR,
    PXG_PEER_AREA,
    PXG_PEER_BOX,
    PXG_PEER_MITCHELL,
    PXG_PEER_LANCZOS3,
    PXG_PEER_FILTER_COUNT,
} pxg_peer_filter;

enum { PXG_PEER_LEVELS = 256 }; /* of a histogram */

typedef struct {
    pxg_peer_operation operation;
    pxg_shape input;
    pxg_shape output;
    int32_t ksize;
    double sigma; /* never 0 */
    /* The blurs' one row of weights, which serves both axes; convolve's and sobel's matrix. */
    double taps[PXG_MAX_NUMBERS];
    int32_t taps_width;
    int32_t taps_height;
    bool along_x;
    pxg_peer_filter filter;
    double low[PXG_MAX_CHANNELS]; /* values of the input's type */
    double high[PXG_MAX_CHANNELS];
    double scale;
} pxg_peer_problem;

/* PXG_UNSUPPORTED, in the name of `library`, for an operation that is none of the above. */
pxg_status pxg_peer_problem_read(const pxg_task *task, const char *library,
                                 pxg_peer_problem *problem, pxg_error *error);

/* The largest value of an integer type; 1 for floats. */
double pxg_peer_full_scale(pxg_type type);

static inline size_t pxg_peer_tap_count(const pxg_peer_problem *problem) {
    return (size_t)problem->taps_width * (size_t)problem->taps_height;
}

/* Whether a resize enlarges neither axis, and whether it shrinks each by a whole factor. */
bool pxg_peer_shrinks(const pxg_peer_problem *problem);
bool pxg_peer_shrinks_evenly(const pxg_peer_problem *problem);

#endif
