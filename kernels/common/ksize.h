#ifndef PXG_KERNELS_KSIZE_H
#define PXG_KERNELS_KSIZE_H

#include <pixelgate/core.h>

static inline pxg_status pxg_check_ksize(int32_t ksize, pxg_error *error) {
    if (ksize % 2 == 0) {
        return pxg_fail(error, "ksize must be odd, so that the window has a centre: use %d or %d",
                        ksize - 1, ksize + 1);
    }
    return PXG_OK;
}

#endif
