#include "explain/sentences.h"

#include "reports/explanation.h"
#include "reports/fields.h"

#define TIME(ns) pxg_word_time(ns).text
#define RATIO(ratio) pxg_word_amount(ratio, "x").text
#define PHASE(probe, phase) TIME(pxg_case_time_ns(probe, phase))

static json_t *word_standing(const pxg_facts *facts) {
    const json_t *own = facts->own;
    if (!facts->cpu) {
        return json_sprintf("A call takes %s with its transfers, and no CPU backend runs this "
                            "workload to compare with.",
                            PHASE(own, "total"));
    }
    double ratio = pxg_case_time_ns(own, "total") / pxg_case_time_ns(facts->cpu, "kernel");
    const char *cpu = pxg_json_text(facts->cpu, "target");
    pxg_winner winner = pxg_probe_winner(own, "total", facts->cpu);
    if (winner == PXG_TOO_CLOSE) {
        return json_sprintf("It is too close to call: %s with its transfers, against %s on %s.",
                            PHASE(own, "total"), PHASE(facts->cpu, "kernel"), cpu);
    }
    return json_sprintf("With its transfers the device is %s %s than %s: %s against %s.",
                        RATIO(ratio > 1 ? ratio : 1 / ratio),
                        winner == PXG_DEVICE_WINS ? "faster" : "slower", cpu, PHASE(own, "total"),
                        PHASE(facts->cpu, "kernel"));
}

static json_t *advise_finding_a_gpu(const json_t *gpus) {
    if (!json_is_array(gpus)) {
        return json_string("Add opencl to `backends` or --backend, to look for a GPU.");
    }
    if (json_array_size(gpus) == 0) {
        return json_string("No GPU was found on this machine: `pixelgate devices` says whether a "
                           "driver is missing.");
    }
    return json_sprintf("Choose the device by its kind, as `opencl:gpu` does; here that is %s.",
                        json_string_value(json_array_get(gpus, 0)));
}

static double runs_that_repay(const pxg_facts *facts, const char *cost) {
    return pxg_json_number(json_object_get(facts->entry, "repay"), cost);
}

static bool has_better_mode(const pxg_facts *facts) {
    const double worth_a_change = 0.8;
    return pxg_case_time_ns(facts->best_mode, "total") <
           worth_a_change * pxg_case_time_ns(facts->own, "total");
}

/* What to do about transfers. */
static json_t *advise_moving_less(const pxg_facts *facts) {
    double runs = runs_that_repay(facts, "transfers");
    json_t *chain = runs > 1
                        ? json_sprintf("%.0f chained runs repay the transfers", runs)
                        : json_sprintf("each further run takes %s", PHASE(facts->own, "kernel"));
    json_t *advice =
        has_better_mode(facts)
            ? json_sprintf("Use `memory: %s`, with which a call takes %s, and keep the data on the "
                           "device: as it is, %s.",
                           pxg_json_text(facts->best_mode, "memory"),
                           PHASE(facts->best_mode, "total"), json_string_value(chain))
            : json_sprintf("Keep the data on the device: %s.", json_string_value(chain));
    json_decref(chain);
    return advice;
}

static json_t *word_gpu_not_used(const pxg_facts *facts) {
    return json_pack("[o, o]",
                     json_sprintf("The GPU was not used: this device is the CPU itself, reached "
                                  "through a driver, and its kernel takes %s.",
                                  PHASE(facts->own, "kernel")),
                     advise_finding_a_gpu(facts->gpus));
}

static json_t *word_first_run(const pxg_facts *facts) {
    return json_pack(
        "[o, o]",
        json_sprintf("It looks slower only if the first run is timed, which also pays %s to start "
                     "the driver, build and warm up.",
                     TIME(pxg_start_up_ns(facts->own))),
        json_sprintf("Time later runs, and keep the process alive: %.0f chained runs repay the "
                     "start-up.",
                     runs_that_repay(facts, "start")));
}

