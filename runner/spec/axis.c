#include "image/image.h"
#include "kernel/description.h"
#include "spec/label.h"
#include "spec/loader.h"
#include "support/file.h"
#include "support/memory.h"

#include <errno.h>
#include <string.h>

typedef struct {
    pxg_loader *loader;
    const pxg_node *node;
} value_source;

static void report_part(void *context, const json_t *part, const char *cause) {
    const value_source *source = context;
    pxg_problems_add(&source->loader->problems, pxg_node_place(source->node, part), "%s%s", cause,
                     strstr(source->node->text, ", ") ? " (a list needs its [brackets])" : "");
}

static pxg_status probe(pxg_loader *loader, const char *path, pxg_shape *shape, pxg_error *error) {
    json_t *known = json_object_get(loader->probes, path);
    if (!known) {
        known = pxg_image_probe(path, true, shape, error) == PXG_OK ? pxg_item_shape(*shape)
                                                                    : pxg_item_refusal(error);
        if (json_object_set_new(loader->probes, path, known) != 0) {
            return pxg_fail(error, "the path %s is not UTF-8; rename it", path);
        }
    }
    return pxg_item_read(known, shape, error);
}

static pxg_status refuse_file(const pxg_key *key, const char *text, const char *path,
                              pxg_error *error) {
    if (errno != ENOENT || key != &pxg_keys[PXG_KEY_INPUT] || strpbrk(text, "./")) {
        return pxg_fail(error, "cannot read the %s %s: %s", key->name, path, strerror(errno));
    }
    return pxg_word_refuse("input pattern or file", text, pxg_pattern_names, error);
}

/* Finds a file relative to the spec, and makes the value its absolute path. */
static pxg_status find_file(pxg_loader *loader, const pxg_key *key, pxg_axis_value *value,
                            pxg_error *error) {
    const char *text = value->node->text;
    char *folder = pxg_path_folder(value->node->place.file);
    char *path = pxg_path_in(folder, text);
    char *absolute = realpath(path, NULL);
    pxg_status status = absolute ? probe(loader, absolute, &value->file, error)
                                 : refuse_file(key, text, path, error);
    if (status == PXG_OK) {
        value->field.text = pxg_pool_text(loader->pool, absolute);
    }
    free(absolute);
    free(path);
    free(folder);
    return status;
}

/* Also gives the text that names the input in ids, which is as the spec has it. */
static pxg_status find_input(pxg_loader *loader, pxg_axis_value *value, pxg_field *named,
                             pxg_error *error) {
    int32_t pattern = pxg_word_find(named->text, pxg_pattern_names);
    if (pattern >= 0) {
        value->field.text = named->text = pxg_pattern_names[pattern];
        return PXG_OK;
    }
    if (strncmp(named->text, "./", 2) == 0 &&
        pxg_word_find(named->text + 2, pxg_pattern_names) < 0) {
        named->text += 2;
    }
    return find_file(loader, &pxg_keys[PXG_KEY_INPUT], value, error);
}

static pxg_status find_operation(const pxg_menu *menu, pxg_field *field, pxg_error *error) {
    int32_t index = pxg_word_find(field->text, menu->names);
    if (index < 0) {
        return pxg_word_refuse("operation", field->text, menu->names, error);
    }
    field->text = menu->names[index];
    return PXG_OK;
}

static void check_backends(value_source *source, const json_t *selectors) {
    const char *const *known = source->loader->catalog->backends;
    for (size_t i = 0; known && i < json_array_size(selectors); i++) {
        const json_t *selector = json_array_get(selectors, i);
        pxg_error error;
        if (pxg_backend_check(json_string_value(selector), known, &error) != PXG_OK) {
            report_part(source, selector, error.message);
        }
    }
}

/* Also gives what names the kernel in ids. */
static bool check_kernel(value_source *source, pxg_field *named) {
    const json_t *culprit = NULL;
    pxg_error error;
    if (pxg_kernel_check(named->json, &culprit, &error) != PXG_OK) {
        report_part(source, culprit, error.message);
        return false;
    }
    named->json = pxg_pool_json(source->loader->pool, pxg_kernel_title(named->json));
    return true;
}

