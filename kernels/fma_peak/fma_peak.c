#include "fma_peak/fma_peak.h"

#include "builtin.h"
#include "common/isa.h"
#include "common/opencl.h"

extern const char pxg_fma_peak_plain_cl[];
extern const char pxg_fma_peak_tuned_cl[];

/* A CPU core has up to 8 multiply-adds in flight. A GPU hides their latency behind other items. */
enum { GPU_CHAINS = 4, GPU_PAIRS = 64, CPU_CHAINS = 8, CPU_PAIRS = 2 };

const pxg_fma_constants pxg_fma_steps = {{-2, -0.5F}, 2};

PXG_ISA_DISPATCH(pxg_fma_peak_cpu)

static pxg_status describe(const pxg_problem *problem, pxg_description *description,
                           pxg_error *error) {
    (void)error;
    description->flops = 2.0 * pxg_fma_depth(problem) *
                         (double)pxg_shape_row_elements(problem->input) * problem->input.height;
    return PXG_OK;
}

static double start_of(const pxg_call *call, int32_t y, size_t index) {
    uint32_t bits = 0;
    memcpy(&bits, (const float *)pxg_image_row(&call->inputs[0], y) + index, sizeof bits);
    return bits >> PXG_FMA_START_SHIFT;
}

static double step(double x, int32_t index) {
    return x * pxg_fma_steps.factors[index % 2] + pxg_fma_steps.addend;
}

static void reference_rows(const pxg_call *call, int32_t first, int32_t end) {
    size_t count = pxg_shape_row_elements(call->output.shape);
    int32_t depth = pxg_fma_depth(call->problem);
    double *chains = call->scratch;
    for (int32_t y = first; y < end; y++) {
        for (size_t i = 0; i < count; i++) {
            chains[i] = start_of(call, y, i);
        }
        for (int32_t done = 0; done < depth; done++) {
            for (size_t i = 0; i < count; i++) {
                chains[i] = step(chains[i], done);
            }
        }
        for (size_t i = 0; i < count; i++) {
            pxg_element_set(pxg_image_row(&call->output, y), PXG_F32, i, chains[i]);
        }
    }
}

static void closed_form_rows(const pxg_call *call, int32_t first, int32_t end) {
    int32_t pairs = pxg_fma_depth(call->problem) / 2;
    bool odd = pxg_fma_depth(call->problem) % 2;
    for (int32_t y = first; y < end; y++) {
        for (size_t i = 0; i < pxg_shape_row_elements(call->output.shape); i++) {
            double x = start_of(call, y, i) + pairs;
            pxg_element_set(pxg_image_row(&call->output, y), PXG_F32, i, odd ? step(x, 0) : x);
        }
    }
}

static pxg_status reference(const pxg_problem *problem, pxg_cpu_code *code, pxg_error *error) {
    (void)error;
    code->rows = reference_rows;
    code->shortcut = closed_form_rows;
    code->scratch_bytes = pxg_shape_row_elements(problem->input) * sizeof(double);
    return PXG_OK;
}

/* Rows are runs of elements, so one program serves every channel count. */
static void plan_tuned(pxg_shape shape, const pxg_launch_request *request, pxg_launch *launch) {
    pxg_shape flat = {shape.width * shape.channels, shape.height, 1, PXG_F32};
    size_t lanes = request->gpu ? 1 : PXG_CPU_FLOAT_LANES;
    size_t chains = request->gpu ? GPU_CHAINS : CPU_CHAINS;
    pxg_opencl_begin(launch, request, flat, "");
    pxg_opencl_floats(launch, lanes, pxg_fma_peak_tuned_cl);
    pxg_launch_define(launch, "CHAINS", (long long)chains);
    pxg_launch_define(launch, "PAIRS", request->gpu ? GPU_PAIRS : CPU_PAIRS);
    const size_t items[2] = {pxg_divide_up((size_t)flat.width, lanes * chains),
                             (size_t)flat.height};
    const size_t group[2] = {request->gpu ? 32 : 1, request->gpu ? 4 : 1};
    pxg_launch_pass(launch, request, "fma_peak_tuned", items, group);
    pxg_opencl_images(launch, request, flat);
}

static pxg_status opencl(const pxg_problem *problem, const pxg_launch_request *request,
                         pxg_launch *launch, pxg_error *error) {
    (void)error;
    if (request->plain || request->images) {
        pxg_opencl_begin(launch, request, problem->input, pxg_fma_peak_plain_cl);
        pxg_opencl_pixel_pass(launch, request, "fma_peak_plain", problem->input);
    } else {
        plan_tuned(problem->input, request, launch);
    }
    pxg_launch_define(launch, "START_SHIFT", PXG_FMA_START_SHIFT);
    pxg_launch_int(launch, pxg_fma_depth(problem));
    pxg_launch_value(launch, &pxg_fma_steps.factors[0], sizeof(float));
    pxg_launch_value(launch, &pxg_fma_steps.factors[1], sizeof(float));
    pxg_launch_value(launch, &pxg_fma_steps.addend, sizeof(float));
    return PXG_OK;
}

const pxg_operation pxg_fma_peak_operation = {
    .name = "fma_peak",
    .help = "runs a chain of multiply-adds for each element: the arithmetic ceiling",
    .params = {[PXG_FMA_DEPTH] = {.name = "depth",
                                  .help = "the multiply-adds in a chain",
                                  .kind = PXG_PARAM_INTEGER,
                                  .default_text = "1024",
                                  .minimum = 1,
                                  .maximum = PXG_FMA_MAX_DEPTH}},
    .input_count = 1,
    .types = PXG_BIT(PXG_F32),
    .channels = PXG_ALL_CHANNELS,
    .usual_type = PXG_F32,
    .usual_channels = 1,
    .describe = describe,
    .reference = reference,
    .cpu = pxg_fma_peak_cpu,
    .opencl = opencl,
};
