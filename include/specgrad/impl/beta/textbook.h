/* Beta's log density, entropy and divergence as the textbooks have them. An output is NaN where it
 * cannot be trusted as an f32 result. Side 0 is that of a and x, and side 1 of b and y = 1 - x. */
#if SG_IMPL_FORMAT_BITS == SG_IMPL_RESULT_BITS && !defined(SG_IMPL_BETA_TEXTBOOK_H)
#define SG_IMPL_BETA_TEXTBOOK_H
#include "../special/textbook.h"

typedef struct {
    FN(rough) log_beta;
    FN(rough) mean_log[2]; /* psi(shape) - psi(a + b) */
} FN(beta_constants);

SG_IMPL_FN FN(beta_constants) FN(no_beta_constants)(void)
{
    FN(beta_constants) zero = {{K(0), K(0)}, {{K(0), K(0)}, {K(0), K(0)}}};
    return zero;
}

SG_IMPL_FN FN(beta_constants)
    FN(beta_constants_of)(real a, real b, bool wants_log_beta, bool wants_means)
{
    FN(beta_constants) of = FN(no_beta_constants)();
    if (wants_log_beta)
        of.log_beta = FN(rough_difference)(FN(rough_sum)(FN(rough_lgamma)(a), FN(rough_lgamma)(b)),
                                           FN(rough_lgamma_of_sum)(a + b));
    if (wants_means) {
        FN(rough) of_sum = FN(rough_digamma_of_sum)(a + b);
        of.mean_log[0] = FN(rough_difference)(FN(rough_digamma)(a), of_sum);
        of.mean_log[1] = FN(rough_difference)(FN(rough_digamma)(b), of_sum);
    }
    return of;
}

SG_IMPL_FN bool FN(wants_either_side)(sg_impl_request request, int first)
{
    return SG_IMPL_WANTS_SLOPE(request, first) || SG_IMPL_WANTS_SLOPE(request, first + 1);
}

/* (a - 1) log x + (b - 1) log y - log_beta */

typedef FN(beta_constants) FN(beta_log_prob_constants);

SG_IMPL_FN FN(beta_constants)
    FN(beta_log_prob_constants_of)(const real *shapes, sg_impl_request request)
{
    return FN(beta_constants_of)(shapes[0], shapes[1], SG_IMPL_WANTS_VALUE(request),
                                 FN(wants_either_side)(request, 1));
}

/* A draw as the ratio of two parts, neither above 1. Their sum is 1 + excess. */
typedef struct {
    FN(rough) part[2];
    real excess;
    FN(rough) log_share[2];
} FN(beta_parts);

SG_IMPL_FN FN(beta_parts) FN(beta_parts_of)(real held, mask is_logit)
{
    FN(rough) zero = FN(rough_of)(K(0)), odds = zero;
    real logs[] = {min(K(0), held), min(K(0), -held)};
    real log1p_of = -held;
    if (any(is_logit)) {
        odds = FN(rough_exp)(FN(minus_abs)(held));
        log1p_of = select(is_logit, odds.value, log1p_of);
    }
    real shared = FN(logarithm_1p)(log1p_of);
    real log_x = FN(textbook_log)(held, is_logit);
    /* The log of the greater share is minus the odds where they are tiny, and so no better. */
    real size = select(is_logit, odds.size, K(0));

    FN(beta_parts) draw;
    draw.excess = select(is_logit, odds.value, K(0));
    SG_IMPL_UNROLL
    for (int i = 0; i < 2; i++) {
        mask lags = logs[i] < K(0);
        real plain = i == 0 ? held : K(1) - held;
        draw.part[i].value = select(is_logit, select(lags, odds.value, K(1)), plain);
        draw.part[i].size = select(is_logit & lags, odds.size, draw.part[i].value);
        real log_share = select(is_logit, logs[i] - shared, i == 0 ? log_x : shared);
        draw.log_share[i] = FN(rough_with_size)(log_share, max(size, -log_share));
    }
    return draw;
}

