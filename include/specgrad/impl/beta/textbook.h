/* Beta's log density, entropy and divergence in the manner of special/textbook.h. An output is NaN
 * where it cannot be trusted as an f32 result. Side 0 is that of a and x, and side 1 of b and 1 -
 * x.
 *
 * With n = a + b, and c = 1 or for the density of the logit 0,
 *
 *   log_prob = height + the sum over both sides of (a - c) log(x (n + 2) / (a + 1)),
 *
 * in which each logarithm has the mean R(a) - [psi(n) - log(n + 2)]. */
#if SG_IMPL_FORMAT_BITS == SG_IMPL_RESULT_BITS && !defined(SG_IMPL_BETA_TEXTBOOK_H)
#define SG_IMPL_BETA_TEXTBOOK_H
#include "../special/textbook.h"

/* log(a b (n + 2)^(2c + 3/2) / (n (n + 1) ((a + 1) (b + 1))^(c + 1/2))) - log(2 pi) / 2
 *   + S(n + 2) - S(a + 1) - S(b + 1) */
SG_IMPL_FN real FN(beta_height)(real a, real b, bool loses_a_power)
{
    real n = a + b;
    real total = n + K(2);
    real shifted = mul(a + K(1), b + K(1));
    real above = mul(a, b), below = fma(n, n, n);
    if (loses_a_power) {
        above = mul(above, mul(total, total));
        below = mul(below, shifted);
    }
    real root = mul(above / below, total);
    real logarithm = FN(half_log_ratio)(mul(mul(root, root), total), mul(K(SG_IMPL_TURN), shifted));
    return logarithm + (FN(stirling)(n + K(1)) - (FN(stirling)(a) + FN(stirling)(b)));
}

/* The roundings of the logarithm's argument count however small the logarithm is. */
SG_IMPL_FN FN(rough) FN(rough_beta_height)(real height, bool loses_a_power)
{
    return FN(rough_with_doubt)(height, K(loses_a_power ? 1.5F : 0.75F));
}

typedef struct {
    real height;
    real rest[2];    /* R of each shape */
    real total_rest; /* psi(n) - log(n + 2) */
} FN(beta_constants);

SG_IMPL_FN FN(beta_constants)
    FN(beta_constants_of)(real a, real b, bool wants_height, bool loses_a_power, bool wants_means)
{
    FN(beta_constants) of = {K(0), {K(0), K(0)}, K(0)};
    if (wants_height)
        of.height = FN(beta_height)(a, b, loses_a_power);
    if (wants_means) {
        real n = a + b;
        of.rest[0] = FN(digamma_rest)(a);
        of.rest[1] = FN(digamma_rest)(b);
        of.total_rest =
            FN(digamma_rest_at)(n + K(1), FN(shift_error)(a) + FN(shift_error)(b)) - K(1) / n;
    }
    return of;
}

SG_IMPL_FN FN(rough) FN(mean_log_ratio)(FN(beta_constants) of, int side)
{
    return FN(rough_gap)(of.rest[side], of.total_rest);
}

/* Both logarithms, at the draw x = parts[0] / whole, where `whole` is the sum of the parts. */
SG_IMPL_FN void FN(beta_log_ratios)(const real *parts, real whole, real a, real b, real *ratios)
{
    const real shifted[] = {a + K(1), b + K(1)};
    real total = shifted[0] + shifted[1];
    real lead = FN(difference_of_products)(parts[0], shifted[1], parts[1], shifted[0]);
    ratios[0] = FN(log_quotient)(parts[0], total, mul(shifted[0], whole), lead);
    ratios[1] = FN(log_quotient)(parts[1], total, mul(shifted[1], whole), -lead);
}

SG_IMPL_FN bool FN(wants_either_side)(sg_impl_request request, int first)
{
    return SG_IMPL_WANTS_SLOPE(request, first) || SG_IMPL_WANTS_SLOPE(request, first + 1);
}

typedef FN(beta_constants) FN(beta_log_prob_constants);

SG_IMPL_FN FN(beta_constants)
    FN(beta_log_prob_constants_of)(const real *shapes, sg_impl_request request)
{
    return FN(beta_constants_of)(shapes[0], shapes[1], SG_IMPL_WANTS_VALUE(request),
                                 FN(loses_a_power)(request), FN(wants_either_side)(request, 1));
}

/* A draw as the ratio of two parts, neither above 1. The members are as in textbook_draw. */
typedef struct {
    real value[2], shortfall[2], doubt[2];
    real whole;
} FN(beta_parts);

