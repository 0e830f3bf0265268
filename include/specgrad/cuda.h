/* The CUDA back end of libspecgrad. Link with -lspecgrad-cuda -lspecgrad; doc/cuda.md is the
 * manual. This header is plain C and needs none of CUDA's. */
#ifndef SG_IMPL_CUDA_H
#define SG_IMPL_CUDA_H

#include "specgrad.h"

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* A context whose calls queue their work on `stream` and return without waiting for it. The
 * stream is a cudaStream_t of `device`, or NULL for its legacy default stream, and stays the
 * caller's. Tensors must lie in memory that the device can reach.
 *
 * Gives SG_NO_DEVICE if there is no driver, no such device, or no code for it in this build.
 * Free the context with sg_context_destroy, which need not wait for queued work. */
sg_status sg_cuda_context_create(int device, void *stream, sg_context **ctx);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
