/* Chooses the kernel for a job whose elements are independent. */
#include "lib/cuda/launch.h"
#include "lib/cuda/runtime.h"
#include "lib/plan/tensor.h"

static int phase_of(const operand *held)
{
    return (int)((uintptr_t)held->data % PACKET_BYTES);
}

static bool suits_dense_kernel(const elementwise_job *job)
{
    const iteration_plan *plan = &job->plan;
    const operand *out = &plan->operands[plan->inputs];
    for (const operand *held = plan->operands; held <= out; held++)
        if (held->strides[0] != 1 || held->dtype != out->dtype || phase_of(held) != phase_of(out))
            return false;
    return plan->ndim == 1 && job->in_f64 == plan->has_f64 && !job->settings.blends;
}

static kernel dense_kernel(elementwise_op op, sg_dtype dtype)
{
    if (dtype == SG_F64)
        return sg_impl_cuda_dense_kernel_f64(op);
    if (dtype == SG_F32)
        return sg_impl_cuda_dense_kernel_f32(op);
    return sg_impl_cuda_dense_kernel_16_bit(op);
}

static sg_status launch_dense(const sg_context *ctx, const elementwise_job *job)
{
    const iteration_plan *plan = &job->plan;
    const operand *out = &plan->operands[plan->inputs];
    dense_arguments arguments = {.out = out->data,
                                 .bytes = plan->size * dtype_size(out->dtype),
                                 .phase = phase_of(out),
                                 .dtype = out->dtype,
                                 .settings = job->settings};
    for (int i = 0; i < plan->inputs; i++)
        arguments.in[i] = plan->operands[i].data;
    int64_t packets = divide_up(arguments.phase + arguments.bytes, PACKET_BYTES);
    return sg_impl_cuda_launch(ctx, dense_kernel(job->op, out->dtype), packets, &arguments);
}

static sg_status launch_general(const sg_context *ctx, const elementwise_job *job, kernel launched,
                                int batch)
{
    general_arguments arguments = {job->op, job->plan.inputs, job->settings,
                                   sg_impl_cuda_layout(&job->plan)};
    return sg_impl_cuda_launch(ctx, launched, divide_up(job->plan.size, batch), &arguments);
}

sg_status sg_impl_cuda_launch_elementwise(const sg_context *ctx, const elementwise_job *job)
{
    kernel plain = sg_impl_cuda_plain_kernel(job->op, job->in_f64);
    if (plain != NULL)
        return launch_general(ctx, job, plain, 1);
    if (suits_dense_kernel(job))
        return launch_dense(ctx, job);
    return launch_general(ctx, job, sg_impl_cuda_activation_kernel(job->in_f64), ACTIVATION_BATCH);
}

sg_status sg_impl_cuda_launch_composite(const sg_context *ctx, const composite_job *job)
{
    composite_arguments arguments = {job->forward, job->backward, job->settings,
                                     sg_impl_cuda_layout(&job->plan)};
    return sg_impl_cuda_launch(ctx, sg_impl_cuda_composite_kernel(job->kind, job->in_f64),
                               job->plan.size, &arguments);
}
