/* What the file formats share. Private to this folder. */
#ifndef PXG_IMAGE_CODEC_H
#define PXG_IMAGE_CODEC_H

#include "image/image.h"

typedef struct {
    const char *path;
    FILE *file;
    pxg_error *error;
    bool decode;                  /* false when the shape is all that is wanted */
    bool takes_any_float;         /* NaN and infinity too */
    const pxg_image *destination; /* NULL when rows are decoded only to check them */
    pxg_shape shape;              /* set by pxg_reader_begin */
    void *spare_row;              /* likewise; to free */
} pxg_reader;

/* Takes the shape that a header states, or refuses it. */
pxg_status pxg_reader_begin(pxg_reader *reader, uint32_t width, uint32_t height, int32_t channels,
                            pxg_type type);

/* Where row `y` is to be decoded. */
void *pxg_reader_row(const pxg_reader *reader, int32_t y);

/* Fails for `reason`, which is NULL when the file ended early. A read error takes precedence. */
pxg_status pxg_reader_refuse(const pxg_reader *reader, const char *format_name, const char *reason);

/* Each starts at the file's first byte. */
pxg_status pxg_png_read(pxg_reader *reader);
pxg_status pxg_jpeg_read(pxg_reader *reader);
pxg_status pxg_pnm_read(pxg_reader *reader); /* PFM too */

/* False, with errno set, on failure. */
bool pxg_pfm_write(FILE *file, const pxg_image *image);

#endif
