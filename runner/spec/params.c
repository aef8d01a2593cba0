#include "spec/params.h"

#include "spec/catalog.h"
#include "spec/keys.h"
#include "spec/problems.h"
#include "support/memory.h"

#include <math.h>
#include <string.h>

size_t pxg_param_count(const pxg_operation *operation) {
    size_t count = 0;
    while (count < PXG_MAX_PARAMS && operation->params[count].name) {
        count++;
    }
    return count;
}

int32_t pxg_param_find(const pxg_operation *operation, const char *name, pxg_error *error) {
    const char *names[PXG_MAX_PARAMS + 1] = {0};
    for (size_t i = 0; i < PXG_MAX_PARAMS; i++) {
        names[i] = operation->params[i].name;
    }
    int32_t index = pxg_word_find(name, names);
    if (index < 0 && error) {
        char *what = pxg_format("%s parameter", operation->name);
        pxg_word_refuse(what, name, names, error);
        free(what);
    }
    return index;
}

pxg_key pxg_param_key(const pxg_param *param) {
    static const pxg_kind *const kinds[] = {
        [PXG_PARAM_INTEGER] = &pxg_kind_integer, [PXG_PARAM_REAL] = &pxg_kind_real,
        [PXG_PARAM_CHOICE] = &pxg_kind_choice,   [PXG_PARAM_SIZE] = &pxg_kind_extent,
        [PXG_PARAM_LIST] = &pxg_kind_list,       [PXG_PARAM_MATRIX] = &pxg_kind_matrix,
    };
    return (pxg_key){.name = param->name,
                     .help = param->help,
                     .kind = kinds[param->kind],
                     .group = PXG_KEYS_DATA,
                     .id = PXG_ID_STATED,
                     .default_text = param->default_text,
                     .minimum = param->minimum,
                     .maximum = param->maximum,
                     .choices = param->choices};
}

pxg_status pxg_param_read(const pxg_key *key, json_t *value, pxg_field *field, pxg_error *error) {
    return value ? pxg_field_parse(key, value, field, error)
                 : pxg_fail(error, "the parameter %s has no default; give it in params", key->name);
}

pxg_status pxg_param_resolve(const pxg_key *key, pxg_shape input, pxg_field *field,
                             pxg_error *error) {
    pxg_extent *extent = &field->extent;
    if (key->kind != &pxg_kind_extent || extent->percent == 0) {
        return PXG_OK;
    }
    double width = fmax(1, round(input.width * extent->percent / 100));
    double height = fmax(1, round(input.height * extent->percent / 100));
    if (fmax(width, height) > INT32_MAX) {
        return pxg_fail(error, "%s: %g%% gives a side over the limit of %d", key->name,
                        extent->percent, INT32_MAX);
    }
    *extent = (pxg_extent){.size = {(int32_t)width, (int32_t)height}};
    return PXG_OK;
}

char *pxg_operation_types(const pxg_operation *operation) {
    char *text = pxg_format("%s", "");
    for (size_t type = 0; type < PXG_TYPE_COUNT; type++) {
        if (operation->types & PXG_BIT(type)) {
            pxg_append(&text, "%s%s", *text ? ", " : "", pxg_type_names[type]);
        }
    }
    return text;
}

char *pxg_operation_channels(const pxg_operation *operation) {
    char *text = pxg_format("%s", "");
    for (int channels = 1; channels <= PXG_MAX_CHANNELS; channels++) {
        if (operation->channels & PXG_BIT(channels)) {
            pxg_append(&text, "%s%d", *text ? ", " : "", channels);
        }
    }
    return text;
}

pxg_status pxg_operation_check_type(const pxg_operation *operation, pxg_type type,
                                    pxg_error *error) {
    if (operation->types & PXG_BIT(type)) {
        return PXG_OK;
    }
    char *taken = pxg_operation_types(operation);
    pxg_error_set(error, "%s does not take the type %s, only %s", operation->name,
                  pxg_type_names[type], taken);
    free(taken);
    return PXG_FAILED;
}

pxg_status pxg_operation_check_channels(const pxg_operation *operation, int32_t channels,
                                        pxg_error *error) {
    if (operation->channels & PXG_BIT(channels)) {
        return PXG_OK;
    }
    char *taken = pxg_operation_channels(operation);
    pxg_error_set(error, "%s does not take a channel count of %d, only %s", operation->name,
                  channels, taken);
    free(taken);
    return PXG_FAILED;
}

static pxg_status read_param(const pxg_operation *operation, size_t index, json_t *given,
                             pxg_problem *problem, pxg_error *error) {
    const pxg_param *param = &operation->params[index];
    pxg_value *value = &problem->params[index];
    pxg_key key = pxg_param_key(param);
    pxg_field field;
    if (pxg_param_read(&key, given, &field, error) != PXG_OK ||
        pxg_param_resolve(&key, problem->input, &field, error) != PXG_OK) {
        return PXG_FAILED;
    }
    switch (param->kind) {
    case PXG_PARAM_INTEGER:
        value->number = (double)field.integer;
        break;
    case PXG_PARAM_REAL:
        value->number = field.real;
        break;
    case PXG_PARAM_CHOICE:
        value->choice = field.count;
        break;
    case PXG_PARAM_LIST:
    case PXG_PARAM_MATRIX:
        return pxg_numbers_store(&key, &field, problem, index, error);
    case PXG_PARAM_SIZE:
        value->width = field.extent.size[0];
        value->height = field.extent.size[1];
        break;
    }
    return PXG_OK;
}

static pxg_status read_params(const pxg_operation *operation, json_t *params, pxg_problem *problem,
                              pxg_error *error) {
    json_t *stated[PXG_MAX_PARAMS] = {0};
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (params, name, value) {
        int32_t index = pxg_param_find(operation, name, error);
        if (index < 0) {
            return PXG_FAILED;
        }
        stated[index] = value;
    }
    pxg_status status = PXG_OK;
    for (size_t i = 0; status == PXG_OK && i < pxg_param_count(operation); i++) {
        pxg_key key = pxg_param_key(&operation->params[i]);
        json_t *given = stated[i] ? json_incref(stated[i]) : pxg_key_default(&key);
        status = read_param(operation, i, given, problem, error);
        json_decref(given);
    }
    return status;
}

pxg_status pxg_problem_read(const pxg_pack *pack, const pxg_settings *settings,
                            const pxg_operation **operation, pxg_problem *problem,
                            pxg_error *error) {
    const char *name = settings->operation ? settings->operation : "";
    const pxg_operation *const *found = pack->operations;
    while (*found && strcmp((*found)->name, name) != 0) {
        found++;
    }
    *operation = *found;
    if (!*found) {
        return pxg_fail(error, "the pack has no operation \"%s\"", name);
    }
    memset(problem, 0, sizeof *problem);
    problem->input = settings->shape;
    if (pxg_operation_check_type(*found, settings->shape.type, error) != PXG_OK ||
        pxg_operation_check_channels(*found, settings->shape.channels, error) != PXG_OK) {
        return PXG_FAILED;
    }
    return read_params(*found, settings->params, problem, error);
}