SG_IMPL_FN FN(graded) FN(beta_log_prob_textbook)(real held, real a, real b, mask is_logit,
                                                 FN(beta_constants) of, sg_impl_request request)
{
    const real powers[] = {FN(textbook_power)(a, request), FN(textbook_power)(b, request)};
    FN(beta_parts) draw = FN(beta_parts_of)(held, is_logit);

    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request)) {
        FN(rough) rest = FN(rough_fma)(-powers[1], draw.log_share[1], of.log_beta);
        f.value = -FN(vouched)(FN(rough_fma)(-powers[0], draw.log_share[0], rest), K(1));
    }
    if (SG_IMPL_WANTS_SLOPE(request, 0)) {
        FN(rough) lead = FN(rough_fma)(-powers[1], draw.part[0],
                                       FN(rough_fma)(powers[0], draw.part[1], FN(rough_of)(K(0))));
        real divisor = select(is_logit, K(1) + draw.excess, mul(held, K(1) - held));
        f.slope[0] = FN(vouched)(FN(rough_over)(lead, divisor), K(0));
    }
    SG_IMPL_UNROLL
    for (int i = 0; i < 2; i++)
        if (SG_IMPL_WANTS_SLOPE(request, 1 + i))
            f.slope[1 + i] =
                FN(vouched)(FN(rough_difference)(draw.log_share[i], of.mean_log[i]), K(0));
    return FN(graded_if)(FN(is_textbook_draw)(held, is_logit, 1) & FN(both_positive_finite)(a, b),
                         f);
}

/* q's log_beta - p's + the sum over both sides of (p's shape - q's) p's mean_log */

typedef FN(beta_constants) FN(beta_kl_constants);

SG_IMPL_FN FN(beta_constants) FN(beta_kl_constants_of)(const real *q, sg_impl_request request)
{
    return FN(beta_constants_of)(q[0], q[1], SG_IMPL_WANTS_VALUE(request),
                                 FN(wants_either_side)(request, 2));
}

SG_IMPL_FN FN(graded) FN(beta_kl_textbook)(real p_a, real p_b, real q_a, real q_b,
                                           FN(beta_constants) q, sg_impl_request request)
{
    bool wants_value = SG_IMPL_WANTS_VALUE(request);
    FN(beta_constants) p = FN(beta_constants_of)(p_a, p_b, wants_value,
                                                 wants_value || FN(wants_either_side)(request, 2));
    const real shapes[] = {p_a, p_b}, steps[] = {p_a - q_a, p_b - q_b};

    FN(graded) f = FN(graded_zero)();
    if (wants_value) {
        FN(rough) rest =
            FN(rough_fma)(steps[1], p.mean_log[1], FN(rough_difference)(q.log_beta, p.log_beta));
        f.value = FN(vouched)(FN(rough_fma)(steps[0], p.mean_log[0], rest), K(0));
    }
    FN(rough) of_sum = FN(rough_of)(K(0));
    if (FN(wants_either_side)(request, 0))
        of_sum = FN(rough_fma)(-FN(trigamma_of_positive)(p_a + p_b),
                               FN(rough_gap)(steps[0], -steps[1]), of_sum);
    SG_IMPL_UNROLL
    for (int i = 0; i < 2; i++) {
        if (SG_IMPL_WANTS_SLOPE(request, i))
            f.slope[i] = FN(vouched)(
                FN(rough_fma)(steps[i], FN(rough_of)(FN(trigamma_of_positive)(shapes[i])), of_sum),
                K(0));
        if (SG_IMPL_WANTS_SLOPE(request, 2 + i))
            f.slope[2 + i] = FN(vouched)(FN(rough_difference)(q.mean_log[i], p.mean_log[i]), K(0));
    }
    return FN(graded_if)(FN(both_positive_finite)(p_a, p_b) & FN(both_positive_finite)(q_a, q_b),
                         f);
}

/* -KL(Beta(a, b) || Beta(1, 1)). It depends on the parameters alone. */

typedef FN(graded) FN(beta_entropy_constants);

SG_IMPL_FN FN(graded) FN(beta_entropy_constants_of)(const real *shapes, sg_impl_request request)
{
    request.wanted &= 7U;
    FN(graded) f =
        FN(beta_kl_textbook)(shapes[0], shapes[1], K(1), K(1), FN(no_beta_constants)(), request);
    f.value = K(0) - f.value;
    f.slope[0] = K(0) - f.slope[0];
    f.slope[1] = K(0) - f.slope[1];
    return f;
}

SG_IMPL_FN FN(graded)
    FN(beta_entropy_textbook)(SG_IMPL_UNUSED real a, SG_IMPL_UNUSED real b, FN(graded) f,
                              SG_IMPL_UNUSED sg_impl_request request)
{
    return f;
}
#endif
