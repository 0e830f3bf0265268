/* The public calls for special functions, CDFs, and the densities of Gamma and Beta. */
#include "lib/backend.h"
#include "lib/error.h"
#include "lib/request.h"

static sg_status run_unary(const sg_context *ctx, operation op, const sg_tensor *x,
                           const sg_tensor *value)
{
    const argument arguments[] = {REQUIRED(x), REQUIRED(value)};
    return sg_impl_run_plain(ctx, op, arguments, 1, 1);
}

sg_status sg_lgamma(const sg_context *ctx, const sg_tensor *x, const sg_tensor *value)
{
    return run_unary(ctx, OP_lgamma, x, value);
}

sg_status sg_digamma(const sg_context *ctx, const sg_tensor *x, const sg_tensor *value)
{
    return run_unary(ctx, OP_digamma, x, value);
}

sg_status sg_trigamma(const sg_context *ctx, const sg_tensor *x, const sg_tensor *value)
{
    return run_unary(ctx, OP_trigamma, x, value);
}

sg_status sg_tetragamma(const sg_context *ctx, const sg_tensor *x, const sg_tensor *value)
{
    return run_unary(ctx, OP_tetragamma, x, value);
}

/* `count` arguments are the inputs, the value, and a derivative for each input. */
static sg_status run_graded(const sg_context *ctx, operation op, sg_tail tail, sg_variate variate,
                            const argument *arguments, int count)
{
    int inputs = count / 2;
    elementwise_job job;
    job.op = op;
    job.settings = (kernel_settings){0};
    TRY(sg_impl_make_request(&job.settings.request, tail, variate, arguments, inputs));
    TRY(sg_impl_plan(&job.plan, PLAN_ELEMENTS, arguments, inputs, inputs + 1));
    job.in_f64 = job.plan.has_f64;
    return sg_impl_run_elementwise(ctx, &job);
}

