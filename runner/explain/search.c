#include "explain/search.h"

#include "explain/crossover.h"
#include "reports/fields.h"
#include "support/memory.h"

#include <math.h>

enum { STRIDE = 2, STRIDE_GROWTH = 1 << STRIDE, LEAST_PIXELS = 64 };

static const double longest_case_ns = 1.5e9;

typedef struct {
    pxg_bench *bench;
    pxg_contenders *rivals;
    pxg_contenders *devices;
    json_t *sizes;
    const pxg_case *origin;
    double growth; /* of the work, over the next stride up */
    bool again;    /* steps are measured anew */
} search;

typedef bool wish(const search *at, const pxg_contender *device, int step);

void pxg_contenders_enter(pxg_contenders *contenders, pxg_bench *bench,
                          const pxg_variation *variation) {
    const json_t *probe = pxg_bench_vary(bench, variation);
    if (pxg_probe_passed(probe)) {
        contenders->items = pxg_grow(contenders->items, contenders->count, sizeof(pxg_contender));
        contenders->items[contenders->count++] = (pxg_contender){*variation, probe};
    }
}

/* A failure leaves its case without an explanation, so all of the case's modes are out. */
static void disqualify(pxg_contenders *contenders, const pxg_variation *failed) {
    for (size_t i = 0; i < contenders->count; i++) {
        pxg_contender *other = &contenders->items[i];
        if (other->variation.origin == failed->origin &&
            other->variation.varied.target == failed->varied.target) {
            other->largest = NULL;
        }
    }
}

static void measure(const search *at, pxg_contender *contender, const pxg_workload *workload,
                    int step, bool again) {
    pxg_variation variation = contender->variation;
    variation.again = again;
    variation.step = step;
    pxg_variation_move(at->bench, &variation, workload);
    const json_t *probe = pxg_bench_vary(at->bench, &variation);
    if (!probe || pxg_probe_failed(probe)) {
        disqualify(at->rivals, &variation);
        disqualify(at->devices, &variation);
    } else if (step > pxg_json_number(contender->largest, "step")) {
        contender->largest = probe;
    }
}

/* A CPU backend that is far behind at the workload's own size is not followed to others. The
 * first, OpenMP, always is, since another may lack other sizes or inputs. */
static void drop_laggards(const search *at) {
    const double far_behind = 3;
    double best_ns = pxg_case_time_ns(pxg_probe_best_cpu(at->bench->probes, 0), "kernel");
    for (size_t i = 0; i < at->rivals->count; i++) {
        pxg_contender *rival = &at->rivals->items[i];
        if (i > 0 && pxg_case_time_ns(rival->largest, "kernel") > far_behind * best_ns) {
            rival->largest = NULL;
        }
    }
}

static void measure_rivals(const search *at, const pxg_workload *workload, int step, bool again) {
    for (size_t i = 0; i < at->rivals->count; i++) {
        pxg_contender *rival = &at->rivals->items[i];
        if (rival->largest) {
            measure(at, rival, workload, step, again);
        }
    }
}

/* NULL if the operation refuses the size. */
static const pxg_workload *derive_size(const search *at, int step) {
    const pxg_workload *own = at->origin->workload;
    json_t *keys = pxg_keys_scaled(&own->settings, step);
    json_object_set(at->sizes, pxg_json_text(keys, "size"), keys);
    return pxg_derive(&at->bench->deriver, own, own->pack, keys);
}

/* The first device from `first` on that wishes for the step; the count if there is none. */
static size_t next_wisher(const search *at, size_t first, int step, wish *wishes) {
    const pxg_contender *devices = at->devices->items;
    while (first < at->devices->count &&
           !(devices[first].largest && wishes(at, &devices[first], step))) {
        first++;
    }
    return first;
}

/* Measures the devices that wish for the step, with the rivals before and after them if it is new
 * or is taken again. Returns whether it did. */
static bool take_step(const search *at, int step, wish *wishes) {
    size_t next = next_wisher(at, 0, step, wishes);
    const pxg_workload *workload = next < at->devices->count ? derive_size(at, step) : NULL;
    if (!workload) {
        return false;
    }
    bool with_rivals = at->again || !pxg_probe_best_cpu(at->bench->probes, step);
    if (with_rivals) {
        measure_rivals(at, workload, step, at->again);
    }
    if (!pxg_probe_best_cpu(at->bench->probes, step)) {
        return false;
    }
    for (; next < at->devices->count; next = next_wisher(at, next + 1, step, wishes)) {
        measure(at, &at->devices->items[next], workload, step, at->again);
    }
    if (with_rivals) {
        measure_rivals(at, workload, step, true);
    }
    return true;
}

static pxg_curve curve_of(const search *at, const pxg_contender *device, const char *phase) {
    return pxg_curve_read(at->bench->probes, device->variation.origin->id,
                          pxg_memory_name(device->variation.varied.settings.options.memory), phase);
}

