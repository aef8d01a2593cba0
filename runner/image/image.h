/* Where input pixels come from, and how images are saved. */
#ifndef PXG_IMAGE_IMAGE_H
#define PXG_IMAGE_IMAGE_H

#include <pixelgate/core.h>

/* Ends with NULL. */
extern const char *const pxg_pattern_names[];

/* Fills `image` with the named pattern. The same name, seed and shape give the same pixels in
 * every release and on every machine, since baselines hold hashes that follow from them. */
pxg_status pxg_pattern_fill(const char *name, uint64_t seed, const pxg_image *image,
                            pxg_error *error);

/* Reads the shape of a PNG, JPEG, PNM or PFM file, known by its content. With `thorough` it also
 * decodes every row, so that a truncated file is refused before anything runs. */
pxg_status pxg_image_probe(const char *path, bool thorough, pxg_shape *shape, pxg_error *error);

/* Decodes the file into `image`, which must have the probed shape. */
pxg_status pxg_image_load(const char *path, const pxg_image *image, pxg_error *error);

/* The same for a saved output, which unlike an input may hold NaN and infinity. */
pxg_status pxg_image_load_output(const char *path, const pxg_image *image, pxg_error *error);

/* The extension, without a dot, of the lossless format in which this shape is saved. */
const char *pxg_image_extension(pxg_shape shape);

/* Makes the folders, and writes the file. */
pxg_status pxg_image_save(const char *path, const pxg_image *image, pxg_error *error);

/* For `u8` and `u16`. False, with errno set, on failure. */
bool pxg_png_write(FILE *file, const pxg_image *image);

#endif
