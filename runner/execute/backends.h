/* The backends' modules: the default ones, any other that is installed, and added plug-ins. */
#ifndef PXG_EXECUTE_BACKENDS_H
#define PXG_EXECUTE_BACKENDS_H

#include <pixelgate/core.h>

/* Ends with NULL. */
const char *const *pxg_backend_names(void);

/* Of a name from that list. The module may not have been built. */
const char *pxg_backend_path(const char *name);

/* Why it was not, from the file NAME.absent that the build leaves in its place; to free. */
char *pxg_backend_absence(const char *name);

/* Adds the plug-in NAME.so. */
pxg_status pxg_backend_add(const char *path, pxg_error *error);
bool pxg_backend_was_added(const char *name);

#endif