static json_t *word_transfers(const pxg_facts *facts) {
    const json_t *own = facts->own;
    double share = pxg_probe_transfers_ns(own) / pxg_case_time_ns(own, "total");
    return json_pack("[o, o]",
                     json_sprintf("Transfers %s: they take %s, %s of a call, and the kernel %s.",
                                  2 * share > 1 ? "dominate" : "tip the balance",
                                  TIME(pxg_probe_transfers_ns(own)), pxg_word_share(share).text,
                                  PHASE(own, "kernel")),
                     advise_moving_less(facts));
}

static json_t *word_too_small(const pxg_facts *facts) {
    const json_t *moved = pxg_facts_earliest_win(facts);
    moved = moved ? moved : pxg_facts_crossover(facts, pxg_json_text(facts->best_mode, "memory"));
    return json_pack(
        "[o, o]",
        json_sprintf("The image is too small: the CPU is done in %s, while the kernel takes %s "
                     "and the quickest transfers %s.",
                     PHASE(facts->cpu, "kernel"), PHASE(facts->own, "kernel"),
                     TIME(pxg_probe_transfers_ns(facts->best_mode))),
        json_sprintf("Stay on the CPU, or give the device more at once: with the data resident it "
                     "%s, and with `memory: %s` it %s.",
                     pxg_word_crossover(pxg_facts_crossover(facts, "resident")).text,
                     pxg_json_text(moved, "mode"), pxg_word_crossover(moved).text));
}

static json_t *word_too_light(const pxg_facts *facts) {
    const char *memory = pxg_json_text(facts->best_mode, "memory");
    double runs = runs_that_repay(facts, "transfers");
    if (runs == 0) {
        return json_pack("[o, s]",
                         json_sprintf("The arithmetic is too light: the kernel already moves its "
                                      "bytes at %s of the rate of a copy, and still takes %s.",
                                      pxg_word_share(pxg_facts_share(facts)).text,
                                      PHASE(facts->own, "kernel")),
                         "Stay on the CPU, or fuse more work into the kernel.");
    }
    return json_pack(
        "[o, o]",
        json_sprintf("The arithmetic is too light: the kernel takes %s, but even with `memory: %s` "
                     "the transfers take %s, which is longer than the CPU's whole job.",
                     PHASE(facts->own, "kernel"), memory,
                     TIME(pxg_probe_transfers_ns(facts->best_mode))),
        json_sprintf("That way the device %s, so stay on the CPU, or keep the data on the device: "
                     "%.0f chained runs repay the transfers of `memory: %s`.",
                     pxg_word_crossover(pxg_facts_crossover(facts, memory)).text, runs,
                     pxg_json_text(facts->own, "memory")));
}

static json_t *advise_tuning(const pxg_facts *facts) {
    double transfers_ns = pxg_probe_transfers_ns(facts->own);
    if (facts->cpu && transfers_ns >= pxg_case_time_ns(facts->cpu, "kernel")) {
        return json_sprintf("Bring it down to the tuned kernel's %s, and keep the data on the "
                            "device, since the transfers alone take %s.",
                            PHASE(facts->tuned, "kernel"), TIME(transfers_ns));
    }
    return json_sprintf("Use the tuned kernel, or rework this one: %s is within reach.",
                        PHASE(facts->tuned, "kernel"));
}

static json_t *word_naive(const pxg_facts *facts) {
    const json_t *own = facts->own;
    pxg_phrase share = pxg_word_share(pxg_facts_share(facts));
    const char *limit = pxg_json_text(facts->entry, "limit");
    if (pxg_facts_can_be_tuned(facts)) {
        double ratio = pxg_case_time_ns(own, "kernel") / pxg_case_time_ns(facts->tuned, "kernel");
        return json_pack("[o, o]",
                         json_sprintf("The kernel is naive: it takes %s, %s as long as the tuned "
                                      "one on the same device.",
                                      PHASE(own, "kernel"), RATIO(ratio)),
                         advise_tuning(facts));
    }
    return json_pack("[o, o]",
                     json_sprintf("The kernel is naive for this device: it takes %s, and reaches "
                                  "only %s of the %s ceiling.",
                                  PHASE(own, "kernel"), share.text, limit),
                     json_sprintf("Tune it, or stay on the CPU: even with the data resident it %s.",
                                  pxg_word_crossover(pxg_facts_crossover(facts, "resident")).text));
}

