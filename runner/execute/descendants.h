/* What a worker starts, such as a driver's linker or helper, must not outlive it. */
#ifndef PXG_EXECUTE_DESCENDANTS_H
#define PXG_EXECUTE_DESCENDANTS_H

#include <stdbool.h>
#include <sys/types.h>

/* A process stuck inside a GPU driver outlives even SIGKILL, so no wait is longer than this. */
enum { PXG_REAP_LIMIT_S = 10 };

/* In the parent, before its first worker: has orphans come to it. */
void pxg_descendants_adopt(void);

/* A NAME=VALUE for one worker's environment, by which all that it starts is known; to free. */
char *pxg_descendants_new_mark(void);

/* Before the worker's first request: has its process group killed when the other end of the pipe
 * `lifeline`, which it has inherited, closes. That happens when the parent dies. */
void pxg_descendants_tie(pid_t worker, int lifeline);

/* Kills what the worker, which has just ended, left behind, in its process group or outside it. */
void pxg_descendants_kill(pid_t worker, const char *mark);

/* waitpid, which gives up and returns 0 after `limit_s`. */
pid_t pxg_wait_within(pid_t pid, int *status, double limit_s);

#endif
