/* How every report words times, verdicts and counts. The wording is ASCII and holds no character
 * that XML would need escaped. */
#ifndef PXG_REPORTS_WORDING_H
#define PXG_REPORTS_WORDING_H

#include <jansson.h>

/* Made from numbers and fixed words alone, so it always fits. Empty when there is nothing to say.
 */
typedef struct {
    char text[256];
} pxg_phrase;

/* Three significant digits, and then `unit`. */
pxg_phrase pxg_word_amount(double value, const char *unit);

/* Three significant digits in a fitting unit: `8.40 us`. */
pxg_phrase pxg_word_time(double time_ns);

/* The number of GB/s, without the unit. */
pxg_phrase pxg_word_throughput(const json_t *record);
pxg_phrase pxg_word_arithmetic(const json_t *record); /* in GFLOP/s */

/* `14.2x` */
pxg_phrase pxg_word_speedup(const json_t *record);

/* `1.25x (1.20-1.31) upload`: the ratio, its interval, and the phase unless nothing moved. */
pxg_phrase pxg_word_estimate(const json_t *record);

/* `1000 runs, 1000 cycles, no leak` */
pxg_phrase pxg_word_soak(const json_t *record);

/* Why a case's `events` are doubted; "" if they are not. */
const char *pxg_word_events(const char *events);

/* `1 case`, `2 cases` */
pxg_phrase pxg_word_cases(size_t count);

/* `10 right, 1 wrong`, and `8 same, 2 slower` */
pxg_phrase pxg_word_statuses(const json_t *cases);
pxg_phrase pxg_word_verdicts(const json_t *cases);

/* `exit 1: wrong output` */
pxg_phrase pxg_word_exit(const json_t *results);

/* `PASSED`, `FAILED`, `INTERRUPTED` or `SKIPPED` */
const char *pxg_word_ending(const json_t *results);

/* A new string: `11 cases in 12.3 s: 10 right, 1 wrong; 8 same, 2 slower` */
json_t *pxg_word_tally(const json_t *results);

/* A new list: the run's `errors`, and whatever else failed the run without failing a case. */
json_t *pxg_word_run_errors(const json_t *results);

/* The verdict of a gated case that passed, or else the status; but `known-failure` and
 * `unexpected-pass` where an expectation makes them so. */
const char *pxg_word_result(const json_t *record);

/* A new string: why a case failed or was skipped. */
json_t *pxg_word_reason(const json_t *record);

/* A new string: a file that the results name relative to OUT, as a path under `out`. */
json_t *pxg_word_path(const json_t *results, const char *file);

#endif
