/* Gamma's log density, entropy and divergence in the manner of special/textbook.h. An output is NaN
 * where it cannot be trusted as an f32 result. */
#if SG_IMPL_FORMAT_BITS == SG_IMPL_RESULT_BITS && !defined(SG_IMPL_GAMMA_TEXTBOOK_H)
#define SG_IMPL_GAMMA_TEXTBOOK_H
#include "../special/textbook.h"

/* With z = rate x, and c = 1 or for the density of log x 0,
 *
 *   log_prob = (a - c) log(z / (a + 1)) - (z - (a + 1)) + height
 *   height = log(a rate^c / (a + 1)^(c + 1/2)) - log(2 pi) / 2 - S(a + 1). */
SG_IMPL_FN real FN(gamma_height)(real a, real rate, bool loses_a_power)
{
    real shifted = a + K(1);
    real above = loses_a_power ? mul(a, rate) : a;
    real below = mul(K(SG_IMPL_TURN), shifted);
    if (loses_a_power)
        below = mul(below, mul(shifted, shifted));
    return FN(half_log_ratio)(mul(above, above), below) - FN(stirling)(a);
}

/* The roundings of a logarithm's argument count however small the logarithm is. */
#define SG_IMPL_GAMMA_HEIGHT_DOUBT 0.75

typedef struct {
    real height, digamma_rest;
} FN(gamma_log_prob_constants);

SG_IMPL_FN FN(gamma_log_prob_constants)
    FN(gamma_log_prob_constants_of)(const real *parameters, sg_impl_request request)
{
    FN(gamma_log_prob_constants) of = {K(0), K(0)};
    if (SG_IMPL_WANTS_VALUE(request))
        of.height = FN(gamma_height)(parameters[0], parameters[1], FN(loses_a_power)(request));
    if (SG_IMPL_WANTS_SLOPE(request, 1))
        of.digamma_rest = FN(digamma_rest)(parameters[0]);
    return of;
}

SG_IMPL_FN FN(graded)
    FN(gamma_log_prob_textbook)(real held, real a, real rate, mask is_log,
                                FN(gamma_log_prob_constants) of, sg_impl_request request)
{
    real power = FN(textbook_power)(a, request);
    FN(textbook_draw) x = FN(textbook_draw_of)(held, is_log);
    real gap = fma(rate, x.value, -(a + K(1)));
    real log_ratio = K(0);
    if (SG_IMPL_WANTS_VALUE(request) || SG_IMPL_WANTS_SLOPE(request, 1))
        log_ratio = FN(log_quotient)(x.value, rate, a + K(1), gap) + x.shortfall;

    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request)) {
        FN(rough) sum =
            FN(rough_sum)(FN(rough_gap)(mul(power, log_ratio), gap),
                          FN(rough_with_doubt)(of.height, K(SG_IMPL_GAMMA_HEIGHT_DOUBT)));
        f.value = SG_IMPL_VOUCHED_IN_WINDOW(sum, K(1));
    }
    if (SG_IMPL_WANTS_SLOPE(request, 0)) {
        FN(rough) in_log = FN(rough_with_doubt)(fma(-rate, x.value, power), mul(rate, x.doubt));
        f.slope[0] =
            SG_IMPL_VOUCHED_IN_WINDOW(in_log, FN(slope_window)(fma(rate, x.value, abs(power)))) /
            select(is_log, K(1), held);
    }
    if (SG_IMPL_WANTS_SLOPE(request, 1)) {
        FN(rough) score = FN(rough_difference)(
            FN(rough_with_doubt)(log_ratio, select(is_log, K(SG_IMPL_EXP_DOUBT), K(0))),
            FN(rough_of)(of.digamma_rest));
        f.slope[1] = SG_IMPL_VOUCHED_IN_WINDOW(score, FN(score_window)(of.digamma_rest, K(1)));
    }
    if (SG_IMPL_WANTS_SLOPE(request, 2)) {
        FN(rough) in_log = FN(rough_with_doubt)(fma(-rate, x.value, a), mul(rate, x.doubt));
        f.slope[2] = SG_IMPL_VOUCHED_IN_WINDOW(in_log, FN(slope_window)(a)) / rate;
    }
    mask takes = FN(is_textbook_draw)(held, is_log, SG_IMPL_TEXTBOOK_LEAST_DRAW,
                                      BY_FORMAT(0x1p70F, 0x1p900), SG_IMPL_TEXTBOOK_GREATEST_LOG);
    return FN(graded_if)(takes & FN(are_textbook_parameters)(a, rate), f);
}

/* Minus the mean of log_prob, in which the logarithm has the mean R(a). */
SG_IMPL_FN FN(rough) FN(rough_gamma_entropy)(real a, real rate)
{
    real of_mean = fma(K(1) - a, FN(digamma_rest)(a), a - (a + K(1)));
    return FN(rough_difference)(
        FN(rough_with_doubt)(of_mean, K(0.5)),
        FN(rough_with_doubt)(FN(gamma_height)(a, rate, true), K(SG_IMPL_GAMMA_HEIGHT_DOUBT)));
}

/* It depends on the parameters alone. */
typedef FN(graded) FN(gamma_entropy_constants);

