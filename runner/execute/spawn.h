#ifndef PXG_EXECUTE_SPAWN_H
#define PXG_EXECUTE_SPAWN_H

#include <jansson.h>
#include <sys/types.h>

/* Executes this program as a worker that leads a process group, with an empty standard input and
 * `inherited` as its descriptors from 1 up. `environment` is as for pxg_process_start, and `mark`
 * is one more NAME=VALUE. Returns 0, or an errno. */
int pxg_spawn_worker(const int *inherited, size_t count, json_t *environment, const char *mark,
                     pid_t *pid);

#endif
