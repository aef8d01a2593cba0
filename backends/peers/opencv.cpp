extern "C" {
#include "peers/opencv.h"
}

#include <cstdlib>
#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>
#include <vector>

namespace {

/* `Image` is cv::Mat or cv::UMat. Scratch images take their size in the first call. */
template <typename Image> struct operands {
    std::vector<Image> frames;
    Image scratch;
    Image counts;
};

} // namespace

struct pxg_opencv_images {
    operands<cv::Mat> host;
    operands<cv::UMat> device;
    cv::Mat window;
};

namespace {

template <typename Work> pxg_status guarded(pxg_error *error, Work work) {
    try {
        work();
        return PXG_OK;
    } catch (const cv::Exception &problem) {
        return pxg_fail(error, "OpenCV failed in %s: %s", problem.func.c_str(),
                        problem.err.c_str());
    } catch (const std::exception &problem) {
        return pxg_fail(error, "OpenCV failed: %s", problem.what());
    }
}

int type_of(pxg_shape shape) {
    static const int depths[PXG_TYPE_COUNT] = {CV_8U, CV_16U, CV_32F, CV_16S, CV_32S};
    return CV_MAKETYPE(depths[shape.type], shape.channels);
}

cv::Scalar scalar_of(const double *channels) {
    return {channels[0], channels[1], channels[2], channels[3]};
}

int interpolation_of(pxg_peer_filter filter) {
    if (filter == PXG_PEER_NEAREST) {
        return cv::INTER_NEAREST_EXACT;
    }
    return filter == PXG_PEER_BILINEAR ? cv::INTER_LINEAR : cv::INTER_AREA;
}

/* calcHist counts one channel, into a line of floats. */
template <typename Image> void count_levels(operands<Image> &images) {
    const std::vector<Image> input = {images.frames.front()};
    Image &output = images.frames.back();
    for (int channel = 0; channel < output.channels(); channel++) {
        cv::calcHist(input, {channel}, cv::noArray(), images.scratch, {PXG_PEER_LEVELS},
                     {0.0F, float{PXG_PEER_LEVELS}});
        const Image levels = images.scratch.reshape(1, output.rows);
        if (output.channels() == 1) {
            levels.convertTo(output, CV_32S);
        } else {
            levels.convertTo(images.counts, CV_32S);
            cv::insertChannel(images.counts, output, channel);
        }
    }
}

void dot_rows(operands<cv::Mat> &images) {
    cv::Mat &output = images.frames.back();
    cv::parallel_for_(cv::Range(0, output.rows), [&](const cv::Range &rows) {
        for (int y = rows.start; y < rows.end; y++) {
            output.at<float>(y, 0) =
                static_cast<float>(images.frames[0].row(y).dot(images.frames[1].row(y)));
        }
    });
}

/* UMat::dot would bring each row's sum back to the host. */
void dot_rows(operands<cv::UMat> &images) {
    cv::multiply(images.frames[0], images.frames[1], images.scratch);
    cv::reduce(images.scratch.reshape(1), images.frames.back(), 1, cv::REDUCE_SUM);
}

template <typename Image>
void compute(const pxg_peer_problem &problem, const cv::Mat &window, operands<Image> &images) {
    const Image &input = images.frames.front();
    Image &output = images.frames.back();
    const cv::Size square(problem.ksize, problem.ksize);
    const cv::Point centre(-1, -1);
    const int border = cv::BORDER_REPLICATE;
    const int along_x = problem.along_x ? 1 : 0;
    switch (problem.operation) {
    case PXG_PEER_GAUSSIAN_BLUR:
        /* Unless told that the image is isolated, it maps a UMat to the host to find out. */
        return cv::GaussianBlur(input, output, square, problem.sigma, problem.sigma,
                                border | cv::BORDER_ISOLATED);
    case PXG_PEER_BOX_BLUR:
        return cv::blur(input, output, square, centre, border);
    case PXG_PEER_CONVOLVE:
        return cv::filter2D(input, output, output.depth(), window, centre, 0, border);
    case PXG_PEER_SOBEL:
        return cv::Sobel(input, output, output.depth(), along_x, 1 - along_x, 3, 1, 0, border);
    case PXG_PEER_MEDIAN:
        return cv::medianBlur(input, output, problem.ksize);
    case PXG_PEER_ERODE:
        return cv::erode(input, output, window);
    case PXG_PEER_DILATE:
        return cv::dilate(input, output, window);
    case PXG_PEER_RESIZE:
        return cv::resize(input, output, output.size(), 0, 0, interpolation_of(problem.filter));
    case PXG_PEER_RGB_TO_GRAY:
        return cv::cvtColor(input, output,
                            input.channels() == 3 ? cv::COLOR_RGB2GRAY : cv::COLOR_RGBA2GRAY);
    case PXG_PEER_IN_RANGE:
        return cv::inRange(input, scalar_of(problem.low), scalar_of(problem.high), output);
    case PXG_PEER_TRANSPOSE:
        return cv::transpose(input, output);
    case PXG_PEER_HISTOGRAM:
        return count_levels(images);
    case PXG_PEER_SQRT_MUL:
        cv::sqrt(input, output);
        return cv::multiply(output, cv::Scalar::all(problem.scale), output);
    case PXG_PEER_VECTOR_MIX:
        cv::add(input, images.frames[1], output);
        cv::multiply(output, output, output);
        return cv::multiply(output, input, output, 0.5);
    case PXG_PEER_DOT:
        return dot_rows(images);
    case PXG_PEER_FFT:
        return cv::dft(input, output, cv::DFT_ROWS);
    default:
        return input.copyTo(output);
    }
}

cv::Mat window_of(pxg_peer_problem &problem) {
    cv::Mat window;
    if (problem.operation == PXG_PEER_CONVOLVE) {
        cv::Mat(problem.taps_height, problem.taps_width, CV_64F, problem.taps)
            .convertTo(window, CV_32F);
    } else if (problem.ksize > 0) {
        window = cv::getStructuringElement(cv::MORPH_RECT, {problem.ksize, problem.ksize});
    }
    return window;
}

pxg_status call(pxg_peer *peer, pxg_error *error) {
    pxg_opencv_images &images = *reinterpret_cast<pxg_opencv *>(peer)->images;
    return guarded(error, [&] {
        if (images.device.frames.empty()) {
            compute(peer->problem, images.window, images.host);
        } else {
            compute(peer->problem, images.window, images.device);
        }
    });
}

} // namespace