static json_t *word_no_cause(const pxg_facts *facts) {
    const json_t *own = facts->own;
    double share = pxg_facts_share(facts);
    return json_pack(
        "[o]", share > 0 ? json_sprintf("None of the usual causes stands out: the kernel takes "
                                        "%s, at %s of the %s ceiling.",
                                        PHASE(own, "kernel"), pxg_word_share(share).text,
                                        pxg_json_text(facts->entry, "limit"))
                         : json_sprintf("None of the usual causes stands out: the kernel takes %s.",
                                        PHASE(own, "kernel")));
}

json_t *pxg_sentences_of_device(const pxg_facts *facts, pxg_cause cause) {
    static json_t *(*const words[])(const pxg_facts *) = {
        [PXG_NO_CAUSE] = word_no_cause,   [PXG_GPU_NOT_USED] = word_gpu_not_used,
        [PXG_FIRST_RUN] = word_first_run, [PXG_TRANSFERS] = word_transfers,
        [PXG_TOO_SMALL] = word_too_small, [PXG_TOO_LIGHT] = word_too_light,
        [PXG_NAIVE] = word_naive};
    json_t *sentences = words[cause](facts);
    json_array_insert_new(sentences, 0, word_standing(facts));
    return sentences;
}

json_t *pxg_sentences_of_fallback(const json_t *probe) {
    return json_pack("[o, s]",
                     json_sprintf("The GPU was not used: %s.", pxg_json_text(probe, "reason")),
                     "Any time that you take of this call is the CPU's, so use the library's CPU "
                     "interface, or another backend for the device.");
}

/* The team that did best on the fastest CPU backend, or NULL if it had one thread. */
static const json_t *best_team(const json_t *explanation) {
    const char *target = pxg_json_text(json_object_get(explanation, "cpu"), "target");
    const json_t *scaling = json_object_get(explanation, "scaling");
    const json_t *best = NULL;
    for (size_t i = 0; i < json_array_size(scaling); i++) {
        const json_t *backend = json_array_get(scaling, i);
        const json_t *points = json_object_get(backend, "points");
        for (size_t j = 1; pxg_json_is(backend, "target", target) && j < json_array_size(points);
             j++) {
            const json_t *point = json_array_get(points, j);
            best =
                pxg_json_number(point, "speedup") > pxg_json_number(best, "speedup") ? point : best;
        }
    }
    return best;
}

json_t *pxg_sentences_without_device(const json_t *explanation, const json_t *gpus) {
    const json_t *cpu = json_object_get(explanation, "cpu");
    const json_t *team = best_team(explanation);
    json_t *sentences = json_pack(
        "[o]", json_sprintf("No GPU was used: the fastest backend is %s, where a call takes %s.",
                            pxg_json_text(cpu, "target"), TIME(pxg_json_number(cpu, "kernel_ns"))));
    if (team) {
        json_array_append_new(
            sentences, json_sprintf("With %.0f threads it runs at %s the speed of one, an "
                                    "efficiency of %s.",
                                    pxg_json_number(team, "threads"), pxg_word_speedup(team).text,
                                    pxg_word_share(pxg_json_number(team, "efficiency")).text));
    }
    json_array_append_new(sentences, advise_finding_a_gpu(gpus));
    return sentences;
}

json_t *pxg_sentences_of_refusal(const json_t *probe) {
    const char *id = pxg_json_text(probe, "id");
    if (!pxg_probe_failed(probe)) {
        return json_pack("[o]", json_sprintf("No explanation, since it was skipped: %s.",
                                             pxg_json_text(probe, "reason")));
    }
    bool wrong = pxg_json_is(probe, "status", "wrong");
    bool elsewhere = pxg_json_number(probe, "step") != 0;
    return json_pack("[o]", json_sprintf("No explanation, since %s %s%s.", id,
                                         wrong ? "gave wrong output" : "did not finish",
                                         elsewhere ? "; --own-size tries no other size" : ""));
}
