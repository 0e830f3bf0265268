/* The public calls for pathwise gradients. */
#include "lib/backend.h"
#include "lib/error.h"

static sg_status run(const sg_context *ctx, operation op, const argument *arguments, int inputs,
                     int outputs)
{
    elementwise_job job;
    TRY(sg_impl_plan(&job.plan, PLAN_ELEMENTS, arguments, inputs, outputs));
    job.op = op;
    job.in_f64 = job.plan.has_f64;
    job.settings = (kernel_settings){0};
    return sg_impl_run_elementwise(ctx, &job);
}

sg_status sg_gamma_grad(const sg_context *ctx, const sg_tensor *x, const sg_tensor *a,
                        const sg_tensor *dx_da)
{
    const argument arguments[] = {{"x", x}, {"a", a}, {"dx_da", dx_da}};
    return run(ctx, OP_gamma_grad, arguments, 2, 1);
}

sg_status sg_beta_grad(const sg_context *ctx, const sg_tensor *x, const sg_tensor *a,
                       const sg_tensor *b, const sg_tensor *dx_da, const sg_tensor *dx_db)
{
    argument arguments[] = {{"x", x}, {"a", a}, {"b", b}, {"dx_da", dx_da}, {"dx_db", dx_db}};
    if (dx_da != NULL && dx_db != NULL)
        return run(ctx, OP_beta_grad_both, arguments, 3, 2);
    if (dx_da != NULL)
        return run(ctx, OP_beta_grad_a, arguments, 3, 1);
    if (dx_db == NULL)
        return REFUSE(SG_BAD_ARGUMENT, "dx_da and dx_db: both are NULL");
    arguments[3] = arguments[4];
    return run(ctx, OP_beta_grad_b, arguments, 3, 1);
}

sg_status sg_dirichlet_grad(const sg_context *ctx, const sg_tensor *x, const sg_tensor *alpha,
                            const sg_tensor *total, const sg_tensor *out)
{
    const argument arguments[] = {{"x", x}, {"alpha", alpha}, {"total", total}, {"out", out}};
    return run(ctx, OP_dirichlet_grad, arguments, 3, 1);
}

sg_status sg_dirichlet_backward(const sg_context *ctx, const sg_tensor *x, const sg_tensor *alpha,
                                const sg_tensor *grad_x, const sg_tensor *grad_alpha)
{
    const argument arguments[] = {
        {"x", x}, {"alpha", alpha}, {"grad_x", grad_x}, {"grad_alpha", grad_alpha}};
    iteration_plan plan;
    TRY(sg_impl_plan(&plan, PLAN_ROWS, arguments, 3, 1));
    ctx = sg_impl_context(ctx);
    return plan.size == 0 ? SG_OK : ctx->backend->dirichlet_backward(ctx, &plan);
}