#define RUN_GRADED(name, tail, variate)                                                            \
    run_graded(ctx, OP_##name, tail, variate, arguments, SG_IMPL_COUNT(arguments))
#define RUN_WITHOUT_OPTIONS(name) RUN_GRADED(name, SG_CDF, SG_X)

sg_status sg_lbeta(const sg_context *ctx, const sg_tensor *a, const sg_tensor *b,
                   const sg_tensor *value, const sg_tensor *d_da, const sg_tensor *d_db)
{
    const argument arguments[] = {REQUIRED(a), REQUIRED(b), OPTIONAL(value), OPTIONAL(d_da),
                                  OPTIONAL(d_db)};
    return RUN_WITHOUT_OPTIONS(lbeta);
}

sg_status sg_digamma_difference(const sg_context *ctx, const sg_tensor *a, const sg_tensor *b,
                                const sg_tensor *value, const sg_tensor *d_da,
                                const sg_tensor *d_db)
{
    const argument arguments[] = {REQUIRED(a), REQUIRED(b), OPTIONAL(value), OPTIONAL(d_da),
                                  OPTIONAL(d_db)};
    return RUN_WITHOUT_OPTIONS(digamma_difference);
}

sg_status sg_gamma_cdf(const sg_context *ctx, sg_tail tail, sg_variate variate, const sg_tensor *x,
                       const sg_tensor *a, const sg_tensor *value, const sg_tensor *d_dx,
                       const sg_tensor *d_da)
{
    const argument arguments[] = {REQUIRED(x), REQUIRED(a), OPTIONAL(value), OPTIONAL(d_dx),
                                  OPTIONAL(d_da)};
    return RUN_GRADED(gamma_cdf, tail, variate);
}

sg_status sg_beta_cdf(const sg_context *ctx, sg_tail tail, sg_variate variate, const sg_tensor *x,
                      const sg_tensor *a, const sg_tensor *b, const sg_tensor *value,
                      const sg_tensor *d_dx, const sg_tensor *d_da, const sg_tensor *d_db)
{
    const argument arguments[] = {REQUIRED(x),    REQUIRED(a),    REQUIRED(b),   OPTIONAL(value),
                                  OPTIONAL(d_dx), OPTIONAL(d_da), OPTIONAL(d_db)};
    return RUN_GRADED(beta_cdf, tail, variate);
}

sg_status sg_gamma_log_prob(const sg_context *ctx, sg_variate variate, const sg_tensor *x,
                            const sg_tensor *a, const sg_tensor *rate, const sg_tensor *value,
                            const sg_tensor *d_dx, const sg_tensor *d_da, const sg_tensor *d_drate)
{
    const argument arguments[] = {REQUIRED(x),    REQUIRED(a),    REQUIRED(rate),   OPTIONAL(value),
                                  OPTIONAL(d_dx), OPTIONAL(d_da), OPTIONAL(d_drate)};
    return RUN_GRADED(gamma_log_prob, SG_CDF, variate);
}

sg_status sg_beta_log_prob(const sg_context *ctx, sg_variate variate, const sg_tensor *x,
                           const sg_tensor *a, const sg_tensor *b, const sg_tensor *value,
                           const sg_tensor *d_dx, const sg_tensor *d_da, const sg_tensor *d_db)
{
    const argument arguments[] = {REQUIRED(x),    REQUIRED(a),    REQUIRED(b),   OPTIONAL(value),
                                  OPTIONAL(d_dx), OPTIONAL(d_da), OPTIONAL(d_db)};
    return RUN_GRADED(beta_log_prob, SG_CDF, variate);
}

sg_status sg_gamma_entropy(const sg_context *ctx, const sg_tensor *a, const sg_tensor *rate,
                           const sg_tensor *value, const sg_tensor *d_da, const sg_tensor *d_drate)
{
    const argument arguments[] = {REQUIRED(a), REQUIRED(rate), OPTIONAL(value), OPTIONAL(d_da),
                                  OPTIONAL(d_drate)};
    return RUN_WITHOUT_OPTIONS(gamma_entropy);
}

sg_status sg_beta_entropy(const sg_context *ctx, const sg_tensor *a, const sg_tensor *b,
                          const sg_tensor *value, const sg_tensor *d_da, const sg_tensor *d_db)
{
    const argument arguments[] = {REQUIRED(a), REQUIRED(b), OPTIONAL(value), OPTIONAL(d_da),
                                  OPTIONAL(d_db)};
    return RUN_WITHOUT_OPTIONS(beta_entropy);
}

sg_status sg_gamma_kl(const sg_context *ctx, const sg_tensor *p_a, const sg_tensor *p_rate,
                      const sg_tensor *q_a, const sg_tensor *q_rate, const sg_tensor *value,
                      const sg_tensor *d_dp_a, const sg_tensor *d_dp_rate, const sg_tensor *d_dq_a,
                      const sg_tensor *d_dq_rate)
{
    const argument arguments[] = {REQUIRED(p_a),       REQUIRED(p_rate), REQUIRED(q_a),
                                  REQUIRED(q_rate),    OPTIONAL(value),  OPTIONAL(d_dp_a),
                                  OPTIONAL(d_dp_rate), OPTIONAL(d_dq_a), OPTIONAL(d_dq_rate)};
    return RUN_WITHOUT_OPTIONS(gamma_kl);
}

sg_status sg_beta_kl(const sg_context *ctx, const sg_tensor *p_a, const sg_tensor *p_b,
                     const sg_tensor *q_a, const sg_tensor *q_b, const sg_tensor *value,
                     const sg_tensor *d_dp_a, const sg_tensor *d_dp_b, const sg_tensor *d_dq_a,
                     const sg_tensor *d_dq_b)
{
    const argument arguments[] = {REQUIRED(p_a),    REQUIRED(p_b),    REQUIRED(q_a),
                                  REQUIRED(q_b),    OPTIONAL(value),  OPTIONAL(d_dp_a),
                                  OPTIONAL(d_dp_b), OPTIONAL(d_dq_a), OPTIONAL(d_dq_b)};
    return RUN_WITHOUT_OPTIONS(beta_kl);
}