/* The case's own memory mode also gives the times for resident data. */
static bool is_own_mode(const pxg_contender *device) {
    return device->variation.varied.settings.options.memory ==
           device->variation.origin->settings.options.memory;
}

static bool is_settled(const pxg_curve *curve, bool at_top) {
    if (curve->count < 2) {
        return false;
    }
    const pxg_point *pair = curve->points + (at_top ? curve->count - 2 : 0);
    pxg_winner lasting = at_top ? PXG_DEVICE_WINS : PXG_CPU_WINS;
    return pair[0].winner == lasting && pair[1].winner == lasting;
}

/* Down to where the CPU has twice won against resident data, and so would against transfers. */
static bool wishes_smaller(const search *at, const pxg_contender *device, int step) {
    pxg_curve curve = curve_of(at, device, is_own_mode(device) ? "kernel" : "total");
    pxg_shape shape = at->origin->settings.shape;
    return ldexp((double)shape.width * shape.height, step) >= LEAST_PIXELS &&
           !is_settled(&curve, false);
}

static bool can_afford_more(const search *at, const json_t *probe) {
    return pxg_probe_passed(probe) &&
           pxg_json_number(probe, "cost_ns") * at->growth <= longest_case_ns;
}

/* Past the sizes where latency counts, and with linear work, only the CPU's running out of cache
 * can still close a gap. */
static bool is_hopeless(const search *at, const pxg_curve *curve) {
    const double beyond_latency_ns = 1e6;
    const double far_behind = 5;
    const pxg_point *last = &curve->points[curve->count - 1];
    double total_ns = pxg_case_time_ns(last->device, "total");
    return at->growth < 2 * STRIDE_GROWTH && total_ns > beyond_latency_ns &&
           total_ns > far_behind * pxg_case_time_ns(last->cpu, "kernel");
}

/* Up to where the device has twice won, or a case would take too long or too much memory. */
static bool wishes_larger(const search *at, const pxg_contender *device, int step) {
    pxg_curve curve = curve_of(at, device, "total");
    return pxg_json_number(device->largest, "step") == step - STRIDE &&
           pxg_json_number(device->largest, "bytes") * STRIDE_GROWTH <=
               pxg_bench_max_bytes(at->bench) &&
           can_afford_more(at, device->largest) && !is_settled(&curve, true) &&
           (is_own_mode(device) || !is_hopeless(at, &curve));
}

static bool wishes_closer(const search *at, const pxg_contender *device, int step) {
    pxg_curve total = curve_of(at, device, "total");
    pxg_curve resident = curve_of(at, device, "kernel");
    return pxg_curve_wants(&total, step) ||
           (is_own_mode(device) && pxg_curve_wants(&resident, step));
}

static bool wishes_proof(const search *at, const pxg_contender *device, int step) {
    pxg_curve total = curve_of(at, device, "total");
    pxg_curve resident = curve_of(at, device, "kernel");
    return pxg_curve_rests_on(&total, step) ||
           (is_own_mode(device) && pxg_curve_rests_on(&resident, step));
}

/* The work need not be linear in the size, so its growth is taken from the CPU's last stride. */
static bool can_grow(search *at, int step) {
    const double quadratic = STRIDE_GROWTH * STRIDE_GROWTH;
    const json_t *last = pxg_probe_best_cpu(at->bench->probes, step - STRIDE);
    const json_t *before = pxg_probe_best_cpu(at->bench->probes, step - 2 * STRIDE);
    double seen =
        before ? pxg_case_time_ns(last, "kernel") / pxg_case_time_ns(before, "kernel") : 0;
    at->growth = fmin(fmax(seen, STRIDE_GROWTH), quadratic);
    return can_afford_more(at, last) && at->bench->reference_ns * at->growth <= longest_case_ns;
}

void pxg_search_sizes(pxg_bench *bench, pxg_contenders *rivals, pxg_contenders *devices,
                      json_t *sizes) {
    enum { REFINEMENTS = 2, PROOFS = 3 };
    if (rivals->count == 0 || devices->count == 0) {
        return;
    }
    search at = {bench, rivals, devices, sizes, .origin = devices->items[0].variation.origin};
    drop_laggards(&at);
    int lowest = 0;
    int highest = 0;
    while (lowest > -PXG_MAX_DOUBLINGS && take_step(&at, lowest - STRIDE, wishes_smaller)) {
        lowest -= STRIDE;
    }
    while (highest < PXG_MAX_DOUBLINGS && can_grow(&at, highest + STRIDE) &&
           take_step(&at, highest + STRIDE, wishes_larger)) {
        highest += STRIDE;
    }
    for (int pass = 0; pass < REFINEMENTS; pass++) {
        for (int step = lowest + 1; step < highest; step += STRIDE) {
            (void)take_step(&at, step, wishes_closer);
        }
    }
    at.again = true;
    for (int pass = 0; pass < PROOFS; pass++) {
        for (int step = lowest; step <= highest; step++) {
            (void)take_step(&at, step, wishes_proof);
        }
    }
}
