#include "spec/golden.h"
#include "spec/label.h"
#include "spec/loader.h"
#include "spec/params.h"
#include "support/memory.h"

#include <string.h>

/* A workload as written, or the defaults. */
typedef struct {
    pxg_axis *axes[PXG_MAX_KEYS]; /* NULL for a key that is not stated */
    pxg_node *params;
    bool has_unknown_key; /* which may be the one that seems to be missing */
} entry;

/* An operation that a workload of the document names. */
typedef struct {
    const pxg_offer *offer;
    pxg_axis *default_params[PXG_MAX_PARAMS]; /* each read when first needed */
} use;

typedef struct {
    pxg_loader *loader;
    entry defaults;
    json_t *packs;   /* those named for the whole document */
    pxg_place place; /* of those */
    use *uses;
    size_t use_count;
    bool has_unknown_operation;
} document_reader;

static const char *const suite_keys[] = {"defaults", "workloads", NULL};

static void report_key(pxg_loader *loader, const pxg_node *key, const pxg_error *unknown) {
    for (size_t i = 0; i < loader->menu.count; i++) {
        if (pxg_param_find(&loader->menu.offers[i].operation, key->text, NULL) >= 0) {
            pxg_problems_add(&loader->problems, key->place,
                             "unknown key \"%s\"; a parameter is written as params: {%s: ...}",
                             key->text, key->text);
            return;
        }
    }
    pxg_problems_add(&loader->problems, key->place, "%s", unknown->message);
}

static void read_entry(pxg_loader *loader, const pxg_node *map, entry *into) {
    for (size_t i = 0; i < map->count; i++) {
        pxg_error error;
        pxg_node *value = map->items[i];
        const pxg_key *key = pxg_key_find(map->keys[i]->text, &error);
        if (!key) {
            report_key(loader, map->keys[i], &error);
            into->has_unknown_key = true;
        } else if (key == &pxg_keys[PXG_KEY_PACKS]) {
            continue; /* read beforehand, since it decides what the other keys can say */
        } else if (key != &pxg_keys[PXG_KEY_PARAMS]) {
            size_t row = (size_t)(key - pxg_keys);
            into->axes[row] = pxg_axis_read(loader, key, row, value);
        } else if (value->kind == PXG_NODE_MAP) {
            into->params = value;
        } else if (value->kind != PXG_NODE_EMPTY) {
            pxg_problems_add(&loader->problems, value->place,
                             "params takes a mapping; to sweep, write {NAME: [VALUE, ...]}");
        }
    }
}

static const pxg_offer *offer_of(const pxg_loader *loader, const pxg_axis_value *operation) {
    return &loader->menu.offers[pxg_word_find(operation->field.text, loader->menu.names)];
}

static use *note_use(document_reader *reader, const pxg_offer *offer) {
    for (size_t i = 0; i < reader->use_count; i++) {
        if (reader->uses[i].offer == offer) {
            return &reader->uses[i];
        }
    }
    reader->uses = pxg_grow(reader->uses, reader->use_count, sizeof *reader->uses);
    reader->uses[reader->use_count].offer = offer;
    return &reader->uses[reader->use_count++];
}

/* Refuses the parameters that none of the used operations has. */
static void check_param_names(pxg_loader *loader, const pxg_node *params, const use *uses,
                              size_t count) {
    for (size_t i = 0; params && i < params->count; i++) {
        const pxg_node *key = params->keys[i];
        pxg_error error = {""};
        bool known = false;
        for (size_t j = 0; !known && j < count; j++) {
            bool advised = strstr(error.message, "did you mean") != NULL;
            known =
                pxg_param_find(&uses[j].offer->operation, key->text, advised ? NULL : &error) >= 0;
        }
        if (!known && *error.message) {
            pxg_problems_add(&loader->problems, key->place, "%s", error.message);
        }
    }
}

