/* The public calls for PReLU and gated products. */
#include "lib/api/descriptor.h"
#include "lib/jobs/backend.h"
#include "lib/plan/error.h"
#include "lib/plan/tensor.h"

sg_status sg_prelu_forward(const sg_context *ctx, const sg_tensor *x, const sg_tensor *slope,
                           const sg_tensor *y)
{
    const argument arguments[] = {REQUIRED(x), REQUIRED(slope), REQUIRED(y)};
    return sg_impl_run_plain(ctx, OP_prelu_forward, arguments, 2, 1);
}

enum { X, SLOPE, DY, DX, DSLOPE, PRELU_ARGUMENTS, PRELU_INPUTS = DX };

/* The shape that the inputs broadcast to, if they do, as a tensor that holds nothing. */
static sg_tensor common_shape(const argument *inputs, int count)
{
    sg_tensor shape = {0};
    for (int i = 0; i < count; i++)
        if (inputs[i].tensor->ndim > shape.ndim)
            shape.ndim = inputs[i].tensor->ndim;
    for (int axis = 0; axis < shape.ndim; axis++) {
        shape.shape[axis] = 1;
        for (int i = 0; i < count && shape.shape[axis] == 1; i++)
            shape.shape[axis] = broadcast_extent(inputs[i].tensor, shape.ndim - 1 - axis);
    }
    return shape;
}

static sg_status try_fused(const sg_context *ctx, const argument *arguments, bool *is_done)
{
    ctx = sg_impl_context(ctx);
    const sg_tensor *dx = arguments[DX].tensor;
    /* The fused pass would not know that an f64 dslope widens the arithmetic. */
    if (ctx->backend->fused_sum == NULL || dx == NULL || is_empty(dx) ||
        has_f64(arguments, DSLOPE) != has_f64(arguments, PRELU_ARGUMENTS))
        return SG_OK;
    fused_sum_job job = {.sum.term = TERM_PRELU_SLOPE};
    job.is_done = is_done;
    sg_impl_lay_out_sum(&job.sum.plan, dx, arguments, PRELU_INPUTS + 1, arguments[DSLOPE]);
    return ctx->backend->fused_sum(ctx, &job);
}

/* Apart, the sums come first, since dx may overwrite what they read. */
static sg_status run_with_sums(const sg_context *ctx, const argument *arguments, argument whole)
{
    TRY(sg_impl_check_not_in_place(arguments[DSLOPE], arguments, PRELU_INPUTS));
    TRY(sg_impl_check_reach(ctx, arguments, PRELU_ARGUMENTS));
    bool is_done = false;
    TRY(try_fused(ctx, arguments, &is_done));
    if (is_done)
        return SG_OK;

    sum_job sums = {.term = TERM_PRELU_SLOPE};
    const argument factors[] = {arguments[X], arguments[DY]};
    sg_impl_lay_out_sum(&sums.plan, whole.tensor, factors, 2, arguments[DSLOPE]);
    TRY(sg_impl_run_sum(ctx, &sums));
    if (arguments[DX].tensor == NULL)
        return SG_OK;

    elementwise_job job = {.op = OP_prelu_backward, .in_f64 = has_f64(arguments, PRELU_ARGUMENTS)};
    sg_impl_lay_out(&job.plan, PLAN_ELEMENTS, arguments, PRELU_INPUTS, 1);
    return sg_impl_run_elementwise(ctx, &job);
}

sg_status sg_prelu_backward(const sg_context *ctx, const sg_tensor *x, const sg_tensor *slope,
                            const sg_tensor *dy, const sg_tensor *dx, const sg_tensor *dslope)
{
    const argument arguments[] = {REQUIRED(x), REQUIRED(slope), REQUIRED(dy), OPTIONAL(dx),
                                  OPTIONAL(dslope)};
    TRY(sg_impl_check_either(arguments + DX));
    if (dslope == NULL)
        return sg_impl_run_plain(ctx, OP_prelu_backward, arguments, PRELU_INPUTS, 1);

    footprint spans[PRELU_ARGUMENTS];
    TRY(sg_impl_check_tensors(arguments, PRELU_ARGUMENTS, spans));
    sg_tensor shape = dx != NULL ? *dx : common_shape(arguments, PRELU_INPUTS);
    argument whole = {dx != NULL ? "dx" : "the broadcast of x, slope and dy", &shape, false};
    int64_t size = 0;
    TRY(sg_impl_count_elements(whole, &size));
    for (int i = 0; i < PRELU_INPUTS; i++)
        TRY(sg_impl_check_broadcast(arguments[i], whole, true));
    TRY(sg_impl_check_broadcast(arguments[DSLOPE], arguments[SLOPE], false));
    TRY(sg_impl_check_overlaps(arguments, spans, PRELU_INPUTS, PRELU_ARGUMENTS));
    if (spans[DSLOPE].count != size)
        return run_with_sums(ctx, arguments, whole);

    elementwise_job job = {.op = OP_prelu_backward_both,
                           .in_f64 = has_f64(arguments, PRELU_ARGUMENTS)};
    sg_impl_lay_out(&job.plan, PLAN_ELEMENTS, arguments, PRELU_INPUTS, 2);
    return sg_impl_run_elementwise(ctx, &job);
}

static sg_status run_gated(const sg_context *ctx, composite_job *job, const sg_activation *act,
                           const argument *arguments, int inputs, int outputs)
{
    TRY(sg_impl_plan(&job->plan, PLAN_ELEMENTS, arguments, inputs, outputs));
    TRY(sg_impl_embed_activation(job, act, job->plan.has_f64));
    return sg_impl_run_composite(ctx, job);
}

sg_status sg_gated_forward(const sg_context *ctx, const sg_activation *act, const sg_tensor *a,
                           const sg_tensor *b, const sg_tensor *y)
{
    const argument arguments[] = {REQUIRED(a), REQUIRED(b), REQUIRED(y)};
    composite_job job = {.kind = COMPOSITE_gated_forward};
    return run_gated(ctx, &job, act, arguments, 2, 1);
}

sg_status sg_gated_backward(const sg_context *ctx, const sg_activation *act, const sg_tensor *a,
                            const sg_tensor *b, const sg_tensor *dy, const sg_tensor *da,
                            const sg_tensor *db)
{
    const argument arguments[] = {REQUIRED(a), REQUIRED(b), REQUIRED(dy), OPTIONAL(da),
                                  OPTIONAL(db)};
    TRY(sg_impl_check_either(arguments + 3));
    composite_job job = {.kind = COMPOSITE_gated_backward};
    return run_gated(ctx, &job, act, arguments, 3, 2);
}
