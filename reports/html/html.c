/* The HTML page: page.html, with its {{slots}} filled. */
#include "reports/details.h"
#include "reports/explanation.h"
#include "reports/html/view.h"
#include "reports/printable.h"
#include "reports/wording.h"

#include <pixelgate/core.h>
#include <string.h>

extern const char pxg_html_page[], pxg_html_style[];
extern const char pxg_html_elements[], pxg_html_charts[], pxg_html_bars[], pxg_html_case[],
    pxg_html_table[], pxg_html_main[];

static void print_escaped(FILE *stream, const char *text) {
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        if (*byte < sizeof(pxg_escapes) / sizeof(char *) && pxg_xml_escapes[*byte]) {
            fputs(pxg_xml_escapes[*byte], stream);
        } else {
            fputc(*byte, stream);
        }
    }
}

/* For a viewer that runs no scripts, as a mail program or Jenkins. */
static void print_plain(const pxg_page *page) {
    pxg_details_of_verdict(page);
    pxg_details_of_run(page);
    pxg_explanations_print(page);
}

/* Without a `<`, nothing in the data can end its element or begin a comment. */
static int write_data(const char *text, size_t bytes, void *stream) {
    const char *end = text + bytes;
    for (const char *sign = NULL; (sign = memchr(text, '<', (size_t)(end - text)));
         text = sign + 1) {
        fprintf(stream, "%.*s\\u003c", (int)(sign - text), text);
    }
    fwrite(text, 1, (size_t)(end - text), stream);
    return 0;
}

static void print_members(FILE *stream, const json_t *object) {
    enum { DRAWN_DIGITS = 4 };
    json_dump_callback(object, write_data, stream,
                       JSON_COMPACT | JSON_EMBED | JSON_REAL_PRECISION(DRAWN_DIGITS));
}

static void print_row(FILE *stream, const json_t *row) {
    fputc('{', stream);
    print_members(stream, row);
    fputc('}', stream);
}

static void print_data(FILE *stream, const json_t *results, const json_t *printable) {
    json_t *view = pxg_view_of_run(printable);
    fputc('{', stream);
    print_members(stream, view);
    json_decref(view);
    fputs(",\"rows\":[", stream);
    pxg_view_print_rows(stream, results, printable, print_row);
    fputs("]}", stream);
}

static void print_scripts(FILE *stream) {
    static const char *const scripts[] = {pxg_html_elements, pxg_html_charts, pxg_html_bars,
                                          pxg_html_case,     pxg_html_table,  pxg_html_main};
    for (size_t i = 0; i < PXG_COUNT(scripts); i++) {
        fputs(scripts[i], stream);
    }
}

/* Prints the template up to `slot`, and returns what follows it. */
static const char *print_up_to(FILE *stream, const char *text, const char *slot) {
    const char *found = strstr(text, slot);
    fwrite(text, 1, (size_t)(found - text), stream);
    return found + strlen(slot);
}

void pxg_report_html(FILE *stream, const json_t *results) {
    json_t *printable = pxg_printable(results, NULL);
    const char *rest = print_up_to(stream, pxg_html_page, "{{ending}}");
    fputs(pxg_word_ending(printable), stream);
    rest = print_up_to(stream, rest, "{{style}}");
    fputs(pxg_html_style, stream);
    rest = print_up_to(stream, rest, "{{plain}}");
    json_t *plain = pxg_view_of_text(printable, print_plain);
    print_escaped(stream, json_string_value(plain));
    json_decref(plain);
    rest = print_up_to(stream, rest, "{{data}}");
    print_data(stream, results, printable);
    rest = print_up_to(stream, rest, "{{scripts}}");
    print_scripts(stream);
    fputs(rest, stream);
    json_decref(printable);
}