static pxg_axis *read_param(pxg_loader *loader, const pxg_offer *offer, size_t index,
                            const pxg_node *params) {
    pxg_key key = pxg_param_key(&offer->operation.params[index]);
    pxg_node *node = pxg_node_get(params, key.name);
    pxg_axis *axis = node ? pxg_axis_read(loader, &key, PXG_KEY_PARAMS, node) : NULL;
    if (axis) {
        axis->param = index;
    }
    return axis;
}

/* Returns how many axes it wrote. */
static size_t read_params(document_reader *reader, const entry *own, const pxg_offer *offer,
                          const pxg_axis **axes) {
    pxg_loader *loader = reader->loader;
    pxg_axis **defaults = note_use(reader, offer)->default_params;
    size_t count = 0;
    for (size_t i = 0; i < pxg_param_count(&offer->operation); i++) {
        const pxg_axis *axis = read_param(loader, offer, i, own->params);
        if (!axis && !defaults[i]) {
            defaults[i] = read_param(loader, offer, i, reader->defaults.params);
        }
        axis = axis ? axis : defaults[i];
        if (axis) {
            axes[count++] = axis;
        }
    }
    return count;
}

static void add_sweep(document_reader *reader, const entry *own, const pxg_offer *offer,
                      const char *operation_label, pxg_place place) {
    pxg_loader *loader = reader->loader;
    const pxg_axis *axes[PXG_MAX_AXES];
    size_t count = 0;
    for (size_t row = PXG_KEY_OPERATION + 1; row < pxg_key_count; row++) {
        if (row == PXG_KEY_PARAMS) {
            count += read_params(reader, own, offer, axes + count);
        } else if (own->axes[row] &&
                   (own->axes[row]->count > 0 || pxg_keys[row].group == PXG_KEYS_DATA)) {
            axes[count++] = own->axes[row];
        }
    }
    pxg_sweep *sweep = pxg_pool_alloc(loader->pool, 1, sizeof *sweep);
    const pxg_axis *name = own->axes[PXG_KEY_NAME];
    bool named = name && name->count > 0;
    *sweep = (pxg_sweep){.offer = offer,
                         .name = named ? name->values->field.text : offer->operation.name,
                         .operation_label = named ? operation_label : "",
                         .place = place,
                         .axes = pxg_pool_alloc(loader->pool, count, sizeof(pxg_axis *)),
                         .axis_count = count};
    sweep->name_label = pxg_label_name(loader->pool, sweep->name);
    for (size_t i = 0; i < count; i++) {
        if (axes[i]->count == 0) {
            return;
        }
        sweep->axes[i] = axes[i];
    }
    pxg_sweep_expand(loader, sweep);
}

static bool lacks_size(const entry *own) {
    const pxg_axis *input = own->axes[PXG_KEY_INPUT];
    bool has_pattern = !input;
    for (size_t i = 0; input && !own->axes[PXG_KEY_SIZE] && i < input->count; i++) {
        has_pattern = has_pattern || input->values[i].file.width == 0;
    }
    return has_pattern && !own->axes[PXG_KEY_SIZE];
}

static void check_required(pxg_loader *loader, const entry *own, pxg_place place) {
    if (!own->axes[PXG_KEY_OPERATION] && !own->axes[PXG_KEY_STEPS] && !own->axes[PXG_KEY_GOLDEN]) {
        pxg_problems_add(&loader->problems, place,
                         "the workload has no operation; `pixelgate operations` lists them");
    }
    if (lacks_size(own)) {
        pxg_problems_add(&loader->problems, place,
                         "the workload has no size; give one, such as 1920x1080, or an input file");
    }
}

/* Puts the document's packs in force, with those of `own`, which may be NULL. */
static bool use_packs(document_reader *reader, pxg_node *own) {
    json_t *paths = own ? json_copy(reader->packs) : json_incref(reader->packs);
    bool usable = pxg_packs_read(reader->loader, own, paths) &&
                  pxg_packs_use(reader->loader, paths, own ? own->place : reader->place);
    json_decref(paths);
    reader->has_unknown_operation = reader->has_unknown_operation || !usable;
    return usable;
}

