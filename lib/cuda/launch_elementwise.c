/* Chooses the kernel for a plain operation or a composite: one on runs if the operands have them.
 */
#include "lib/cuda/launch.h"
#include "lib/cuda/runtime.h"
#include "lib/plan/tensor.h"

/* The kernels on runs compute in the arithmetic of their dtype. */
static bool has_runs(const iteration_plan *plan, bool in_f64, run_layout *runs)
{
    return in_f64 == plan->has_f64 && sg_impl_cuda_find_runs(plan, 0, runs);
}

static sg_status launch_on_runs(const sg_context *ctx, kernel launched, run_arguments *arguments)
{
    const run_layout *runs = &arguments->runs;
    int64_t bytes = (int64_t)runs->size * dtype_size(runs->dtype);
    return sg_impl_cuda_launch(ctx, launched, bytes / PACKET_BYTES, arguments);
}

sg_status sg_impl_cuda_launch_elementwise(const sg_context *ctx, const elementwise_job *job)
{
    plain_kernels plain = sg_impl_cuda_plain_kernels(job->op);
    if (plain.on_runs == NULL)
        return sg_impl_cuda_launch_activation(ctx, job);

    const iteration_plan *plan = &job->plan;
    run_arguments on_runs = {.settings = job->settings};
    if (has_runs(plan, job->in_f64, &on_runs.runs))
        return launch_on_runs(ctx, plain.on_runs, &on_runs);
    general_arguments arguments = {job->op, plan->inputs, job->settings, sg_impl_cuda_layout(plan)};
    return sg_impl_cuda_launch(ctx, job->in_f64 ? plain.in_f64 : plain.in_f32, plan->size,
                               &arguments);
}

sg_status sg_impl_cuda_launch_composite(const sg_context *ctx, const composite_job *job)
{
    run_arguments on_runs = {.activation = job->forward, .settings = job->settings};
    if (!job->in_f64 && has_runs(&job->plan, false, &on_runs.runs))
        return launch_on_runs(ctx, sg_impl_cuda_composite_run_kernel(job->kind), &on_runs);
    composite_arguments arguments = {job->forward, job->settings, sg_impl_cuda_layout(&job->plan)};
    return sg_impl_cuda_launch(ctx, sg_impl_cuda_composite_kernel(job->kind, job->in_f64),
                               job->plan.size, &arguments);
}
