/* Report writers. Each reads a results document (docs/results.md) and nothing else; the caller
 * checks the stream for errors. */
#ifndef PXG_REPORTS_REPORT_H
#define PXG_REPORTS_REPORT_H

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    bool terminal; /* an aligned table; otherwise one plain line a case */
    bool colour;
    int columns;
} pxg_text_style;

/* What suits the stream, by whether it is a terminal and by NO_COLOR and TERM. */
pxg_text_style pxg_text_style_of(FILE *stream);

void pxg_report_text(FILE *stream, const json_t *results, pxg_text_style style);

/* One case as a plain line, for progress in a log. */
void pxg_report_case_line(FILE *stream, const json_t *record);

/* GitHub's dialect, in fewer bytes than the 65,536 characters of its comments. */
void pxg_report_markdown(FILE *stream, const json_t *results);

void pxg_report_csv(FILE *stream, const json_t *results);

/* Google Benchmark's JSON. */
void pxg_report_benchmark(FILE *stream, const json_t *results);

/* For a run under ctest: the plain text report, and the tags from which CTest takes measurements
 * and images for CDash. An image is named by its absolute path, and left out if it is not there. */
void pxg_report_cdash(FILE *stream, const json_t *results);

void pxg_report_junit(FILE *stream, const json_t *results);

/* One page that needs no other file. It also reads the images that the results name, under `out`.
 */
void pxg_report_html(FILE *stream, const json_t *results);

#endif
