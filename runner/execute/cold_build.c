/* Drivers cache builds, and some finish compiling only at the first launch. So a build is timed
 * with its first run, in a new worker whose caches are empty. */
#include "execute/seat.h"

#include "execute/scratch.h"
#include "support/file.h"
#include "support/json.h"
#include "support/memory.h"

static json_t *with_caches_in(const char *folder, json_t *environment) {
    static const char *const variables[] = {"POCL_CACHE_DIR", "CUDA_CACHE_PATH", "NEO_CACHE_DIR",
                                            "MESA_SHADER_CACHE_DIR", "XDG_CACHE_HOME"};
    json_t *changed = environment ? json_copy(environment) : json_object();
    for (size_t i = 0; i < PXG_COUNT(variables); i++) {
        json_object_set_new(changed, variables[i], pxg_json_string(folder));
    }
    return changed;
}

static bool time_side(pxg_visit *visit, int side, const char *caches, pxg_samples *samples_ns) {
    pxg_seat warm = visit->seats[side];
    pxg_member cold = {.post = visit->trial->sides[side].post};
    cold.post.environment = with_caches_in(caches, cold.post.environment);
    visit->seats[side].member = &cold;
    visit->failed_side = side;
    json_t *started = pxg_post_fill(&cold.post, true, visit->trial->planned->settings.timeout_s,
                                    &cold.process, &visit->mishap);
    int64_t build_ns = 0;
    bool timed =
        started && pxg_visit_prepare(visit, side, &build_ns) && pxg_visit_launch(visit, side, 0);
    if (timed) {
        pxg_samples_add(samples_ns, (double)build_ns + visit->seats[side].call_ns);
    } else {
        pxg_trial_take_log(visit->trial, cold.process);
    }
    visit->seats[side] = warm;
    pxg_member_dismiss(&cold);
    json_decref(cold.post.environment);
    json_decref(started);
    return timed;
}

bool pxg_visit_time_cold_build(pxg_visit *visit) {
    visit->mishap = (pxg_mishap){.outcome = PXG_ERROR, .step = "build"};
    visit->failed_side = PXG_NO_SIDE;
    const char *scratch = pxg_scratch_folder(&visit->mishap.error);
    if (!scratch) {
        return false;
    }
    char *caches = pxg_format("%s/caches", scratch);
    pxg_samples samples_ns[PXG_SIDE_COUNT] = {0};
    int first = pxg_visit_first_side(visit);
    bool timed = true;
    for (int turn = 0; timed && turn < visit->side_count; turn++) {
        int side = (first + turn) % visit->side_count;
        timed = pxg_folder_make(caches, &visit->mishap.error) == PXG_OK &&
                time_side(visit, side, caches, &samples_ns[side]);
        pxg_folder_remove(caches);
    }
    if (timed) {
        pxg_phase_times_add(&visit->trial->times[PXG_PHASE_BUILD], &samples_ns[PXG_NEW_SIDE],
                            &samples_ns[PXG_OLD_SIDE]);
    }
    free(samples_ns[PXG_NEW_SIDE].values);
    free(samples_ns[PXG_OLD_SIDE].values);
    free(caches);
    return timed;
}