void pxg_opencv_version(char *text, size_t bytes) {
    (void)snprintf(text, bytes, "OpenCV %s%s", cv::getVersionString().c_str(),
                   cv::ipp::useIPP() ? " with IPP" : "");
}

bool pxg_opencv_has_opencl(void) {
    return cv::ocl::haveOpenCL();
}

pxg_status pxg_opencv_attach(const char *platform_name, void *platform, void *context, void *device,
                             pxg_error *error) {
    return guarded(error,
                   [&] { cv::ocl::attachContext(platform_name, platform, context, device); });
}

pxg_status pxg_opencv_prepare(pxg_task *task, bool on_device, void **instance, pxg_error *error) {
    pxg_status status = pxg_peer_new(sizeof(pxg_opencv), "OpenCV", task, instance, error);
    auto *self = static_cast<pxg_opencv *>(*instance);
    status = status == PXG_OK ? pxg_opencv_admit(&self->peer, error) : status;
    if (status != PXG_OK) {
        return status;
    }
    pxg_peer *peer = &self->peer;
    peer->call = call;
    return guarded(error, [&] {
        cv::ocl::setUseOpenCL(on_device);
        /* With TBB, each setting makes a new pool and leaks the old. */
        if (cv::getNumThreads() != peer->threads) {
            cv::setNumThreads(peer->threads);
        }
        self->images = new pxg_opencv_images;
        self->images->window = window_of(peer->problem);
        for (size_t i = 0; i < peer->task->frame_count; i++) {
            const pxg_image image = pxg_peer_image(peer, i);
            const cv::Size size(image.shape.width, image.shape.height);
            self->images->host.frames.emplace_back(size, type_of(image.shape), image.data,
                                                   image.pitch_bytes);
            if (on_device) {
                self->images->device.frames.emplace_back(size, type_of(image.shape));
            }
        }
    });
}

pxg_status pxg_opencv_transfer(void *instance, pxg_transfer transfer, pxg_error *error) {
    auto *self = static_cast<pxg_opencv *>(instance);
    const pxg_peer_move move = pxg_peer_move_of(&self->peer, transfer);
    return guarded(error, [&] {
        for (size_t i = move.first; i < move.end; i++) {
            cv::Mat host = self->images->host.frames[i];
            if (move.to_device) {
                host.copyTo(self->images->device.frames[i]);
            } else {
                self->images->device.frames[i].copyTo(host);
            }
        }
        cv::ocl::finish();
    });
}

void pxg_opencv_free(void *instance) {
    if (instance != nullptr) {
        delete static_cast<pxg_opencv *>(instance)->images;
    }
    std::free(instance);
}
