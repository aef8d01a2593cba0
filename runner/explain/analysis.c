#include "explain/analysis.h"

#include "explain/cause.h"
#include "explain/crossover.h"
#include "explain/sentences.h"
#include "reports/fields.h"
#include "support/json.h"

#include <math.h>

static const double ns_per_s = 1e9;

static json_t *whole(double value) {
    return json_integer(llround(value));
}

/* The probe that shows its device case, or its CPU backend, to be faulty; or NULL. A faulty ceiling
 * or tuned kernel says nothing about the case that it was measured for. */
static const json_t *find_fault(const json_t *probes, const json_t *own) {
    const char *key = pxg_probe_is_device(own) ? "of" : "target";
    for (size_t i = 0; i < json_array_size(probes); i++) {
        const json_t *probe = json_array_get(probes, i);
        bool aside = pxg_json_is(probe, "role", "tuned") || pxg_json_is(probe, "role", "copy") ||
                     pxg_json_is(probe, "role", "fma_peak");
        if (pxg_probe_failed(probe) && !aside && pxg_json_is(probe, key, pxg_json_text(own, key))) {
            return probe;
        }
    }
    return NULL;
}

/* A new list of the probes whose times can be trusted. */
static json_t *sound_probes(const json_t *probes) {
    json_t *sound = json_array();
    for (size_t i = 0; i < json_array_size(probes); i++) {
        json_t *probe = json_array_get(probes, i);
        if (pxg_probe_passed(probe) && !find_fault(probes, probe)) {
            json_array_append(sound, probe);
        }
    }
    return sound;
}

static double rate_of(const json_t *probe, const char *amount) {
    return pxg_json_number(probe, amount) / pxg_case_time_ns(probe, "kernel") * ns_per_s;
}

/* The peak is the best rate at any size: a GPU needs a large image for it, and a CPU a cached one.
 */
static json_t *ceiling(const json_t *probes, const json_t *own, const char *role,
                       const char *amount) {
    const pxg_probe_query query = {.role = role, .of = pxg_json_text(own, "id")};
    double peak = 0;
    for (size_t i = 0; i < json_array_size(probes); i++) {
        const json_t *probe = json_array_get(probes, i);
        peak = pxg_probe_matches(probe, query) ? fmax(peak, rate_of(probe, amount)) : peak;
    }
    double rate = rate_of(own, amount);
    return peak > 0 && rate > 0
               ? json_pack("{s:o, s:o, s:o}", "rate", pxg_json_real(rate), "peak",
                           pxg_json_real(peak), "share", pxg_json_real(rate / peak))
               : NULL;
}

static void add_ceilings(json_t *entry, const json_t *probes, const json_t *own) {
    json_t *bandwidth = ceiling(probes, own, "copy", "bytes");
    json_t *arithmetic = ceiling(probes, own, "fma_peak", "flops");
    if (bandwidth || arithmetic) {
        bool computes = pxg_json_number(arithmetic, "share") > pxg_json_number(bandwidth, "share");
        json_object_set_new(entry, "limit", json_string(computes ? "arithmetic" : "bandwidth"));
    }
    json_object_set_new(
        entry, "ceilings",
        json_pack("{s:o*, s:o*}", "bandwidth", bandwidth, "arithmetic", arithmetic));
}

static void add_figures(json_t *entry, const json_t *probes, const json_t *own) {
    json_t *times = json_copy(json_object_get(own, "time_ns"));
    json_object_set_new(times, "start", whole(pxg_json_number(own, "start_ns")));
    json_object_set_new(entry, "time_ns", times);
    double call_ns = pxg_case_time_ns(own, pxg_probe_is_device(own) ? "total" : "kernel");
    json_object_set_new(entry, "per_second", pxg_json_real(ns_per_s / call_ns));
    pxg_json_copy_members(entry, own, (const char *const[]){"memory", "build_cache", NULL});
    add_ceilings(entry, probes, own);
}

static void add_crossover(json_t *list, const json_t *probes, const json_t *probe, bool resident) {
    const char *memory = pxg_json_text(probe, "memory");
    pxg_curve curve =
        pxg_curve_read(probes, pxg_json_text(probe, "of"), memory, resident ? "kernel" : "total");
    if (curve.count > 0) {
        json_array_append_new(list, pxg_curve_crossover(&curve, resident ? "resident" : memory));
    }
}

