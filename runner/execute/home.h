/* Where the program's own files are. */
#ifndef PXG_EXECUTE_HOME_H
#define PXG_EXECUTE_HOME_H

/* The absolute path of `relative` within the installation, to free. */
char *pxg_home_path(const char *relative);

#endif