static bool read_value(pxg_loader *loader, const pxg_key *key, pxg_node *node, bool labelled,
                       pxg_axis_value *value) {
    json_t *json = pxg_node_json(node, loader->pool);
    if (key->kind->is_list && (node->kind == PXG_NODE_TEXT || node->kind == PXG_NODE_MAP)) {
        json = pxg_pool_json(loader->pool, json_pack("[O]", json));
    }
    *value = (pxg_axis_value){.node = node, .label = ""};
    value_source source = {loader, node};
    if (!pxg_field_read(key, json, &value->field, &(pxg_listener){report_part, &source})) {
        return false;
    }
    pxg_error error;
    pxg_status status = PXG_OK;
    if (key == &pxg_keys[PXG_KEY_OPERATION]) {
        status = find_operation(&loader->menu, &value->field, &error);
    }
    if (key == &pxg_keys[PXG_KEY_BACKENDS]) {
        check_backends(&source, json);
    }
    pxg_field named = value->field;
    if (key == &pxg_keys[PXG_KEY_INPUT]) {
        status = find_input(loader, value, &named, &error);
    }
    if (key == &pxg_keys[PXG_KEY_GOLDEN]) {
        status = find_file(loader, key, value, &error);
    }
    if (key == &pxg_keys[PXG_KEY_STEPS] &&
        !pxg_steps_read(loader, &value->field, &named, &(pxg_listener){report_part, &source})) {
        return false;
    }
    if (key->kind == &pxg_kind_kernel && named.json && !check_kernel(&source, &named)) {
        return false;
    }
    if (status != PXG_OK) {
        pxg_problems_add(&loader->problems, node->place, "%s", error.message);
    } else if (labelled) {
        value->label = pxg_label_value(loader->pool, key, &named);
    }
    return status == PXG_OK;
}

/* The list of values to sweep, or NULL if `node` is one value. */
static pxg_node *find_sweep(const pxg_key *key, pxg_node *node) {
    pxg_node *inner = node->count == 1 ? pxg_node_get(node, "sweep") : NULL;
    if (inner) {
        return inner;
    }
    return node->kind == PXG_NODE_LIST && !key->kind->is_list ? node : NULL;
}

static void read_sweep(pxg_loader *loader, const pxg_key *key, const pxg_node *list,
                       pxg_axis *axis) {
    json_t *seen = json_object();
    for (size_t i = 0; i < list->count && !pxg_problems_full(&loader->problems); i++) {
        pxg_axis_value *value = &axis->values[axis->count];
        if (!read_value(loader, key, list->items[i], true, value)) {
            continue;
        }
        const json_t *earlier = json_object_get(seen, value->label);
        if (earlier) {
            pxg_place first = axis->values[json_integer_value(earlier)].node->place;
            pxg_problems_add(&loader->problems, value->node->place,
                             "the sweep repeats %s from %s:%u:%u, so two cases would have one id%s",
                             value->label + 1, first.file, first.line, first.column,
                             key->kind == &pxg_kind_kernel ? "; give each kernel a name" : "");
            continue;
        }
        json_object_set_new(seen, value->label, json_integer((json_int_t)axis->count++));
        value->label = key->id == PXG_ID_NEVER ? "" : value->label;
    }
    json_decref(seen);
}

pxg_axis *pxg_axis_read(pxg_loader *loader, const pxg_key *key, size_t row, pxg_node *node) {
    const pxg_node *list = row == PXG_KEY_NAME ? NULL : find_sweep(key, node);
    pxg_axis *axis = pxg_pool_alloc(loader->pool, 1, sizeof *axis);
    axis->row = row;
    if (list && list->count > PXG_MAX_CASES) {
        pxg_problems_add(&loader->problems, list->place,
                         "this sweep of %s is over the limit of %d cases", key->name,
                         PXG_MAX_CASES);
        return axis;
    }
    axis->values = pxg_pool_alloc(loader->pool, list ? list->count : 1, sizeof *axis->values);
    if (!list) {
        axis->count = read_value(loader, key, node, key->id == PXG_ID_STATED, axis->values);
    } else if (list->kind != PXG_NODE_LIST || list->count == 0) {
        pxg_problems_add(&loader->problems, list->place,
                         "a sweep of %s needs a list of at least one value", key->name);
    } else {
        read_sweep(loader, key, list, axis);
    }
    return axis;
}
