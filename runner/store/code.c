#include "store/code.h"

#include "store/baseline.h"
#include "store/members.h"
#include "support/file.h"
#include "support/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

static char *code_path(const char *folder, const char *hash) {
    return pxg_format("%s/code/%s", folder, hash);
}

static pxg_status check_content(const char *path, const char *hash, pxg_error *error) {
    pxg_hash found;
    if (pxg_hash_file(path, &found, error) != PXG_OK) {
        return PXG_FAILED;
    }
    if (strcmp(found.text, hash) != 0) {
        return pxg_fail(error,
                        "the stored code %s does not match its hash, as when a checkout changes "
                        "its line ends; record again",
                        path);
    }
    return PXG_OK;
}

static pxg_status copy_checked(const char *source, const char *path, const char *hash,
                               pxg_error *error) {
    size_t bytes = 0;
    char *data = pxg_file_read(source, SIZE_MAX, &bytes, error);
    if (!data) {
        return PXG_FAILED;
    }
    pxg_hash found = pxg_hash_bytes(data, bytes);
    pxg_status status =
        strcmp(found.text, hash) == 0
            ? pxg_file_replace(path, data, bytes, error)
            : pxg_fail(error, "%s changed while it was being measured; record again", source);
    free(data);
    return status;
}

pxg_status pxg_code_store(const char *folder, const char *hash, const json_t *source,
                          pxg_error *error) {
    char *path = code_path(folder, hash);
    pxg_status status = check_content(path, hash, error);
    if (status != PXG_OK) {
        const json_t *text = json_object_get(source, "text");
        status =
            text ? pxg_file_replace(path, json_string_value(text), json_string_length(text), error)
                 : copy_checked(json_string_value(source), path, hash, error);
    }
    free(path);
    return status;
}

/* With `used` NULL, only leftovers go. A file that stays does no harm, so errors are ignored. */
static void sweep(const char *folder, const json_t *used) {
    DIR *listing = opendir(folder);
    if (!listing) {
        return;
    }
    for (struct dirent *file = readdir(listing); file; file = readdir(listing)) {
        const char *name = file->d_name;
        bool unused = used && pxg_spells_hash(name) && !json_object_get(used, name);
        if (unused || fnmatch(".partial-*", name, 0) == 0) {
            (void)unlinkat(dirfd(listing), name, 0);
        }
    }
    (void)closedir(listing);
}

void pxg_code_prune(const char *folder, const json_t *used) {
    char *code_folder = code_path(folder, "");
    sweep(code_folder, used);
    sweep(folder, NULL);
    free(code_folder);
}

char *pxg_baseline_code(const pxg_baseline *baseline, const char *hash, pxg_error *error) {
    if (!pxg_spells_hash(hash)) {
        pxg_error_set(error, "the baseline in %s names no stored code", baseline->folder);
        return NULL;
    }
    char *path = code_path(baseline->folder, hash);
    char *absolute = realpath(path, NULL);
    if (!absolute) {
        pxg_error_set(error, "cannot find the stored code %s: %s", path, strerror(errno));
    } else if (check_content(absolute, hash, error) != PXG_OK) {
        free(absolute);
        absolute = NULL;
    }
    free(path);
    return absolute;
}
