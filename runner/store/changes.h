/* One case's nights, and the steps and creep among them, in words. */
#ifndef PXG_STORE_CHANGES_H
#define PXG_STORE_CHANGES_H

#include "store/series.h"

/* Without control characters, which a terminal would obey. Returns the bytes printed. */
int pxg_history_text_print(FILE *stream, const char *text, size_t limit);

/* `label`, the date, and any commit. */
void pxg_night_print(FILE *stream, const char *label, pxg_night night);

/* An indented line for each change in each phase. Returns how many. */
size_t pxg_changes_print(FILE *stream, const pxg_night *nights, size_t count);

#endif
