/* Small allocations. These end the process with exit code 3 when memory runs out, so they never
 * return NULL; image-sized memory is allocated where its lack can be reported. */
#ifndef PXG_SUPPORT_MEMORY_H
#define PXG_SUPPORT_MEMORY_H

#include <pixelgate/core.h>

#include <stdlib.h>

/* Makes Jansson follow the same rule. */
void pxg_memory_install(void);

/* Zeroed. */
__attribute__((returns_nonnull)) void *pxg_alloc(size_t count, size_t item_bytes);

/* Returns `items` with room for item number `count`, zeroed. The array must have started as NULL
 * and grown only here, one item at a time: its capacity follows from `count`. */
__attribute__((returns_nonnull)) void *pxg_grow(void *items, size_t count, size_t item_bytes);

/* Fills a char array, cutting the text if it must. */
#define PXG_COPY_TEXT(array, text) (void)snprintf(array, sizeof(array), "%s", text)

/* printf into a new string. */
PXG_PRINTF(1) __attribute__((returns_nonnull)) char *pxg_format(const char *format, ...);

/* printf onto the end of `*text`, which is NULL or from malloc. */
PXG_PRINTF(2) void pxg_append(char **text, const char *format, ...);

/* Prints into a new string. The capture must stay in place until its end, which returns the string.
 */
typedef struct {
    FILE *stream;
    char *text;
    size_t bytes;
} pxg_capture;

__attribute__((returns_nonnull)) FILE *pxg_capture_begin(pxg_capture *capture);
__attribute__((returns_nonnull)) char *pxg_capture_end(pxg_capture *capture);

#endif
