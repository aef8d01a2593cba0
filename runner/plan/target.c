#include "plan/target.h"

#include "support/memory.h"

#include <ctype.h>
#include <string.h>

enum { PLATFORM_WORD_BYTES = 24 };

/* The name's first run of letters: versions and editions come after it. */
static void name_platform(const char *platform, char word[PLATFORM_WORD_BYTES]) {
    const char *next = strcasestr(platform, "Portable Computing Language") ? "pocl" : platform;
    while (*next && !isalpha((unsigned char)*next)) {
        next++;
    }
    next = *next ? next : "unknown";
    size_t length = 0;
    for (; length + 1 < PLATFORM_WORD_BYTES && isalpha((unsigned char)next[length]); length++) {
        word[length] = (char)tolower((unsigned char)next[length]);
    }
    word[length] = '\0';
}

static void give_id(const pxg_inventory *inventory, pxg_target *target) {
    if (!*target->device.platform && strcmp(target->backend, "opencl") != 0) {
        memcpy(target->id, target->backend, sizeof target->backend);
        return;
    }
    char platform[PLATFORM_WORD_BYTES];
    name_platform(target->device.platform, platform);
    char *family = pxg_format("%s.%s.%s.", target->backend, platform, target->device.kind);
    size_t number = 0;
    for (size_t i = 0; i < inventory->target_count; i++) {
        number += strncmp(inventory->targets[i].id, family, strlen(family)) == 0;
    }
    (void)snprintf(target->id, sizeof target->id, "%s%zu", family, number);
    free(family);
}

void pxg_inventory_add(pxg_inventory *inventory, const char *backend, const pxg_device *device,
                       const char *icd, size_t index, json_t *keys) {
    pxg_target target = {.device = *device,
                         .icd = icd ? pxg_format("%s", icd) : NULL,
                         .index = index,
                         .keys = json_incref(keys)};
    (void)snprintf(target.backend, sizeof target.backend, "%s", backend);
    give_id(inventory, &target);
    inventory->targets = pxg_grow(inventory->targets, inventory->target_count, sizeof target);
    inventory->targets[inventory->target_count++] = target;
}

void pxg_inventory_clear(pxg_inventory *inventory) {
    for (size_t i = 0; i < inventory->target_count; i++) {
        free(inventory->targets[i].icd);
        json_decref(inventory->targets[i].keys);
    }
    free(inventory->targets);
    json_decref(inventory->absences);
    *inventory = (pxg_inventory){0};
}

bool pxg_target_takes(const pxg_target *target, const char *key) {
    size_t index = 0;
    const json_t *taken = NULL;
    json_array_foreach (target->keys, index, taken) {
        if (strcmp(json_string_value(taken), key) == 0) {
            return true;
        }
    }
    return false;
}
