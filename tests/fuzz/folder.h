/* The readers take paths, so each input goes through a file in a temporary folder. */
#ifndef PXG_TESTS_FUZZ_FOLDER_H
#define PXG_TESTS_FUZZ_FOLDER_H

#include <stdint.h>
#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);

/* Made when first needed, and removed at exit. */
const char *fuzz_folder(void);

/* Writes a file there. Returns its path, to free. */
char *fuzz_write(const char *name, const void *data, size_t bytes);

/* A stream that discards what it gets. */
FILE *fuzz_sink(void);

#endif
