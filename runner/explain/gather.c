#include "explain/gather.h"

#include "execute/interruption.h"
#include "explain/search.h"
#include "reports/fields.h"
#include "spec/sweep.h"
#include "support/json.h"
#include "support/memory.h"

#include <math.h>

/* The cases that share one entry of a spec and its data. */
typedef struct {
    pxg_bench *bench;
    pxg_item *items;
    size_t count;
    pxg_contenders rivals;
    pxg_contenders devices;
} subject;

static const pxg_case *case_of(const subject *at, size_t index) {
    return at->items[index].trial.planned;
}

/* Where the pack's tuned code runs on the same hardware: OpenMP for a CPU backend, and for a
 * library the OpenCL device of the same name. Failing that, the target itself. */
static const pxg_target *find_yardstick(const pxg_inventory *inventory, const pxg_target *target) {
    for (size_t i = 0; strcmp(target->backend, "opencl") != 0 && i < inventory->target_count; i++) {
        const pxg_target *other = &inventory->targets[i];
        if (pxg_target_is_device(target) ? strcmp(other->backend, "opencl") == 0 &&
                                               strcmp(other->device.name, target->device.name) == 0
                                         : strcmp(other->backend, "openmp") == 0) {
            return other;
        }
    }
    return target;
}

/* Takes `keys`. */
static const json_t *probe_ceiling(pxg_bench *bench, const pxg_case *origin, json_t *keys) {
    const pxg_setup *setup = bench->run->setup;
    const pxg_workload *workload =
        pxg_derive(&bench->deriver, origin->workload, setup->packs.items[0], keys);
    if (!workload) {
        return NULL;
    }
    pxg_variation variation = pxg_variation_of(origin, workload->settings.operation);
    variation.varied.workload = workload;
    variation.varied.target = find_yardstick(&setup->inventory, origin->target);
    variation.varied.settings = workload->settings;
    return pxg_bench_vary(bench, &variation);
}

static void probe_copy(pxg_bench *bench, const pxg_case *origin, double bytes) {
    const double row_bytes = 8192;
    double width = fmin(ceil(bytes / 2), row_bytes);
    (void)probe_ceiling(bench, origin,
                        json_pack("{s:s, s:o, s:i, s:s}", "operation", "copy", "size",
                                  json_sprintf("%.0fx%.0f", width, ceil(bytes / 2 / width)),
                                  "channels", 1, "type", "u8"));
}

/* The size fills a large GPU with whole blocks. The chains grow until the launch no longer counts.
 */
static void probe_arithmetic(pxg_bench *bench, const pxg_case *origin) {
    enum { FIRST_DEPTH = 512, GROWTH = 4 };
    const double long_enough_ns = 500e3;
    const json_t *probe = NULL;
    int depth = FIRST_DEPTH;
    do {
        probe = probe_ceiling(bench, origin,
                              json_pack("{s:s, s:s, s:{s:i}}", "operation", "fma_peak", "size",
                                        "3072x768", "params", "depth", depth));
        depth *= GROWTH;
    } while (pxg_probe_passed(probe) && pxg_case_time_ns(probe, "kernel") < long_enough_ns);
}

static void probe_ceilings(pxg_bench *bench, const pxg_item *item) {
    const pxg_case *origin = item->trial.planned;
    probe_copy(bench, origin, pxg_json_number(item->record, "bytes"));
    probe_copy(bench, origin, pxg_bench_max_bytes(bench));
    if (pxg_json_number(item->record, "flops") > 0) {
        probe_arithmetic(bench, origin);
    }
}

