/* The public calls that work along a Dirichlet's rows. */
#include "lib/backend.h"
#include "lib/error.h"
#include "lib/request.h"

static sg_status run_gradient(const sg_context *ctx, row_operation op, const argument *arguments)
{
    row_job job;
    job.op = op;
    job.settings = (kernel_settings){0};
    TRY(sg_impl_plan(&job.plan, PLAN_ROWS, arguments, 3, 1));
    return sg_impl_run_rows(ctx, &job);
}

sg_status sg_dirichlet_backward(const sg_context *ctx, const sg_tensor *x, const sg_tensor *alpha,
                                const sg_tensor *grad_x, const sg_tensor *grad_alpha)
{
    const argument arguments[] = {REQUIRED(x), REQUIRED(alpha), REQUIRED(grad_x),
                                  REQUIRED(grad_alpha)};
    return run_gradient(ctx, ROW_dirichlet_backward, arguments);
}

sg_status sg_dirichlet_log_backward(const sg_context *ctx, const sg_tensor *log_x,
                                    const sg_tensor *alpha, const sg_tensor *grad_log_x,
                                    const sg_tensor *grad_alpha)
{
    const argument arguments[] = {REQUIRED(log_x), REQUIRED(alpha), REQUIRED(grad_log_x),
                                  REQUIRED(grad_alpha)};
    return run_gradient(ctx, ROW_dirichlet_log_backward, arguments);
}

/* `arguments` lists the inputs, the value, and a derivative for each input. */
static sg_status run_function(const sg_context *ctx, row_operation op, sg_variate variate,
                              const argument *arguments)
{
    int inputs = counts_of(op).inputs;
    row_job job;
    job.op = op;
    job.settings = (kernel_settings){0};
    TRY(sg_impl_make_request(&job.settings.request, SG_CDF, variate, arguments, inputs));

    argument value_last[MAX_OPERANDS];
    for (int i = 0; i < 2 * inputs; i++)
        value_last[i] = arguments[i < inputs ? i : i + 1];
    value_last[inputs + inputs] = arguments[inputs];
    TRY(sg_impl_plan_rows_and_values(&job.plan, value_last, inputs, inputs));
    return sg_impl_run_rows(ctx, &job);
}

sg_status sg_dirichlet_log_prob(const sg_context *ctx, sg_variate variate, const sg_tensor *x,
                                const sg_tensor *alpha, const sg_tensor *value,
                                const sg_tensor *d_dx, const sg_tensor *d_dalpha)
{
    const argument arguments[] = {REQUIRED(x), REQUIRED(alpha), OPTIONAL(value), OPTIONAL(d_dx),
                                  OPTIONAL(d_dalpha)};
    return run_function(ctx, ROW_dirichlet_log_prob, variate, arguments);
}

sg_status sg_dirichlet_entropy(const sg_context *ctx, const sg_tensor *alpha,
                               const sg_tensor *value, const sg_tensor *d_dalpha)
{
    const argument arguments[] = {REQUIRED(alpha), OPTIONAL(value), OPTIONAL(d_dalpha)};
    return run_function(ctx, ROW_dirichlet_entropy, SG_X, arguments);
}

sg_status sg_dirichlet_kl(const sg_context *ctx, const sg_tensor *p_alpha, const sg_tensor *q_alpha,
                          const sg_tensor *value, const sg_tensor *d_dp_alpha,
                          const sg_tensor *d_dq_alpha)
{
    const argument arguments[] = {REQUIRED(p_alpha), REQUIRED(q_alpha), OPTIONAL(value),
                                  OPTIONAL(d_dp_alpha), OPTIONAL(d_dq_alpha)};
    return run_function(ctx, ROW_dirichlet_kl, SG_X, arguments);
}
