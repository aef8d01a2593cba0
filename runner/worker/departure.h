/* What follows from a backend's saying that its library departs from an operation's definition. */
#ifndef PXG_WORKER_DEPARTURE_H
#define PXG_WORKER_DEPARTURE_H

#include "worker/requests.h"

/* PXG_UNSUPPORTED when the case has no input or region on which the definitions agree. */
pxg_status pxg_departure_admit(const pxg_job *job, pxg_error *error);

pxg_tolerance pxg_departure_widen(const pxg_departure *departure, pxg_tolerance usual);

/* Leaves the margins out of both images. */
void pxg_departure_crop(const pxg_departure *departure, pxg_comparison *comparison);

/* PXG_UNSUPPORTED when a comparison that passed proves nothing: a flat image would have
 * passed too, since the departure's bound is so wide or the expected output so even. */
pxg_status pxg_departure_vouch(const pxg_job *job, const pxg_comparison *comparison,
                               pxg_error *error);

/* Adds to a failure's message what was allowed for. */
void pxg_departure_explain(const pxg_departure *departure, json_t *failure);

/* A new object with the record's `departure` and `offload`, where they apply. */
json_t *pxg_departure_findings(const pxg_job *job);

#endif
