/* What every writer reads from a results document. Any field may be missing or of another type. */
#ifndef PXG_REPORTS_FIELDS_H
#define PXG_REPORTS_FIELDS_H

#include "support/json.h"

/* Those that can have samples and verdicts, then NULL. */
extern const char *const pxg_timed_phases[];

/* The member `key` of the object's member `parent`, or with NULL of the object itself. */
json_t *pxg_field_within(const json_t *object, const char *parent, const char *key);

/* Item `index` of a member that holds one sentence or a list of them; NULL past the end. */
const char *pxg_field_sentence(const json_t *object, const char *key, size_t index);

/* All of them, as a new list. */
json_t *pxg_field_sentences(const json_t *object, const char *key);

/* Appends `item` to the list that `groups` keeps under `key`. Groups stay in order of arrival. */
void pxg_group_add(json_t *groups, const char *key, json_t *item);

/* A new object that lists `cases` under each value of their member `key`. */
json_t *pxg_group_by(const json_t *cases, const char *key);

typedef enum {
    PXG_OUTCOME_PASSED,
    PXG_OUTCOME_SKIPPED, /* also a failure that was expected, and so has exit code 0 */
    PXG_OUTCOME_FAILED,  /* wrong or slower: the kernel is at fault */
    PXG_OUTCOME_BROKEN,  /* there was no result to judge */
} pxg_report_outcome;

/* Follows the case's `exit`; without one, its status and verdict. */
pxg_report_outcome pxg_case_outcome(const json_t *record);
bool pxg_case_failed(const json_t *record);

/* How a case stands to its `expectation`. */
bool pxg_case_failed_as_expected(const json_t *record);
bool pxg_case_passed_unexpectedly(const json_t *record);

/* "" for a case that is not gated. */
const char *pxg_case_verdict(const json_t *record);
double pxg_case_time_ns(const json_t *record, const char *phase);

/* Whether the device's own times `disagree` with the host's or are `unusable`. */
bool pxg_case_doubts_events(const json_t *record);

size_t pxg_count_if(const json_t *cases, bool (*holds)(const json_t *record));
size_t pxg_count_outcome(const json_t *cases, pxg_report_outcome outcome);
size_t pxg_count_status(const json_t *cases, const char *status);
size_t pxg_count_verdict(const json_t *cases, const char *verdict);

typedef enum {
    PXG_GRAVITY_WRONG,
    PXG_GRAVITY_BROKEN,
    PXG_GRAVITY_SLOWER,
    PXG_GRAVITY_REFUSED,
    PXG_GRAVITY_NONE, /* it did not fail */
} pxg_gravity;

pxg_gravity pxg_case_gravity(const json_t *record);

/* A new list of the failed cases. The gravest come first, so that lesser ones never crowd them out
 * of a report. */
json_t *pxg_failures_by_gravity(const json_t *cases);

bool pxg_run_interrupted(const json_t *results);

/* True only if the run ended, with exit code 0, no error and no failed case. */
bool pxg_run_passed(const json_t *results);

#endif
