/* The plain words in which an explanation ends. Each function returns a new list of sentences. */
#ifndef PXG_EXPLAIN_SENTENCES_H
#define PXG_EXPLAIN_SENTENCES_H

#include "explain/cause.h"

/* How the device stands, the cause, and what to change. */
json_t *pxg_sentences_of_device(const pxg_facts *facts, pxg_cause cause);

/* Of a case whose library was asked for a device and used the CPU. */
json_t *pxg_sentences_of_fallback(const json_t *probe);

/* Of a workload that ran on CPU backends alone. `gpus` is the evidence's. */
json_t *pxg_sentences_without_device(const json_t *explanation, const json_t *gpus);

/* Why a probe that failed or was skipped leaves nothing to explain. */
json_t *pxg_sentences_of_refusal(const json_t *probe);

#endif
