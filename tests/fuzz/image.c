/* Each input is an image file. One that passes the thorough probe must load, and the reverse. */
#include "folder.h"

#include "image/image.h"

#include <stdlib.h>

/* Larger images reach no other code, and only take time. */
enum { MAX_DECODED_BYTES = 1 << 20 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    char *path = fuzz_write("image", data, bytes);
    pxg_error error;
    pxg_image image = {0};
    if (pxg_image_probe(path, false, &image.shape, &error) == PXG_OK &&
        pxg_shape_bytes(image.shape) <= MAX_DECODED_BYTES) {
        pxg_shape again;
        image.pitch_bytes = pxg_shape_row_bytes(image.shape);
        image.data = malloc(pxg_shape_bytes(image.shape));
        if (pxg_image_probe(path, true, &again, &error) != pxg_image_load(path, &image, &error)) {
            abort();
        }
        free(image.data);
    }
    free(path);
    return 0;
}
