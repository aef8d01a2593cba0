/* The `keys` of the backends that come with Pixelgate. The planner reads them too, to check a
 * spec's ids on a machine where the backend is absent. */
#ifndef PXG_BACKENDS_KEYS_H
#define PXG_BACKENDS_KEYS_H

#include <stddef.h>

static const char *const pxg_keys_of_openmp[] = {"threads", "isa", "variant", NULL};
static const char *const pxg_keys_of_opencl[] = {"memory",        "variant", "local_size",
                                                 "build_options", "kernel",  NULL};
static const char *const pxg_keys_of_cpu_peers[] = {"threads", NULL};
static const char *const pxg_keys_of_npp[] = {"memory", NULL};

#endif
