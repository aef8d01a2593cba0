/* Writes rows a vector at a time, past the caches when the output would not stay in them. */
#ifndef PXG_KERNELS_STREAM_H
#define PXG_KERNELS_STREAM_H

#include "common/vector.h"

#include <pixelgate/core.h>

enum { PXG_LINE_BYTES = 64, PXG_STREAM_FROM_BYTES = 4 << 20, PXG_STREAM_FROM_ROW_BYTES = 1024 };

/* Short rows are mostly ends, which cannot be streamed. */
static inline bool pxg_stream_pays(pxg_shape output) {
    return pxg_shape_bytes(output) >= PXG_STREAM_FROM_BYTES &&
           pxg_shape_row_bytes(output) >= PXG_STREAM_FROM_ROW_BYTES;
}

/* Asks for a line that will be read soon, without taking room in L1. */
PXG_INLINE void pxg_prefetch(const void *address) {
    __builtin_prefetch(address, 0, 2);
}

/* The vector that belongs `offset` bytes into a run. Must be PXG_INLINE. */
typedef pxg_u8v pxg_vector_source(const void *context, size_t offset);

/* Fills [first, end) of `target`, which is empty or ends at least a vector into the run. */
PXG_INLINE void pxg_store_range(unsigned char *target, size_t first, size_t end,
                                pxg_vector_source *source, const void *context) {
    for (size_t offset = first; offset < end; offset += PXG_VECTOR_BYTES) {
        size_t at = offset + PXG_VECTOR_BYTES > end ? end - PXG_VECTOR_BYTES : offset;
        pxg_store(target + at, source(context, at));
    }
}

/* Fills a run of at least one vector. Some bytes may be computed twice. */
PXG_INLINE void pxg_write_run(unsigned char *target, size_t bytes, bool streaming,
                              pxg_vector_source *source, const void *context) {
    if (!streaming || bytes < 2 * (size_t)PXG_LINE_BYTES) {
        pxg_store_range(target, 0, bytes, source, context);
        return;
    }
    size_t head = -(uintptr_t)target % PXG_LINE_BYTES;
    size_t tail = (bytes - head) % PXG_LINE_BYTES;
    for (size_t offset = head; offset < bytes - tail; offset += PXG_VECTOR_BYTES) {
        pxg_stream(target + offset, source(context, offset));
    }
    if (head == 0 && tail == 0) {
        return;
    }
    /* An ordinary store that reached into a streamed line would fetch it back from memory. */
    unsigned char ends[2 * PXG_LINE_BYTES];
#pragma GCC unroll 1
    for (size_t at = 0; at < sizeof ends; at += PXG_VECTOR_BYTES) {
        pxg_store(ends + at, source(context, at < PXG_LINE_BYTES ? at : bytes - sizeof ends + at));
    }
    memcpy(target, ends, head);
    memcpy(target + bytes - tail, ends + sizeof ends - tail, tail);
}

#endif
