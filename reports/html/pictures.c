/* Small PNG previews of a case's images, and the values around its first wrong element. */
#include "reports/html/view.h"

#include "image/image.h"
#include "reports/facts.h"
#include "reports/fields.h"
#include "reports/printable.h"
#include "reports/wording.h"
#include "support/json.h"
#include "support/memory.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum {
    PAGE_MIB = 8,
    DECODED_MIB = 512,
    LONGEST_SIDE = 320,
    SHORTEST_SIDE = 16,
    COLOURS = 3,
    WHITE = 255,
    CLOSE_COLUMNS = 7,
    CLOSE_ROWS = 5,
};

/* In the order of pxg_image_keys. */
enum { OUTPUT, EXPECTED, DIFFERENCE, IMAGE_COUNT };

typedef struct {
    pxg_image images[IMAGE_COUNT]; /* without data if the case names none */
    int32_t planes;                /* channels that a PFM file has side by side, or 1 */
    int32_t channel;               /* of the first wrong element */
    double black;
    double white;
} gallery;

pxg_picture_budget pxg_picture_budget_of_page(void) {
    return (pxg_picture_budget){(size_t)PAGE_MIB << 20, (size_t)DECODED_MIB << 20};
}

static pxg_status load(const char *path, pxg_image *image, pxg_picture_budget *budget,
                       pxg_error *error) {
    if (pxg_image_probe(path, false, &image->shape, error) != PXG_OK) {
        return PXG_FAILED;
    }
    size_t bytes = pxg_shape_bytes(image->shape);
    if (bytes > budget->decoded_bytes) {
        return pxg_fail(error, "a page reads at most %d MiB of pixels", DECODED_MIB);
    }
    budget->decoded_bytes -= bytes;
    image->pitch_bytes = pxg_shape_row_bytes(image->shape);
    image->data = malloc(bytes);
    return image->data ? pxg_image_load_output(path, image, error)
                       : pxg_fail(error, "out of memory");
}

static pxg_status load_all(const json_t *results, const json_t *record, gallery *shown,
                           pxg_picture_budget *budget, pxg_error *error) {
    pxg_status status = budget->page_bytes > 0
                            ? PXG_OK
                            : pxg_fail(error, "the page holds its %d MiB of images", PAGE_MIB);
    for (size_t i = 0; status == PXG_OK && i < IMAGE_COUNT; i++) {
        const char *name = pxg_json_text(record, pxg_image_keys[i]);
        if (strstr(name, "..")) {
            status = pxg_fail(error, "%s is not in the output folder", name);
        } else if (*name) {
            json_t *path = pxg_word_path(results, name);
            status = load(json_string_value(path), &shown->images[i], budget, error);
            json_decref(path);
        }
    }
    return status;
}

static int32_t width_of(const gallery *shown, size_t which) {
    return shown->images[which].shape.width / (which == DIFFERENCE ? 1 : shown->planes);
}

/* Whether there is an output, an expected image and a map, all of one size. */
static bool find_planes(gallery *shown) {
    pxg_shape output = shown->images[OUTPUT].shape;
    pxg_shape map = shown->images[DIFFERENCE].shape;
    bool matched = map.width > 0 && map.height == output.height && output.width % map.width == 0 &&
                   memcmp(&output, &shown->images[EXPECTED].shape, sizeof output) == 0;
    shown->planes = matched && output.channels == 1 ? output.width / map.width : 1;
    return matched && width_of(shown, OUTPUT) == map.width;
}

static double value_at(const gallery *shown, size_t which, int32_t x, int32_t y, int32_t channel) {
    const pxg_image *image = &shown->images[which];
    size_t channels = (size_t)image->shape.channels;
    size_t index = (size_t)x * channels + MIN((size_t)channel, channels - 1);
    if (shown->planes > 1 && which != DIFFERENCE) {
        index =
            (size_t)x + (size_t)MIN(channel, shown->planes - 1) * (size_t)width_of(shown, which);
    }
    return pxg_element_get(pxg_image_row(image, y), image->shape.type, index);
}

