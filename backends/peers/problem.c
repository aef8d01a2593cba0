#include "peers/problem.h"

#include <math.h>

enum { MAX_NAMES = 3 };

/* Each operation's name, then those of its parameters. */
static const char *const signatures[PXG_PEER_OPERATION_COUNT][MAX_NAMES] = {
    [PXG_PEER_COPY] = {"copy"},
    [PXG_PEER_GAUSSIAN_BLUR] = {"gaussian_blur", "ksize", "sigma"},
    [PXG_PEER_BOX_BLUR] = {"box_blur", "ksize"},
    [PXG_PEER_CONVOLVE] = {"convolve", "taps"},
    [PXG_PEER_SOBEL] = {"sobel", "axis"},
    [PXG_PEER_MEDIAN] = {"median", "ksize"},
    [PXG_PEER_ERODE] = {"erode", "ksize"},
    [PXG_PEER_DILATE] = {"dilate", "ksize"},
    [PXG_PEER_RESIZE] = {"resize", "to", "filter"},
    [PXG_PEER_RGB_TO_GRAY] = {"rgb_to_gray"},
    [PXG_PEER_IN_RANGE] = {"in_range", "low", "high"},
    [PXG_PEER_TRANSPOSE] = {"transpose"},
    [PXG_PEER_HISTOGRAM] = {"histogram"},
    [PXG_PEER_SQRT_MUL] = {"sqrt_mul", "scale"},
    [PXG_PEER_VECTOR_MIX] = {"vector_mix"},
    [PXG_PEER_DOT] = {"dot"},
    [PXG_PEER_FFT] = {"fft"},
};

static const char *const filter_names[PXG_PEER_FILTER_COUNT] = {"nearest", "bilinear", "area",
                                                                "box",     "mitchell", "lanczos3"};

/* A user's pack may give a known name to something else, so the parameters must match too. */
static bool has_signature(const pxg_operation *operation, const char *const *names) {
    bool same = strcmp(operation->name, names[0]) == 0;
    for (size_t i = 0; same && i < MAX_NAMES; i++) {
        const char *wanted = i + 1 < MAX_NAMES ? names[i + 1] : NULL;
        const char *own = operation->params[i].name;
        same = wanted && own ? strcmp(wanted, own) == 0 : wanted == own;
    }
    return same;
}

static const char *choice_of(const pxg_task *task, size_t param) {
    const char *const *choices = task->operation->params[param].choices;
    return choices ? choices[task->problem.params[param].choice] : "";
}

static void weigh_blur(pxg_peer_problem *problem) {
    int32_t radius = problem->ksize / 2;
    double total = 0;
    problem->taps_width = problem->ksize;
    problem->taps_height = 1;
    for (int32_t i = 0; i < problem->ksize; i++) {
        double deviations = (i - radius) / problem->sigma;
        problem->taps[i] = exp(-deviations * deviations / 2);
        total += problem->taps[i];
    }
    for (int32_t i = 0; i < problem->ksize; i++) {
        problem->taps[i] /= total;
    }
}

static void weigh_sobel(pxg_peer_problem *problem) {
    problem->taps_width = problem->taps_height = 3;
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) {
            problem->taps[3 * y + x] =
                problem->along_x ? (x - 1) * (1 + y % 2) : (y - 1) * (1 + x % 2);
        }
    }
}

double pxg_peer_full_scale(pxg_type type) {
    static const double scales[PXG_TYPE_COUNT] = {
        [PXG_U8] = UINT8_MAX, [PXG_U16] = UINT16_MAX, [PXG_F32] = 1};
    return scales[type];
}

/* One number stands for all channels. */
static double end_of_range(const pxg_task *task, size_t param, int32_t channel) {
    bool shared = channel >= task->problem.params[param].width;
    return pxg_param_numbers(&task->problem, param)[shared ? 0 : channel];
}

static void read_range(const pxg_task *task, pxg_peer_problem *problem) {
    pxg_type type = problem->input.type;
    for (int32_t channel = 0; channel < problem->input.channels; channel++) {
        double low = end_of_range(task, 0, channel);
        double high = end_of_range(task, 1, channel);
        low = type == PXG_F32 ? (float)low : fmax(ceil(low), 0);
        high = type == PXG_F32 ? (float)high : fmin(floor(high), pxg_peer_full_scale(type));
        problem->low[channel] = low > high ? 1 : low;
        problem->high[channel] = low > high ? 0 : high;
    }
}

static bool read_params(const pxg_task *task, pxg_peer_problem *problem) {
    const pxg_value *params = task->problem.params;
    const char *first = signatures[problem->operation][1];
    if (first && strcmp(first, "ksize") == 0) {
        problem->ksize = (int32_t)params[0].number;
    }
    if (problem->ksize > PXG_MAX_NUMBERS) {
        return false;
    }
    switch (problem->operation) {
    case PXG_PEER_GAUSSIAN_BLUR:
        problem->sigma = params[1].number > 0 ? params[1].number : 0.15 * problem->ksize + 0.35;
        weigh_blur(problem);
        break;
    case PXG_PEER_BOX_BLUR:
        problem->sigma = INFINITY;
        weigh_blur(problem);
        break;
    case PXG_PEER_CONVOLVE:
        problem->taps_width = params[0].width;
        problem->taps_height = params[0].height;
        memcpy(problem->taps, pxg_param_numbers(&task->problem, 0),
               pxg_peer_tap_count(problem) * sizeof(double));
        break;
    case PXG_PEER_SOBEL:
        problem->along_x = strcmp(choice_of(task, 0), "x") == 0;
        weigh_sobel(problem);
        break;
    case PXG_PEER_RESIZE:
        while (problem->filter < PXG_PEER_FILTER_COUNT &&
               strcmp(choice_of(task, 1), filter_names[problem->filter]) != 0) {
            problem->filter++;
        }
        break;
    case PXG_PEER_IN_RANGE:
        read_range(task, problem);
        break;
    case PXG_PEER_SQRT_MUL:
        problem->scale = params[0].number;
        break;
    default:
        break;
    }
    return problem->filter < PXG_PEER_FILTER_COUNT;
}

pxg_status pxg_peer_problem_read(const pxg_task *task, const char *library,
                                 pxg_peer_problem *problem, pxg_error *error) {
    *problem = (pxg_peer_problem){.input = task->problem.input,
                                  .output = task->frames[task->frame_count - 1].shape};
    for (; problem->operation < PXG_PEER_OPERATION_COUNT; problem->operation++) {
        if (has_signature(task->operation, signatures[problem->operation]) &&
            read_params(task, problem)) {
            return PXG_OK;
        }
    }
    return pxg_unsupported(error, "%s has no %s", library, task->operation->name);
}

bool pxg_peer_shrinks(const pxg_peer_problem *problem) {
    return problem->output.width <= problem->input.width &&
           problem->output.height <= problem->input.height;
}

bool pxg_peer_shrinks_evenly(const pxg_peer_problem *problem) {
    return problem->input.width % problem->output.width == 0 &&
           problem->input.height % problem->output.height == 0;
}
