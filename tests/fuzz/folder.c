#include "folder.h"

#include "support/file.h"
#include "support/memory.h"

static char *folder;

static void remove_folder(void) {
    pxg_folder_remove(folder);
}

const char *fuzz_folder(void) {
    if (!folder) {
        pxg_error error;
        folder = pxg_folder_temporary(&error);
        if (!folder || atexit(remove_folder) != 0) {
            abort();
        }
    }
    return folder;
}

char *fuzz_write(const char *name, const void *data, size_t bytes) {
    char *path = pxg_format("%s/%s", fuzz_folder(), name);
    pxg_error error;
    if (pxg_file_replace(path, data, bytes, &error) != PXG_OK) {
        abort();
    }
    return path;
}

FILE *fuzz_sink(void) {
    static FILE *sink;
    sink = sink ? sink : fopen("/dev/null", "we");
    return sink;
}
