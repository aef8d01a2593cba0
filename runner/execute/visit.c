/* One case in one round: a checked run, the timed phases, and another checked run. */
#include "execute/seat.h"

#include "execute/interruption.h"
#include "support/json.h"
#include "support/memory.h"

#include <pixelgate/clock.h>

static bool is_under_test(const pxg_trial *trial, int side) {
    return side != PXG_OLD_SIDE || trial->pairing == PXG_PAIRED;
}

static bool take_seat(pxg_visit *visit, int side) {
    pxg_trial *trial = visit->trial;
    pxg_seat *seat = &visit->seats[side];
    visit->failed_side = side;
    int64_t build_ns = 0;
    if (!pxg_crew_hire(&visit->executor->crew, &trial->sides[side].post,
                       trial->planned->settings.timeout_s, &seat->member, &visit->mishap) ||
        !pxg_visit_prepare(visit, side, &build_ns) || !pxg_visit_launch(visit, side, 0)) {
        return false;
    }
    if (side == PXG_NEW_SIDE && trial->rounds == 0) {
        trial->decode_ns = visit->executor->staged.decode_ns;
        trial->start_ns = seat->member->start_ns;
        trial->build_ns = build_ns;
        trial->first_run_ns = (int64_t)seat->call_ns;
    }
    seat->member->start_ns = 0;
    return !is_under_test(trial, side) || pxg_visit_verify(visit, side, "first");
}

static bool take_seats(pxg_visit *visit) {
    /* Who allocates first may get the better memory. But in the first round the new side goes
     * first, so that its build is its own and not the old side's from the driver's cache. */
    int first = visit->trial->rounds == 0 ? PXG_NEW_SIDE : pxg_visit_first_side(visit);
    for (int turn = 0; turn < visit->side_count; turn++) {
        if (!take_seat(visit, (first + turn) % visit->side_count)) {
            return false;
        }
    }
    return true;
}

static bool note_surroundings(pxg_visit *visit) {
    pxg_trial *trial = visit->trial;
    json_t *reply =
        pxg_visit_ask(visit, PXG_NEW_SIDE, "check", json_pack("{s:s}", "do", "surroundings"));
    trial->surroundings = json_incref(json_object_get(reply, "surroundings"));
    json_decref(reply);
    const char *driver = trial->planned->target->device.driver;
    if (*driver) {
        json_object_set_new(trial->surroundings, "driver", json_string(driver));
    }
    return trial->surroundings != NULL;
}

static bool time_phases(pxg_visit *visit) {
    const pxg_trial *trial = visit->trial;
    bool on_cpu = strcmp(trial->planned->target->device.kind, "cpu") == 0;
    for (int side = 0; on_cpu && side < visit->side_count; side++) {
        if (!pxg_visit_tell(visit, side, "launch", json_pack("{s:s}", "do", "pin"))) {
            return false;
        }
    }
    for (int phase = 0; phase < PXG_PHASE_COUNT; phase++) {
        if ((trial->phases & PXG_BIT(phase)) &&
            !(phase == PXG_PHASE_BUILD ? pxg_visit_time_cold_build(visit)
                                       : pxg_visit_time(visit, (pxg_phase)phase))) {
            return false;
        }
    }
    return trial->surroundings || note_surroundings(visit);
}

static bool check_last_run(pxg_visit *visit, int side) {
    /* New poison would hide what the timed calls did to the guards and inputs. */
    return (!visit->trial->phases || pxg_visit_inspect(visit, side, false, "timed")) &&
           pxg_visit_launch(visit, side, 1) && pxg_visit_verify(visit, side, "last");
}

static bool run_round(pxg_visit *visit) {
    const pxg_trial *trial = visit->trial;
    bool first_round = trial->rounds == 0;
    bool passed = pxg_visit_stage(visit, first_round) && take_seats(visit) &&
                  (!first_round || pxg_visit_verify_reference(visit)) &&
                  (!trial->phases || time_phases(visit));
    for (int side = 0; passed && side < visit->side_count; side++) {
        passed = !is_under_test(trial, side) ||
                 (check_last_run(visit, side) && (!first_round || pxg_visit_soak(visit, side)));
    }
    if (passed && first_round && visit->executor->save_images) {
        passed = pxg_visit_save_images(visit, PXG_NEW_SIDE, false);
    }
    for (int side = 0; passed && side < visit->side_count; side++) {
        passed = pxg_visit_release(visit, side);
    }
    return passed;
}

