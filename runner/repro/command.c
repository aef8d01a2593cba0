/* Finds the case, has a worker export it, and writes the folder. */
#include "repro/command.h"

#include "execute/seat.h"
#include "plan/prospect.h"
#include "repro/texts.h"
#include "run/out_folder.h"
#include "spec/problems.h"
#include "support/file.h"
#include "support/json.h"
#include "support/memory.h"

#include <math.h>

static const char *target_of(const char *id) {
    const char *slash = strrchr(id, '/');
    return slash ? slash + 1 : "";
}

/* `ids` is an array of the known ones. */
static pxg_exit refuse_id(const char *id, const char *where, const json_t *ids) {
    const char **words = pxg_alloc(json_array_size(ids) + 1, sizeof *words);
    for (size_t i = 0; i < json_array_size(ids); i++) {
        words[i] = json_string_value(json_array_get(ids, i));
    }
    const char *nearest = pxg_word_nearest(id, words);
    (void)pxg_complain(PXG_EXIT_USAGE, "there is no case \"%s\" in %s; %s%s%s", id, where,
                       nearest ? "did you mean \"" : "`pixelgate list SPEC` prints the ids",
                       nearest ? nearest : "", nearest ? "\"?" : "");
    free((void *)words);
    return PXG_EXIT_USAGE;
}

static const json_t *find_record(const json_t *results, const char *id) {
    size_t index = 0;
    const json_t *record = NULL;
    json_array_foreach (json_object_get(results, "cases"), index, record) {
        if (pxg_json_is(record, "id", id)) {
            return record;
        }
    }
    return NULL;
}

static pxg_exit refuse_unrecorded(const json_t *results, const char *id, const char *path) {
    json_t *ids = json_array();
    size_t index = 0;
    const json_t *record = NULL;
    json_array_foreach (json_object_get(results, "cases"), index, record) {
        json_array_append_new(ids, json_string(pxg_json_text(record, "id")));
    }
    pxg_exit code = refuse_id(id, path, ids);
    json_decref(ids);
    return code;
}

static pxg_exit find_case(const pxg_setup *setup, const char *id, pxg_repro *repro) {
    json_t *ids = json_array();
    for (size_t i = 0; i < setup->plan->case_count; i++) {
        const pxg_case *planned = &setup->plan->cases[i];
        repro->planned = strcmp(planned->id, id) == 0 ? planned : repro->planned;
        json_array_append_new(ids, json_string(planned->id));
    }
    pxg_exit code = repro->planned ? PXG_EXIT_OK : refuse_id(id, "the specs, on this machine", ids);
    json_decref(ids);
    if (!repro->planned) {
        const char *target = target_of(id);
        bool absent = pxg_selector_names(target, "opencl") &&
                      !pxg_inventory_matches(&setup->inventory, target);
        return absent ? pxg_complain(code, PXG_UNMET_SELECTOR, target) : code;
    }
    const pxg_target *own = repro->planned->target;
    for (const pxg_target *other = own - own->index; other < own; other++) {
        repro->namesakes += strstr(other->device.name, own->device.name) != NULL;
    }
    return code;
}

static json_t *ask_export(const pxg_trial *trial, const char *folder, bool build,
                          pxg_mishap *mishap) {
    const pxg_case *planned = trial->planned;
    double timeout_s = fmax(planned->settings.timeout_s, PXG_LEAST_SETUP_TIMEOUT_S);
    pxg_process *process = NULL;
    json_t *started =
        pxg_post_fill(&trial->sides[PXG_NEW_SIDE].post, false, timeout_s, &process, mishap);
    json_t *reply = NULL;
    if (started) {
        json_t *request = json_pack("{s:s, s:o, s:I, s:b, s:o}", "do", "export", "settings",
                                    pxg_settings_to_json(&planned->settings, PXG_KEYS_ALL),
                                    "device", (json_int_t)planned->target->index, "build", build,
                                    "folder", pxg_json_string(folder));
        reply = pxg_process_ask(process, "build", timeout_s, request, mishap);
    }
    json_decref(started);
    pxg_process_free(process);
    return reply;
}

