#include "explain/bench.h"

#include "execute/interruption.h"
#include "judge/statistics.h"
#include "kernel/description.h"
#include "reports/fields.h"
#include "run/case_record.h"
#include "spec/sweep.h"
#include "support/json.h"
#include "support/memory.h"

#include <math.h>

enum { MEASURED_KEYS = PXG_KEYS_DATA | PXG_KEYS_PLACEMENT | PXG_KEYS_LAUNCH };

struct pxg_extra {
    pxg_item item;
    pxg_case planned;
};

bool pxg_target_is_device(const pxg_target *target) {
    return *target->device.platform || strcmp(target->device.kind, "cpu") != 0;
}

const char *pxg_memory_name(int32_t memory) {
    pxg_error error;
    return pxg_key_find("memory", &error)->choices[memory];
}

void pxg_bench_begin(pxg_bench *bench) {
    bench->deriver.catalog = &bench->run->setup->catalog;
    bench->records = json_object();
    bench->progress = pxg_progress_begin();
}

static pxg_hash identify(const pxg_case *planned) {
    json_t *identity =
        json_pack("[o, s, o]", pxg_json_string(planned->workload->pack), planned->target->id,
                  pxg_settings_to_json(&planned->settings, MEASURED_KEYS));
    pxg_hash hash = pxg_hash_json(identity);
    json_decref(identity);
    return hash;
}

static void conclude(void *run, pxg_trial *trial) {
    pxg_item *item = (pxg_item *)trial;
    json_decref(item->record);
    item->record = pxg_record_of_item(run, item);
}

/* Leaves the item without a record if the run is interrupted. */
static void visit(pxg_bench *bench, pxg_item *item) {
    pxg_run *run = bench->run;
    if (pxg_interruption()) {
        return;
    }
    pxg_progress_show(&bench->progress, 1, bench->position, run->item_count,
                      item->trial.planned->id);
    item->gated = 0;
    const int64_t *references_ns = &run->executor.spent_ns[PXG_SPENT_REFERENCES];
    int64_t before_ns = *references_ns;
    pxg_executor_visit(&run->executor, &item->trial);
    bench->reference_ns = fmax(bench->reference_ns, (double)(*references_ns - before_ns));
    if (!pxg_interruption()) {
        conclude(run, &item->trial);
        json_object_set(bench->records, identify(item->trial.planned).text, item->record);
    }
}

static double spread_ns(const json_t *record, const char *phase) {
    const json_t *turns =
        json_array_get(json_object_get(json_object_get(record, "samples_ns"), phase), 0);
    pxg_samples samples = pxg_samples_from_json(turns);
    double spread = samples.count > 0 ? pxg_spread_about(samples.values, samples.count,
                                                         pxg_case_time_ns(record, phase))
                                      : 0;
    free(samples.values);
    return spread;
}

/* The part of the case's wall time that grows with its size: the reference, checks and timing. */
static double cost_ns(const json_t *record) {
    return pxg_json_number(record, "duration_ns") - pxg_json_number(record, "start_ns") -
           pxg_case_time_ns(record, "build") - pxg_case_time_ns(record, "first_run");
}

/* What a spec would say to run the case again, apart from its data. */
static json_t *launch_keys(const pxg_settings *settings) {
    json_t *keys = pxg_settings_to_json(settings, PXG_KEYS_ALL & ~PXG_KEYS_DATA);
    json_object_del(keys, "backends");
    if (settings->kernel) {
        json_object_set_new(keys, "kernel", pxg_kernel_without_program(settings->kernel));
    }
    return keys;
}

static const json_t *add_probe(pxg_bench *bench, const json_t *record,
                               const pxg_variation *variation) {
    static const char *const kept[] = {"id",    "target",  "status",  "size", "bytes",
                                       "flops", "threads", "time_ns", NULL};
    static const char *const once[] = {"device",    "reason",      "offload", "start_ns",
                                       "decode_ns", "build_cache", NULL};
    if (!record) {
        return NULL;
    }
    const pxg_case *varied = &variation->varied;
    const pxg_settings *settings = &varied->settings;
    double kernel_ns = spread_ns(record, "kernel");
    double total_ns =
        hypot(kernel_ns, hypot(spread_ns(record, "upload"), spread_ns(record, "download")));
    json_t *probe = json_pack(
        "{s:s, s:s, s:i, s:s*, s:I, s:{s:I, s:I}}", "role", variation->role, "of",
        variation->origin->id, "step", variation->step, "memory",
        pxg_target_is_device(varied->target) ? pxg_memory_name(settings->options.memory) : NULL,
        "pixels", (json_int_t)settings->shape.width * settings->shape.height, "spread_ns", "kernel",
        (json_int_t)kernel_ns, "total", (json_int_t)total_ns);
    pxg_json_copy_members(probe, record, kept);
    json_object_set_new(probe, "cost_ns", json_integer((json_int_t)cost_ns(record)));
    if (strcmp(variation->role, "threads") == 0) {
        json_object_set_new(probe, "asked", json_integer(settings->options.threads));
    }
    bool is_case = strcmp(variation->role, "case") == 0;
    if (is_case || (strcmp(variation->role, "rival") == 0 && variation->step == 0)) {
        json_object_set_new(probe, "keys", launch_keys(settings));
    }
    if (is_case) {
        pxg_json_copy_members(probe, record, once);
        json_object_set_new(probe, "kind", pxg_json_string(varied->target->device.kind));
    }
    json_array_append_new(bench->probes, probe);
    return probe;
}

