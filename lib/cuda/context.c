/* The CUDA context, and what surrounds each of its calls. */
#include <specgrad/cuda.h>

#include "lib/cuda/launch.h"
#include "lib/cuda/runtime.h"
#include "lib/plan/error.h"

#include <stdlib.h>

/* Defines a back end's call that runs `work` with the context's device current, once `check` has
 * found the operands in reach. */
#define ON_DEVICE(name, type, check, work)                                                         \
    static sg_status name(const sg_context *ctx, const type *job)                                  \
    {                                                                                              \
        int callers_device = 0;                                                                    \
        TRY(sg_impl_cuda_enter(ctx->device, &callers_device));                                     \
        sg_status status = check;                                                                  \
        return sg_impl_cuda_leave(ctx->device, callers_device, status == SG_OK ? (work) : status); \
    }
#define CHECK_PLAN sg_impl_cuda_check_memory(ctx, &job->plan)

static sg_status launch_by_operation(const sg_context *ctx, const elementwise_job *job)
{
    return is_of_distribution(job->op) ? sg_impl_cuda_launch_call(ctx, job)
                                       : sg_impl_cuda_launch_elementwise(ctx, job);
}

ON_DEVICE(elementwise, elementwise_job, CHECK_PLAN, launch_by_operation(ctx, job))
ON_DEVICE(composite_call, composite_job, CHECK_PLAN, sg_impl_cuda_launch_composite(ctx, job))
ON_DEVICE(draw, call_job, CHECK_PLAN, sg_impl_cuda_launch_draw(ctx, job))
ON_DEVICE(rows, call_job, CHECK_PLAN, sg_impl_cuda_launch_rows(ctx, job))
ON_DEVICE(check_reach, iteration_plan, sg_impl_cuda_check_memory(ctx, job), SG_OK)
/* A sum is one of several jobs, so check_reach has seen its operands. */
ON_DEVICE(sum, sum_job, SG_OK, sg_impl_cuda_launch_sum(ctx, job))
ON_DEVICE(fused_sum, fused_sum_job, SG_OK, sg_impl_cuda_launch_fused_sum(ctx, job))

static const backend cuda_backend = {elementwise, composite_call, draw,     sum,
                                     rows,        check_reach,    fused_sum};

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
