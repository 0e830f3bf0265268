/* The catalogue's elementwise calls and draws. */
#include "lib/cuda/call_kernels.h"
#include "lib/cuda/launch.h"
#include "lib/cuda/runtime.h"

sg_status sg_impl_cuda_launch_call(const sg_context *ctx, const elementwise_job *job)
{
    call_arguments arguments = {job->settings, sg_impl_cuda_layout(&job->plan)};
    return sg_impl_cuda_launch(ctx, sg_impl_cuda_call_kernel(job->op, job->in_f64), job->plan.size,
                               &arguments);
}

sg_status sg_impl_cuda_launch_draw(const sg_context *ctx, const call_job *job)
{
    draw_arguments arguments = {job->settings.draws, sg_impl_cuda_layout(&job->plan)};
    return sg_impl_cuda_launch(ctx, sg_impl_cuda_draw_kernel(job->id, job->plan.has_f64),
                               job->plan.size, &arguments);
}
