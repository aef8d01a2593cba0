/* Each input is read as a spec, against the built-in operations, and as a kernel's source. The
 * settings of a valid spec must survive the journey to a worker. */
#include "folder.h"

#include "kernel/sources.h"
#include "plan/plan.h"
#include "support/memory.h"

#include <dlfcn.h>
#include <string.h>

/* Whichever pack is named, so that no input gets code loaded. */
static json_t *ask(void *pack, const char *path, json_t *question, pxg_error *error) {
    (void)path;
    (void)error;
    return pxg_catalog_answer(pack, question);
}

/* Writes the files that the seeds name, too. */
static void *load_pack(void) {
    static const char *const files[][2] = {
        {"photo.jpg", "P6 2 1 255\nabcdef"},
        {"blur.cl", "#include \"border.h\"\nkernel void blur() {}\n"},
        {"border.h", "#pragma once\n#define BORDER 1\n"},
    };
    for (size_t i = 0; i < PXG_COUNT(files); i++) {
        free(fuzz_write(files[i][0], files[i][1], strlen(files[i][1])));
    }
    void *module = dlopen(PXG_PACK, RTLD_NOW);
    void *pack = module ? dlsym(module, "pxg_pack_exported") : NULL;
    if (!pack) {
        abort();
    }
    return pack;
}

static void send_to_worker(const pxg_settings *settings) {
    json_t *sent = pxg_settings_to_json(settings, PXG_KEYS_ALL);
    pxg_settings received = {0};
    pxg_error error;
    if (pxg_settings_from_json(sent, PXG_KEYS_ALL, &received, &error) != PXG_OK) {
        abort();
    }
    json_decref(sent);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    static const char *const packs[] = {PXG_PACK};
    static const char *const backends[] = {"reference", "openmp", "opencl", NULL};
    static pxg_catalog catalog = {packs, PXG_COUNT(packs), .ask = ask, .backends = backends};
    catalog.context = catalog.context ? catalog.context : load_pack();

    pxg_error error;
    char *source = fuzz_write("source.cl", data, bytes);
    json_t *folders = json_pack("[s]", ".");
    json_decref(pxg_sources_join(fuzz_folder(), source, folders, &error));
    json_decref(folders);
    free(source);

    char *path = fuzz_write("spec.yaml", data, bytes);
    pxg_suite *suite = pxg_suite_load(&path, 1, &catalog, fuzz_sink());
    if (suite && pxg_plan_check(suite, &(pxg_selection){0}, backends, fuzz_sink()) == PXG_OK) {
        send_to_worker(&suite->workloads[suite->workload_count - 1].settings);
    }
    pxg_suite_free(suite);
    free(path);
    return 0;
}