/* Floats have no range of their own: both images take that of the expected one. */
static void find_range(gallery *shown) {
    const pxg_image *image = &shown->images[shown->images[EXPECTED].data ? EXPECTED : OUTPUT];
    bool is_float = image->shape.type == PXG_F32;
    shown->black = is_float ? (double)INFINITY : 0;
    shown->white = is_float ? -(double)INFINITY : image->shape.type == PXG_U8 ? WHITE : UINT16_MAX;
    const float *values = image->data;
    for (size_t i = 0; is_float && i < pxg_shape_bytes(image->shape) / sizeof *values; i++) {
        if (isfinite(values[i])) {
            shown->black = MIN(shown->black, values[i]);
            shown->white = MAX(shown->white, values[i]);
        }
    }
}

static void paint_pixel(const gallery *shown, size_t which, int32_t x, int32_t y, uint8_t *pixel) {
    static const uint8_t magenta[COLOURS] = {WHITE, 0, WHITE};
    bool colour = shown->images[which].shape.channels >= COLOURS;
    for (int32_t i = 0; i < COLOURS; i++) {
        double value = value_at(shown, which, x, y, colour ? i : shown->channel);
        if (!isfinite(value)) {
            memcpy(pixel, magenta, COLOURS);
            return;
        }
        double share = (value - shown->black) / (shown->white - shown->black);
        pixel[i] = (uint8_t)lround(WHITE * fmin(fmax(share, 0), 1));
    }
}

/* The first of the `count` pixels that pixel `index` of `fewer` stands for. */
static int32_t start_of(int32_t index, int32_t fewer, int32_t count) {
    return (int32_t)((int64_t)index * count / fewer);
}

/* The brightest of all that it stands for, so that no wrong pixel is lost. */
static void paint_map_pixel(const gallery *shown, pxg_shape small, int32_t u, int32_t v,
                            uint8_t *pixel) {
    pxg_shape map = shown->images[DIFFERENCE].shape;
    int32_t left = start_of(u, small.width, map.width);
    int32_t right = start_of(u + 1, small.width, map.width);
    double most = 0;
    for (int32_t y = start_of(v, small.height, map.height);
         y < start_of(v + 1, small.height, map.height); y++) {
        for (int32_t x = left; x < right; x++) {
            double level = value_at(shown, DIFFERENCE, x, y, 0);
            most = level > most ? level : most;
        }
    }
    memset(pixel, (int)MIN(most, WHITE), COLOURS);
}

static pxg_image shrink(const gallery *shown, size_t which) {
    int32_t width = width_of(shown, which);
    int32_t height = shown->images[which].shape.height;
    int32_t step = (MAX(width, height) - 1) / LONGEST_SIDE + 1;
    pxg_shape shape = {MAX(width / step, MIN(width, SHORTEST_SIDE)),
                       MAX(height / step, MIN(height, SHORTEST_SIDE)), COLOURS, PXG_U8};
    pxg_image small = {shape, pxg_shape_row_bytes(shape), pxg_alloc(pxg_shape_bytes(shape), 1)};
    uint8_t *pixel = small.data;
    for (int32_t v = 0; v < shape.height; v++) {
        for (int32_t u = 0; u < shape.width; u++, pixel += COLOURS) {
            if (which == DIFFERENCE) {
                paint_map_pixel(shown, shape, u, v, pixel);
            } else {
                paint_pixel(shown, which, start_of(u, shape.width, width),
                            start_of(v, shape.height, height), pixel);
            }
        }
    }
    return small;
}

static json_t *base64(const unsigned char *data, size_t bytes) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    size_t length = (bytes + 2) / 3 * 4;
    char *text = pxg_alloc(length + 1, 1);
    memset(text, '=', length);
    for (size_t bit = 0; bit < 8 * bytes; bit += 6) {
        unsigned pair =
            (unsigned)data[bit / 8] << 8 | (bit / 8 + 1 < bytes ? data[bit / 8 + 1] : 0U);
        text[bit / 6] = digits[pair >> (10 - bit % 8) & 63U];
    }
    json_t *string = json_string(text);
    free(text);
    return string;
}

/* NULL when memory runs out. */
static json_t *preview(const gallery *shown, size_t which, pxg_picture_budget *budget) {
    pxg_image small = shrink(shown, which);
    pxg_capture capture;
    bool written = pxg_png_write(pxg_capture_begin(&capture), &small);
    char *png = pxg_capture_end(&capture);
    json_t *text = written ? base64((const unsigned char *)png, capture.bytes) : NULL;
    budget->page_bytes -= MIN(budget->page_bytes, json_string_length(text));
    free(png);
    free(small.data);
    return json_pack("{s:s, s:o}", "label", pxg_image_keys[which], "png", text);
}

