/* Proof of where a library's work ran. The backend's module is also an OpenCL layer, so it sees
 * every command that the library enqueues, whatever the library reports. */
#ifndef PXG_PEERS_WATCH_H
#define PXG_PEERS_WATCH_H

#include "opencl/api.h"
#include "peers/peer.h"

/* Must precede the process's first OpenCL call. PXG_UNSUPPORTED when the loader takes no layers. */
pxg_status pxg_watch_start(pxg_error *error);

/* pxg_peer_run, with the verdict in the task's `offload`. It is PXG_UNSUPPORTED, with `cause` in
 * the reason, if a call launched nothing or took an image back to the host; and PXG_FAILED if a
 * launch went to another device than `device`, which may be NULL for any. */
pxg_status pxg_watch_run(pxg_peer *peer, cl_device_id device, const char *cause, double calls,
                         int64_t *event_ns, pxg_error *error);

/* A `finish` for the queue that the library used last. */
pxg_peer_step pxg_watch_finish;

#endif
