/* Files and folders. Every error names the path and the system's reason. */
#ifndef PXG_SUPPORT_FILE_H
#define PXG_SUPPORT_FILE_H

#include <pixelgate/core.h>

/* Of a baseline, history, journal or results file. */
#define PXG_MAX_RECORD_BYTES ((size_t)4000 << 20)

/* The content with a NUL after it, to free; or NULL, also for more than `limit_bytes`. */
char *pxg_file_read(const char *path, size_t limit_bytes, size_t *bytes, pxg_error *error);

/* The length of the byte order mark with which Windows editors start UTF-8 text; 0 without one. */
size_t pxg_text_mark_bytes(const char *text);

/* Makes the folders, then replaces the file in one step: after any failure, crash or power cut,
 * `path` holds either all of the old content or all of the new. */
pxg_status pxg_file_replace(const char *path, const void *data, size_t bytes, pxg_error *error);

/* The same for content that is printed: after a `begin` that succeeded, print to `stream` and call
 * `end`, which reports any write that failed. A folder can have one at a time. */
typedef struct {
    FILE *stream;
    const char *path;
    char *partial;
} pxg_replacement;

pxg_status pxg_replacement_begin(pxg_replacement *file, const char *path, pxg_error *error);
pxg_status pxg_replacement_end(pxg_replacement *file, pxg_error *error);

/* As `mkdir -p`. */
pxg_status pxg_folder_make(const char *path, pxg_error *error);

/* A new private folder under TMPDIR, as a path to free; or NULL. */
char *pxg_folder_temporary(pxg_error *error);

/* As `rm -rf`. Links are not followed. */
void pxg_folder_remove(const char *path);

/* A name for `text` that is flat and short enough for any file system, with a hash that keeps it
 * unique; to free. */
char *pxg_file_safe_name(const char *text);

/* Whether nothing has this name. What cannot be reached, or a broken link, is not missing. */
bool pxg_path_is_missing(const char *path);

/* Whether both exist, and lead to one place. */
bool pxg_path_is_same(const char *one, const char *other);

/* The folder that holds `path`, to free. */
char *pxg_path_folder(const char *path);

/* `path` as seen from `folder`, unless it is absolute; to free. */
char *pxg_path_in(const char *folder, const char *path);

#endif