/* `count` of `side` pixels, centred on `centre` as far as the edges allow. */
static int32_t window_start(double centre, int32_t count, int32_t side) {
    int32_t half = count / 2;
    return (int32_t)fmax(fmin(centre - half, side - count), 0);
}

static json_t *close_up(const gallery *shown, const json_t *first) {
    pxg_shape map = shown->images[DIFFERENCE].shape;
    int32_t left = window_start(pxg_json_number(first, "x"), CLOSE_COLUMNS, map.width);
    int32_t top = window_start(pxg_json_number(first, "y"), CLOSE_ROWS, map.height);
    json_t *rows = json_array();
    for (int32_t y = top; y < MIN(top + CLOSE_ROWS, map.height); y++) {
        json_t *cells = json_array();
        for (int32_t x = left; x < MIN(left + CLOSE_COLUMNS, map.width); x++) {
            double expected = value_at(shown, EXPECTED, x, y, shown->channel);
            double actual = value_at(shown, OUTPUT, x, y, shown->channel);
            bool wrong = value_at(shown, DIFFERENCE, x, y, 0) == WHITE && actual != expected;
            json_array_append_new(cells, json_pack("{s:o, s:o*}", "got",
                                                   json_sprintf("%.9g", actual), "expected",
                                                   wrong ? json_sprintf("%.9g", expected) : NULL));
        }
        json_array_append_new(rows, cells);
    }
    return json_pack("{s:i, s:i, s:i, s:o}", "left", left, "top", top, "channel", shown->channel,
                     "rows", rows);
}

static json_t *write_caption(const gallery *shown) {
    pxg_shape shape = shown->images[OUTPUT].shape;
    char *text = pxg_format("%dx%d pixels", width_of(shown, OUTPUT), shape.height);
    if (shape.channels == 2 || shown->planes > 1) {
        pxg_append(&text, ", channel %d", shown->channel);
    } else if (shape.channels > COLOURS) {
        pxg_append(&text, ", without the last channel");
    }
    if (shape.type == PXG_F32) {
        pxg_append(&text, "; black is %.4g, white is %.4g, and magenta is not finite", shown->black,
                   shown->white);
    }
    json_t *caption = json_sprintf(
        "%s.%s", text,
        shown->images[DIFFERENCE].data ? " In the difference, wrong pixels are white." : "");
    free(text);
    return caption;
}

static json_t *describe(gallery *shown, const json_t *first, pxg_picture_budget *budget) {
    static const size_t order[] = {EXPECTED, OUTPUT, DIFFERENCE};
    bool matched = find_planes(shown);
    shown->channel = (int32_t)fmax(fmin(pxg_json_number(first, "channel"), PXG_MAX_CHANNELS), 0);
    find_range(shown);
    json_t *previews = json_array();
    for (size_t i = 0; i < PXG_COUNT(order); i++) {
        if (shown->images[order[i]].data) {
            json_array_append_new(previews, preview(shown, order[i], budget));
        }
    }
    return json_pack("{s:o, s:o, s:o*}", "caption", write_caption(shown), "previews", previews,
                     "closeUp", matched && json_is_object(first) ? close_up(shown, first) : NULL);
}

json_t *pxg_view_of_pictures(const json_t *results, const json_t *record,
                             pxg_picture_budget *budget) {
    if (!*pxg_json_text(record, pxg_image_keys[OUTPUT])) {
        return NULL;
    }
    gallery shown = {0};
    pxg_error error;
    json_t *pictures = NULL;
    if (load_all(results, record, &shown, budget, &error) == PXG_OK) {
        const json_t *first = json_object_get(json_object_get(record, "failure"), "first");
        pictures = describe(&shown, first, budget);
    } else {
        json_t *cause = pxg_json_string(error.message);
        json_t *caption = json_sprintf("The images are left out: %s.", json_string_value(cause));
        pictures = json_pack("{s:o, s:[]}", "caption", pxg_printable(caption, NULL), "previews");
        json_decref(caption);
        json_decref(cause);
    }
    for (size_t i = 0; i < IMAGE_COUNT; i++) {
        free(shown.images[i].data);
    }
    return pictures;
}
