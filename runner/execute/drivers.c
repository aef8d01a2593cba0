#include "execute/drivers.h"

#include "execute/scratch.h"
#include "support/file.h"
#include "support/hash.h"
#include "support/json.h"
#include "support/memory.h"

#include <ctype.h>
#include <dirent.h>
#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

enum { MAX_ICD_BYTES = 4096 };

static const char *variable(const json_t *overrides, const char *name) {
    const char *value =
        json_object_get(overrides, name) ? pxg_json_text(overrides, name) : getenv(name);
    return value && *value ? value : NULL;
}

static bool is_icd(const char *name) {
    return fnmatch("*.icd", name, 0) == 0;
}

static int is_icd_entry(const struct dirent *entry) {
    return is_icd(entry->d_name);
}

static json_t *append(json_t *drivers, const char *source, const char *key, const char *value) {
    json_t *driver =
        json_pack("{s:o, s:o}", "source", pxg_json_string(source), key, pxg_json_string(value));
    json_array_append_new(drivers, driver);
    return driver;
}

pxg_status pxg_drivers_add(json_t *drivers, const char *path, pxg_error *error) {
    if (!is_icd(path)) {
        append(drivers, path, "library", path);
        return PXG_OK;
    }
    size_t bytes = 0;
    char *text = pxg_file_read(path, MAX_ICD_BYTES, &bytes, error);
    if (!text) {
        return PXG_FAILED;
    }
    char *library = text + pxg_text_mark_bytes(text);
    library += strspn(library, " \t\r\n");
    size_t length = strcspn(library, "\r\n");
    while (length > 0 && isspace((unsigned char)library[length - 1])) {
        length--;
    }
    bool tidy = library == text && !library[length + strspn(library + length, "\n")];
    library[length] = '\0';
    if (length > 0) {
        json_object_set_new(append(drivers, path, "library", library), "untidy",
                            json_boolean(!tidy));
    }
    free(text);
    return length > 0
               ? PXG_OK
               : pxg_fail(error, "%s names no library; reinstall its driver, or remove it", path);
}

static void add_or_explain(json_t *drivers, const char *path) {
    pxg_error error;
    if (pxg_drivers_add(drivers, path, &error) != PXG_OK) {
        append(drivers, path, "problem", error.message);
    }
}

/* False when `folder` is none. */
static bool add_folder(json_t *drivers, const char *folder) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_icd_entry, alphasort);
    for (int i = 0; i < count; i++) {
        char *path = pxg_format("%s/%s", folder, entries[i]->d_name);
        add_or_explain(drivers, path);
        free(path);
        free(entries[i]);
    }
    free((void *)entries);
    return count >= 0;
}

json_t *pxg_drivers_registered(const json_t *overrides) {
    json_t *drivers = json_array();
    const char *listed = variable(overrides, "OCL_ICD_FILENAMES");
    char *libraries = pxg_format("%s", listed ? listed : "");
    char *rest = NULL;
    for (char *library = strtok_r(libraries, ":", &rest); library;
         library = strtok_r(NULL, ":", &rest)) {
        add_or_explain(drivers, library);
    }
    free(libraries);

    const char *folder = variable(overrides, "OPENCL_VENDOR_PATH");
    folder = folder ? folder : "/etc/OpenCL/vendors";
    const char *chosen = variable(overrides, "OCL_ICD_VENDORS");
    if (!add_folder(drivers, chosen ? chosen : folder) && chosen) {
        char *in_folder = pxg_format("%s/%s", folder, chosen);
        add_or_explain(drivers, access(in_folder, F_OK) == 0 ? in_folder : chosen);
        free(in_folder);
    }
    return drivers;
}

pxg_status pxg_driver_isolate(const char *library, json_t *environment, pxg_error *error) {
    const char *scratch = pxg_scratch_folder(error);
    if (!scratch) {
        return PXG_FAILED;
    }
    char *folder = pxg_format("%s/%s/", scratch, pxg_hash_bytes(library, strlen(library)).text);
    char *path = pxg_format("%sdriver.icd", folder);
    char *line = pxg_format("%s\n", library);
    pxg_status status =
        access(path, F_OK) == 0 ? PXG_OK : pxg_file_replace(path, line, strlen(line), error);
    json_object_set_new(environment, "OCL_ICD_VENDORS", pxg_json_string(folder));
    json_object_set_new(environment, "OCL_ICD_FILENAMES", json_null());
    free(line);
    free(path);
    free(folder);
    return status;
}
