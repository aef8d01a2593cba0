#include "plan/selector.h"

#include "common/keys.h"
#include "spec/problems.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

const char *const pxg_default_backends[] = {"reference", "openmp", "opencl", NULL};
const char *const pxg_device_kinds[] = {"cpu", "gpu", "accelerator", "other", NULL};

static const char *find_kind(const char *word) {
    int32_t index = pxg_word_find(word, pxg_device_kinds);
    return index < 0 ? NULL : pxg_device_kinds[index];
}

/* The KIND of `.PLATFORM.KIND.N`, or NULL if the text has another form. */
static const char *kind_in_id(const char *text) {
    char kind[PXG_WORD_BYTES] = "";
    int end = 0;
    (void)sscanf(text, ".%*[^.].%63[^.].%*[0-9]%n", kind, &end);
    return end > 0 && !text[end] ? find_kind(kind) : NULL;
}

pxg_selector pxg_selector_parse(const char *text) {
    pxg_selector selector = {0};
    size_t length = strcspn(text, ":.");
    for (size_t i = 0; i < length && i + 1 < sizeof selector.backend; i++) {
        selector.backend[i] = (char)tolower((unsigned char)text[i]);
    }
    const char *rest = text + length;
    if (*rest == '.') {
        selector.id = text;
        selector.kind = kind_in_id(rest);
        selector.malformed = !selector.kind;
    } else if (*rest == ':') {
        rest += 1 + strspn(rest + 1, " ");
        selector.malformed = !*rest;
        selector.kind = find_kind(rest);
        selector.text = selector.kind ? NULL : rest;
        /* NVIDIA's driver has GPUs only, so a run on CPUs need not miss it. */
        if (selector.text && strcasestr(rest, "nvidia")) {
            selector.kind = find_kind("gpu");
        }
    }
    return selector;
}

bool pxg_selectors_overlap(const pxg_selector *a, const pxg_selector *b) {
    return strcmp(a->backend, b->backend) == 0 && (!a->kind || !b->kind || a->kind == b->kind) &&
           (!a->id || !b->id || strcasecmp(a->id, b->id) == 0);
}

bool pxg_selector_names(const char *selector, const char *backend) {
    return strcasecmp(pxg_selector_parse(selector).backend, backend) == 0;
}

bool pxg_selector_matches(const char *selector, const pxg_target *target) {
    pxg_selector parts = pxg_selector_parse(selector);
    const pxg_device *device = &target->device;
    if (parts.malformed || strcasecmp(parts.backend, target->backend) != 0) {
        return false;
    }
    if (parts.id) {
        return strcasecmp(parts.id, target->id) == 0;
    }
    if (parts.kind && strcasecmp(parts.kind, device->kind) != 0) {
        return false;
    }
    char platform_word[PXG_WORD_BYTES] = "";
    (void)sscanf(target->id, "%*[^.].%63[^.]", platform_word);
    return !parts.text || strcasestr(device->platform, parts.text) ||
           strcasestr(device->name, parts.text) || strcasecmp(platform_word, parts.text) == 0;
}

pxg_key_mask pxg_backend_ignores(const char *backend) {
    static const struct {
        const char *backend;
        const char *const *keys;
    } known[] = {
        {"openmp", pxg_keys_of_openmp},    {"opencl", pxg_keys_of_opencl},
        {"opencv", pxg_keys_of_cpu_peers}, {"imagemagick", pxg_keys_of_cpu_peers},
        {"vips", pxg_keys_of_cpu_peers},   {"npp", pxg_keys_of_npp},
    };
    json_t *honoured = json_array();
    for (size_t i = 0; i < PXG_COUNT(known); i++) {
        for (size_t k = 0; strcmp(backend, known[i].backend) == 0 && known[i].keys[k]; k++) {
            json_array_append_new(honoured, json_string(known[i].keys[k]));
        }
    }
    pxg_key_mask ignored = pxg_keys_ignored(honoured);
    json_decref(honoured);
    return ignored;
}

bool pxg_backend_uses_opencl(const char *backend) {
    return strcmp(backend, "opencl") == 0 || fnmatch("*_ocl", backend, 0) == 0;
}
