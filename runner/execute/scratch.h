#ifndef PXG_EXECUTE_SCRATCH_H
#define PXG_EXECUTE_SCRATCH_H

#include <pixelgate/core.h>

/* A private folder that lasts until pxg_scratch_remove, or the process's death; or NULL. */
const char *pxg_scratch_folder(pxg_error *error);
void pxg_scratch_remove(void);

#endif
