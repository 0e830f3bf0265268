/* The calls of impl/draw_calls.h. Each is one of the catalogue's and a step of apply_draw_steps.h,
 * which pass their results on in the outputs. */
#include "lib/api/draws.h"
#include "lib/plan/error.h"
#include "lib/plan/tensor.h"

#include <specgrad/impl/draw_calls.h>

/* Makes every check of a step, so that it cannot be refused after the other job has written. */
static sg_status plan_step(const sg_context *ctx, elementwise_job *step, elementwise_op op,
                           const argument *arguments, int inputs, int outputs)
{
    TRY(sg_impl_plan(&step->plan, PLAN_ELEMENTS, arguments, inputs, outputs));
    step->op = op;
    step->in_f64 = step->plan.has_f64;
    step->settings = (kernel_settings){0};
    return sg_impl_check_reach(ctx, arguments, inputs + outputs);
}

static bool is_narrow(const sg_tensor *tensor)
{
    return tensor != NULL && (tensor->dtype == SG_F16 || tensor->dtype == SG_BF16);
}

/* Refuses outputs that cannot carry the first job's results to the second, which reads `inputs`. */
static sg_status check_carriers(const argument *outputs, int count, const argument *inputs,
                                int input_count)
{
    for (int i = 0; i < count; i++) {
        const sg_tensor *carrier = outputs[i].tensor;
        if (carrier == NULL || is_empty(carrier))
            continue;
        if (is_narrow(carrier))
            return REFUSE(SG_BAD_ARGUMENT, "%s: is neither f32 nor f64", outputs[i].name);
        for (int j = 0; j < input_count; j++)
            if (inputs[j].tensor != NULL && sg_impl_same_view(carrier, inputs[j].tensor))
                return REFUSE(SG_OVERLAP, "%s: overlaps %s", outputs[i].name, inputs[j].name);
    }
    return SG_OK;
}

sg_status sg_impl_gamma_sample_at_rate(const sg_context *ctx, const sg_generator *generator,
                                       const sg_tensor *a, const sg_tensor *rate,
                                       const sg_tensor *standard_log_x, const sg_tensor *log_x,
                                       const sg_tensor *x, const sg_tensor *copy_of_x)
{
    const sg_tensor *clamped = x != NULL ? x : copy_of_x;
    const sg_tensor *standard_x = clamped != NULL ? log_x : NULL;
    const argument arguments[] = {{"log_x", standard_x, true},
                                  REQUIRED(standard_log_x),
                                  REQUIRED(rate),
                                  REQUIRED(log_x),
                                  OPTIONAL(x),
                                  OPTIONAL(copy_of_x)};
    elementwise_job step;
    TRY(plan_step(ctx, &step, OP_gamma_at_rate, arguments, 3, 3));
    TRY(check_carriers(arguments, 2, &arguments[2], 1));
    if (clamped != NULL)
        step.settings.draws.clamps =
            sg_impl_clamps_in(SG_IMPL_DOMAIN_POSITIVE_DRAW, clamped->dtype);
    TRY(sg_gamma_sample(ctx, generator, a, standard_x, standard_log_x));
    return sg_impl_run_elementwise(ctx, &step);
}

/* Each chain's first inputs are the logs, x, and the gradient in each. */
enum { OF_DRAW = 4 };

/* A 16-bit x is too coarse to give its slope, and f16 has another floor. */
static argument unless_narrow(const sg_tensor *x)
{
    return (argument){"x", is_narrow(x) ? NULL : x, true};
}

sg_status sg_impl_gamma_pull_back(const sg_context *ctx, const sg_tensor *a, const sg_tensor *rate,
                                  const sg_tensor *standard_log_x, const sg_tensor *log_x,
                                  const sg_tensor *x, const sg_tensor *grad_log_x,
                                  const sg_tensor *grad_x, const sg_tensor *grad_a,
                                  const sg_tensor *grad_rate)
{
    const argument arguments[] = {{"log_x", log_x, grad_x == NULL},
                                  unless_narrow(x),
                                  OPTIONAL(grad_log_x),
                                  OPTIONAL(grad_x),
                                  OPTIONAL(grad_a),
                                  REQUIRED(rate),
                                  OPTIONAL(grad_a),
                                  OPTIONAL(grad_rate)};
    const argument *outputs = arguments + OF_DRAW + 2;
    elementwise_job step;
    TRY(sg_impl_check_either(outputs));
    TRY(plan_step(ctx, &step, OP_gamma_chain, arguments, OF_DRAW + 2, 2));
    TRY(check_carriers(outputs, 1, arguments, OF_DRAW));
    TRY(check_carriers(outputs, 1, &arguments[OF_DRAW + 1], 1));
    if (grad_a != NULL)
        TRY(sg_gamma_log_grad(ctx, standard_log_x, a, grad_a));
    return sg_impl_run_elementwise(ctx, &step);
}

sg_status sg_impl_beta_pull_back(const sg_context *ctx, const sg_tensor *a, const sg_tensor *b,
                                 const sg_tensor *logit_x, const sg_tensor *x,
                                 const sg_tensor *grad_logit_x, const sg_tensor *grad_x,
                                 const sg_tensor *grad_a, const sg_tensor *grad_b)
{
    const argument arguments[] = {REQUIRED(logit_x), unless_narrow(x), OPTIONAL(grad_logit_x),
                                  OPTIONAL(grad_x),  OPTIONAL(grad_a), OPTIONAL(grad_b),
                                  OPTIONAL(grad_a),  OPTIONAL(grad_b)};
    const argument *outputs = arguments + OF_DRAW + 2;
    elementwise_job step;
    TRY(sg_impl_check_either(outputs));
    TRY(plan_step(ctx, &step, OP_beta_chain, arguments, OF_DRAW + 2, 2));
    TRY(check_carriers(outputs, 2, arguments, OF_DRAW));
    TRY(sg_beta_logit_grad(ctx, logit_x, a, b, grad_a, grad_b));
    return sg_impl_run_elementwise(ctx, &step);
}

sg_status sg_impl_dirichlet_pull_back(const sg_context *ctx, const sg_tensor *alpha,
                                      const sg_tensor *log_x, const sg_tensor *x,
                                      const sg_tensor *grad_log_x, const sg_tensor *grad_x,
                                      const sg_tensor *grad_alpha, const sg_tensor *scratch_log_x,
                                      const sg_tensor *scratch_alpha)
{
    const argument arguments[] = {
        REQUIRED(log_x), unless_narrow(x),     OPTIONAL(grad_log_x),    OPTIONAL(grad_x),
        REQUIRED(alpha), REQUIRED(grad_alpha), REQUIRED(scratch_log_x), REQUIRED(scratch_alpha)};
    elementwise_job step;
    TRY(plan_step(ctx, &step, OP_dirichlet_chain, arguments, OF_DRAW + 1, 3));
    TRY(check_carriers(arguments + OF_DRAW + 1, 3, NULL, 0));
    if (grad_alpha->ndim == 0)
        return REFUSE(SG_BAD_SHAPE, "grad_alpha: has no dimensions, but needs one for its rows");
    TRY(sg_impl_run_elementwise(ctx, &step));
    return sg_dirichlet_log_backward(ctx, scratch_log_x, scratch_alpha, grad_alpha, grad_alpha);
}