SG_IMPL_FN FN(graded)
    FN(gamma_entropy_constants_of)(const real *parameters, sg_impl_request request)
{
    real a = parameters[0], rate = parameters[1];
    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request)) {
        FN(rough) entropy = FN(rough_gamma_entropy)(a, rate);
        f.value = SG_IMPL_VOUCHED_IN_WINDOW(entropy, K(1.0 / 16));
    }
    if (SG_IMPL_WANTS_SLOPE(request, 0))
        f.slope[0] = fma(K(1) - a, FN(trigamma_excess)(a), K(1)) / a;
    if (SG_IMPL_WANTS_SLOPE(request, 1))
        f.slope[1] = K(-1) / rate;
    return FN(graded_if)(FN(are_textbook_parameters)(a, rate), f);
}

SG_IMPL_FN FN(graded)
    FN(gamma_entropy_textbook)(SG_IMPL_UNUSED real a, SG_IMPL_UNUSED real rate, FN(graded) f,
                               SG_IMPL_UNUSED sg_impl_request request)
{
    return f;
}

/* lgamma a + a, less its logarithms and log(2 pi) / 2 - 1. */
SG_IMPL_FN real FN(lgamma_rest)(real a)
{
    return FN(stirling)(a) - FN(shift_error)(a);
}

/* What a divergence needs of the means. With r = q_rate / p_rate, */
typedef struct {
    real log_ratio; /* log(r (p + 1) / (q + 1)) */
    real gap;       /* r p - q */
} FN(gamma_means);

/* KL = gap - q log_ratio + (p - q) R(p) + log((p / q) sqrt((q + 1) / (p + 1))) + the change in
 * lgamma_rest, for shapes p and q. */
SG_IMPL_FN FN(rough) FN(rough_gamma_kl)(real p, real q, FN(gamma_means) means, real digamma_rest_p,
                                        real lgamma_rest_q)
{
    real heights = FN(half_log_ratio)(mul(mul(p, p), q + K(1)), mul(mul(q, q), p + K(1))) +
                   (lgamma_rest_q - FN(lgamma_rest)(p));
    FN(rough) of_shapes =
        FN(rough_fma)(p - q, FN(rough_of)(digamma_rest_p), FN(rough_with_doubt)(heights, K(0.5)));
    return FN(rough_sum)(FN(rough_gap)(means.gap, mul(q, means.log_ratio)), of_shapes);
}

/* Its slope in q: R(q) - R(p) - log_ratio. */
SG_IMPL_FN FN(rough) FN(rough_gamma_kl_slope)(real log_ratio, real rest_p, real rest_q)
{
    return FN(rough_difference)(FN(rough_gap)(rest_q, rest_p), FN(rough_of)(log_ratio));
}

typedef struct {
    real lgamma_rest, digamma_rest;
} FN(gamma_kl_constants);

SG_IMPL_FN FN(gamma_kl_constants) FN(gamma_kl_constants_of)(const real *q, sg_impl_request request)
{
    FN(gamma_kl_constants) of = {K(0), K(0)};
    if (SG_IMPL_WANTS_VALUE(request))
        of.lgamma_rest = FN(lgamma_rest)(q[0]);
    if (SG_IMPL_WANTS_SLOPE(request, 2))
        of.digamma_rest = FN(digamma_rest)(q[0]);
    return of;
}

SG_IMPL_FN FN(graded) FN(gamma_kl_textbook)(real p, real p_rate, real q, real q_rate,
                                            FN(gamma_kl_constants) of_q, sg_impl_request request)
{
    FN(gamma_means) means = {K(0), FN(difference_of_products)(p, q_rate, q, p_rate) / p_rate};
    real rest = K(0);
    if (SG_IMPL_WANTS_VALUE(request) || SG_IMPL_WANTS_SLOPE(request, 2)) {
        real excess = FN(difference_of_products)(p + K(1), q_rate, q + K(1), p_rate);
        means.log_ratio = FN(log_quotient)(q_rate, p + K(1), mul(q + K(1), p_rate), excess);
        rest = FN(digamma_rest)(p);
    }

    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request))
        f.value = FN(vouched)(FN(rough_gamma_kl)(p, q, means, rest, of_q.lgamma_rest));
    if (SG_IMPL_WANTS_SLOPE(request, 0)) {
        FN(rough) sum = FN(rough_gap)(means.gap, mul(q - p, FN(trigamma_excess)(p)));
        f.slope[0] = SG_IMPL_VOUCHED_IN_WINDOW(sum, mul(K(1.0 / 16), sum.size)) / p;
    }
    if (SG_IMPL_WANTS_SLOPE(request, 1))
        f.slope[1] = -means.gap / p_rate;
    if (SG_IMPL_WANTS_SLOPE(request, 2))
        f.slope[2] =
            FN(vouched)(FN(rough_gamma_kl_slope)(means.log_ratio, rest, of_q.digamma_rest));
    if (SG_IMPL_WANTS_SLOPE(request, 3))
        f.slope[3] = means.gap / q_rate;
    return FN(graded_if)(
        FN(are_textbook_parameters)(p, p_rate) & FN(are_textbook_parameters)(q, q_rate), f);
}
#endif
