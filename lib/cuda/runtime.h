/* Every use of the CUDA runtime, with its errors turned into refusals. */
#ifndef SG_IMPL_LIB_CUDA_RUNTIME_H
#define SG_IMPL_LIB_CUDA_RUNTIME_H

#include "lib/cuda/kernels.h"
#include "lib/jobs/backend.h"

/* Refuses a device that is absent, or that the build has no code for. */
sg_status sg_impl_cuda_check_device(int device);

/* Makes a device current. If that succeeds, sg_impl_cuda_leave must follow: it puts the caller's
 * device back, and returns `status` or else its own failure. */
sg_status sg_impl_cuda_enter(int device, int *callers_device);
sg_status sg_impl_cuda_leave(int device, int callers_device, sg_status status);

/* The rest need the context's device to be current. */

/* Refuses operands in memory that the device cannot reach. */
sg_status sg_impl_cuda_check_memory(const sg_context *ctx, const iteration_plan *plan);

sg_status sg_impl_cuda_count_multiprocessors(const sg_context *ctx, int *count);

/* Starts at least `threads` threads, in blocks of BLOCK_THREADS. */
sg_status sg_impl_cuda_launch(const sg_context *ctx, kernel launched, int64_t threads,
                              void *arguments);

/* Scratch memory, in the stream's order. It is NULL, which is no failure, where the device has no
 * pools or no memory. Releasing returns `status` or else its own failure. */
sg_status sg_impl_cuda_allocate(const sg_context *ctx, size_t bytes, void **scratch);
sg_status sg_impl_cuda_release(const sg_context *ctx, void *scratch, sg_status status);

#endif
