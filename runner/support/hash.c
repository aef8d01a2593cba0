#include "support/hash.h"

#include "support/file.h"
#include "support/memory.h"
#include "support/parallel.h"

#include <inttypes.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

/* An image is hashed in this many bands of rows, on all cores. Baselines hold the result. */
enum { BANDS = 32 };

static pxg_hash spell(XXH128_hash_t value) {
    pxg_hash hash;
    (void)snprintf(hash.text, sizeof hash.text, "%016" PRIx64 "%016" PRIx64, value.high64,
                   value.low64);
    return hash;
}

pxg_hash pxg_hash_from_text(const char *text) {
    pxg_hash hash;
    (void)snprintf(hash.text, sizeof hash.text, "%s", text);
    return hash;
}

pxg_hash pxg_hash_bytes(const void *data, size_t bytes) {
    return spell(XXH3_128bits(data, bytes));
}

typedef struct {
    const pxg_image *image;
    XXH128_canonical_t digests[BANDS];
} band_hashing;

static void hash_bands(void *context, size_t part, int32_t first, int32_t end) {
    (void)part;
    band_hashing *job = context;
    pxg_shape shape = job->image->shape;
    for (int64_t band = first; band < end; band++) {
        XXH3_state_t state;
        XXH3_INITSTATE(&state);
        XXH3_128bits_reset(&state);
        for (int64_t y = shape.height * band / BANDS; y < shape.height * (band + 1) / BANDS; y++) {
            XXH3_128bits_update(&state, pxg_image_row(job->image, (int32_t)y),
                                pxg_shape_row_bytes(shape));
        }
        XXH128_canonicalFromHash(&job->digests[band], XXH3_128bits_digest(&state));
    }
}

pxg_hash pxg_hash_image(const pxg_image *image) {
    band_hashing job = {.image = image};
    pxg_parallel_rows(BANDS, pxg_shape_bytes(image->shape), hash_bands, &job);
    return pxg_hash_bytes(job.digests, sizeof job.digests);
}

pxg_hash pxg_hash_json(const json_t *value) {
    char *text = json_dumps(value, JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY);
    pxg_hash hash = pxg_hash_bytes(text, strlen(text));
    free(text);
    return hash;
}

pxg_status pxg_hash_file(const char *path, pxg_hash *hash, pxg_error *error) {
    size_t bytes = 0;
    char *data = pxg_file_read(path, SIZE_MAX, &bytes, error);
    if (!data) {
        return PXG_FAILED;
    }
    *hash = pxg_hash_bytes(data, bytes);
    free(data);
    return PXG_OK;
}
