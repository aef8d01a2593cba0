/* How the program ends. */
#ifndef PXG_SUPPORT_EXIT_H
#define PXG_SUPPORT_EXIT_H

#include <pixelgate/core.h>

/* Of several, the lowest that is not zero counts. */
typedef enum {
    PXG_EXIT_OK,
    PXG_EXIT_WRONG,
    PXG_EXIT_USAGE,
    PXG_EXIT_BROKEN,
    PXG_EXIT_SLOWER,
    PXG_EXIT_SKIPPED = 77, /* under ctest */
} pxg_exit;

/* Prints "pixelgate: MESSAGE" to stderr, and returns `code`. */
PXG_PRINTF(2) pxg_exit pxg_complain(pxg_exit code, const char *format, ...);

#endif
