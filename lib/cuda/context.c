/* The CUDA context, and what surrounds each of its calls. */
#include <specgrad/cuda.h>

#include "lib/cuda/launch.h"
#include "lib/cuda/runtime.h"
#include "lib/plan/error.h"

#include <stdlib.h>

static sg_status begin_call(const sg_context *ctx, const iteration_plan *plan, int *callers_device)
{
    TRY(sg_impl_cuda_enter(ctx->device, callers_device));
    sg_status status = sg_impl_cuda_check_memory(ctx, plan);
    return status == SG_OK ? SG_OK : sg_impl_cuda_leave(ctx->device, *callers_device, status);
}

static sg_status elementwise(const sg_context *ctx, const elementwise_job *job)
{
    int callers_device = 0;
    TRY(begin_call(ctx, &job->plan, &callers_device));
    sg_status status = sg_impl_cuda_launch_elementwise(ctx, job);
    return sg_impl_cuda_leave(ctx->device, callers_device, status);
}

static sg_status composite_call(const sg_context *ctx, const composite_job *job)
{
    int callers_device = 0;
    TRY(begin_call(ctx, &job->plan, &callers_device));
    sg_status status = sg_impl_cuda_launch_composite(ctx, job);
    return sg_impl_cuda_leave(ctx->device, callers_device, status);
}

static sg_status draw(const sg_context *ctx, const call_job *job)
{
    int callers_device = 0;
    TRY(begin_call(ctx, &job->plan, &callers_device));
    sg_status status = sg_impl_cuda_launch_draw(ctx, job);
    return sg_impl_cuda_leave(ctx->device, callers_device, status);
}

/* A sum is one of several jobs, so check_reach has seen its operands. */
static sg_status sum(const sg_context *ctx, const sum_job *job)
{
    int callers_device = 0;
    TRY(sg_impl_cuda_enter(ctx->device, &callers_device));
    sg_status status = sg_impl_cuda_launch_sum(ctx, job);
    return sg_impl_cuda_leave(ctx->device, callers_device, status);
}

static sg_status check_reach(const sg_context *ctx, const iteration_plan *plan)
{
    int callers_device = 0;
    TRY(begin_call(ctx, plan, &callers_device));
    return sg_impl_cuda_leave(ctx->device, callers_device, SG_OK);
}

static sg_status rows(const sg_context *ctx, const call_job *job)
{
    int callers_device = 0;
    TRY(begin_call(ctx, &job->plan, &callers_device));
    sg_status status = sg_impl_cuda_launch_rows(ctx, job);
    return sg_impl_cuda_leave(ctx->device, callers_device, status);
}

static const backend cuda_backend = {
    .elementwise = elementwise,
    .composite = composite_call,
    .draw = draw,
    .sum = sum,
    .rows = rows,
    .check_reach = check_reach,
};

sg_status sg_cuda_context_create(int device, void *stream, sg_context **ctx)
{
    if (ctx == NULL)
        return REFUSE(SG_BAD_ARGUMENT, "ctx: is NULL");
    if (device < 0)
        return REFUSE(SG_BAD_ARGUMENT, "device: is negative (%d)", device);
    TRY(sg_impl_cuda_check_device(device));

    sg_context *created = malloc(sizeof *created);
    if (created == NULL)
        return REFUSE(SG_NO_MEMORY, "ctx: out of memory");
    *created = (sg_context){.backend = &cuda_backend, .device = device, .stream = stream};
    *ctx = created;
    return SG_OK;
}