/* The backend as it runs when nothing steers it. */
static void enter_rival(subject *at, const pxg_case *origin, const pxg_target *target) {
    for (size_t i = 0; i < at->rivals.count; i++) {
        if (at->rivals.items[i].variation.varied.target == target) {
            return;
        }
    }
    pxg_variation rival = pxg_variation_of(origin, "rival");
    rival.varied.target = target;
    pxg_settings_reset(&rival.varied.settings, pxg_keys_ignored(NULL));
    size_t before = at->rivals.count;
    pxg_contenders_enter(&at->rivals, at->bench, &rival);
    /* An operation without tuned CPU code still has its reference on threads. */
    if (at->rivals.count == before && pxg_target_takes(target, "variant")) {
        rival.varied.settings.options.variant = PXG_VARIANT_PLAIN;
        pxg_contenders_enter(&at->rivals, at->bench, &rival);
    }
}

/* OpenMP takes part whether or not the spec names it. */
static void enter_rivals(subject *at) {
    const pxg_inventory *inventory = &at->bench->run->setup->inventory;
    for (size_t i = 0; i < inventory->target_count; i++) {
        if (strcmp(inventory->targets[i].backend, "openmp") == 0) {
            enter_rival(at, case_of(at, 0), &inventory->targets[i]);
        }
    }
    for (size_t i = 0; i < at->count; i++) {
        const pxg_case *planned = case_of(at, i);
        if (!pxg_target_is_device(planned->target) && pxg_probe_passed(at->items[i].record) &&
            strcmp(planned->target->backend, "reference") != 0) {
            enter_rival(at, planned, planned->target);
        }
    }
}

/* 1, 2, 4 and so on up to all cores. */
static void probe_teams(pxg_bench *bench, pxg_variation variation) {
    int32_t cores = (int32_t)pxg_json_number(bench->run->setup->machine, "cores");
    bool has_team = pxg_target_takes(variation.varied.target, "threads");
    variation.role = "threads";
    for (int32_t threads = 1; has_team && threads < 2 * cores; threads *= 2) {
        variation.varied.settings.options.threads = threads < cores ? threads : cores;
        (void)pxg_bench_vary(bench, &variation);
    }
}

/* Teams are left out where calls are long: those ride out a disturbance, and take their time. */
static void try_again(pxg_bench *bench, const pxg_contender *rival) {
    const double short_call_ns = 2e6;
    pxg_variation variation = rival->variation;
    variation.again = true;
    if (pxg_case_time_ns(pxg_bench_vary(bench, &variation), "kernel") < short_call_ns) {
        probe_teams(bench, variation);
    }
}

/* The pack's tuned kernel on the same device, unless that is what the case runs. */
static void probe_tuned(pxg_bench *bench, const pxg_case *origin) {
    const pxg_settings *settings = &origin->settings;
    pxg_variation tuned = pxg_variation_of(origin, "tuned");
    tuned.varied.target = find_yardstick(&bench->run->setup->inventory, origin->target);
    pxg_settings_reset(&tuned.varied.settings, pxg_keys_ignored(NULL));
    bool uses_images = settings->options.memory == PXG_MEMORY_IMAGE;
    tuned.varied.settings.options.memory = uses_images ? PXG_MEMORY_COPY : settings->options.memory;
    if (tuned.varied.target != origin->target || settings->kernel || uses_images ||
        settings->options.variant == PXG_VARIANT_PLAIN || settings->options.local_size[0] > 0 ||
        *settings->options.build_options) {
        (void)pxg_bench_vary(bench, &tuned);
    }
}

/* A spec's own kernel is written for images or for buffers, and cannot take the other. */
static bool can_use(const pxg_case *origin, int32_t memory) {
    int32_t own = origin->settings.options.memory;
    bool other_kind = (own == PXG_MEMORY_IMAGE) != (memory == PXG_MEMORY_IMAGE);
    return memory == own ||
           (pxg_target_takes(origin->target, "memory") && !(origin->settings.kernel && other_kind));
}

static void enter_device(subject *at, const pxg_case *origin) {
    if (!origin->settings.golden) {
        probe_tuned(at->bench, origin);
    }
    pxg_variation variation = pxg_variation_of(origin, "size");
    for (int32_t memory = 0; pxg_memory_name(memory); memory++) {
        variation.varied.settings.options.memory = memory;
        if (can_use(origin, memory)) {
            pxg_contenders_enter(&at->devices, at->bench, &variation);
        }
    }
}

