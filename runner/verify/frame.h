/* Frames: images between guard bands, filled with poison that shows what a kernel touched. */
#ifndef PXG_VERIFY_FRAME_H
#define PXG_VERIFY_FRAME_H

#include <jansson.h>
#include <pixelgate/backend.h>

/* A checked run fills the device's output frame with one byte and the host's copy of the output's
 * rows with another, which tells an unwritten element from a stale download. Input frames get a
 * third, or a kernel that copied from guard to guard would leave no trace. Runs take turns between
 * two sets, high for low and negative for positive, so that no element can be right by accident
 * twice. As floats, all are beyond 10^14. */
typedef struct {
    unsigned char device;
    unsigned char host;
    unsigned char input;
} pxg_poison;

pxg_poison pxg_poison_of_run(size_t run);

/* For the frame after `step` of a pipeline: unlike the bytes of the frames before and after it. */
static inline unsigned char pxg_poison_of_link(pxg_poison poison, size_t step) {
    return poison.host ^ (unsigned char)(step % 2);
}

/* Lays out a frame without memory. Padding and offset are in elements. */
pxg_frame pxg_frame_layout(pxg_shape shape, int32_t row_padding, int32_t offset, bool guards);

/* What the process can still touch without swapping or being killed: the least of the system's
 * available memory and the room left in each control group above it. SIZE_MAX when unknown. */
size_t pxg_memory_available_bytes(void);

/* The same, from the `proc` and `sys` folders under `root`. */
size_t pxg_memory_available_under(const char *root);

/* PXG_UNSUPPORTED when touching `bytes` more would go beyond that. */
pxg_status pxg_memory_check(size_t bytes, pxg_error *error);

/* Sets `base` to untouched memory, in huge pages where it can, that ends as near to an unmapped
 * page as its alignment allows, with another before it. PXG_UNSUPPORTED when it cannot be mapped.
 */
pxg_status pxg_frame_allocate(pxg_frame *frame, pxg_error *error);
/* Takes a frame without memory too. */
void pxg_frame_free(pxg_frame *frame);

/* Fill every byte, fill the rows alone, and copy `source` into the rows. */
void pxg_frame_poison(const pxg_frame *frame, unsigned char byte);
void pxg_frame_poison_rows(const pxg_frame *frame, unsigned char byte);
void pxg_frame_fill(const pxg_frame *frame, const pxg_image *source);

/* NULL when every byte outside the rows is still `byte` and, unless `original` is NULL, the rows
 * still equal it. Otherwise a new `failure` (docs/results.md) that names the side written.
 * `label` is "output", "input" or "input 2". */
json_t *pxg_frame_inspect(const pxg_frame *frame, unsigned char byte, const pxg_image *original,
                          const char *label);

#endif
