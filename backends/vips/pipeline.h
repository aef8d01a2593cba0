/* The operations as pipelines of libvips. */
#ifndef PXG_VIPS_PIPELINE_H
#define PXG_VIPS_PIPELINE_H

#include "peers/peer.h"

#include <vips/vips.h>

/* Skips what libvips lacks, and states how the rest departs from the definition. */
pxg_status pxg_vips_admit(const pxg_peer *peer, pxg_error *error);

/* The operation's taps or weights as a matrix image; NULL when it has none. */
VipsImage *pxg_vips_mask(const pxg_peer_problem *problem);

/* Whether a convolution takes libvips's integer path, which is its fast one. */
bool pxg_vips_convolves_integers(const pxg_peer_problem *problem);

enum { PXG_VIPS_STAGES = 6 };

/* Joins a pipeline to `inputs`, computing nothing yet. Each stage's image goes to `stage`, which
 * arrives empty and which the caller unrefs; the last is the output. Non-zero when libvips fails.
 */
int pxg_vips_build(const pxg_peer_problem *problem, VipsImage *mask, VipsImage **inputs,
                   VipsImage **stage);

static inline VipsBandFormat pxg_vips_format(pxg_type type) {
    static const VipsBandFormat formats[PXG_TYPE_COUNT] = {VIPS_FORMAT_UCHAR, VIPS_FORMAT_USHORT,
                                                           VIPS_FORMAT_FLOAT, VIPS_FORMAT_SHORT,
                                                           VIPS_FORMAT_UINT};
    return formats[type];
}

#endif
