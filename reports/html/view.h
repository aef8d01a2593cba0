/* The data of the HTML page, as view.d.ts describes it. All of its wording is made here; the
 * scripts only arrange and draw. Each function returns a new value. */
#ifndef PXG_REPORTS_HTML_VIEW_H
#define PXG_REPORTS_HTML_VIEW_H

#include "reports/page.h"

/* All but the rows. `printable` is a results document after pxg_printable. */
json_t *pxg_view_of_run(const json_t *printable);

/* Prints the rows with commas between, each as it is made, since all together outweigh the results.
 */
void pxg_view_print_rows(FILE *stream, const json_t *results, const json_t *printable,
                         void (*print)(FILE *stream, const json_t *row));

/* What a part of the text report prints, as a string. */
json_t *pxg_view_of_text(const json_t *printable, void (*print)(const pxg_page *page));

/* Each time of a `time_ns` that was measured, with its wording. */
json_t *pxg_view_of_times(const json_t *time_ns);

/* Lists of charts, from printable cases that differ in size, or in threads. */
json_t *pxg_view_of_sizes(const json_t *cases);
json_t *pxg_view_of_threads(const json_t *cases);

/* From printable `explanations`. */
json_t *pxg_view_of_explanations(const json_t *explanations);

/* The points of charts: a time at the `size` of `item`; and an item of `threads`, `kernel_ns`,
 * `speedup` and `efficiency`. */
json_t *pxg_view_size_point(const json_t *item, double time_ns);
json_t *pxg_view_scaling_point(const json_t *item);

/* What is left for a page's images. */
typedef struct {
    size_t page_bytes;
    size_t decoded_bytes;
} pxg_picture_budget;

pxg_picture_budget pxg_picture_budget_of_page(void);

/* Previews of the images that a case of `results` names, or why there are none; NULL if it names
 * none. */
json_t *pxg_view_of_pictures(const json_t *results, const json_t *record,
                             pxg_picture_budget *budget);

#endif
