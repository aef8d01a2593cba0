/* How far a job's output may be from the expected one. */
#include "worker/departure.h"

#include <math.h>

bool pxg_job_may_round_otherwise(const pxg_job *job) {
    const pxg_departure *departure = &job->task.departure;
    bool counts = job->stage.description.output.type == PXG_U32;
    return (job->settings.kernel || !job->runs_pack_code) && !departure->exact && !counts;
}

/* Other people's code follows the operation's definition, but not its formula to the bit. */
static pxg_tolerance tolerance_of_others(const pxg_job *job) {
    const double share_of_peak = 1e-5;
    const double bias = 0.25;
    const size_t most_enlargement = 4; /* beyond it, errors repeat and their mean proves nothing */
    pxg_image expected = pxg_stage_image(&job->stage, pxg_job_input_count(job));
    pxg_shape input = job->settings.shape;
    bool is_integer = expected.shape.type != PXG_F32;
    bool is_enlarged = (size_t)expected.shape.width * (size_t)expected.shape.height >
                       most_enlargement * (size_t)input.width * (size_t)input.height;
    pxg_tolerance tolerance = {.bound = job->stage.description.bound,
                               .bias = is_integer && !is_enlarged ? bias : -1};
    tolerance.bound.absolute =
        fmax(tolerance.bound.absolute, is_integer ? 1 : share_of_peak * pxg_image_peak(&expected));
    return tolerance;
}

static pxg_tolerance tolerance_of(const pxg_job *job) {
    if (job->settings.tolerance.stated) {
        return job->settings.tolerance;
    }
    pxg_tolerance own = {.bound = job->stage.description.bound, .bias = -1};
    return pxg_departure_widen(&job->task.departure,
                               pxg_job_may_round_otherwise(job) ? tolerance_of_others(job) : own);
}

pxg_comparison pxg_job_comparison(const pxg_job *job) {
    pxg_tolerance tolerance = tolerance_of(job);
    bool on_noise =
        strcmp(job->settings.input, "noise") == 0 || strcmp(job->settings.input, "muted") == 0;
    pxg_comparison comparison = {
        .expected = pxg_stage_image(&job->stage, pxg_job_input_count(job)),
        .actual = pxg_frame_image(pxg_job_output_frame(job)),
        .bound = tolerance.bound,
        .allowances = job->stage.allowances.data,
        .bias = on_noise ? tolerance.bias : -1,
        .poison = job->poison,
    };
    for (size_t i = 0; comparison.bound.of_input_peak > 0 && i < pxg_job_input_count(job); i++) {
        pxg_image input = pxg_stage_image(&job->stage, i);
        comparison.input_peak = fmax(comparison.input_peak, pxg_image_peak(&input));
    }
    return comparison;
}
