#include "worker/departure.h"

#include "support/json.h"
#include "support/memory.h"
#include "support/word.h"

#include <math.h>

/* Whether a library's rounding in one step of a pipeline can grow in a later one, or add to
 * another. */
static bool may_compound(const pxg_job *job) {
    bool rounded = false;
    for (size_t step = 0; !job->runs_pack_code && step < job->lineup.step_count; step++) {
        bool exact = pxg_lineup_task(&job->lineup, step)->departure.exact;
        double gain = job->stage.pipeline.steps[step].description.gain;
        if (rounded && !(exact && gain > 0 && gain <= 1)) {
            return true;
        }
        rounded = rounded || !exact;
    }
    return false;
}

pxg_status pxg_departure_admit(const pxg_job *job, pxg_error *error) {
    const pxg_departure *departure = &job->task.departure;
    pxg_shape output = job->stage.description.output;
    if (departure->margin[0] > (output.width - 1) / 2 ||
        departure->margin[1] > (output.height - 1) / 2) {
        return pxg_unsupported(error, "%s, and this output is all border", departure->how);
    }
    if (departure->how && job->lineup.step_count > 1 && !job->settings.tolerance.stated) {
        return pxg_unsupported(error, "%s; for what that does to a pipeline, state a `tolerance`",
                               departure->how);
    }
    if (may_compound(job) && !job->settings.tolerance.stated) {
        return pxg_unsupported(error, "one step may round otherwise, and a later one can enlarge "
                                      "that; for such a pipeline, state a `tolerance`");
    }
    if (departure->inputs && !job->settings.tolerance.stated &&
        pxg_word_find(job->settings.input, departure->inputs) < 0) {
        return pxg_unsupported(
            error, "%s; use `input: %s`, on which the definitions agree, or state a `tolerance`",
            departure->how, departure->inputs[0]);
    }
    return PXG_OK;
}

pxg_tolerance pxg_departure_widen(const pxg_departure *departure, pxg_tolerance usual) {
    pxg_bound *bound = &usual.bound;
    bound->absolute = fmax(bound->absolute, departure->bound.absolute);
    bound->relative = fmax(bound->relative, departure->bound.relative);
    bound->ulps = fmax(bound->ulps, departure->bound.ulps);
    bound->of_input_peak += departure->bound.of_input_peak;
    usual.bias = usual.bias < 0 ? usual.bias : fmax(usual.bias, departure->bias);
    return usual;
}

static void crop(pxg_image *image, const int32_t margin[2]) {
    size_t pixel_bytes = (size_t)image->shape.channels * pxg_type_bytes(image->shape.type);
    image->data =
        (unsigned char *)pxg_image_row(image, margin[1]) + (size_t)margin[0] * pixel_bytes;
    image->shape.width -= 2 * margin[0];
    image->shape.height -= 2 * margin[1];
}

void pxg_departure_crop(const pxg_departure *departure, pxg_comparison *comparison) {
    const float *whole = comparison->expected.data;
    crop(&comparison->expected, departure->margin);
    if (comparison->allowances) {
        comparison->allowances += (const float *)comparison->expected.data - whole;
    }
    crop(&comparison->actual, departure->margin);
}

static bool spreads_beyond(const pxg_image *image, double range) {
    double least = INFINITY;
    double most = -INFINITY;
    for (int32_t y = 0; y < image->shape.height && most - least <= range; y++) {
        for (size_t i = 0; i < pxg_shape_row_elements(image->shape); i++) {
            double value = pxg_element_get(pxg_image_row(image, y), image->shape.type, i);
            least = fmin(least, value);
            most = fmax(most, value);
        }
    }
    return most - least > range;
}

/* With few elements, an output may be flat by chance, or since its input is. */
static bool has_many_elements(pxg_shape shape) {
    const size_t least_elements = 1024;
    return pxg_shape_row_elements(shape) * (size_t)shape.height >= least_elements;
}

/* As when noise is eroded to black. */
static bool proves_nothing(const pxg_job *job, const pxg_comparison *comparison) {
    return (job->settings.kernel || !job->runs_pack_code) && !job->settings.golden &&
           !pxg_settings_input_is_file(&job->settings) && has_many_elements(job->settings.shape) &&
           has_many_elements(comparison->expected.shape) &&
           !spreads_beyond(&comparison->expected, 2 * comparison->bound.absolute);
}

pxg_status pxg_departure_vouch(const pxg_job *job, const pxg_comparison *comparison,
                               pxg_error *error) {
    /* Up to one level of u8 is a rounding, which tells right from wrong on a flat output too. */
    static const double one_level[PXG_TYPE_COUNT] = {
        [PXG_U8] = 1, [PXG_U16] = 257, [PXG_F32] = 1.0 / 255, [PXG_S16] = 1, [PXG_U32] = 1};
    const pxg_departure *departure = &job->task.departure;
    double allowed =
        fmax(departure->bound.absolute, departure->bound.of_input_peak * comparison->input_peak);
    if (!job->settings.tolerance.stated && allowed > one_level[comparison->expected.shape.type] &&
        !spreads_beyond(&comparison->expected, 2 * allowed)) {
        return pxg_unsupported(
            error,
            "%s, which allows it an error of %g; a flat image would pass that, so "
            "use an input with more contrast, such as `extremes`, or state a `tolerance`",
            departure->how, allowed);
    }
    if (proves_nothing(job, comparison)) {
        return pxg_unsupported(
            error,
            "the expected output is so flat that any code which writes a constant "
            "could pass; use another `input` than %s, or other `params`, or a smaller `tolerance`",
            job->settings.input);
    }
    return PXG_OK;
}

void pxg_departure_explain(const pxg_departure *departure, json_t *failure) {
    char *message = pxg_format("%s; this is beyond what is known, that %s",
                               pxg_json_text(failure, "message"), departure->how);
    if (departure->margin[0] > 0 || departure->margin[1] > 0) {
        pxg_append(&message, "; coordinates count from x %d, y %d, where the comparison starts",
                   departure->margin[0], departure->margin[1]);
    }
    json_object_set_new(failure, "message", pxg_json_string(message));
    free(message);
}

json_t *pxg_departure_findings(const pxg_job *job) {
    const pxg_departure *departure = &job->task.departure;
    const pxg_offload *offload = &job->task.offload;
    json_t *findings = json_object();
    if (departure->how) {
        json_object_set_new(
            findings, "departure",
            json_pack("{s:o, s:f, s:f, s:[i, i]}", "how", pxg_json_string(departure->how), "abs",
                      departure->bound.absolute, "of_input_peak", departure->bound.of_input_peak,
                      "margin", departure->margin[0], departure->margin[1]));
    }
    if (offload->watched) {
        json_object_set_new(findings, "offload",
                            json_pack("{s:b, s:f, s:o}", "fallback", offload->fell_back, "launches",
                                      offload->launches, "device",
                                      pxg_json_string(*offload->device ? offload->device : NULL)));
    }
    return findings;
}
