#include "spec/pipeline.h"

#include "spec/catalog.h"
#include "support/json.h"

#include <float.h>
#include <math.h>

/* How far a step's output can lie from the chained references', and how large it can be. */
typedef struct {
    double absolute;
    double of_input_peak; /* of the first input's, as is `peak` */
    double peak;          /* infinite when nothing is known */
} drift;

static bool has_drifted(drift so_far) {
    return so_far.absolute > 0 || so_far.of_input_peak > 0;
}

/* A share of something that may be infinite. */
static double share_of(double share, double whole) {
    return share > 0 && whole > 0 ? share * whole : 0;
}

static drift follow(drift before, const pxg_description *step) {
    double gain = step->gain > 0 ? step->gain : INFINITY;
    double peak = gain * before.peak;
    pxg_bound own = step->bound;
    return (drift){
        /* A bound by element is known only once the reference has run. */
        .absolute = own.by_element ? INFINITY : share_of(gain, before.absolute) + own.absolute,
        .of_input_peak = share_of(gain, before.of_input_peak) +
                         share_of(own.of_input_peak, before.peak) +
                         share_of(own.relative + own.ulps * FLT_EPSILON, peak),
        .peak = peak,
    };
}

/* False when an error meets a step that does not say how it grows. */
static bool find_bound(const pxg_pipeline *pipeline, pxg_bound *bound) {
    const pxg_description *last = &pipeline->steps[pipeline->count - 1].description;
    drift before_last = {.peak = 1};
    for (size_t i = 0; i + 1 < pipeline->count; i++) {
        before_last = follow(before_last, &pipeline->steps[i].description);
    }
    *bound = last->bound;
    bound->of_input_peak = share_of(bound->of_input_peak, before_last.peak);
    if (has_drifted(before_last)) {
        /* An element passes if either part holds, so each must stand for their sum. */
        drift whole = follow(before_last, last);
        double parts = whole.absolute > 0 && whole.of_input_peak > 0 ? 2 : 1;
        *bound = (pxg_bound){.absolute = parts * whole.absolute,
                             .of_input_peak = parts * whole.of_input_peak};
    }
    return isfinite(bound->absolute) && isfinite(bound->of_input_peak);
}

static pxg_status read_step(const pxg_pack *pack, const pxg_settings *settings, pxg_step *step,
                            pxg_error *error) {
    if (pxg_problem_read(pack, settings, &step->operation, &step->problem, error) != PXG_OK) {
        return PXG_FAILED;
    }
    return pxg_operation_describe(step->operation, &step->problem, &step->description, error);
}

static pxg_status read_steps(const pxg_pack *pack, const pxg_settings *settings,
                             pxg_pipeline *pipeline, pxg_error *error) {
    pipeline->whole = (pxg_description){.output = settings->shape};
    pipeline->count = json_array_size(settings->steps);
    for (size_t i = 0; i < pipeline->count; i++) {
        const json_t *stated = json_array_get(settings->steps, i);
        pxg_settings own = {.operation = pxg_json_text(stated, "operation"),
                            .params = json_object_get(stated, "params"),
                            .shape = pipeline->whole.output};
        pxg_step *step = &pipeline->steps[i];
        pxg_error cause;
        if (read_step(pack, &own, step, &cause) != PXG_OK) {
            return pxg_fail(error, "steps: %s, step %zu, gets %dx%dx%d-%s: %.800s", own.operation,
                            i + 1, own.shape.width, own.shape.height, own.shape.channels,
                            pxg_type_names[own.shape.type], cause.message);
        }
        if (i > 0 && step->operation->input_count != 1) {
            return pxg_fail(error, "steps: %s takes %zu inputs, so it can only come first",
                            own.operation, step->operation->input_count);
        }
        pipeline->whole.output = step->description.output;
        pipeline->whole.flops += step->description.flops;
    }
    if (!find_bound(pipeline, &pipeline->whole.bound) && !settings->tolerance.stated) {
        return pxg_fail(error, "steps: no bound follows for rounding errors on their way through "
                               "these operations; state a `tolerance`");
    }
    return PXG_OK;
}

pxg_status pxg_pipeline_read(const pxg_pack *pack, const pxg_settings *settings,
                             pxg_pipeline *pipeline, pxg_error *error) {
    if (settings->steps) {
        return read_steps(pack, settings, pipeline, error);
    }
    pipeline->count = 1;
    pxg_status status = read_step(pack, settings, pipeline->steps, error);
    if (status == PXG_OK) {
        pipeline->whole = pipeline->steps->description;
    }
    return status;
}

const char *pxg_first_operation(const pxg_settings *settings) {
    return settings->steps ? pxg_json_text(json_array_get(settings->steps, 0), "operation")
                           : settings->operation;
}
