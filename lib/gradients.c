/* The public calls for pathwise gradients. */
#include "lib/backend.h"
#include "lib/error.h"

sg_status sg_gamma_grad(const sg_context *ctx, const sg_tensor *x, const sg_tensor *a,
                        const sg_tensor *dx_da)
{
    const argument arguments[] = {REQUIRED(x), REQUIRED(a), REQUIRED(dx_da)};
    return sg_impl_run_plain(ctx, OP_gamma_grad, arguments, 2, 1);
}

sg_status sg_gamma_log_grad(const sg_context *ctx, const sg_tensor *log_x, const sg_tensor *a,
                            const sg_tensor *dlog_x_da)
{
    const argument arguments[] = {REQUIRED(log_x), REQUIRED(a), REQUIRED(dlog_x_da)};
    return sg_impl_run_plain(ctx, OP_gamma_log_grad, arguments, 2, 1);
}

/* The arguments are three inputs, and the gradients in a and in b. */
static sg_status run_beta(const sg_context *ctx, operation in_a, operation in_b, operation in_both,
                          argument *arguments)
{
    argument *outputs = arguments + 3;
    if (outputs[0].tensor != NULL && outputs[1].tensor != NULL)
        return sg_impl_run_plain(ctx, in_both, arguments, 3, 2);
    if (outputs[0].tensor != NULL)
        return sg_impl_run_plain(ctx, in_a, arguments, 3, 1);
    if (outputs[1].tensor == NULL)
        return REFUSE(SG_BAD_ARGUMENT, "%s and %s: both are NULL", outputs[0].name,
                      outputs[1].name);
    outputs[0] = outputs[1];
    return sg_impl_run_plain(ctx, in_b, arguments, 3, 1);
}

sg_status sg_beta_grad(const sg_context *ctx, const sg_tensor *x, const sg_tensor *a,
                       const sg_tensor *b, const sg_tensor *dx_da, const sg_tensor *dx_db)
{
    argument arguments[] = {REQUIRED(x), REQUIRED(a), REQUIRED(b), REQUIRED(dx_da),
                            REQUIRED(dx_db)};
    return run_beta(ctx, OP_beta_grad_a, OP_beta_grad_b, OP_beta_grad_both, arguments);
}

sg_status sg_beta_logit_grad(const sg_context *ctx, const sg_tensor *logit_x, const sg_tensor *a,
                             const sg_tensor *b, const sg_tensor *dlogit_x_da,
                             const sg_tensor *dlogit_x_db)
{
    argument arguments[] = {REQUIRED(logit_x), REQUIRED(a), REQUIRED(b), REQUIRED(dlogit_x_da),
                            REQUIRED(dlogit_x_db)};
    return run_beta(ctx, OP_beta_logit_grad_a, OP_beta_logit_grad_b, OP_beta_logit_grad_both,
                    arguments);
}

sg_status sg_dirichlet_grad(const sg_context *ctx, const sg_tensor *x, const sg_tensor *alpha,
                            const sg_tensor *total, const sg_tensor *out)
{
    const argument arguments[] = {REQUIRED(x), REQUIRED(alpha), REQUIRED(total), REQUIRED(out)};
    return sg_impl_run_plain(ctx, OP_dirichlet_grad, arguments, 3, 1);
}
