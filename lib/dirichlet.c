/* The public calls that work along a Dirichlet's rows. */
#include "lib/backend.h"
#include "lib/error.h"
#include "lib/tensor.h"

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
