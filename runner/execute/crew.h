/* The workers of one round: one for each post, started when it is first needed. */
#ifndef PXG_EXECUTE_CREW_H
#define PXG_EXECUTE_CREW_H

#include "execute/process.h"
#include "plan/target.h"

/* What a worker loads. Each part may be NULL. */
typedef struct {
    const char *pack;
    const pxg_target *target;
    json_t *environment; /* over the parent's own */
    int side;            /* keeps apart the sides of a pair that are otherwise alike */
} pxg_post;

/* Steps that are not under test, such as starting, get at least this long. */
enum { PXG_LEAST_SETUP_TIMEOUT_S = 5 };

/* Starts a worker outside any crew; with `open`, on the target's device. Returns the `start`
 * request's reply, or NULL with the mishap. `*process` must be freed either way. */
json_t *pxg_post_fill(const pxg_post *post, bool open, double timeout_s, pxg_process **process,
                      pxg_mishap *mishap);

typedef struct {
    pxg_post post;        /* a crew's member has its own copy of the pack's path */
    pxg_process *process; /* NULL between workers */
    void *last_case;      /* the caller's note of what the worker served last */
    int64_t start_ns;     /* what the worker took to start, until a case is charged with it */
    int failed_starts;    /* in a row */
    pxg_mishap start_mishap;
} pxg_member;

typedef struct {
    pxg_member **members;
    size_t member_count;
} pxg_crew;

/* Sets `*member`, and returns whether its worker is ready. If not, the caller reads any log and
 * dismisses it. A post whose workers keep failing to start fails at once, as the last one did. */
bool pxg_crew_hire(pxg_crew *crew, const pxg_post *post, double timeout_s, pxg_member **member,
                   pxg_mishap *mishap);

/* Kills the worker, so that the post's next case gets a new one. */
void pxg_member_dismiss(pxg_member *member);

/* Kills every worker, and frees the content. */
void pxg_crew_clear(pxg_crew *crew);

#endif
