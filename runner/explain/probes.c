#include "explain/probes.h"

#include "reports/fields.h"

#include <math.h>

/* Two fresh processes can differ by this much for no reason. */
static const double least_lead = 1.2;

static bool has_text(const json_t *probe, const char *key, const char *text) {
    return !text || pxg_json_is(probe, key, text);
}

bool pxg_probe_matches(const json_t *probe, pxg_probe_query query) {
    return has_text(probe, "role", query.role) && has_text(probe, "of", query.of) &&
           has_text(probe, "memory", query.memory) &&
           (int)pxg_json_number(probe, "step") == query.step;
}

static double call_ns(const json_t *probe) {
    return pxg_case_time_ns(probe, "kernel") +
           (pxg_probe_is_device(probe) ? pxg_probe_transfers_ns(probe) : 0);
}

static const json_t *faster(const json_t *best, const json_t *probe) {
    return pxg_probe_passed(probe) && (!best || call_ns(probe) < call_ns(best)) ? probe : best;
}

const json_t *pxg_probe_find(const json_t *probes, pxg_probe_query query) {
    const json_t *best = NULL;
    for (size_t i = 0; i < json_array_size(probes); i++) {
        const json_t *probe = json_array_get(probes, i);
        best = pxg_probe_matches(probe, query) ? faster(best, probe) : best;
    }
    return best;
}

const json_t *pxg_probe_best_cpu(const json_t *probes, int step) {
    const json_t *best = pxg_probe_find(probes, (pxg_probe_query){"rival", .step = step});
    for (size_t i = 0; i < json_array_size(probes); i++) {
        const json_t *probe = json_array_get(probes, i);
        if (pxg_probe_matches(probe, (pxg_probe_query){"threads", .step = step}) ||
            (pxg_probe_matches(probe, (pxg_probe_query){"case", .step = step}) &&
             !pxg_probe_is_device(probe))) {
            best = faster(best, probe);
        }
    }
    return best;
}

double pxg_probe_slowest_ns(const json_t *probes, pxg_probe_query query, const char *target,
                            const char *phase) {
    double slowest_ns = 0;
    for (size_t i = 0; i < json_array_size(probes); i++) {
        const json_t *probe = json_array_get(probes, i);
        if (pxg_probe_matches(probe, query) && has_text(probe, "target", target)) {
            slowest_ns = fmax(slowest_ns, pxg_case_time_ns(probe, phase));
        }
    }
    return slowest_ns;
}

bool pxg_probe_passed(const json_t *probe) {
    return pxg_json_is(probe, "status", "pass") && pxg_case_time_ns(probe, "kernel") > 0;
}

bool pxg_probe_failed(const json_t *probe) {
    return probe && !pxg_json_is(probe, "status", "pass") && !pxg_json_is(probe, "status", "skip");
}

bool pxg_probe_is_device(const json_t *probe) {
    return json_is_string(json_object_get(probe, "memory"));
}

double pxg_probe_transfers_ns(const json_t *probe) {
    return pxg_case_time_ns(probe, "upload") + pxg_case_time_ns(probe, "download");
}

static double relative_spread(const json_t *probe, const char *phase) {
    return pxg_json_number(json_object_get(probe, "spread_ns"), phase) /
           pxg_case_time_ns(probe, phase);
}

pxg_winner pxg_probe_winner(const json_t *device, const char *phase, const json_t *cpu) {
    double lead = log(pxg_case_time_ns(cpu, "kernel") / pxg_case_time_ns(device, phase));
    double noise = log1p(relative_spread(device, phase) + relative_spread(cpu, "kernel"));
    if (fabs(lead) <= fmax(log(least_lead), noise)) {
        return PXG_TOO_CLOSE;
    }
    return lead > 0 ? PXG_DEVICE_WINS : PXG_CPU_WINS;
}
