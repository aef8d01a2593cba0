#include "explain/cause.h"

#include "explain/crossover.h"
#include "reports/fields.h"

#include <math.h>

const char *const pxg_cause_names[] = {
    [PXG_NO_CAUSE] = NULL,         [PXG_GPU_NOT_USED] = "gpu_not_used",
    [PXG_FIRST_RUN] = "first_run", [PXG_TRANSFERS] = "transfers",
    [PXG_TOO_SMALL] = "too_small", [PXG_TOO_LIGHT] = "too_light",
    [PXG_NAIVE] = "naive"};

/* A kernel with this share of a ceiling is held back by the hardware. */
static const double good_share = 0.5;

double pxg_start_up_ns(const json_t *probe) {
    return pxg_json_number(probe, "start_ns") + pxg_case_time_ns(probe, "build") +
           fmax(pxg_case_time_ns(probe, "first_run") - pxg_case_time_ns(probe, "kernel"), 0);
}

double pxg_facts_share(const pxg_facts *facts) {
    const json_t *ceilings = json_object_get(facts->entry, "ceilings");
    return pxg_json_number(json_object_get(ceilings, pxg_json_text(facts->entry, "limit")),
                           "share");
}

const json_t *pxg_facts_crossover(const pxg_facts *facts, const char *mode) {
    return pxg_crossover_find(json_object_get(facts->entry, "crossovers"), mode);
}

const json_t *pxg_facts_earliest_win(const pxg_facts *facts) {
    const json_t *crossovers = json_object_get(facts->entry, "crossovers");
    const json_t *earliest = NULL;
    for (size_t i = 0; i < json_array_size(crossovers); i++) {
        const json_t *crossover = json_array_get(crossovers, i);
        double pixels = pxg_json_number(crossover, "pixels");
        if (pixels > 0 && !pxg_json_is(crossover, "mode", "resident") &&
            (!earliest || pixels < pxg_json_number(earliest, "pixels"))) {
            earliest = crossover;
        }
    }
    return earliest;
}

static bool wins(const pxg_facts *facts, const json_t *probe, const char *phase) {
    return pxg_probe_winner(probe, phase, facts->cpu) == PXG_DEVICE_WINS;
}

bool pxg_facts_can_be_tuned(const pxg_facts *facts) {
    const double much_faster = 1.5;
    return facts->tuned && pxg_case_time_ns(facts->own, "kernel") >=
                               much_faster * pxg_case_time_ns(facts->tuned, "kernel");
}

/* To the whole call in its best memory mode, or to who wins. */
static bool tuning_matters(const pxg_facts *facts) {
    const double share_of_call = 0.2;
    double saving_ns =
        pxg_case_time_ns(facts->own, "kernel") - pxg_case_time_ns(facts->tuned, "kernel");
    return saving_ns >= share_of_call * pxg_case_time_ns(facts->best_mode, "total") ||
           (facts->cpu && !wins(facts, facts->own, "kernel") &&
            wins(facts, facts->tuned, "kernel"));
}

/* A mere copy of as many bytes takes about as long, so the time goes into launching. */
static bool is_launch_bound(const pxg_facts *facts) {
    return 2 * pxg_case_time_ns(facts->copy, "kernel") >= pxg_case_time_ns(facts->own, "kernel");
}

static bool wins_when_larger(const pxg_facts *facts, const json_t *crossover) {
    return pxg_json_number(crossover, "pixels") >= pxg_json_number(facts->own, "pixels");
}

static pxg_cause cause_of_slow_kernel(const pxg_facts *facts) {
    const json_t *resident = pxg_facts_crossover(facts, "resident");
    double share = pxg_facts_share(facts);
    if (wins_when_larger(facts, resident)) {
        return PXG_TOO_SMALL;
    }
    if (share >= good_share) {
        return pxg_json_is(facts->entry, "limit", "bandwidth") ? PXG_TOO_LIGHT : PXG_NO_CAUSE;
    }
    if (is_launch_bound(facts)) {
        return PXG_TOO_SMALL;
    }
    /* Unless larger sizes were tried, this one may simply not fill the device. */
    const json_t *points = json_object_get(resident, "points");
    const json_t *largest = json_array_get(points, json_array_size(points) - 1);
    bool tried_larger = pxg_json_number(largest, "pixels") > pxg_json_number(facts->own, "pixels");
    return share > 0 && tried_larger ? PXG_NAIVE : PXG_NO_CAUSE;
}

/* The kernel alone wins, and the whole call does not. */
static pxg_cause cause_of_slow_call(const pxg_facts *facts) {
    if (wins(facts, facts->best_mode, "total")) {
        return PXG_TRANSFERS;
    }
    if (wins_when_larger(facts, pxg_facts_earliest_win(facts))) {
        return PXG_TOO_SMALL;
    }
    return pxg_probe_transfers_ns(facts->best_mode) >= pxg_case_time_ns(facts->cpu, "kernel")
               ? PXG_TOO_LIGHT
               : PXG_TRANSFERS;
}

pxg_cause pxg_cause_find(const pxg_facts *facts) {
    const json_t *own = facts->own;
    if (pxg_json_is(own, "kind", "cpu")) {
        return PXG_GPU_NOT_USED;
    }
    if (pxg_facts_can_be_tuned(facts) && tuning_matters(facts)) {
        return PXG_NAIVE;
    }
    if (!facts->cpu) {
        return pxg_probe_transfers_ns(own) > pxg_case_time_ns(own, "kernel") ? PXG_TRANSFERS
                                                                             : PXG_NO_CAUSE;
    }
    if (wins(facts, own, "total")) {
        double once_ns = pxg_start_up_ns(own) + pxg_case_time_ns(own, "total");
        return once_ns > pxg_case_time_ns(facts->cpu, "kernel") ? PXG_FIRST_RUN : PXG_NO_CAUSE;
    }
    return wins(facts, own, "kernel") ? cause_of_slow_call(facts) : cause_of_slow_kernel(facts);
}