/* After a driver's error or a write out of bounds, nothing in the process can be trusted. */
static bool leaves_worker_sound(const pxg_visit *visit) {
    const char *pattern =
        pxg_json_text(json_object_get(visit->trial->findings, "failure"), "pattern");
    return visit->mishap.outcome == PXG_SKIP ||
           (visit->mishap.outcome == PXG_WRONG && strcmp(pattern, "guard") != 0);
}

/* Empties the worker's log, into the case's if `kept`. A failed case's starts with its build. */
static void take_log(pxg_trial *trial, pxg_process *process, bool kept) {
    char *log = pxg_process_take_build(process);
    if (kept) {
        pxg_trial_take_log(trial, process);
    } else {
        free(pxg_process_take_log(process));
    }
    if (kept && *log && trial->outcome != PXG_PASS && trial->outcome != PXG_SKIP) {
        pxg_append(&log, "%s", pxg_json_text(trial->findings, "log"));
        json_object_set_new(trial->findings, "log", pxg_json_string(log));
    }
    free(log);
}

static void leave_seats(pxg_visit *visit, bool passed) {
    int spoiled = passed || leaves_worker_sound(visit) ? PXG_NO_SIDE : visit->failed_side;
    int speaking = passed || visit->failed_side == PXG_NO_SIDE ? PXG_NEW_SIDE : visit->failed_side;
    for (int side = 0; side < visit->side_count; side++) {
        pxg_seat *seat = &visit->seats[side];
        if (!seat->member) {
            continue;
        }
        bool sound = side != spoiled && (!seat->prepared || pxg_visit_release(visit, side));
        if (seat->member->process) {
            take_log(visit->trial, seat->member->process, side == speaking);
        }
        if (!sound) {
            pxg_member_dismiss(seat->member);
        } else if (passed && is_under_test(visit->trial, side)) {
            seat->member->last_case = visit->trial;
        }
    }
}

/* False when only the stored code failed, so that the case must be visited again without it. */
static bool visit_once(pxg_executor *executor, pxg_trial *trial) {
    pxg_visit visit = {.executor = executor,
                       .trial = trial,
                       .side_count = trial->pairing == PXG_ALONE ? 1 : PXG_SIDE_COUNT};
    bool passed = run_round(&visit);
    bool dropped_out = !passed && !is_under_test(trial, visit.failed_side) &&
                       visit.mishap.outcome != PXG_INTERRUPTED;
    if (passed) {
        trial->rounds++;
    } else if (dropped_out) {
        trial->replay_problem = pxg_format("%s", visit.mishap.error.message);
        trial->pairing = PXG_ALONE;
    } else {
        pxg_trial_fail(trial, &visit.mishap, visit.failed_side);
    }
    int failed_side = visit.failed_side;
    leave_seats(&visit, passed);
    if (trial->outcome == PXG_WRONG) {
        pxg_visit_suspect_optimiser(&visit, failed_side);
    }
    return !dropped_out;
}

void pxg_executor_visit(pxg_executor *executor, pxg_trial *trial) {
    int64_t start_ns = pxg_clock_ns();
    if (!visit_once(executor, trial)) {
        (void)visit_once(executor, trial);
    }
    trial->duration_ns += pxg_clock_ns() - start_ns;
}

void pxg_executor_end_round(pxg_executor *executor, void (*failed)(void *context, pxg_trial *trial),
                            void *context) {
    for (size_t i = 0; i < executor->crew.member_count; i++) {
        pxg_member *member = executor->crew.members[i];
        pxg_trial *trial = member->last_case;
        pxg_mishap mishap;
        if (trial && trial->outcome == PXG_PASS && !pxg_interruption() &&
            !pxg_process_finish(member->process, trial->planned->settings.timeout_s, &mishap) &&
            mishap.outcome != PXG_INTERRUPTED) {
            pxg_trial_fail(trial, &mishap, member->post.side);
            pxg_trial_take_log(trial, member->process);
            failed(context, trial);
        }
        pxg_member_dismiss(member);
    }
}

void pxg_executor_clear(pxg_executor *executor) {
    pxg_crew_clear(&executor->crew);
    pxg_crew_clear(&executor->stagers);
}
