/* A frame's twin on the device, in each of the memory modes. */
#ifndef PXG_OPENCL_MEMORY_H
#define PXG_OPENCL_MEMORY_H

#include "opencl/device.h"

typedef struct {
    const pxg_cl_device *device;
    pxg_frame *frame;
    pxg_memory mode;
    bool is_link;    /* written by one step and read by the next */
    cl_mem whole;    /* guards included; or the image object */
    cl_mem argument; /* what kernels get: the part between the guards */
    cl_mem staging;  /* `pinned`: stays mapped as the frame's host memory */
    void *staging_memory;
} pxg_cl_memory;

/* PXG_UNSUPPORTED when `bytes` is beyond what the device says it can allocate at once. */
pxg_status pxg_cl_memory_fits(const pxg_cl_device *device, size_t bytes, pxg_error *error);

/* `memory` arrives with its first four fields set, and must be released whatever the outcome. */
pxg_status pxg_cl_memory_create(pxg_cl_memory *memory, bool is_output, pxg_error *error);

/* Moves the rows, or with `whole_frame` every byte, and waits. */
pxg_status pxg_cl_memory_move(const pxg_cl_memory *memory, bool to_device, bool whole_frame,
                              pxg_error *error);

void pxg_cl_memory_release(pxg_cl_memory *memory);

#endif
