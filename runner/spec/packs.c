/* The `packs` key: which operations a workload can name. */
#include "spec/loader.h"
#include "support/file.h"
#include "support/json.h"
#include "support/memory.h"

#include <errno.h>
#include <string.h>

/* Each list of packs is asked once, however many workloads name it. */
struct pxg_known_menu {
    json_t *paths;
    pxg_menu menu;
    const char *refusal; /* NULL when `menu` holds */
    struct pxg_known_menu *next;
};

static bool read_path(pxg_loader *loader, const pxg_node *node, json_t *paths) {
    if (node->kind != PXG_NODE_TEXT) {
        pxg_problems_add(&loader->problems, node->place,
                         "packs takes a list of files, and cannot be swept");
        return false;
    }
    char *folder = pxg_path_folder(node->place.file);
    char *path = pxg_path_in(folder, node->text);
    char *absolute = realpath(path, NULL);
    bool found = absolute != NULL;
    if (found) {
        json_array_append_new(paths, pxg_json_string(absolute));
    } else {
        pxg_problems_add(&loader->problems, node->place,
                         "cannot find the pack %s: %s; is it built?", path, strerror(errno));
    }
    free(absolute);
    free(path);
    free(folder);
    return found;
}

bool pxg_packs_read(pxg_loader *loader, pxg_node *node, json_t *paths) {
    if (!node || node->kind != PXG_NODE_LIST) {
        return !node || read_path(loader, node, paths);
    }
    bool found = true;
    for (size_t i = 0; i < node->count; i++) {
        found = read_path(loader, node->items[i], paths) && found;
    }
    return found;
}

/* A spec's packs replace the built-in operations, and the command line's replace both. */
static void read_menu(pxg_loader *loader, struct pxg_known_menu *known) {
    pxg_catalog catalog = *loader->catalog;
    size_t own = json_array_size(known->paths);
    const char **packs = pxg_pool_alloc(loader->pool, catalog.pack_count + own, sizeof *packs);
    for (size_t i = 0; i < catalog.pack_count; i++) {
        packs[i == 0 ? 0 : own + i] = catalog.packs[i];
    }
    for (size_t i = 0; i < own; i++) {
        packs[1 + i] = json_string_value(json_array_get(known->paths, i));
    }
    catalog.packs = packs;
    catalog.pack_count += own;
    pxg_error error;
    if (pxg_menu_read(&catalog, loader->pool, &known->menu, &error) != PXG_OK) {
        known->refusal = pxg_pool_text(loader->pool, error.message);
        return;
    }
    for (size_t i = 0; i < catalog.pack_count; i++) {
        json_object_set_new_nocheck(loader->packs, packs[i], json_true());
    }
}

bool pxg_packs_use(pxg_loader *loader, json_t *paths, pxg_place place) {
    struct pxg_known_menu *known = loader->menus;
    while (known && !json_equal(known->paths, paths)) {
        known = known->next;
    }
    if (!known) {
        known = pxg_pool_alloc(loader->pool, 1, sizeof *known);
        known->paths = pxg_pool_json(loader->pool, json_copy(paths));
        known->next = loader->menus;
        loader->menus = known;
        read_menu(loader, known);
    }
    if (known->refusal) {
        pxg_problems_add(&loader->problems, place, "%s", known->refusal);
        return false;
    }
    loader->menu = known->menu;
    return true;
}
