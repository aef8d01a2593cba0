/* PBM, PGM and PPM, as text and as bytes, and PFM. */
#include "image/codec.h"

#include <ctype.h>
#include <endian.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WORD_BYTES = 64 };

typedef enum { TEXT_BITS, TEXT_NUMBERS, PACKED_BITS, BINARY_NUMBERS, FLOATS } encoding;

typedef struct {
    char letter; /* after the P */
    const char *name;
    encoding samples;
    int32_t channels;
} variant;

static const variant variants[] = {
    {'1', "PBM", TEXT_BITS, 1},   {'2', "PGM", TEXT_NUMBERS, 1},   {'3', "PPM", TEXT_NUMBERS, 3},
    {'4', "PBM", PACKED_BITS, 1}, {'5', "PGM", BINARY_NUMBERS, 1}, {'6', "PPM", BINARY_NUMBERS, 3},
    {'f', "PFM", FLOATS, 1},      {'F', "PFM", FLOATS, 3},
};

typedef struct {
    pxg_reader *reader;
    const variant *kind;
    uint32_t maxval;
    bool little_endian;
} decoder;

static pxg_status refuse(const decoder *self, const char *reason) {
    return pxg_reader_refuse(self->reader, self->kind->name,
                             feof(self->reader->file) ? NULL : reason);
}

/* A comment reads as the line break that ends it. */
static int next_character(FILE *file) {
    int character = getc_unlocked(file);
    if (character == '#') {
        while (character != '\n' && character != '\r' && character != EOF) {
            character = getc_unlocked(file);
        }
    }
    return character;
}

static int next_visible(FILE *file) {
    int character = next_character(file);
    while (isspace(character)) {
        character = next_character(file);
    }
    return character;
}

/* Also takes the one blank after the word, which is all that parts a header from binary rows. */
static bool read_word(FILE *file, char word[WORD_BYTES]) {
    size_t length = 0;
    for (int character = next_visible(file); character != EOF && !isspace(character);
         character = next_character(file)) {
        if (length == WORD_BYTES - 1) {
            return false;
        }
        word[length++] = (char)character;
    }
    word[length] = '\0';
    return length > 0;
}

static bool read_number(FILE *file, uint32_t *number) {
    char word[WORD_BYTES];
    if (!read_word(file, word) || !isdigit((unsigned char)word[0])) {
        return false;
    }
    char *end = NULL;
    unsigned long long value = strtoull(word, &end, 10);
    *number = (uint32_t)value;
    return *end == '\0' && value <= UINT32_MAX;
}

/* The sign of the scale gives the byte order; its size is only a unit. */
static bool read_byte_order(FILE *file, bool *little_endian) {
    char word[WORD_BYTES];
    if (!read_word(file, word)) {
        return false;
    }
    char *end = NULL;
    double scale = strtod(word, &end);
    *little_endian = scale < 0;
    return *end == '\0' && isnormal(scale);
}

/* One blank parts the header from binary rows, but Windows line ends and people's scripts write
 * more. What looks like the rest of the line is data, though, when the rows need it. */
static void skip_rest_of_line(FILE *file, size_t raster_bytes) {
    off_t start = ftello(file);
    (void)fseeko(file, 0, SEEK_END);
    off_t end = ftello(file);
    (void)fseeko(file, start - 1, SEEK_SET);
    int character = getc(file);
    while (character == ' ' || character == '\t' || character == '\r') {
        character = next_character(file);
    }
    if (character != '\n' || (size_t)(end - ftello(file)) < raster_bytes) {
        (void)fseeko(file, start, SEEK_SET);
    }
}

/* Anything after the rows but another image shows that they were not what the header says. */
static pxg_status check_end(const decoder *self) {
    int next = next_visible(self->reader->file);
    return next == EOF || next == 'P'
               ? PXG_OK
               : refuse(self, "it has more samples than its header says; is its size right, and "
                              "were its line ends left alone?");
}

static pxg_status read_header(decoder *self) {
    FILE *file = self->reader->file;
    encoding samples = self->kind->samples;
    uint32_t width = 0;
    uint32_t height = 0;
    if (!read_number(file, &width) || !read_number(file, &height)) {
        return refuse(self, "its width and height must be whole numbers below 2^32");
    }
    if (samples == FLOATS && !read_byte_order(file, &self->little_endian)) {
        return refuse(self, "its scale must be a number other than 0");
    }
    if ((samples == TEXT_NUMBERS || samples == BINARY_NUMBERS) &&
        (!read_number(file, &self->maxval) || self->maxval == 0 || self->maxval > UINT16_MAX)) {
        return refuse(self, "its maxval must be from 1 to 65535");
    }
    pxg_type integers = self->maxval > UINT8_MAX ? PXG_U16 : PXG_U8;
    return pxg_reader_begin(self->reader, width, height, self->kind->channels,
                            samples == FLOATS ? PXG_F32 : integers);
}

/* A set bit is black. */
static pxg_status read_bits(const decoder *self, uint8_t *row) {
    FILE *file = self->reader->file;
    int byte = 0;
    for (int32_t x = 0; x < self->reader->shape.width; x++) {
        int bit = 0;
        if (self->kind->samples == TEXT_BITS) {
            bit = next_visible(file) - '0';
        } else {
            byte = x % 8 == 0 ? getc_unlocked(file) : byte;
            bit = byte == EOF ? EOF : (byte >> (7 - x % 8)) & 1;
        }
        if (bit != 0 && bit != 1) {
            return refuse(self, "a pixel is neither 0 nor 1");
        }
        row[x] = bit ? 0 : UINT8_MAX;
    }
    return PXG_OK;
}

