#include "support/file.h"

#include "support/hash.h"
#include "support/memory.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *pxg_file_read(const char *path, size_t limit_bytes, size_t *bytes, pxg_error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        pxg_error_set(error, "cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    char *data = NULL;
    FILE *copy = open_memstream(&data, bytes);
    char block[1 << 16];
    struct stat facts;
    bool too_large = fstat(fileno(file), &facts) == 0 && (uintmax_t)facts.st_size > limit_bytes;
    size_t total = too_large ? SIZE_MAX : 0;
    bool copied = copy != NULL;
    while (copied && total <= limit_bytes && !feof(file)) {
        size_t count = fread(block, 1, sizeof block, file);
        copied = !ferror(file) && fwrite(block, 1, count, copy) == count;
        total += count;
    }
    if (!copied) {
        pxg_error_set(error, "cannot read %s: %s", path, strerror(errno));
    } else if (total > limit_bytes) {
        pxg_error_set(error, "%s is larger than the limit of %zu bytes", path, limit_bytes);
    }
    (void)fclose(file);
    if (copy) {
        (void)fclose(copy);
    }
    if (!copied || total > limit_bytes) {
        free(data);
        return NULL;
    }
    return data;
}

size_t pxg_text_mark_bytes(const char *text) {
    static const char mark[] = "\xEF\xBB\xBF";
    return strncmp(text, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
}

pxg_status pxg_replacement_begin(pxg_replacement *file, const char *path, pxg_error *error) {
    char *folder = pxg_path_folder(path);
    *file = (pxg_replacement){.path = path,
                              .partial = pxg_format("%s/.partial-%ld", folder, (long)getpid())};
    pxg_status status = pxg_folder_make(folder, error);
    free(folder);
    (void)unlink(file->partial);
    if (status == PXG_OK && (file->stream = fopen(file->partial, "wbxe")) == NULL) {
        status = pxg_fail(error, "cannot write %s: %s", path, strerror(errno));
    }
    if (status != PXG_OK) {
        free(file->partial);
    }
    return status;
}

pxg_status pxg_replacement_end(pxg_replacement *file, pxg_error *error) {
    FILE *stream = file->stream;
    bool written = fflush(stream) == 0 && !ferror(stream) && fsync(fileno(stream)) == 0;
    pxg_status status = PXG_OK;
    if (fclose(stream) != 0 || !written || rename(file->partial, file->path) != 0) {
        status = pxg_fail(error, "cannot write %s: %s", file->path, strerror(errno));
        (void)unlink(file->partial);
    }
    free(file->partial);
    return status;
}

pxg_status pxg_file_replace(const char *path, const void *data, size_t bytes, pxg_error *error) {
    pxg_replacement file;
    if (pxg_replacement_begin(&file, path, error) != PXG_OK) {
        return PXG_FAILED;
    }
    (void)fwrite(data, 1, bytes, file.stream);
    return pxg_replacement_end(&file, error);
}

pxg_status pxg_folder_make(const char *path, pxg_error *error) {
    char *prefix = pxg_format("%s/", path);
    pxg_status status = PXG_OK;
    for (char *slash = strchr(prefix + 1, '/'); slash && status == PXG_OK;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        struct stat facts;
        if (mkdir(prefix, 0777) != 0 && errno != EEXIST) {
            status = pxg_fail(error, "cannot make the folder %s: %s", prefix, strerror(errno));
        } else if (stat(prefix, &facts) != 0 || !S_ISDIR(facts.st_mode)) {
            status = pxg_fail(error, "cannot make the folder %s: %s exists and is not a folder",
                              path, prefix);
        }
        *slash = '/';
    }
    free(prefix);
    return status;
}

char *pxg_folder_temporary(pxg_error *error) {
    const char *parent = getenv("TMPDIR");
    char *path = pxg_format("%s/pixelgate-XXXXXX", parent && *parent ? parent : P_tmpdir);
    if (!mkdtemp(path)) {
        pxg_error_set(error, "cannot make %s: %s; set TMPDIR to a writable folder", path,
                      strerror(errno));
        free(path);
        return NULL;
    }
    return path;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk) {
    (void)facts;
    (void)kind;
    (void)walk;
    (void)remove(path);
    return 0;
}

void pxg_folder_remove(const char *path) {
    enum { OPEN_FOLDERS = 16 };
    (void)nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

char *pxg_file_safe_name(const char *text) {
    enum { MAX_NAME_BYTES = 120, HASH_DIGITS = 8 };
    char *name = pxg_format("%.*s-%.*s", MAX_NAME_BYTES, text, HASH_DIGITS,
                            pxg_hash_bytes(text, strlen(text)).text);
    for (char *c = name; *c; c++) {
        if (!isalnum((unsigned char)*c) && !strchr("-=", *c)) {
            *c = '_';
        }
    }
    return name;
}

bool pxg_path_is_missing(const char *path) {
    struct stat facts;
    return lstat(path, &facts) != 0 && errno == ENOENT;
}

bool pxg_path_is_same(const char *one, const char *other) {
    char *real_one = realpath(one, NULL);
    char *real_other = real_one ? realpath(other, NULL) : NULL;
    bool same = real_other && strcmp(real_one, real_other) == 0;
    free(real_other);
    free(real_one);
    return same;
}

char *pxg_path_folder(const char *path) {
    char *copy = pxg_format("%s", path);
    char *folder = pxg_format("%s", dirname(copy));
    free(copy);
    return folder;
}

char *pxg_path_in(const char *folder, const char *path) {
    return *path == '/' || strcmp(folder, ".") == 0 ? pxg_format("%s", path)
                                                    : pxg_format("%s/%s", folder, path);
}
