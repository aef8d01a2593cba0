/* Worker processes. Only the one that was asked last runs; the others are stopped, so that no idle
 * thread spins beside a measurement. They die with the parent, however it ends. */
#ifndef PXG_EXECUTE_PROCESS_H
#define PXG_EXECUTE_PROCESS_H

#include <jansson.h>
#include <pixelgate/core.h>

typedef enum {
    PXG_PASS,
    PXG_WRONG,
    PXG_CRASH,
    PXG_TIMEOUT,
    PXG_ERROR,
    PXG_SKIP,
    PXG_INTERRUPTED,
} pxg_outcome;

/* The `status` of results.json, for every outcome but the last. */
extern const char *const pxg_outcome_names[];

typedef struct {
    pxg_outcome outcome;
    char step[16];
    pxg_error error;
} pxg_mishap;

typedef struct pxg_process pxg_process;

/* `environment`, which may be NULL, sets variables, and unsets those that are null. */
pxg_process *pxg_process_start(json_t *environment, pxg_mishap *mishap);

/* Sends `request`, whose reference it takes, and returns the reply; or NULL with the mishap. The
 * worker has `timeout_s` for `step` and for each further step that it announces. After a crash, a
 * timeout or an interruption it is dead, and can only be asked for its log and freed. */
json_t *pxg_process_ask(pxg_process *process, const char *step, double timeout_s, json_t *request,
                        pxg_mishap *mishap);

/* Lets the worker close its device and exit, which a driver can still crash or hang in. */
bool pxg_process_finish(pxg_process *process, double timeout_s, pxg_mishap *mishap);

/* The end of what it printed since the last call, to free; or NULL. */
char *pxg_process_take_log(pxg_process *process);

/* The options and log of the program that it took up since the last call, to free; or "". */
char *pxg_process_take_build(pxg_process *process);

/* Kills it if it lives, and whatever it started. */
void pxg_process_free(pxg_process *process);

#endif
