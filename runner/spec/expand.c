#include "spec/loader.h"
#include "spec/params.h"
#include "support/memory.h"

#include <string.h>

typedef struct {
    pxg_loader *loader;
    const pxg_sweep *sweep;
    size_t param_count;
    pxg_key keys[PXG_MAX_PARAMS];
    pxg_field defaults[PXG_MAX_PARAMS];
    /* The last point's parameters, whose JSON the next point shares if it has the same. */
    pxg_field fields[PXG_MAX_PARAMS];
    json_t *params;
} expansion;

static bool report(expansion *at, const pxg_workload *workload, const char *name,
                   const pxg_error *error) {
    pxg_problems_add(&at->loader->problems, pxg_workload_place(workload, name, NULL), "%s",
                     error->message);
    return false;
}

static bool has_same_bytes(const void *a, const void *b, size_t bytes) {
    return memcmp(a, b, bytes) == 0;
}

/* Gives the workload the file's shape. A workload's own file overrides a shape from the defaults,
 * so only the first point of such an axis is kept. */
static bool take_file_shape(expansion *at, pxg_workload *workload,
                            const pxg_axis_value *const *values, size_t input) {
    const pxg_sweep *sweep = at->sweep;
    pxg_shape file = values[input]->file;
    workload->settings.shape = file;
    bool kept = true;
    for (size_t i = 0; i < sweep->axis_count && sweep->axes[i]->row <= PXG_KEY_TYPE; i++) {
        const pxg_axis *axis = sweep->axes[i];
        const pxg_key *key = &pxg_keys[axis->row];
        if (axis->inherited && !sweep->axes[input]->inherited) {
            kept = kept && values[i] == axis->values;
        } else if (!has_same_bytes((char *)&workload->settings + key->offset, &values[i]->field,
                                   key->kind->bytes)) {
            pxg_problems_add(&at->loader->problems, values[i]->node->place,
                             "%s is %s, but %s is %dx%dx%d-%s; leave %s out", key->name,
                             values[i]->node->text, values[input]->node->text, file.width,
                             file.height, file.channels, pxg_type_names[file.type], key->name);
            kept = false;
        }
    }
    return kept;
}

static bool check_shape(expansion *at, const pxg_workload *workload, bool from_file) {
    const pxg_operation *operation = &at->sweep->offer->operation;
    const pxg_shape *shape = &workload->settings.shape;
    pxg_error error;
    bool type_taken = pxg_operation_check_type(operation, shape->type, &error) == PXG_OK ||
                      report(at, workload, from_file ? "input" : "type", &error);
    bool channels_taken =
        pxg_operation_check_channels(operation, shape->channels, &error) == PXG_OK ||
        report(at, workload, from_file ? "input" : "channels", &error);
    return type_taken && channels_taken && shape->width > 0;
}

static bool set_params(expansion *at, pxg_workload *workload, pxg_field *fields) {
    bool same = at->params != NULL;
    for (size_t i = 0; i < at->param_count; i++) {
        const pxg_key *key = &at->keys[i];
        pxg_error error;
        if (pxg_param_resolve(key, workload->settings.shape, &fields[i], &error) != PXG_OK) {
            return report(at, workload, key->name, &error);
        }
        same = same && has_same_bytes(&fields[i], &at->fields[i], key->kind->bytes);
    }
    if (!same) {
        at->params = pxg_pool_json(at->loader->pool, json_object());
        for (size_t i = 0; i < at->param_count; i++) {
            const pxg_key *key = &at->keys[i];
            at->fields[i] = fields[i];
            json_object_set_new(at->params, key->name, key->kind->write(key, &fields[i]));
        }
    }
    workload->settings.params = at->params;
    return true;
}

static bool fill_point(expansion *at, pxg_workload *workload) {
    const pxg_sweep *sweep = at->sweep;
    const pxg_axis_value *values[PXG_MAX_AXES];
    pxg_sweep_values(sweep, workload->point, values);
    pxg_field fields[PXG_MAX_PARAMS];
    memcpy(fields, at->defaults, sizeof fields);
    bool from_file = false;
    for (size_t i = 0; i < sweep->axis_count; i++) {
        const pxg_axis *axis = sweep->axes[i];
        if (axis->row == PXG_KEY_PARAMS) {
            fields[axis->param] = values[i]->field;
        } else {
            pxg_settings_set(&workload->settings, &pxg_keys[axis->row], &values[i]->field);
        }
        if (axis->row == PXG_KEY_INPUT && values[i]->file.width > 0) {
            from_file = true;
            if (!take_file_shape(at, workload, values, i)) {
                return false;
            }
        }
    }
    workload->output = workload->settings.shape;
    return check_shape(at, workload, from_file) && set_params(at, workload, fields);
}

static bool read_param_defaults(expansion *at) {
    const pxg_sweep *sweep = at->sweep;
    unsigned stated = 0;
    for (size_t i = 0; i < sweep->axis_count; i++) {
        stated |= sweep->axes[i]->row == PXG_KEY_PARAMS ? PXG_BIT(sweep->axes[i]->param) : 0;
    }
    bool sound = true;
    for (size_t i = 0; i < at->param_count; i++) {
        pxg_error error;
        at->keys[i] = pxg_param_key(&sweep->offer->operation.params[i]);
        if (!(stated & PXG_BIT(i)) &&
            pxg_param_read(&at->keys[i],
                           pxg_pool_json(at->loader->pool, pxg_key_default(&at->keys[i])),
                           &at->defaults[i], &error) != PXG_OK) {
            pxg_problems_add(&at->loader->problems, sweep->place, "%s", error.message);
            sound = false;
        }
    }
    return sound;
}

/* Returns 0 past the limit. */
static size_t count_points(pxg_loader *loader, const pxg_sweep *sweep) {
    double count = 1;
    for (size_t i = 0; i < sweep->axis_count; i++) {
        count *= (double)sweep->axes[i]->count;
    }
    if (count + (double)loader->point_count > PXG_MAX_CASES) {
        pxg_problems_add(&loader->problems, sweep->place,
                         "with the %.0f combinations here, the run is over the limit of %d cases",
                         count, PXG_MAX_CASES);
        loader->point_count = PXG_MAX_CASES + 1;
        return 0;
    }
    loader->point_count += (size_t)count;
    return (size_t)count;
}

void pxg_sweep_expand(pxg_loader *loader, const pxg_sweep *sweep) {
    const pxg_operation *operation = &sweep->offer->operation;
    expansion at = {.loader = loader, .sweep = sweep, .param_count = pxg_param_count(operation)};
    size_t count = read_param_defaults(&at) ? count_points(loader, sweep) : 0;
    pxg_workload common = {.settings = *pxg_settings_default(),
                           .pack = sweep->offer->pack,
                           .input_count = operation->input_count,
                           .spec = sweep->place.file,
                           .line = sweep->place.line,
                           .column = sweep->place.column,
                           .sweep = sweep};
    common.settings.name = sweep->name;
    common.settings.operation = operation->name;
    common.settings.shape.channels = operation->usual_channels;
    common.settings.shape.type = operation->usual_type;
    pxg_suite *suite = loader->suite;
    for (; common.point < count; common.point++) {
        pxg_workload workload = common;
        if (fill_point(&at, &workload)) {
            suite->workloads = pxg_grow(suite->workloads, suite->workload_count, sizeof workload);
            suite->workloads[suite->workload_count++] = workload;
        }
    }
}
