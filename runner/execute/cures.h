/* What to do about a driver that gives no device. */
#ifndef PXG_EXECUTE_CURES_H
#define PXG_EXECUTE_CURES_H

/* The `reason` that a worker gave for `library` (which may be NULL), and its cure if one is known;
 * to free. */
char *pxg_cure_driver(const char *library, const char *reason);

#endif
