#ifndef PXG_STORE_LOCK_H
#define PXG_STORE_LOCK_H

#include <pixelgate/core.h>

/* Opens a file or folder with open's `flags` and waits for flock's `operation` on it. Returns the
 * descriptor, whose closing (or the process's death) frees the lock; or -1. */
int pxg_lock_open(const char *path, int flags, int operation, pxg_error *error);

#endif
