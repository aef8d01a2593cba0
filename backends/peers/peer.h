/* What the backends of other libraries share: a case in hand, its calls, and its threads. */
#ifndef PXG_PEERS_PEER_H
#define PXG_PEERS_PEER_H

#include "peers/problem.h"

typedef struct pxg_peer pxg_peer;
typedef pxg_status pxg_peer_step(pxg_peer *peer, pxg_error *error);

/* The first member of such a backend's instance. */
struct pxg_peer {
    pxg_task *task;
    const char *library; /* its name in messages */
    pxg_peer_problem problem;
    int threads;           /* as many as the case allows */
    pxg_peer_step *call;   /* computes the output once */
    pxg_peer_step *finish; /* optional: waits for the calls so far */
    double call_ns;        /* what a call took last */
    bool ran;              /* the latest `run` succeeded */
};

/* Starts `prepare`: makes a zeroed instance of `bytes`, for `free`, and reads the problem. */
pxg_status pxg_peer_new(size_t bytes, const char *library, pxg_task *task, void **instance,
                        pxg_error *error);

/* The `run` hook. */
pxg_status pxg_peer_run(void *instance, double calls, int64_t *event_ns, pxg_error *error);

/* For `release`. A library's pool says little about how many of its threads one operation uses, so
 * this makes one more call and gives the task the number of threads that worked on it. */
void pxg_peer_count_threads(pxg_peer *peer);

static inline pxg_image pxg_peer_image(const pxg_peer *peer, size_t frame) {
    return pxg_frame_image(&peer->task->frames[frame]);
}

static inline size_t pxg_peer_input_count(const pxg_peer *peer) {
    return peer->task->frame_count - 1;
}

/* The frames [first, end) that a transfer moves, and which way. */
typedef struct {
    size_t first;
    size_t end;
    bool to_device;
} pxg_peer_move;

pxg_peer_move pxg_peer_move_of(const pxg_peer *peer, pxg_transfer transfer);

/* Skips the case, since the library "has no `what`". */
pxg_status pxg_peer_lacks(const pxg_peer *peer, const char *what, pxg_error *error);

#endif