static void add_golden_sweep(document_reader *reader, const entry *own, pxg_place place) {
    pxg_loader *loader = reader->loader;
    pxg_offer *offer = pxg_pool_alloc(loader->pool, 1, sizeof *offer);
    offer->operation = *pxg_golden_pack.operations[0];
    offer->pack = pxg_pool_text(loader->pool, loader->catalog->packs[0]);
    if (own->params && own->params->count > 0) {
        pxg_problems_add(&loader->problems, own->params->place,
                         "params are an operation's; without one, write numbers in args");
    }
    add_sweep(reader, own, offer, "", place);
}

/* Of `operation` and `steps`, the workload's own sets aside the one from the defaults. */
static void choose_work(entry *own) {
    pxg_axis **operation = &own->axes[PXG_KEY_OPERATION];
    pxg_axis **steps = &own->axes[PXG_KEY_STEPS];
    if (*operation && *steps && (*operation)->inherited != (*steps)->inherited) {
        *((*steps)->inherited ? steps : operation) = NULL;
    }
}

/* Each pipeline is a sweep of its own, since the first step decides what the input can be. */
static void add_pipeline_sweeps(document_reader *reader, entry *own, pxg_place place) {
    pxg_loader *loader = reader->loader;
    if (own->axes[PXG_KEY_OPERATION] || (own->params && own->params->count > 0)) {
        pxg_problems_add(&loader->problems, place,
                         "with steps, `operation` and `params` belong in each step");
        return;
    }
    const pxg_axis *all = own->axes[PXG_KEY_STEPS];
    for (size_t i = 0; i < all->count && loader->point_count <= PXG_MAX_CASES; i++) {
        pxg_axis *one = pxg_pool_alloc(loader->pool, 1, sizeof *one);
        *one = (pxg_axis){.row = all->row, .values = &all->values[i], .count = 1};
        own->axes[PXG_KEY_STEPS] = one;
        add_sweep(reader, own, pxg_steps_offer(loader, one->values->field.json), "", place);
    }
}

static void read_workload(document_reader *reader, const pxg_node *node) {
    pxg_loader *loader = reader->loader;
    if (node->kind != PXG_NODE_MAP) {
        pxg_problems_add(&loader->problems, node->place,
                         "a workload is a mapping, such as {operation: copy, size: 640x480}%s",
                         strchr(node->text, ':') ? "; put a space after each colon" : "");
        return;
    }
    if (!use_packs(reader, pxg_node_get(node, "packs"))) {
        return;
    }
    entry own = reader->defaults;
    own.params = NULL;
    read_entry(loader, node, &own);
    if (!own.has_unknown_key) {
        check_required(loader, &own, node->place);
    }
    choose_work(&own);
    if (own.axes[PXG_KEY_STEPS]) {
        add_pipeline_sweeps(reader, &own, node->place);
        return;
    }
    const pxg_axis *operations = own.axes[PXG_KEY_OPERATION];
    if (!operations && own.axes[PXG_KEY_GOLDEN]) {
        add_golden_sweep(reader, &own, node->place);
        return;
    }
    if (!operations || operations->count == 0) {
        reader->has_unknown_operation = true;
        return;
    }
    use *uses = pxg_pool_alloc(loader->pool, operations->count, sizeof *uses);
    size_t count = 0;
    for (; count < operations->count && loader->point_count <= PXG_MAX_CASES; count++) {
        uses[count].offer = offer_of(loader, &operations->values[count]);
        add_sweep(reader, &own, uses[count].offer, operations->values[count].label, node->place);
    }
    check_param_names(loader, own.params, uses, count);
}

