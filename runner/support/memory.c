#include "support/memory.h"

#include "support/exit.h"

#include <jansson.h>
#include <string.h>

static void *checked(void *memory) {
    if (!memory) {
        (void)fputs("pixelgate: out of memory\n", stderr);
        _Exit(PXG_EXIT_BROKEN);
    }
    return memory;
}

static void *checked_malloc(size_t bytes) {
    return checked(malloc(bytes));
}

void pxg_memory_install(void) {
    json_set_alloc_funcs(checked_malloc, free);
}

void *pxg_alloc(size_t count, size_t item_bytes) {
    return checked(calloc(count ? count : 1, item_bytes));
}

void *pxg_grow(void *items, size_t count, size_t item_bytes) {
    bool full = (count & (count - 1)) == 0;
    if (full) {
        items = checked(reallocarray(items, count ? 2 * count : 1, item_bytes));
    }
    memset((char *)items + count * item_bytes, 0, item_bytes);
    return items;
}

__attribute__((format(printf, 1, 0))) static char *format_list(const char *format,
                                                               va_list arguments) {
    char *text = NULL;
    return checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *pxg_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

void pxg_append(char **text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *tail = format_list(format, arguments);
    va_end(arguments);
    size_t used = *text ? strlen(*text) : 0;
    size_t added = strlen(tail) + 1;
    *text = checked(realloc(*text, used + added));
    memcpy(*text + used, tail, added);
    free(tail);
}

FILE *pxg_capture_begin(pxg_capture *capture) {
    capture->stream = checked(open_memstream(&capture->text, &capture->bytes));
    return capture->stream;
}

char *pxg_capture_end(pxg_capture *capture) {
    bool whole = !ferror(capture->stream);
    return checked(fclose(capture->stream) == 0 && whole ? capture->text : NULL);
}
