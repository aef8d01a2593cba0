#include "explain/derive.h"

#include "execute/scratch.h"
#include "support/json.h"
#include "support/memory.h"

#include <math.h>

static pxg_suite *read_back(const pxg_catalog *whole, const char *pack, const json_t *keys) {
    const char *packs[] = {whole->packs[0], pack};
    pxg_catalog catalog = *whole;
    catalog.packs = packs;
    catalog.pack_count = strcmp(pack, packs[0]) == 0 ? 1 : 2;
    pxg_error error;
    const char *folder = pxg_scratch_folder(&error);
    FILE *refusals = folder ? fopen("/dev/null", "we") : NULL;
    if (!refusals) {
        return NULL;
    }
    char *path = pxg_format("%s/derived.yaml", folder);
    pxg_suite *suite =
        json_dump_file(keys, path, 0) == 0 ? pxg_suite_load(&path, 1, &catalog, refusals) : NULL;
    free(path);
    (void)fclose(refusals);
    return suite;
}

const pxg_workload *pxg_derive(pxg_deriver *deriver, const pxg_workload *origin, const char *pack,
                               json_t *keys) {
    pxg_suite *suite = read_back(deriver->catalog, pack, keys);
    json_decref(keys);
    if (!suite) {
        return NULL;
    }
    deriver->suites = pxg_grow((void *)deriver->suites, deriver->count, sizeof(pxg_suite *));
    deriver->suites[deriver->count++] = suite;
    pxg_workload *workload = suite->workloads;
    workload->settings.name = origin->settings.name;
    workload->spec = origin->spec;
    workload->line = origin->line;
    return workload;
}

static double scale_side(double side, double factor) {
    return fmax(1, round(side * factor));
}

/* Scales every WxH within `value`. */
static void scale_sizes(json_t *value, double across, double down) {
    enum { DECIMAL = 10, TEXT_BYTES = 64 };
    size_t index = 0;
    const char *key = NULL;
    json_t *part = NULL;
    json_array_foreach (value, index, part) {
        scale_sizes(part, across, down);
    }
    json_object_foreach (value, key, part) {
        scale_sizes(part, across, down);
    }
    char *rest = NULL;
    long width = json_is_string(value) ? strtol(json_string_value(value), &rest, DECIMAL) : 0;
    long height = width > 0 && *rest == 'x' ? strtol(rest + 1, &rest, DECIMAL) : 0;
    if (height > 0 && !*rest) {
        char text[TEXT_BYTES];
        (void)snprintf(text, sizeof text, "%.0fx%.0f", scale_side((double)width, across),
                       scale_side((double)height, down));
        json_string_set(value, text);
    }
}

json_t *pxg_keys_scaled(const pxg_settings *settings, int step) {
    json_t *own = pxg_settings_to_json(settings, PXG_KEYS_DATA);
    json_t *keys = json_deep_copy(own);
    json_decref(own);
    if (settings->steps) {
        json_object_del(keys, "operation");
        json_object_del(keys, "params");
    }
    if (step != 0 && pxg_settings_input_is_file(settings)) {
        json_object_del(keys, "input");
    }
    /* A side that is down to one pixel leaves the rest to the other. */
    double factor = ldexp(1, step);
    double down = fmax(ldexp(1, step - step / 2), 1.0 / settings->shape.height);
    double across = fmax(factor / down, 1.0 / settings->shape.width);
    scale_sizes(keys, across, factor / across);
    return keys;
}

void pxg_deriver_clear(pxg_deriver *deriver) {
    for (size_t i = 0; i < deriver->count; i++) {
        pxg_suite_free(deriver->suites[i]);
    }
    free((void *)deriver->suites);
}