static size_t read_workloads(document_reader *reader, const pxg_node *node) {
    if (!node || node->kind == PXG_NODE_EMPTY) {
        return 0;
    }
    if (node->kind != PXG_NODE_LIST) {
        read_workload(reader, node);
        return 1;
    }
    for (size_t i = 0; i < node->count && !pxg_problems_full(&reader->loader->problems); i++) {
        read_workload(reader, node->items[i]);
    }
    return node->count;
}

static void read_defaults(document_reader *reader, const pxg_node *node) {
    if (node && node->kind == PXG_NODE_MAP) {
        read_entry(reader->loader, node, &reader->defaults);
    } else if (node && node->kind != PXG_NODE_EMPTY) {
        pxg_problems_add(&reader->loader->problems, node->place,
                         "defaults takes a mapping, such as {warmup: 3}");
    }
    for (size_t row = 0; row < pxg_key_count; row++) {
        if (reader->defaults.axes[row]) {
            reader->defaults.axes[row]->inherited = true;
        }
    }
}

/* The document's packs stand beside `workloads`, in `defaults`, or both. */
static bool read_shared_packs(document_reader *reader, const pxg_node *map) {
    pxg_node *lists[] = {pxg_node_get(map, "packs"),
                         pxg_node_get(pxg_node_get(map, "defaults"), "packs")};
    bool found = true;
    for (size_t i = 0; i < PXG_COUNT(lists); i++) {
        found = pxg_packs_read(reader->loader, lists[i], reader->packs) && found;
        reader->place = lists[i] ? lists[i]->place : reader->place;
    }
    return found && use_packs(reader, NULL);
}

static void read_suite(document_reader *reader, const pxg_node *map) {
    pxg_loader *loader = reader->loader;
    if (!read_shared_packs(reader, map)) {
        return;
    }
    bool keys_known = true;
    for (size_t i = 0; i < map->count; i++) {
        const pxg_node *key = map->keys[i];
        pxg_error error;
        bool holds_anchors = *key->text == '.' || strncasecmp(key->text, "x-", 2) == 0;
        if (holds_anchors || strcasecmp(key->text, "packs") == 0 ||
            pxg_word_find(key->text, suite_keys) >= 0) {
            continue;
        }
        if (pxg_key_find(key->text, &error)) {
            pxg_error_set(&error, "\"%s\" belongs in defaults or in a workload", key->text);
        } else {
            pxg_word_refuse("key", key->text, suite_keys, &error);
        }
        pxg_problems_add(&loader->problems, key->place, "%s", error.message);
        keys_known = false;
    }
    reader->defaults.has_unknown_key = !keys_known;
    read_defaults(reader, pxg_node_get(map, "defaults"));
    size_t count = read_workloads(reader, pxg_node_get(map, "workloads"));
    if (count == 0 && keys_known) {
        pxg_problems_add(&loader->problems, map->place,
                         "no workloads; defaults apply to the workloads of the same document");
    }
    if (!reader->has_unknown_operation && loader->point_count <= PXG_MAX_CASES) {
        check_param_names(loader, reader->defaults.params, reader->uses, reader->use_count);
    }
}

/* Also when the suite's keys are misspelt, so that the advice names them. */
static bool is_suite(const pxg_node *node) {
    for (size_t i = 0; node->kind == PXG_NODE_MAP && i < node->count; i++) {
        const char *key = node->keys[i]->text;
        if (pxg_word_find(key, suite_keys) >= 0 ||
            (!pxg_node_get(node, "operation") && pxg_word_nearest(key, suite_keys))) {
            return true;
        }
    }
    return false;
}

bool pxg_entries_read(pxg_loader *loader, const pxg_node *document) {
    document_reader reader = {.loader = loader, .packs = json_array(), .place = document->place};
    bool has_content = true;
    if (is_suite(document)) {
        read_suite(&reader, document);
    } else {
        has_content = read_workloads(&reader, document) > 0;
    }
    free(reader.uses);
    json_decref(reader.packs);
    return has_content;
}
