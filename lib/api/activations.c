/* The public calls for activations. */
#include "lib/api/descriptor.h"
#include "lib/jobs/backend.h"
#include "lib/plan/error.h"
#include "lib/plan/tensor.h"

static sg_status prepare(elementwise_job *job, elementwise_op op, const sg_activation *act,
                         const argument *arguments, int inputs)
{
    TRY(sg_impl_plan(&job->plan, PLAN_ELEMENTS, arguments, inputs, 1));
    job->op = op;
    job->in_f64 = job->plan.has_f64 || act->accumulate == SG_F64;
    return sg_impl_round_settings(act, job->in_f64, &job->settings);
}

static sg_status run(const sg_context *ctx, elementwise_op op, const sg_activation *act,
                     const argument *arguments, int inputs)
{
    elementwise_job job;
    TRY(prepare(&job, op, act, arguments, inputs));
    return sg_impl_run_elementwise(ctx, &job);
}

sg_status sg_activation_forward(const sg_context *ctx, const sg_activation *act, const sg_tensor *x,
                                const sg_tensor *y)
{
    const activation_info *info = NULL;
    TRY(sg_impl_check_descriptor(act, &info));
    const argument arguments[] = {REQUIRED(x), REQUIRED(y)};
    return run(ctx, info->forward, act, arguments, 1);
}

/* After a forward in place, x's memory holds y. Otherwise y is never read, but a caller who gives
 * a malformed one has made a mistake. */
static sg_status input_survives(const sg_tensor *x, const sg_tensor *y, const sg_tensor *dx,
                                bool *survives)
{
    *survives = x != NULL;
    if (x == NULL && y == NULL)
        return REFUSE(SG_BAD_ARGUMENT, "x and y: both are NULL");
    if (x == NULL || y == NULL)
        return SG_OK;

    const argument arguments[] = {REQUIRED(x), REQUIRED(y), REQUIRED(dx)};
    footprint spans[SG_IMPL_COUNT(arguments)];
    TRY(sg_impl_check_tensors(arguments, SG_IMPL_COUNT(arguments), spans));
    *survives = is_empty(y) || !sg_impl_same_view(x, y);
    return sg_impl_check_broadcast(arguments[1], arguments[2], true);
}

sg_status sg_activation_backward(const sg_context *ctx, const sg_activation *act,
                                 const sg_tensor *x, const sg_tensor *y, const sg_tensor *dy,
                                 const sg_tensor *dx)
{
    const activation_info *info = NULL;
    bool from_input = false;
    TRY(sg_impl_check_descriptor(act, &info));
    TRY(input_survives(x, y, dx, &from_input));

    argument arguments[] = {REQUIRED(x), REQUIRED(dy), REQUIRED(dx)};
    if (from_input)
        return run(ctx, info->backward, act, arguments, 2);

    if (info->backward_from_output == OP_NONE)
        return REFUSE(SG_UNSUPPORTED, "x: %s, and %s's slope does not follow from y",
                      x == NULL ? "is NULL" : "is the same view as y", info->name);
    arguments[0] = (argument)REQUIRED(y);
    elementwise_job job;
    TRY(prepare(&job, info->backward_from_output, act, arguments, 2));
    if ((info->traits & SG_IMPL_LEAKS) && job.settings.f64.param[0] < 0)
        return REFUSE(SG_UNSUPPORTED,
                      "x: is needed, as %s's slope does not follow from y when %s is negative",
                      info->name, info->params[0].name);
    return sg_impl_run_elementwise(ctx, &job);
}

sg_status sg_activation_backward2(const sg_context *ctx, const sg_activation *act,
                                  const sg_tensor *x, const sg_tensor *dy, const sg_tensor *out)
{
    const activation_info *info = NULL;
    TRY(sg_impl_check_descriptor(act, &info));
    const argument arguments[] = {REQUIRED(x), REQUIRED(dy), REQUIRED(out)};
    return run(ctx, info->backward2, act, arguments, 2);
}