static json_t *list_crossovers(const json_t *probes, const json_t *own) {
    const pxg_probe_query modes = {.role = "size", .of = pxg_json_text(own, "id")};
    json_t *list = json_array();
    add_crossover(list, probes, own, true);
    for (size_t i = 0; i < json_array_size(probes); i++) {
        const json_t *probe = json_array_get(probes, i);
        if (pxg_probe_matches(probe, modes) &&
            !pxg_crossover_find(list, pxg_json_text(probe, "memory"))) {
            add_crossover(list, probes, probe, false);
        }
    }
    return list;
}

/* The fewest runs whose savings are more than `cost_ns`. */
static json_t *runs_to_repay(const pxg_facts *facts, double cost_ns) {
    if (pxg_probe_winner(facts->own, "kernel", facts->cpu) != PXG_DEVICE_WINS) {
        return json_null();
    }
    double saving_ns =
        pxg_case_time_ns(facts->cpu, "kernel") - pxg_case_time_ns(facts->own, "kernel");
    return whole(floor(cost_ns / saving_ns) + 1);
}

/* The device's fastest memory mode at the workload's own size; of those that tie, the first. */
static const json_t *best_mode(const json_t *probes, const json_t *own) {
    const pxg_probe_query modes = {.role = "size", .of = pxg_json_text(own, "id")};
    const json_t *best = own;
    const double tie = 0.9;
    for (size_t i = 0; i < json_array_size(probes); i++) {
        const json_t *probe = json_array_get(probes, i);
        if (pxg_probe_matches(probe, modes) &&
            pxg_case_time_ns(probe, "total") < tie * pxg_case_time_ns(best, "total")) {
            best = probe;
        }
    }
    return best;
}

static void explain_device(json_t *entry, const json_t *probes, const json_t *own,
                           const json_t *gpus) {
    const char *id = pxg_json_text(own, "id");
    pxg_facts facts = {.entry = entry,
                       .own = own,
                       .cpu = pxg_probe_best_cpu(probes, 0),
                       .tuned = pxg_probe_find(probes, (pxg_probe_query){"tuned", .of = id}),
                       .copy = pxg_probe_find(probes, (pxg_probe_query){"copy", .of = id}),
                       .best_mode = best_mode(probes, own),
                       .gpus = gpus};
    if (facts.tuned) {
        json_object_set_new(entry, "tuned_ns", whole(pxg_case_time_ns(facts.tuned, "kernel")));
    }
    json_object_set_new(entry, "crossovers", list_crossovers(probes, own));
    if (facts.cpu) {
        double transfers_ns = pxg_probe_transfers_ns(own);
        json_object_set_new(entry, "repay",
                            json_pack("{s:o, s:o}", "transfers",
                                      runs_to_repay(&facts, transfers_ns), "start",
                                      runs_to_repay(&facts, transfers_ns + pxg_start_up_ns(own))));
    }
    pxg_cause cause = pxg_cause_find(&facts);
    json_object_set_new(entry, "cause", pxg_json_string(pxg_cause_names[cause]));
    json_object_set_new(entry, "sentences", pxg_sentences_of_device(&facts, cause));
}

static void add_entry(json_t *explanation, const json_t *evidence, const json_t *sound,
                      const json_t *own) {
    const json_t *fault = find_fault(json_object_get(evidence, "probes"), own);
    bool fell_back = pxg_json_flag(json_object_get(own, "offload"), "fallback");
    json_t *entry = json_object();
    pxg_json_copy_members(entry, own,
                          (const char *const[]){"id", "target", "device", "kind", NULL});
    if (fell_back) {
        json_object_set_new(entry, "cause", json_string(pxg_cause_names[PXG_GPU_NOT_USED]));
        json_object_set_new(entry, "sentences", pxg_sentences_of_fallback(own));
    } else if (fault || !pxg_probe_passed(own)) {
        json_object_set_new(entry, "sentences", pxg_sentences_of_refusal(fault ? fault : own));
    } else {
        add_figures(entry, sound, own);
        if (pxg_probe_is_device(own)) {
            explain_device(entry, sound, own, json_object_get(evidence, "gpus"));
        }
    }
    const char *list = pxg_probe_is_device(own) || fell_back ? "devices" : "hosts";
    json_array_append_new(json_object_get(explanation, list), entry);
}