SG_IMPL_FN FN(beta_parts) FN(beta_parts_of)(real held, mask is_logit)
{
    real y = K(1) - held;
    FN(beta_parts) parts = {{held, y}, {K(0), K(0)}, {K(0), mul(K(0.25), y)}, K(1)};
    if (!any(is_logit))
        return parts;
    FN(textbook_draw) odds = FN(textbook_draw_of)(FN(minus_abs)(held), is_logit);
    mask first_lags = held < K(0);
    SG_IMPL_UNROLL
    for (int i = 0; i < 2; i++) {
        mask lags = i == 0 ? first_lags : invert(first_lags);
        parts.value[i] = select(is_logit, select(lags, odds.value, K(1)), parts.value[i]);
        parts.shortfall[i] = select(lags, odds.shortfall, K(0));
        parts.doubt[i] = select(is_logit, select(lags, odds.doubt, K(0)), parts.doubt[i]);
    }
    parts.whole = select(is_logit, K(1) + odds.value, K(1));
    return parts;
}

/* (a - c) y - (b - c) x, times the whole. A power is rounded only where it is negative. */
SG_IMPL_FN real FN(beta_textbook_lead)(const FN(beta_parts) *draw, const real *powers)
{
    real doubt = K(0);
    SG_IMPL_UNROLL
    for (int i = 0; i < 2; i++)
        doubt = fma(abs(powers[i]), draw->doubt[1 - i],
                    fma(max(K(0), -powers[i]), draw->value[1 - i], doubt));
    FN(rough) lead = FN(rough_with_doubt)(
        FN(difference_of_products)(powers[0], draw->value[1], powers[1], draw->value[0]), doubt);
    return SG_IMPL_VOUCHED_IN_WINDOW(
        lead,
        FN(slope_window)(fma(abs(powers[0]), draw->value[1], mul(abs(powers[1]), draw->value[0]))));
}

SG_IMPL_FN FN(graded) FN(beta_log_prob_textbook)(real held, real a, real b, mask is_logit,
                                                 FN(beta_constants) of, sg_impl_request request)
{
    const real powers[] = {FN(textbook_power)(a, request), FN(textbook_power)(b, request)};
    FN(beta_parts) draw = FN(beta_parts_of)(held, is_logit);
    real ratios[] = {K(0), K(0)};
    if (SG_IMPL_WANTS_VALUE(request) || FN(wants_either_side)(request, 1)) {
        FN(beta_log_ratios)(draw.value, draw.whole, a, b, ratios);
        ratios[0] = ratios[0] + draw.shortfall[0];
        ratios[1] = ratios[1] + draw.shortfall[1];
    }

    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request)) {
        FN(rough) sum =
            FN(rough_sum)(FN(rough_gap)(mul(powers[0], ratios[0]), -mul(powers[1], ratios[1])),
                          FN(rough_beta_height)(of.height, FN(loses_a_power)(request)));
        f.value = SG_IMPL_VOUCHED_IN_WINDOW(sum, K(1));
    }
    if (SG_IMPL_WANTS_SLOPE(request, 0))
        f.slope[0] = FN(beta_textbook_lead)(&draw, powers) /
                     select(is_logit, draw.whole, mul(draw.value[0], draw.value[1]));
    SG_IMPL_UNROLL
    for (int i = 0; i < 2; i++) {
        if (!SG_IMPL_WANTS_SLOPE(request, 1 + i))
            continue;
        /* Either part's error reaches this side's logarithm as the other side's share of it. */
        real doubt = fma(K(SG_IMPL_EXP_DOUBT), draw.value[1 - i], draw.doubt[1 - i]);
        FN(rough) score =
            FN(rough_difference)(FN(rough_with_doubt)(ratios[i], doubt), FN(mean_log_ratio)(of, i));
        f.slope[1 + i] = SG_IMPL_VOUCHED_IN_WINDOW(
            score, FN(score_window)(of.rest[i], (i == 0 ? b : a) / (a + b)));
    }
    mask takes = FN(is_textbook_draw)(held, is_logit, SG_IMPL_TEXTBOOK_LEAST_DRAW,
                                      (number)(1 - 0x1p-24), SG_IMPL_LARGEST);
    return FN(graded_if)(takes & FN(are_textbook_parameters)(a, b), f);
}

/* The slopes of KL in p, as wanted: with the E(a) = a psi'(a) - 1 of trigamma_excess,
 *
 *   a d/da = (a q_b - q_a b) psi'(n) + (a - q_a) (E(a) - E(n)). */
