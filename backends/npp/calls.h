/* The operations as calls of NPP, on images that are already on the GPU. */
#ifndef PXG_NPP_CALLS_H
#define PXG_NPP_CALLS_H

#include "peers/peer.h"

#include <cuda_runtime_api.h>
#include <nppi.h>

typedef struct {
    pxg_peer peer;
    NppStreamContext context;
    unsigned char *frames[PXG_MAX_INPUTS + 1]; /* the task's, whole, on the GPU */
    void *window;                              /* weights or a mask, on the GPU */
    void *scratch;
} pxg_npp;

/* PXG_OK for cudaSuccess; otherwise an error that names the call and the code. */
pxg_status pxg_cuda_check(cudaError_t code, const char *call, pxg_error *error);

#define PXG_CUDA_CALL(error, function, ...) pxg_cuda_check(function(__VA_ARGS__), #function, error)

/* Enqueues a copy of the rows of one image to another, each laid out as in `frame`. */
pxg_status pxg_cuda_copy_rows(void *to, const void *from, const pxg_frame *frame, pxg_error *error);

/* Skips what NPP lacks, and states how the rest departs from the definition. */
pxg_status pxg_npp_admit(const pxg_peer *peer, pxg_error *error);

/* Allocates and fills `window` and `scratch`, which the caller frees. */
pxg_status pxg_npp_equip(pxg_npp *self, pxg_error *error);

/* Enqueues the operation once. */
pxg_peer_step pxg_npp_call;

#endif
