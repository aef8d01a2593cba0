/* The parent's side of the stage (worker/stage.h). */
#include "execute/seat.h"

#include "support/json.h"

#include <math.h>
#include <pixelgate/clock.h>

static json_t *ask_stager(pxg_visit *visit, json_t *request) {
    const pxg_case *planned = visit->trial->planned;
    double timeout_s = fmax(planned->settings.timeout_s, PXG_LEAST_SETUP_TIMEOUT_S);
    pxg_post post = {.pack = planned->workload->pack};
    pxg_member *stager = NULL;
    json_t *reply = NULL;
    if (pxg_crew_hire(&visit->executor->stagers, &post, timeout_s, &stager, &visit->mishap)) {
        int64_t start_ns = pxg_clock_ns();
        reply = pxg_process_ask(stager->process, "reference", timeout_s, json_incref(request),
                                &visit->mishap);
        visit->executor->spent_ns[PXG_SPENT_REFERENCES] += pxg_clock_ns() - start_ns;
    }
    pxg_trial_take_log(visit->trial, stager->process);
    if (!reply) {
        pxg_member_dismiss(stager);
    }
    json_decref(request);
    return reply;
}

bool pxg_visit_stage(pxg_visit *visit, bool reference) {
    pxg_executor *executor = visit->executor;
    const pxg_case *planned = visit->trial->planned;
    pxg_hash data = pxg_case_data(planned);
    bool inputs = strcmp(data.text, executor->staged.data.text) != 0;
    if (!inputs && (!reference || executor->staged.has_reference)) {
        return true;
    }
    int64_t decode_ns = executor->staged.decode_ns;
    memset(&executor->staged, 0, sizeof executor->staged);
    json_t *reply =
        ask_stager(visit, json_pack("{s:s, s:o, s:b, s:b}", "do", "stage", "settings",
                                    pxg_settings_to_json(&planned->settings, PXG_KEYS_ALL),
                                    "inputs", inputs, "reference", reference));
    if (!reply) {
        visit->failed_side = PXG_NO_SIDE;
        return false;
    }
    executor->staged.data = data;
    executor->staged.decode_ns = inputs ? (int64_t)pxg_json_number(reply, "decode_ns") : decode_ns;
    executor->staged.has_reference = reference;
    executor->staged.reference_output = pxg_hash_from_text(pxg_json_text(reply, "hash"));
    json_decref(reply);
    return true;
}