const json_t *pxg_bench_case(pxg_bench *bench, pxg_item *item) {
    const pxg_case *planned = item->trial.planned;
    const pxg_crew *crew = &bench->run->executor.crew;
    for (size_t i = 0; pxg_target_is_device(planned->target) && i < crew->member_count; i++) {
        if (crew->members[i]->post.target == planned->target) {
            pxg_member_dismiss(crew->members[i]);
        }
    }
    bench->position = (size_t)(item - bench->run->items);
    item->trial.pace = PXG_PACE_ONE_OFF;
    visit(bench, item);
    pxg_variation same = pxg_variation_of(planned, "case");
    return add_probe(bench, item->record, &same);
}

pxg_variation pxg_variation_of(const pxg_case *origin, const char *role) {
    return (pxg_variation){.role = role, .origin = origin, .varied = *origin};
}

void pxg_variation_move(pxg_bench *bench, pxg_variation *variation, const pxg_workload *workload) {
    pxg_settings *settings = &variation->varied.settings;
    pxg_error never;
    json_t *data = pxg_pool_json(bench->run->setup->suite->pool,
                                 pxg_settings_to_json(&workload->settings, PXG_KEYS_DATA));
    (void)pxg_settings_from_json(data, PXG_KEYS_DATA, settings, &never);
    variation->varied.workload = workload;
}

/* The origin's id with what was varied, as in `blur/64x64x1-u8/size=32x32/memory=pinned/TARGET`. */
static char *name_variation(const pxg_variation *variation) {
    const pxg_case *origin = variation->origin;
    const pxg_settings *settings = &variation->varied.settings;
    char *id =
        pxg_format("%.*s%s=%dx%d/", (int)(strlen(origin->id) - strlen(origin->target->id)),
                   origin->id, variation->role, settings->shape.width, settings->shape.height);
    if (settings->options.threads != origin->settings.options.threads) {
        pxg_append(&id, "team=%d/", settings->options.threads);
    }
    if (settings->options.memory != origin->settings.options.memory) {
        pxg_append(&id, "memory=%s/", pxg_memory_name(settings->options.memory));
    }
    pxg_append(&id, "%s", variation->varied.target->id);
    return id;
}

static const json_t *measure(pxg_bench *bench, const pxg_variation *variation) {
    struct pxg_extra *extra = pxg_alloc(1, sizeof *extra);
    bench->extras = pxg_grow((void *)bench->extras, bench->extra_count, sizeof(struct pxg_extra *));
    bench->extras[bench->extra_count++] = extra;
    extra->planned = variation->varied;
    extra->planned.id = name_variation(variation);
    pxg_settings *settings = &extra->planned.settings;
    settings->warmup = PXG_AUTO;
    settings->iterations = PXG_AUTO;
    settings->soak = 0;
    settings->gate = PXG_BIT(PXG_PHASE_KERNEL);
    pxg_item_begin(bench->run, &extra->item, &extra->planned);
    extra->item.origin = variation->origin;
    extra->item.trial.pace = PXG_PACE_ROUNDS;
    visit(bench, &extra->item);
    return extra->item.record;
}

const json_t *pxg_bench_vary(pxg_bench *bench, const pxg_variation *variation) {
    const json_t *record = json_object_get(bench->records, identify(&variation->varied).text);
    return add_probe(bench, record && !variation->again ? record : measure(bench, variation),
                     variation);
}

double pxg_bench_max_bytes(const pxg_bench *bench) {
    enum { USUAL_MIB = 256, MIB = 1 << 20 };
    int32_t mib = bench->run->setup->orders->max_mib;
    return (double)(mib ? mib : USUAL_MIB) * MIB;
}

json_t *pxg_bench_end(pxg_bench *bench) {
    pxg_executor_end_round(&bench->run->executor, conclude, bench->run);
    pxg_progress_end(&bench->progress);
    json_t *failures = json_array();
    for (size_t i = 0; i < bench->extra_count; i++) {
        json_t *record = bench->extras[i]->item.record;
        if (pxg_probe_failed(record)) {
            json_object_set_new(record, "exit",
                                json_integer(pxg_record_exit(record, bench->run->setup->orders)));
            json_array_append(failures, record);
        }
    }
    return failures;
}

void pxg_bench_clear(pxg_bench *bench) {
    for (size_t i = 0; i < bench->extra_count; i++) {
        pxg_item_clear(&bench->extras[i]->item);
        free(bench->extras[i]->planned.id);
        free(bench->extras[i]);
    }
    free((void *)bench->extras);
    json_decref(bench->records);
    pxg_deriver_clear(&bench->deriver);
}