/* Stretches 0..maxval over the type's range, as a PNG of the same picture would hold it. */
static pxg_status read_numbers(const decoder *self, void *row) {
    FILE *file = self->reader->file;
    pxg_shape shape = self->reader->shape;
    uint32_t highest = shape.type == PXG_U8 ? UINT8_MAX : UINT16_MAX;
    bool binary = self->kind->samples == BINARY_NUMBERS;
    if (binary && fread(row, pxg_shape_row_bytes(shape), 1, file) != 1) {
        return refuse(self, NULL);
    }
    if (binary && self->maxval == UINT8_MAX) {
        return PXG_OK;
    }
    for (size_t i = 0; i < pxg_shape_row_elements(shape); i++) {
        uint32_t sample = 0;
        if (binary) {
            sample = shape.type == PXG_U8 ? ((uint8_t *)row)[i] : be16toh(((uint16_t *)row)[i]);
        } else if (!read_number(file, &sample)) {
            return refuse(self, "a sample is not a whole number");
        }
        if (sample > self->maxval) {
            return pxg_reader_refuse(self->reader, self->kind->name, "a sample exceeds its maxval");
        }
        uint32_t stretched = (sample * highest + self->maxval / 2) / self->maxval;
        pxg_element_set(row, shape.type, i, stretched);
    }
    return PXG_OK;
}

static pxg_status read_floats(const decoder *self, int32_t y) {
    pxg_shape shape = self->reader->shape;
    float *row = pxg_reader_row(self->reader, y);
    if (fread(row, pxg_shape_row_bytes(shape), 1, self->reader->file) != 1) {
        return refuse(self, NULL);
    }
    for (size_t i = 0; i < pxg_shape_row_elements(shape); i++) {
        uint32_t bits = 0;
        memcpy(&bits, &row[i], sizeof bits);
        bits = self->little_endian ? le32toh(bits) : be32toh(bits);
        memcpy(&row[i], &bits, sizeof bits);
        if (!isfinite(row[i]) && !self->reader->takes_any_float) {
            return pxg_fail(self->reader->error,
                            "%s holds NaN or infinity at (%zu, %d); inputs must be finite",
                            self->reader->path, i / (size_t)shape.channels, y);
        }
    }
    return PXG_OK;
}

static pxg_status read_rows(const decoder *self) {
    pxg_shape shape = self->reader->shape;
    encoding samples = self->kind->samples;
    size_t row_bytes =
        samples == PACKED_BITS ? ((size_t)shape.width + 7) / 8 : pxg_shape_row_bytes(shape);
    if (samples != TEXT_BITS && samples != TEXT_NUMBERS) {
        skip_rest_of_line(self->reader->file, row_bytes * (size_t)shape.height);
    }
    pxg_status status = PXG_OK;
    for (int32_t y = 0; y < shape.height && status == PXG_OK; y++) {
        if (samples == FLOATS) {
            status = read_floats(self, shape.height - 1 - y); /* bottom row first */
        } else if (samples == TEXT_BITS || samples == PACKED_BITS) {
            status = read_bits(self, pxg_reader_row(self->reader, y));
        } else {
            status = read_numbers(self, pxg_reader_row(self->reader, y));
        }
    }
    return status == PXG_OK ? check_end(self) : status;
}

pxg_status pxg_pnm_read(pxg_reader *reader) {
    int letter = getc(reader->file);
    while (letter != 'P' && letter != EOF) { /* past a byte order mark */
        letter = getc(reader->file);
    }
    letter = getc(reader->file);
    for (size_t i = 0; i < PXG_COUNT(variants); i++) {
        if (variants[i].letter == letter) {
            decoder self = {.reader = reader, .kind = &variants[i], .maxval = 1};
            pxg_status status = read_header(&self);
            return status == PXG_OK && reader->decode ? read_rows(&self) : status;
        }
    }
    return pxg_fail(reader->error, "%s is not a PNG, JPEG, PNM or PFM image", reader->path);
}

/* PFM has one channel or three. Two or four become one, with their planes side by side. */
bool pxg_pfm_write(FILE *file, const pxg_image *image) {
    pxg_shape shape = image->shape;
    bool colour = shape.channels == 3;
    size_t planes = colour ? 1 : (size_t)shape.channels;
    size_t elements = pxg_shape_row_elements(shape);
    float *line = malloc(elements * sizeof *line);
    bool written =
        line && fprintf(file, "P%c\n%zu %d\n%s\n", colour ? 'F' : 'f', (size_t)shape.width * planes,
                        shape.height, BYTE_ORDER == LITTLE_ENDIAN ? "-1.0" : "1.0") > 0;
    for (int32_t y = shape.height - 1; written && y >= 0; y--) {
        const void *row = pxg_image_row(image, y);
        float *next = line;
        for (size_t plane = 0; plane < planes; plane++) {
            for (size_t i = plane; i < elements; i += planes) {
                *next++ = (float)pxg_element_get(row, shape.type, i);
            }
        }
        written = fwrite(line, sizeof *line, elements, file) == elements;
    }
    free(line);
    return written;
}
