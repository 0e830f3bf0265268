/* The back end's calls. They need the context's device to be current and the operands in reach. */
#ifndef SG_IMPL_LIB_CUDA_LAUNCH_H
#define SG_IMPL_LIB_CUDA_LAUNCH_H

#include "lib/cuda/call_kernels.h"
#include "lib/jobs/backend.h"

sg_status sg_impl_cuda_launch_elementwise(const sg_context *ctx, const elementwise_job *job);
sg_status sg_impl_cuda_launch_activation(const sg_context *ctx, const elementwise_job *job);
sg_status sg_impl_cuda_launch_composite(const sg_context *ctx, const composite_job *job);
sg_status sg_impl_cuda_launch_call(const sg_context *ctx, const elementwise_job *job);
sg_status sg_impl_cuda_launch_draw(const sg_context *ctx, const call_job *job);
sg_status sg_impl_cuda_launch_sum(const sg_context *ctx, const sum_job *job);
sg_status sg_impl_cuda_launch_fused_sum(const sg_context *ctx, const fused_sum_job *job);
sg_status sg_impl_cuda_launch_rows(const sg_context *ctx, const call_job *job);

/* All but the tile's length. */
call_arguments sg_impl_cuda_call_arguments(const iteration_plan *plan,
                                           const kernel_settings *settings);

/* Tiles are as long as they can be without leaving part of the device idle. */
sg_status sg_impl_cuda_choose_tile(const sg_context *ctx, int64_t size, int capacity, int *length);

#endif
