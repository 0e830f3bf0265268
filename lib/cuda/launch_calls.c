/* The catalogue's elementwise calls and draws: a block for each tile. */
#include "lib/cuda/call_kernels.h"
#include "lib/cuda/launch.h"
#include "lib/cuda/runtime.h"
#include "lib/plan/error.h"

static sg_dtype dtype_of_columns(const iteration_plan *plan)
{
    return plan->has_f64 ? SG_F64 : SG_F32;
}

static bool is_dense_or_scalar(const layout *tensors, const view *held)
{
    for (int axis = 1; axis < tensors->ndim; axis++)
        if (held->steps[axis] != 0)
            return false;
    return held->steps[0] <= 1;
}

call_arguments sg_impl_cuda_call_arguments(const iteration_plan *plan,
                                           const kernel_settings *settings)
{
    call_arguments made = {.settings = *settings, .tensors = sg_impl_cuda_layout(plan)};
    for (int i = 0; i < plan->inputs + plan->outputs; i++) {
        const view *held = &made.tensors.views[i];
        if (held->data == NULL)
            continue;
        made.present |= UINT32_C(1) << i;
        if (held->dtype == dtype_of_columns(plan) && is_dense_or_scalar(&made.tensors, held))
            made.direct |= UINT32_C(1) << i;
    }
    return made;
}

sg_status sg_impl_cuda_choose_tile(const sg_context *ctx, int64_t size, int capacity, int *length)
{
    int multiprocessors = 0;
    TRY(sg_impl_cuda_count_multiprocessors(ctx, &multiprocessors));
    int64_t resident_threads = (int64_t)multiprocessors * RESIDENT_TILES * BLOCK_THREADS;
    *length = (int)at_most(capacity, divide_up(size, resident_threads) * BLOCK_THREADS);
    return SG_OK;
}

static sg_status launch(const sg_context *ctx, kernel launched, int capacity,
                        call_arguments *arguments)
{
    int64_t size = arguments->tensors.size;
    TRY(sg_impl_cuda_choose_tile(ctx, size, capacity, &arguments->tile_length));
    return sg_impl_cuda_launch(ctx, launched,
                               divide_up(size, arguments->tile_length) * BLOCK_THREADS, arguments);
}

/* The parameters repeat along the slowest axes that they are broadcast over. The period is the
 * multiple of theirs that gives the most threads of a block one set each. */
static int period_of(const iteration_plan *plan, call_kernel chosen)
{
    int64_t period = 1, spanned = 1;
    for (int axis = 0; axis < plan->ndim; axis++) {
        spanned *= plan->shape[axis];
        for (int i = 0; i < chosen.parameters; i++)
            if (plan->operands[chosen.first_parameter + i].strides[axis] != 0)
                period = spanned;
    }
    return (int)(period < BLOCK_THREADS ? BLOCK_THREADS / period * period
                                        : at_most(MAX_TILE, period));
}

sg_status sg_impl_cuda_launch_call(const sg_context *ctx, const elementwise_job *job)
{
    iteration_plan plan = job->plan;
    arithmetic in = arithmetic_of(ctx, &plan);
    call_kernel chosen = is_of_hessian(job->op) ? sg_impl_cuda_hessian_kernel(job->op, in)
                                                : sg_impl_cuda_call_kernel(job->op, in);
    if (chosen.skips_an_output) {
        plan.outputs = 2;
        plan.operands[plan.inputs + 1] = plan.operands[plan.inputs];
        plan.operands[plan.inputs].data = NULL;
    }
    call_arguments arguments = sg_impl_cuda_call_arguments(&plan, &job->settings);
    arguments.period = period_of(&plan, chosen);
    return launch(ctx, chosen.handle, chosen.capacity, &arguments);
}

sg_status sg_impl_cuda_launch_draw(const sg_context *ctx, const call_job *job)
{
    call_arguments arguments = sg_impl_cuda_call_arguments(&job->plan, &job->settings);
    call_kernel chosen = sg_impl_cuda_draw_kernel(job->id, arithmetic_of(ctx, &job->plan));
    return launch(ctx, chosen.handle, chosen.capacity, &arguments);
}