/* Everything at the workload's own size comes first, so that one reference output serves it all. */
static void probe_own_size(subject *at) {
    for (size_t i = 0; i < at->count; i++) {
        (void)pxg_bench_case(at->bench, &at->items[i]);
    }
    /* A golden image says what one kernel gives for one input, and nothing else. */
    if (!case_of(at, 0)->settings.golden) {
        enter_rivals(at);
    }
    for (size_t i = 0; i < at->rivals.count; i++) {
        probe_teams(at->bench, at->rivals.items[i].variation);
    }
    for (size_t i = 0; i < at->count; i++) {
        if (pxg_target_is_device(case_of(at, i)->target) && pxg_probe_passed(at->items[i].record)) {
            enter_device(at, case_of(at, i));
        }
    }
    for (size_t i = 0; i < at->rivals.count; i++) {
        try_again(at->bench, &at->rivals.items[i]);
    }
}

/* null when nobody looked. */
static json_t *list_gpus(const pxg_setup *setup) {
    json_t *gpus = json_array();
    for (size_t i = 0; i < setup->inventory.target_count; i++) {
        const pxg_device *device = &setup->inventory.targets[i].device;
        if (strcmp(device->kind, "gpu") == 0) {
            json_array_append_new(gpus, pxg_json_string(device->name));
        }
    }
    if (json_array_size(gpus) == 0 && !pxg_plan_needs(setup->suite, &setup->selection, "opencl")) {
        json_decref(gpus);
        return json_null();
    }
    return gpus;
}

static json_t *name_workload(const pxg_workload *workload) {
    pxg_key_mask other_than_data = 0;
    for (size_t row = 0; row < pxg_key_count; row++) {
        other_than_data |= pxg_keys[row].group == PXG_KEYS_DATA ? 0 : PXG_KEY_BIT(row);
    }
    char *prefix = pxg_workload_prefix(workload, other_than_data);
    json_t *name = json_stringn(prefix, strlen(prefix) - 1);
    free(prefix);
    return name;
}

static json_t *gather(subject *at) {
    pxg_bench *bench = at->bench;
    const pxg_workload *workload = case_of(at, 0)->workload;
    json_t *own = pxg_keys_scaled(&workload->settings, 0);
    json_t *sizes = json_pack("{s:o}", pxg_json_text(own, "size"), own);
    bench->probes = json_array();
    bench->reference_ns = 0;
    probe_own_size(at);
    if (!bench->run->setup->orders->own_size) {
        pxg_search_sizes(bench, &at->rivals, &at->devices, sizes);
    }
    for (size_t i = 0; i < at->count; i++) {
        if (pxg_probe_passed(at->items[i].record)) {
            probe_ceilings(bench, &at->items[i]);
        }
    }
    free(at->rivals.items);
    free(at->devices.items);
    return json_pack("{s:o, s:o, s:o, s:o}", "workload", name_workload(workload), "gpus",
                     list_gpus(bench->run->setup), "sizes", sizes, "probes", bench->probes);
}

static bool share_data(const pxg_case *a, const pxg_case *b) {
    return a->workload->sweep == b->workload->sweep &&
           strcmp(pxg_case_data(a).text, pxg_case_data(b).text) == 0;
}

json_t *pxg_evidence_gather(pxg_bench *bench) {
    const pxg_run *run = bench->run;
    json_t *evidence = json_array();
    for (size_t first = 0; first < run->item_count && !pxg_interruption();) {
        subject at = {.bench = bench, .items = run->items + first, .count = 1};
        while (first + at.count < run->item_count &&
               share_data(case_of(&at, 0), case_of(&at, at.count))) {
            at.count++;
        }
        json_t *gathered = gather(&at);
        if (!pxg_interruption()) {
            json_array_append(evidence, gathered);
        }
        json_decref(gathered);
        first += at.count;
    }
    return evidence;
}
