#include "execute/seat.h"

#include "support/json.h"

#include <pixelgate/clock.h>
#include <sys/random.h>

static pxg_spending spending_on(const json_t *request) {
    const char *what = pxg_json_text(request, "do");
    if (strcmp(what, "turn") == 0) {
        return PXG_SPENT_MEASURING;
    }
    bool checks =
        strcmp(what, "launch") == 0 || strcmp(what, "hash") == 0 || strcmp(what, "inspect") == 0;
    return checks ? PXG_SPENT_CHECKS : PXG_SPENT_SETUP;
}

json_t *pxg_visit_ask(pxg_visit *visit, int side, const char *step, json_t *request) {
    int64_t *spent_ns = &visit->executor->spent_ns[spending_on(request)];
    int64_t start_ns = pxg_clock_ns();
    visit->failed_side = side;
    json_t *reply =
        pxg_process_ask(visit->seats[side].member->process, step,
                        visit->trial->planned->settings.timeout_s, request, &visit->mishap);
    *spent_ns += pxg_clock_ns() - start_ns;
    return reply;
}

bool pxg_visit_tell(pxg_visit *visit, int side, const char *step, json_t *request) {
    json_t *reply = pxg_visit_ask(visit, side, step, request);
    bool answered = reply != NULL;
    json_decref(reply);
    return answered;
}

bool pxg_visit_ask_number(pxg_visit *visit, int side, const char *step, json_t *request,
                          const char *key, double *number) {
    json_t *reply = pxg_visit_ask(visit, side, step, request);
    bool answered = reply != NULL;
    *number = pxg_json_number(reply, key);
    json_decref(reply);
    return answered;
}

bool pxg_visit_prepare(pxg_visit *visit, int side, int64_t *build_ns) {
    json_t *settings = pxg_settings_to_json(&visit->trial->sides[side].settings, PXG_KEYS_ALL);
    double ns = 0;
    visit->seats[side].prepared = true;
    bool prepared = pxg_visit_ask_number(
        visit, side, "build", json_pack("{s:s, s:o}", "do", "prepare", "settings", settings),
        "build_ns", &ns);
    *build_ns += (int64_t)ns;
    return prepared;
}

bool pxg_visit_launch(pxg_visit *visit, int side, size_t run) {
    return pxg_visit_ask_number(visit, side, "upload",
                                json_pack("{s:s, s:I}", "do", "launch", "run", (json_int_t)run),
                                "ns", &visit->seats[side].call_ns);
}

bool pxg_visit_release(pxg_visit *visit, int side) {
    visit->seats[side].prepared = false;
    json_t *reply = pxg_visit_ask(visit, side, "release", json_pack("{s:s}", "do", "release"));
    if (!reply) {
        return false;
    }
    json_t *findings = visit->trial->findings;
    double threads = pxg_json_number(reply, "threads");
    double earlier = pxg_json_number(findings, "threads");
    size_t isa = (size_t)pxg_json_number(reply, "isa");
    if (side == PXG_NEW_SIDE && threads > 0 && (earlier == 0 || threads < earlier)) {
        json_object_set(findings, "threads", json_object_get(reply, "threads"));
    }
    if (side == PXG_NEW_SIDE && pxg_json_number(reply, "flops") > 0) {
        json_object_set(findings, "flops", json_object_get(reply, "flops"));
    }
    if (side == PXG_NEW_SIDE && isa < PXG_ISA_COUNT) {
        json_object_set_new(findings, "isa", json_string(pxg_isa_names[isa]));
    }
    if (side == PXG_NEW_SIDE) {
        json_object_update(findings, json_object_get(reply, "findings"));
    }
    json_decref(reply);
    return true;
}

int pxg_visit_first_side(const pxg_visit *visit) {
    unsigned char toss = 0;
    if (visit->side_count == 1 || getrandom(&toss, sizeof toss, 0) < 0) {
        return PXG_NEW_SIDE;
    }
    return toss % PXG_SIDE_COUNT;
}
