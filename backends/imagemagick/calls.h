/* The operations as calls of MagickCore. */
#ifndef PXG_IMAGEMAGICK_CALLS_H
#define PXG_IMAGEMAGICK_CALLS_H

#include "peers/peer.h"

#include <magick/MagickCore.h>

/* Skips what ImageMagick lacks, and states how the rest departs from the definition. */
pxg_status pxg_magick_admit(const pxg_peer *peer, pxg_error *error);

/* The operation's window, for DestroyKernelInfo; NULL when it has none. */
KernelInfo *pxg_magick_kernel(const pxg_peer_problem *problem);

/* A new image, as every function of ImageMagick's makes one; NULL when it fails. */
Image *pxg_magick_apply(const pxg_peer_problem *problem, const KernelInfo *kernel,
                        const Image *input, ExceptionInfo *exception);

#endif