SG_IMPL_FN void FN(beta_kl_slopes_in_p)(const real *p, const real *q, sg_impl_request request,
                                        real *slopes)
{
    if (!FN(wants_either_side)(request, 0))
        return;
    real n = p[0] + p[1];
    real of_total = FN(trigamma_excess)(n);
    real pull = mul(FN(difference_of_products)(p[0], q[1], q[0], p[1]), (K(1) + of_total) / n);
    SG_IMPL_UNROLL
    for (int i = 0; i < 2; i++) {
        if (!SG_IMPL_WANTS_SLOPE(request, i))
            continue;
        FN(rough) fall = FN(rough_gap)(FN(trigamma_excess)(p[i]), of_total);
        FN(rough) sum = FN(rough_fma)(p[i] - q[i], fall, FN(rough_of)(i == 0 ? pull : -pull));
        slopes[i] = SG_IMPL_VOUCHED_IN_WINDOW(
                        sum, mul(K(1.0 / 16), fma(abs(p[i] - q[i]), fall.value, abs(pull)))) /
                    p[i];
    }
}

/* KL is the mean under p of p's log_prob less q's, for c = 0. Each of q's logarithms is p's plus
 * its own value at the draw (p_a + 1) / (n + 2). */

typedef FN(beta_constants) FN(beta_kl_constants);

SG_IMPL_FN FN(beta_constants) FN(beta_kl_constants_of)(const real *q, sg_impl_request request)
{
    return FN(beta_constants_of)(q[0], q[1], SG_IMPL_WANTS_VALUE(request), false,
                                 FN(wants_either_side)(request, 2));
}

SG_IMPL_FN FN(graded) FN(beta_kl_textbook)(real p_a, real p_b, real q_a, real q_b,
                                           FN(beta_constants) of_q, sg_impl_request request)
{
    const real p[] = {p_a, p_b}, q[] = {q_a, q_b}, parts[] = {p_a + K(1), p_b + K(1)};
    bool wants_value = SG_IMPL_WANTS_VALUE(request);
    bool wants_means = wants_value || FN(wants_either_side)(request, 2);
    FN(beta_constants) of_p = FN(beta_constants_of)(p_a, p_b, wants_value, false, wants_means);
    real ratios[] = {K(0), K(0)};
    if (wants_means)
        FN(beta_log_ratios)(parts, parts[0] + parts[1], q_a, q_b, ratios);

    FN(graded) f = FN(graded_zero)();
    if (wants_value) {
        FN(rough) sum = FN(rough_difference)(FN(rough_beta_height)(of_p.height, false),
                                             FN(rough_beta_height)(of_q.height, false));
        SG_IMPL_UNROLL
        for (int i = 0; i < 2; i++)
            sum = FN(rough_fma)(p[i] - q[i], FN(mean_log_ratio)(of_p, i),
                                FN(rough_fma)(-q[i], FN(rough_of)(ratios[i]), sum));
        f.value = FN(vouched)(sum);
    }
    FN(beta_kl_slopes_in_p)(p, q, request, f.slope);
    SG_IMPL_UNROLL
    for (int i = 0; i < 2; i++)
        if (SG_IMPL_WANTS_SLOPE(request, 2 + i))
            f.slope[2 + i] = FN(vouched)(FN(rough_difference)(
                FN(mean_log_ratio)(of_q, i),
                FN(rough_sum)(FN(mean_log_ratio)(of_p, i), FN(rough_of)(ratios[i]))));
    return FN(graded_if)(
        FN(are_textbook_parameters)(p_a, p_b) & FN(are_textbook_parameters)(q_a, q_b), f);
}

/* Minus the mean of log_prob, or -KL(Beta(a, b) || Beta(1, 1)). It depends on the shapes alone. */

typedef FN(graded) FN(beta_entropy_constants);

SG_IMPL_FN FN(graded) FN(beta_entropy_constants_of)(const real *shapes, sg_impl_request request)
{
    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request)) {
        FN(beta_constants) of = FN(beta_constants_of)(shapes[0], shapes[1], true, true, true);
        FN(rough) mean = FN(rough_beta_height)(of.height, true);
        SG_IMPL_UNROLL
        for (int i = 0; i < 2; i++)
            mean = FN(rough_fma)(shapes[i] - K(1), FN(mean_log_ratio)(of, i), mean);
        f.value = -FN(vouched)(mean);
    }
    const real uniform[] = {K(1), K(1)};
    FN(beta_kl_slopes_in_p)(shapes, uniform, request, f.slope);
    f.slope[0] = -f.slope[0];
    f.slope[1] = -f.slope[1];
    return FN(graded_if)(FN(are_textbook_parameters)(shapes[0], shapes[1]), f);
}

SG_IMPL_FN FN(graded)
    FN(beta_entropy_textbook)(SG_IMPL_UNUSED real a, SG_IMPL_UNUSED real b, FN(graded) f,
                              SG_IMPL_UNUSED sg_impl_request request)
{
    return f;
}
#endif