/* The faster try with each number of threads, in the order of measuring. */
static json_t *best_tries(const json_t *tries) {
    json_t *best = json_array();
    for (size_t i = 0; i < json_array_size(tries); i++) {
        json_t *probe = json_array_get(tries, i);
        size_t at = 0;
        while (at < json_array_size(best) && pxg_json_number(json_array_get(best, at), "asked") !=
                                                 pxg_json_number(probe, "asked")) {
            at++;
        }
        if (at == json_array_size(best)) {
            json_array_append(best, probe);
        } else if (pxg_case_time_ns(probe, "kernel") <
                   pxg_case_time_ns(json_array_get(best, at), "kernel")) {
            json_array_set(best, at, probe);
        }
    }
    return best;
}

static json_t *scaling_points(const json_t *tries) {
    json_t *teams = best_tries(tries);
    json_t *points = json_array();
    const json_t *first = json_array_get(teams, 0);
    for (size_t i = 0; pxg_json_number(first, "asked") == 1 && i < json_array_size(teams); i++) {
        const json_t *team = json_array_get(teams, i);
        double threads = pxg_json_number(team, "asked");
        double speedup = pxg_case_time_ns(first, "kernel") / pxg_case_time_ns(team, "kernel");
        json_array_append_new(points,
                              json_pack("{s:o, s:O*, s:o, s:o, s:o}", "threads", whole(threads),
                                        "team", json_object_get(team, "threads"), "kernel_ns",
                                        whole(pxg_case_time_ns(team, "kernel")), "speedup",
                                        pxg_json_real(speedup), "efficiency",
                                        pxg_json_real(speedup / threads)));
    }
    json_decref(teams);
    return points;
}

static json_t *list_scaling(const json_t *probes) {
    json_t *roles = pxg_group_by(probes, "role");
    json_t *backends = pxg_group_by(json_object_get(roles, "threads"), "target");
    json_t *list = json_array();
    const char *target = NULL;
    const json_t *teams = NULL;
    json_object_foreach (backends, target, teams) {
        json_array_append_new(
            list, json_pack("{s:s, s:o}", "target", target, "points", scaling_points(teams)));
    }
    json_decref(backends);
    json_decref(roles);
    return list;
}

static json_t *describe_cpu(const json_t *cpu) {
    if (!cpu) {
        return json_null();
    }
    json_t *described = json_object();
    pxg_json_copy_members(described, cpu, (const char *const[]){"id", "target", "threads", NULL});
    json_object_set_new(described, "kernel_ns", whole(pxg_case_time_ns(cpu, "kernel")));
    return described;
}

static const json_t *first_failure(const json_t *probes) {
    for (size_t i = 0; i < json_array_size(probes); i++) {
        if (pxg_probe_failed(json_array_get(probes, i))) {
            return json_array_get(probes, i);
        }
    }
    return NULL;
}

static void explain_lack_of_devices(json_t *explanation, const json_t *evidence) {
    const json_t *probes = json_object_get(evidence, "probes");
    const json_t *failure = first_failure(probes);
    if (failure || json_is_null(json_object_get(explanation, "cpu"))) {
        json_object_set_new(
            explanation, "sentences",
            pxg_sentences_of_refusal(failure ? failure : json_array_get(probes, 0)));
        return;
    }
    json_object_set_new(explanation, "cause", json_string(pxg_cause_names[PXG_GPU_NOT_USED]));
    json_object_set_new(
        explanation, "sentences",
        pxg_sentences_without_device(explanation, json_object_get(evidence, "gpus")));
}

json_t *pxg_explanation_make(const json_t *evidence) {
    static const char *const shared[] = {"size", "pixels", "bytes", "flops", "decode_ns", NULL};
    const json_t *probes = json_object_get(evidence, "probes");
    json_t *sound = sound_probes(probes);
    json_t *explanation = json_pack("{s:s}", "workload", pxg_json_text(evidence, "workload"));
    pxg_json_copy_members(explanation, json_array_get(probes, 0), shared);
    json_object_update_new(explanation,
                           json_pack("{s:o, s:[], s:[], s:o}", "cpu",
                                     describe_cpu(pxg_probe_best_cpu(sound, 0)), "hosts", "devices",
                                     "scaling", list_scaling(sound)));
    for (size_t i = 0; i < json_array_size(probes); i++) {
        if (pxg_json_is(json_array_get(probes, i), "role", "case")) {
            add_entry(explanation, evidence, sound, json_array_get(probes, i));
        }
    }
    if (json_array_size(json_object_get(explanation, "devices")) == 0) {
        explain_lack_of_devices(explanation, evidence);
    }
    json_decref(sound);
    return explanation;
}
