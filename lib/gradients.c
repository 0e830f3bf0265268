/* The public calls for pathwise gradients. */
#include "lib/backend.h"
#include "lib/error.h"

sg_status sg_gamma_grad(const sg_context *ctx, const sg_tensor *x, const sg_tensor *a,
                        const sg_tensor *dx_da)
{
    const argument arguments[] = {REQUIRED(x), REQUIRED(a), REQUIRED(dx_da)};
    return sg_impl_run_plain(ctx, OP_gamma_grad, arguments, 2, 1);
}

sg_status sg_beta_grad(const sg_context *ctx, const sg_tensor *x, const sg_tensor *a,
                       const sg_tensor *b, const sg_tensor *dx_da, const sg_tensor *dx_db)
{
    argument arguments[] = {REQUIRED(x), REQUIRED(a), REQUIRED(b), REQUIRED(dx_da),
                            REQUIRED(dx_db)};
    if (dx_da != NULL && dx_db != NULL)
        return sg_impl_run_plain(ctx, OP_beta_grad_both, arguments, 3, 2);
    if (dx_da != NULL)
        return sg_impl_run_plain(ctx, OP_beta_grad_a, arguments, 3, 1);
    if (dx_db == NULL)
        return REFUSE(SG_BAD_ARGUMENT, "dx_da and dx_db: both are NULL");
    arguments[3] = arguments[4];
    return sg_impl_run_plain(ctx, OP_beta_grad_b, arguments, 3, 1);
}

sg_status sg_dirichlet_grad(const sg_context *ctx, const sg_tensor *x, const sg_tensor *alpha,
                            const sg_tensor *total, const sg_tensor *out)
{
    const argument arguments[] = {REQUIRED(x), REQUIRED(alpha), REQUIRED(total), REQUIRED(out)};
    return sg_impl_run_plain(ctx, OP_dirichlet_grad, arguments, 3, 1);
}
