#include "npp/calls.h"

/* NPP has a function for each type and channel count. */
#define BY_CHANNELS(shape, stem, ...)                                                              \
    ((shape).channels == 1   ? stem##_C1R_Ctx(__VA_ARGS__)                                         \
     : (shape).channels == 3 ? stem##_C3R_Ctx(__VA_ARGS__)                                         \
                             : stem##_C4R_Ctx(__VA_ARGS__))
#define BY_SHAPE(shape, name, ...)                                                                 \
    ((shape).type == PXG_U8    ? BY_CHANNELS(shape, name##_8u, __VA_ARGS__)                        \
     : (shape).type == PXG_U16 ? BY_CHANNELS(shape, name##_16u, __VA_ARGS__)                       \
                               : BY_CHANNELS(shape, name##_32f, __VA_ARGS__))

/* The leading arguments of every function that takes a border. */
#define BORDERED(in, out)                                                                          \
    (in).data, (in).step, (in).size, (NppiPoint){0, 0}, (out).data, (out).step, (out).size

typedef struct {
    pxg_shape shape;
    NppiSize size;
    void *data;
    int step;
} plane;

static const NppiBorderType replicate = NPP_BORDER_REPLICATE;

static plane plane_of(const pxg_npp *self, size_t index) {
    const pxg_frame *frame = &self->peer.task->frames[index];
    return (plane){frame->shape,
                   {frame->shape.width, frame->shape.height},
                   self->frames[index] + pxg_frame_start_bytes(frame),
                   (int)frame->layout.pitch_bytes};
}

/* Counted in the reversed window, which matters where a side is even. */
static NppiPoint centre_of(NppiSize window) {
    return (NppiPoint){(window.width - 1) / 2, (window.height - 1) / 2};
}

static NppiSize square_of(const pxg_npp *self) {
    return (NppiSize){self->peer.problem.ksize, self->peer.problem.ksize};
}

static NppStatus convolve(const pxg_npp *self, plane in, plane out) {
    NppiSize size = {self->peer.problem.taps_width, self->peer.problem.taps_height};
#define ARGUMENTS BORDERED(in, out), self->window, size, centre_of(size), replicate, self->context
    switch (out.shape.type) {
    case PXG_U8:
        return BY_CHANNELS(in.shape, nppiFilterBorder32f_8u, ARGUMENTS);
    case PXG_U16:
        return BY_CHANNELS(in.shape, nppiFilterBorder32f_16u, ARGUMENTS);
    case PXG_S16:
        return BY_CHANNELS(in.shape, nppiFilterBorder32f_8u16s, ARGUMENTS);
    default:
        return BY_CHANNELS(in.shape, nppiFilterBorder_32f, ARGUMENTS);
    }
#undef ARGUMENTS
}

static NppStatus sobel(const pxg_npp *self, plane in, plane out) {
    if (in.shape.type != PXG_U8 || in.shape.channels != 1) {
        return convolve(self, in, out);
    }
    return (self->peer.problem.along_x ? nppiFilterSobelVertBorder_8u16s_C1R_Ctx
                                       : nppiFilterSobelHorizBorder_8u16s_C1R_Ctx)(
        BORDERED(in, out), NPP_MASK_SIZE_3_X_3, replicate, self->context);
}

static NppStatus erode(const pxg_npp *self, plane in, plane out) {
    NppiSize size = square_of(self);
    return size.width == 3
               ? BY_SHAPE(in.shape, nppiErode3x3Border, BORDERED(in, out), replicate, self->context)
               : BY_SHAPE(in.shape, nppiErodeBorder, BORDERED(in, out), self->window, size,
                          centre_of(size), replicate, self->context);
}

static NppStatus dilate(const pxg_npp *self, plane in, plane out) {
    NppiSize size = square_of(self);
    return size.width == 3 ? BY_SHAPE(in.shape, nppiDilate3x3Border, BORDERED(in, out), replicate,
                                      self->context)
                           : BY_SHAPE(in.shape, nppiDilateBorder, BORDERED(in, out), self->window,
                                      size, centre_of(size), replicate, self->context);
}

/* nppiResize aligns the images' corner pixels; this one puts centres at half-integers. */
static NppStatus resize(const pxg_npp *self, plane in, plane out) {
    static const int modes[PXG_PEER_FILTER_COUNT] = {[PXG_PEER_NEAREST] = NPPI_INTER_NN,
                                                     [PXG_PEER_BILINEAR] = NPPI_INTER_LINEAR,
                                                     [PXG_PEER_AREA] = NPPI_INTER_SUPER,
                                                     [PXG_PEER_BOX] = NPPI_INTER_SUPER,
                                                     [PXG_PEER_LANCZOS3] = NPPI_INTER_LANCZOS};
    NppiRect from = {0, 0, in.size.width, in.size.height};
    NppiRect to = {0, 0, out.size.width, out.size.height};
    return BY_SHAPE(in.shape, nppiResizeSqrPixel, in.data, in.size, in.step, from, out.data,
                    out.step, to, (double)to.width / from.width, (double)to.height / from.height, 0,
                    0, modes[self->peer.problem.filter], self->context);
}

static NppStatus to_gray(const pxg_npp *self, plane in, plane out) {
#define GRAY(type)                                                                                 \
    (in.shape.channels == 3 ? nppiRGBToGray_##type##_C3C1R_Ctx                                     \
                            : nppiRGBToGray_##type##_AC4C1R_Ctx)(in.data, in.step, out.data,       \
                                                                 out.step, in.size, self->context)
    if (in.shape.type == PXG_F32) {
        return GRAY(32f);
    }
    return in.shape.type == PXG_U8 ? GRAY(8u) : GRAY(16u);
#undef GRAY
}

static NppStatus compare(const pxg_npp *self, plane in, plane out, const double *values,
                         NppCmpOp relation) {
    union {
        Npp8u of_8u[PXG_MAX_CHANNELS];
        Npp16u of_16u[PXG_MAX_CHANNELS];
        Npp32f of_32f[PXG_MAX_CHANNELS];
    } ends;
    for (size_t channel = 0; channel < PXG_MAX_CHANNELS; channel++) {
        pxg_element_set(&ends, in.shape.type, channel, values[channel]);
    }
#define REST out.data, out.step, in.size, relation, self->context
#define COMPARE(type)                                                                              \
    (in.shape.channels == 1                                                                        \
         ? nppiCompareC_##type##_C1R_Ctx(in.data, in.step, ends.of_##type[0], REST)                \
         : (in.shape.channels == 3                                                                 \
                ? nppiCompareC_##type##_C3R_Ctx                                                    \
                : nppiCompareC_##type##_C4R_Ctx)(in.data, in.step, ends.of_##type, REST))
    if (in.shape.type == PXG_F32) {
        return COMPARE(32f);
    }
    return in.shape.type == PXG_U8 ? COMPARE(8u) : COMPARE(16u);
#undef COMPARE
#undef REST
}

/* Steps after one that failed are still enqueued; the first failure is what counts. */
static NppStatus first_failure(NppStatus earlier, NppStatus later) {
    return earlier != NPP_SUCCESS ? earlier : later;
}

static NppStatus in_range(const pxg_npp *self, plane in, plane out) {
    plane below = {out.shape, out.size, self->scratch, out.size.width};
    NppStatus status = compare(self, in, out, self->peer.problem.low, NPP_CMP_GREATER_EQ);
    status =
        first_failure(status, compare(self, in, below, self->peer.problem.high, NPP_CMP_LESS_EQ));
    return first_failure(status, nppiAnd_8u_C1IR_Ctx(below.data, below.step, out.data, out.step,
                                                     out.size, self->context));
}

/* Several channels are counted into planes, in `window`, and then interleaved. */
static NppStatus histogram(const pxg_npp *self, plane in, plane out) {
    enum { BINS = PXG_PEER_LEVELS, EDGES = BINS + 1 };
    if (in.shape.channels == 1) {
        return nppiHistogramEven_8u_C1R_Ctx(in.data, in.step, in.size, out.data, EDGES, 0, BINS,
                                            self->scratch, self->context);
    }
    Npp32s *counts = self->window;
    Npp32s *planes[] = {counts, counts + BINS, counts + 2 * BINS, counts + 3 * BINS};
    int edges[] = {EDGES, EDGES, EDGES, EDGES};
    Npp32s lows[] = {0, 0, 0, 0};
    Npp32s highs[] = {BINS, BINS, BINS, BINS};
    bool three = in.shape.channels == 3;
    NppStatus status = (three ? nppiHistogramEven_8u_C3R_Ctx : nppiHistogramEven_8u_C4R_Ctx)(
        in.data, in.step, in.size, planes, edges, lows, highs, self->scratch, self->context);
    return first_failure(status, (three ? nppiCopy_32s_P3C3R_Ctx : nppiCopy_32s_P4C4R_Ctx)(
                                     (const Npp32s *const *)planes, BINS * (int)sizeof *counts,
                                     out.data, out.step, out.size, self->context));
}

static NppStatus arithmetic(const pxg_npp *self, plane in, plane out) {
    const NppStreamContext context = self->context;
    NppiSize size = {in.size.width * in.shape.channels, in.size.height};
    NppStatus status = NPP_SUCCESS;
    float scale = (float)self->peer.problem.scale;
    if (self->peer.problem.operation == PXG_PEER_SQRT_MUL) {
        status = nppiSqrt_32f_C1R_Ctx(in.data, in.step, out.data, out.step, size, context);
    } else {
        plane other = plane_of(self, 1);
        scale = 0.5F;
        status = nppiAdd_32f_C1R_Ctx(in.data, in.step, other.data, other.step, out.data, out.step,
                                     size, context);
        status = first_failure(status, nppiSqr_32f_C1IR_Ctx(out.data, out.step, size, context));
        status = first_failure(
            status, nppiMul_32f_C1IR_Ctx(in.data, in.step, out.data, out.step, size, context));
    }
    return first_failure(status, nppiMulC_32f_C1IR_Ctx(scale, out.data, out.step, size, context));
}

static NppStatus gaussian_blur(const pxg_npp *self, plane in, plane out) {
    return BY_SHAPE(in.shape, nppiFilterGaussAdvancedBorder, BORDERED(in, out),
                    self->peer.problem.ksize, self->window, replicate, self->context);
}

static NppStatus box_blur(const pxg_npp *self, plane in, plane out) {
    NppiSize size = square_of(self);
    return BY_SHAPE(in.shape, nppiFilterBoxBorder, BORDERED(in, out), size, centre_of(size),
                    replicate, self->context);
}

static NppStatus median(const pxg_npp *self, plane in, plane out) {
    NppiSize size = square_of(self);
    return BY_SHAPE(in.shape, nppiFilterMedianBorder, BORDERED(in, out), size, centre_of(size),
                    self->scratch, replicate, self->context);
}

static NppStatus transpose(const pxg_npp *self, plane in, plane out) {
    return BY_SHAPE(in.shape, nppiTranspose, in.data, in.step, out.data, out.step, in.size,
                    self->context);
}

static pxg_status check(NppStatus status, pxg_error *error) {
    return status == NPP_SUCCESS ? PXG_OK
                                 : pxg_fail(error, "NPP returned the NppStatus %d", status);
}

pxg_status pxg_npp_call(pxg_peer *peer, pxg_error *error) {
    static NppStatus (*const functions[PXG_PEER_OPERATION_COUNT])(const pxg_npp *, plane, plane) = {
        [PXG_PEER_GAUSSIAN_BLUR] = gaussian_blur,
        [PXG_PEER_BOX_BLUR] = box_blur,
        [PXG_PEER_CONVOLVE] = convolve,
        [PXG_PEER_SOBEL] = sobel,
        [PXG_PEER_MEDIAN] = median,
        [PXG_PEER_ERODE] = erode,
        [PXG_PEER_DILATE] = dilate,
        [PXG_PEER_RESIZE] = resize,
        [PXG_PEER_RGB_TO_GRAY] = to_gray,
        [PXG_PEER_IN_RANGE] = in_range,
        [PXG_PEER_TRANSPOSE] = transpose,
        [PXG_PEER_HISTOGRAM] = histogram,
        [PXG_PEER_SQRT_MUL] = arithmetic,
        [PXG_PEER_VECTOR_MIX] = arithmetic,
    };
    const pxg_npp *self = (pxg_npp *)peer;
    plane in = plane_of(self, 0);
    plane out = plane_of(self, pxg_peer_input_count(peer));
    if (peer->problem.operation == PXG_PEER_COPY) {
        return pxg_cuda_copy_rows(out.data, in.data, peer->task->frames, error);
    }
    return check(functions[peer->problem.operation](self, in, out), error);
}

static pxg_status measure_scratch(const pxg_npp *self, size_t *bytes, pxg_error *error) {
    enum { EDGES = PXG_PEER_LEVELS + 1 };
    pxg_shape shape = self->peer.problem.input;
    NppiSize size = {shape.width, shape.height};
    int edges[] = {EDGES, EDGES, EDGES, EDGES};
    Npp32u median_bytes = 0;
    NppStatus status = NPP_SUCCESS;
    if (self->peer.problem.operation == PXG_PEER_MEDIAN) {
        status = BY_SHAPE(shape, nppiFilterMedianBorderGetBufferSize, size, square_of(self),
                          &median_bytes, replicate, self->context);
        *bytes = median_bytes;
    } else if (self->peer.problem.operation == PXG_PEER_IN_RANGE) {
        *bytes = pxg_shape_bytes(self->peer.problem.output);
    } else if (self->peer.problem.operation == PXG_PEER_HISTOGRAM) {
        status = shape.channels == 1
                     ? nppiHistogramEvenGetBufferSize_8u_C1R_Ctx(size, EDGES, bytes, self->context)
                     : (shape.channels == 3 ? nppiHistogramEvenGetBufferSize_8u_C3R_Ctx
                                            : nppiHistogramEvenGetBufferSize_8u_C4R_Ctx)(
                           size, edges, bytes, self->context);
    }
    return check(status, error);
}

pxg_status pxg_npp_equip(pxg_npp *self, pxg_error *error) {
    const pxg_peer_problem *problem = &self->peer.problem;
    /* NPP convolves, so it reads the taps from the last to the first. */
    float reversed[PXG_MAX_NUMBERS] = {0};
    size_t count = pxg_peer_tap_count(problem);
    for (size_t i = 0; i < count; i++) {
        reversed[i] = (float)problem->taps[count - 1 - i];
    }
    _Static_assert(sizeof reversed >= PXG_MAX_CHANNELS * PXG_PEER_LEVELS * sizeof(Npp32s),
                   "holds a histogram");
    size_t window_bytes = sizeof reversed + (size_t)problem->ksize * (size_t)problem->ksize;
    size_t scratch_bytes = 0;
    if (measure_scratch(self, &scratch_bytes, error) != PXG_OK ||
        PXG_CUDA_CALL(error, cudaMalloc, &self->scratch, scratch_bytes + 1) != PXG_OK ||
        PXG_CUDA_CALL(error, cudaMalloc, &self->window, window_bytes) != PXG_OK) {
        return PXG_FAILED;
    }
    return count > 0 ? PXG_CUDA_CALL(error, cudaMemcpy, self->window, reversed, sizeof reversed,
                                     cudaMemcpyHostToDevice)
                     : PXG_CUDA_CALL(error, cudaMemset, self->window, 1, window_bytes);
}
