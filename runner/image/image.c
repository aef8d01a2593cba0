#include "image/image.h"

#include "image/codec.h"
#include "support/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SIGNATURE_BYTES = 32 };

typedef struct {
    const char *name;
    size_t offset;
    const char *signature;
    pxg_status (*read)(pxg_reader *reader); /* NULL for a format known only to be refused by name */
} file_format;

/* The first that matches wins. */
static const file_format formats[] = {
    {"PNG", 0, "\x89PNG", pxg_png_read},
    {"JPEG", 0, "\xFF\xD8\xFF", pxg_jpeg_read},
    {"PAM", 0, "P7", NULL},
    {"PNM", 0, "P", pxg_pnm_read},
    {"PNM", 0, "\xEF\xBB\xBFP", pxg_pnm_read},
    {"UTF-16 text", 0, "\xFF\xFE", NULL},
    {"GIF", 0, "GIF8", NULL},
    {"BMP", 0, "BM", NULL},
    {"TIFF", 0, "II*", NULL},
    {"TIFF", 0, "MM", NULL},
    {"WebP", 8, "WEBP", NULL},
    {"HEIF or AVIF", 4, "ftyp", NULL},
    {"OpenEXR", 0, "v/1\x01", NULL},
    {"Git LFS pointer", 0, "version https://git-lfs", NULL},
};

static pxg_status read_by_signature(pxg_reader *reader) {
    char start[SIGNATURE_BYTES] = {0};
    if (pread(fileno(reader->file), start, sizeof start, 0) < 0) {
        return pxg_fail(reader->error, "cannot read %s: %s", reader->path, strerror(errno));
    }
    for (const file_format *format = formats; format < formats + PXG_COUNT(formats); format++) {
        if (memcmp(start + format->offset, format->signature, strlen(format->signature)) == 0) {
            return format->read
                       ? format->read(reader)
                       : pxg_fail(reader->error,
                                  "%s has the format %s; an input must be PNG, JPEG, PNM or PFM",
                                  reader->path, format->name);
        }
    }
    return pxg_fail(reader->error, "%s is not a PNG, JPEG, PNM or PFM image", reader->path);
}

static pxg_status read_file(pxg_reader *reader) {
    /* Every worker reads the file anew, which a pipe would not survive. */
    struct stat facts;
    if (stat(reader->path, &facts) == 0 && (!S_ISREG(facts.st_mode) || facts.st_size == 0)) {
        return pxg_fail(reader->error, "%s is %s; an input must be an image file", reader->path,
                        S_ISREG(facts.st_mode) ? "empty" : "not a regular file");
    }
    reader->file = fopen(reader->path, "rbe");
    if (!reader->file) {
        return pxg_fail(reader->error, "cannot read %s: %s", reader->path, strerror(errno));
    }
    pxg_status status = read_by_signature(reader);
    free(reader->spare_row);
    (void)fclose(reader->file);
    return status;
}

pxg_status pxg_image_probe(const char *path, bool thorough, pxg_shape *shape, pxg_error *error) {
    pxg_reader reader = {.path = path, .error = error, .decode = thorough};
    pxg_status status = read_file(&reader);
    *shape = reader.shape;
    return status;
}

pxg_status pxg_image_load(const char *path, const pxg_image *image, pxg_error *error) {
    pxg_reader reader = {.path = path, .error = error, .decode = true, .destination = image};
    return read_file(&reader);
}

pxg_status pxg_image_load_output(const char *path, const pxg_image *image, pxg_error *error) {
    pxg_reader reader = {.path = path,
                         .error = error,
                         .decode = true,
                         .takes_any_float = true,
                         .destination = image};
    return read_file(&reader);
}

static bool fits_png(pxg_shape shape) {
    return shape.type == PXG_U8 || shape.type == PXG_U16;
}

const char *pxg_image_extension(pxg_shape shape) {
    return fits_png(shape) ? "png" : "pfm";
}

pxg_status pxg_image_save(const char *path, const pxg_image *image, pxg_error *error) {
    char *folder = pxg_path_folder(path);
    pxg_status status = pxg_folder_make(folder, error);
    free(folder);
    if (status != PXG_OK) {
        return status;
    }
    FILE *file = fopen(path, "wbe");
    if (!file) {
        return pxg_fail(error, "cannot write %s: %s", path, strerror(errno));
    }
    bool written = fits_png(image->shape) ? pxg_png_write(file, image) : pxg_pfm_write(file, image);
    int reason = errno;
    if (fclose(file) == 0 && written) {
        return PXG_OK;
    }
    status = pxg_fail(error, "cannot write %s: %s", path, strerror(written ? errno : reason));
    (void)unlink(path);
    return status;
}
