#include "execute/backends.h"

#include "execute/home.h"
#include "plan/selector.h"
#include "spec/problems.h"
#include "support/file.h"
#include "support/memory.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { MAX_BACKENDS = 32, MAX_REASON_BYTES = 1024 };

#define FOLDER "lib/pixelgate/backends"
#define ABSENT ".absent"

static const char *names[MAX_BACKENDS + 1];
static const char *paths[MAX_BACKENDS];
static size_t count;
static bool added[MAX_BACKENDS];

/* A name stands in selectors and ids, so it has neither dots nor capitals. */
static pxg_status enter(const char *path, bool is_added, pxg_error *error) {
    const char *file = basename(path);
    size_t length = strspn(file, "abcdefghijklmnopqrstuvwxyz0123456789_-");
    if (length == 0 || length >= PXG_WORD_BYTES || strcmp(file + length, ".so") != 0) {
        return pxg_fail(
            error,
            "%s: a plug-in's file is NAME.so, with only small letters, digits, _ and - in NAME",
            path);
    }
    char *name = pxg_format("%.*s", (int)length, file);
    int32_t known = pxg_word_find(name, names);
    /* A plug-in may stand in for a backend that was not built. */
    if (known >= 0 ? !is_added || access(paths[known], F_OK) == 0 : count == MAX_BACKENDS) {
        pxg_error_set(error, "%s: there is a backend named %s already, or there are %d", path, name,
                      MAX_BACKENDS);
        free(name);
        return PXG_FAILED;
    }
    size_t index = known >= 0 ? (size_t)known : count++;
    free((void *)names[index]);
    free((void *)paths[index]);
    names[index] = name;
    paths[index] = pxg_format("%s", path);
    added[index] = is_added;
    return PXG_OK;
}

static void enter_installed(const char *folder, const char *name, size_t length) {
    char *path = pxg_format("%s/%.*s.so", folder, (int)length, name);
    pxg_error not_a_new_backend;
    (void)enter(path, false, &not_a_new_backend);
    free(path);
}

const char *const *pxg_backend_names(void) {
    if (count > 0) {
        return names;
    }
    char *folder = pxg_home_path(FOLDER);
    for (const char *const *name = pxg_default_backends; *name; name++) {
        enter_installed(folder, *name, strlen(*name));
    }
    struct dirent **entries = NULL;
    int entry_count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < entry_count; i++) {
        const char *file = entries[i]->d_name;
        size_t length = strcspn(file, ".");
        if (strcmp(file + length, ".so") == 0 || strcmp(file + length, ABSENT) == 0) {
            enter_installed(folder, file, length);
        }
        free(entries[i]);
    }
    free((void *)entries);
    free(folder);
    return names;
}

char *pxg_backend_absence(const char *name) {
    char *folder = pxg_home_path(FOLDER);
    char *path = pxg_format("%s/%s" ABSENT, folder, name);
    size_t bytes = 0;
    pxg_error no_reason;
    char *why = pxg_file_read(path, MAX_REASON_BYTES, &bytes, &no_reason);
    char *reason = pxg_format("this Pixelgate was built without it%s%.*s", why ? ": " : "",
                              why ? (int)strcspn(why, "\n") : 0, why ? why : "");
    free(why);
    free(path);
    free(folder);
    return reason;
}

const char *pxg_backend_path(const char *name) {
    int32_t index = pxg_word_find(name, pxg_backend_names());
    return index >= 0 ? paths[index] : "";
}

pxg_status pxg_backend_add(const char *path, pxg_error *error) {
    (void)pxg_backend_names();
    char *absolute = realpath(path, NULL);
    pxg_status status =
        absolute ? enter(absolute, true, error)
                 : pxg_fail(error, "cannot find the plug-in %s: %s", path, strerror(errno));
    free(absolute);
    return status;
}

bool pxg_backend_was_added(const char *name) {
    int32_t index = pxg_word_find(name, pxg_backend_names());
    return index >= 0 && added[index];
}
