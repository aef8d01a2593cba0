/* OpenCV behind a C interface, for its two backends. No exception leaves these functions. */
#ifndef PXG_PEERS_OPENCV_H
#define PXG_PEERS_OPENCV_H

#include "peers/peer.h"

typedef struct pxg_opencv_images pxg_opencv_images;

typedef struct {
    pxg_peer peer;
    pxg_opencv_images *images;
} pxg_opencv;

/* Such as "OpenCV 5.0.0 with IPP". */
void pxg_opencv_version(char *text, size_t bytes);

/* Whether OpenCV has OpenCL, and is allowed to use it. */
bool pxg_opencv_has_opencl(void);

/* Makes OpenCV use this cl_context, of one cl_device_id. */
pxg_status pxg_opencv_attach(const char *platform_name, void *platform, void *context, void *device,
                             pxg_error *error);

/* Skips what OpenCV lacks, and states how the rest departs from the definition. */
pxg_status pxg_opencv_admit(const pxg_peer *peer, pxg_error *error);

/* Makes a pxg_opencv: wraps the frames as Mats, and with `on_device` allocates a UMat for each. */
pxg_status pxg_opencv_prepare(pxg_task *task, bool on_device, void **instance, pxg_error *error);

/* The `transfer` hook, between those Mats and UMats. */
pxg_status pxg_opencv_transfer(void *instance, pxg_transfer transfer, pxg_error *error);

/* Frees the instance, which may be NULL. */
void pxg_opencv_free(void *instance);

#endif