/* Only built kernels tell their group limits. But the build may be the very thing that fails. */
static pxg_exit export_case(pxg_repro *repro, const char *folder) {
    pxg_executor executor = {0};
    pxg_trial trial;
    pxg_trial_init(&trial, repro->planned);
    pxg_visit visit = {.executor = &executor, .trial = &trial};
    if (pxg_visit_stage(&visit, true)) {
        repro->launch = ask_export(&trial, folder, true, &visit.mishap);
        if (!repro->launch && visit.mishap.outcome != PXG_SKIP) {
            repro->unbuilt = pxg_format("%s", visit.mishap.error.message);
            repro->launch = ask_export(&trial, folder, false, &visit.mishap);
        }
    }
    pxg_executor_clear(&executor);
    pxg_trial_clear(&trial);
    return repro->launch ? PXG_EXIT_OK
                         : pxg_complain(PXG_EXIT_BROKEN, "cannot reproduce %s: %s",
                                        repro->planned->id, visit.mishap.error.message);
}

static pxg_exit save(const pxg_repro *repro, const char *folder, const char *name,
                     void (*print)(FILE *out, const pxg_repro *repro)) {
    char *path = pxg_format("%s/%s", folder, name);
    pxg_replacement file;
    pxg_error error;
    bool saved = pxg_replacement_begin(&file, path, &error) == PXG_OK;
    if (saved) {
        print(file.stream, repro);
        saved = pxg_replacement_end(&file, &error) == PXG_OK;
    }
    free(path);
    return saved ? PXG_EXIT_OK : pxg_complain(PXG_EXIT_BROKEN, "%s", error.message);
}

static pxg_exit write_folder(pxg_repro *repro, const char *out) {
    char *name = pxg_file_safe_name(repro->planned->id);
    char *folder = pxg_format("%s/repro/%s", out, name);
    pxg_exit code = export_case(repro, folder);
    code = code ? code : save(repro, folder, "repro.c", pxg_repro_print_program);
    code = code ? code : save(repro, folder, "README", pxg_repro_print_readme);
    if (code == PXG_EXIT_OK) {
        puts(folder);
    }
    free(folder);
    free(name);
    return code;
}

/* The record supplies the spec and the pack that the command line leaves out. */
static pxg_exit reproduce(const pxg_orders *given, const json_t *record) {
    static const char *opencl[] = {"opencl"};
    const char *id = given->arguments.items[0];
    const char *spec = pxg_json_text(record, "spec");
    const char *pack = pxg_json_text(record, "pack");
    pxg_orders orders = *given;
    orders.backends = (pxg_words){opencl, 1};
    orders.arguments = (pxg_words){given->arguments.items + 1, given->arguments.count - 1};
    if (orders.arguments.count == 0) {
        orders.arguments = (pxg_words){&spec, 1};
        orders.packs = orders.packs.count == 0 && *pack ? (pxg_words){&pack, 1} : orders.packs;
    }
    pxg_setup setup = {.orders = &orders};
    pxg_repro repro = {.record = record};
    pxg_exit code = pxg_setup_packs(&setup);
    code = code ? code : pxg_setup_suite(&setup);
    code = code ? code : pxg_setup_plan(&setup);
    code = code ? code : find_case(&setup, id, &repro);
    code = code ? code : write_folder(&repro, orders.out);
    json_decref(repro.launch);
    free(repro.unbuilt);
    pxg_setup_clear(&setup);
    return code;
}

pxg_exit pxg_repro_command(pxg_setup *given) {
    const pxg_orders *orders = given->orders;
    const char *id = orders->arguments.items[0];
    const char *target = target_of(id);
    if (pxg_word_find(target, pxg_backend_names()) >= 0 && strcmp(target, "opencl") != 0) {
        return pxg_complain(PXG_EXIT_USAGE, "%s runs on %s; only OpenCL cases have a reproducer",
                            id, target);
    }
    pxg_error error;
    char *path = pxg_format("%s/results.json", orders->out);
    json_t *results = pxg_results_load(path, &error);
    const json_t *record = find_record(results, id);
    pxg_exit code = PXG_EXIT_USAGE;
    if (orders->arguments.count > 1 || *pxg_json_text(record, "spec")) {
        code = reproduce(orders, record);
    } else if (record) {
        (void)pxg_complain(code, "%s has no spec for %s; name one after the case", path, id);
    } else if (results) {
        code = refuse_unrecorded(results, id, path);
    } else {
        (void)pxg_complain(code, "%s; name the case's spec after it, or its run with --out",
                           error.message);
    }
    json_decref(results);
    free(path);
    return code;
}
