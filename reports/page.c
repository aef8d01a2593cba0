#include "page.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

pxg_text_style pxg_text_style_of(FILE *stream) {
    enum { USUAL_COLUMNS = 100 };
    const char *term = getenv("TERM");
    const char *no_colour = getenv("NO_COLOR");
    struct winsize window = {0};
    (void)ioctl(fileno(stream), TIOCGWINSZ, &window);
    bool terminal = isatty(fileno(stream)) && !(term && strcmp(term, "dumb") == 0);
    return (pxg_text_style){.terminal = terminal,
                            .colour = terminal && !(no_colour && *no_colour),
                            .columns = window.ws_col > 0 ? window.ws_col : USUAL_COLUMNS};
}

static bool starts_character(char byte) {
    return ((unsigned char)byte & 0xc0U) != 0x80U;
}

int pxg_text_width(const char *text) {
    int width = 0;
    for (; *text; text++) {
        width += starts_character(*text);
    }
    return width;
}

int pxg_text_prefix(const char *text, int width) {
    int bytes = 0;
    for (; text[bytes]; bytes++) {
        width -= starts_character(text[bytes]);
        if (width < 0) {
            break;
        }
    }
    return bytes;
}

void pxg_page_print(const pxg_page *page, pxg_ink ink, const char *format, ...) {
    static const char *const codes[] = {[PXG_INK_BOLD] = "1",
                                        [PXG_INK_FAINT] = "2",
                                        [PXG_INK_GOOD] = "32",
                                        [PXG_INK_DOUBT] = "33",
                                        [PXG_INK_BAD] = "1;31"};
    bool coloured = page->style.colour && ink != PXG_INK_PLAIN;
    if (coloured) {
        fprintf(page->stream, "\033[%sm", codes[ink]);
    }
    va_list arguments;
    va_start(arguments, format);
    vfprintf(page->stream, format, arguments);
    va_end(arguments);
    if (coloured) {
        fputs("\033[0m", page->stream);
    }
}

/* A word longer than the line, such as a path, stays whole. */
static size_t first_line_bytes(const char *text, int width) {
    size_t fitting = (size_t)pxg_text_prefix(text, width);
    if (!text[fitting]) {
        return fitting;
    }
    const char *space = memrchr(text, ' ', fitting + 1);
    return space ? (size_t)(space - text) : strcspn(text, " ");
}

void pxg_page_wrap(const pxg_page *page, int indent, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_t *paragraph = json_vsprintf(format, arguments);
    va_end(arguments);
    const char *text = paragraph ? json_string_value(paragraph) : "";
    while (true) {
        size_t bytes = page->style.terminal ? first_line_bytes(text, page->style.columns - indent)
                                            : strlen(text);
        fprintf(page->stream, "%.*s\n", (int)bytes, text);
        text += bytes + strspn(text + bytes, " ");
        if (!*text) {
            break;
        }
        fprintf(page->stream, "%*s", indent, "");
    }
    json_decref(paragraph);
}
