/* Where the program's own files are. */
#ifndef PXG_EXECUTE_HOME_H
#define PXG_EXECUTE_HOME_H

#include <pixelgate/core.h>

/* The absolute path of `relative` within the installation, to free. */
char *pxg_home_path(const char *relative);

/* A private folder that lasts until pxg_scratch_remove, or the process's death; or NULL. */
const char *pxg_scratch_folder(pxg_error *error);
void pxg_scratch_remove(void);

#endif
