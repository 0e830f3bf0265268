/* The logarithm of Beta's density, with `order` as in gamma/density.h. A Beta(a, b) draw x is the
 * Gamma(a) point n x and the Gamma(b) point n (1 - x), with n = a + b. */
#if SG_IMPL_FORMAT_BITS == SG_IMPL_RESULT_BITS && !defined(SG_IMPL_BETA_DENSITY_H)
#define SG_IMPL_BETA_DENSITY_H
#include "../gamma/density.h"
#include "../math/all.h"
#include "../math/graded.h"
#include "../special/deviance.h"
#include "../special/lbeta.h"
#include "../special/ranges.h"
#include "../special/remainders.h"

/* A Beta draw x, its complement y, and their logarithms. */
typedef struct {
    FN(pair) x, y;
    real log_x, log_y;
} FN(proportion);

SG_IMPL_FN mask FN(is_beta_draw)(real held, sg_variate variate)
{
    return variate == SG_X ? (held >= K(0)) & (held <= K(1)) : invert(FN(is_nan)(held));
}

SG_IMPL_SHARED_FN FN(proportion) FN(proportion_of)(real held, sg_variate variate)
{
    FN(proportion) draw;
    if (variate == SG_X) {
        draw.x = FN(pair_of)(abs(held), K(0));
        draw.y = FN(exact_sum)(K(1), -held);
        draw.log_x = FN(shared_log)(held);
        draw.log_y = FN(log1p_of_quotient)(-held, K(1));
        return draw;
    }
    FN(pair) one = FN(pair_of)(K(1), K(0));
    FN(pair) odds = FN(exponential_pair)(FN(minus_abs)(held), K(0));
    FN(pair) greater = FN(pair_quotient)(one, FN(pair_sum)(one, odds));
    FN(pair) lesser = FN(pair_product)(odds, greater);
    real log_of_greater = -FN(log1p_unit)(odds.high);
    draw.x = FN(pair_select)(held < K(0), lesser, greater);
    draw.y = FN(pair_select)(held < K(0), greater, lesser);
    draw.log_x = log_of_greater + min(K(0), held);
    draw.log_y = log_of_greater - max(K(0), held);
    return draw;
}

/* a y - b x */
SG_IMPL_FN real FN(beta_lead)(const FN(proportion) *draw, real a, real b)
{
    return FN(pair_difference)(FN(pair_product)(FN(pair_of)(a, K(0)), draw->y),
                               FN(pair_product)(FN(pair_of)(b, K(0)), draw->x));
}

/* The same from a logit. A product may be in range though the lesser share is not. */
SG_IMPL_FN real FN(beta_lead_at_logit)(const FN(proportion) *draw, real logit, real a, real b)
{
    real lead = FN(beta_lead)(draw, a, b);
    mask underflowed = min(draw->x.high, draw->y.high) < K(SG_IMPL_LEAST_NORMAL);
    if (any(underflowed)) {
        mask lags = logit < K(0);
        real lesser = FN(draw_times)(FN(minus_abs)(logit), SG_LOG_X, select(lags, b, a)).high;
        lead = select(underflowed, select(lags, a - lesser, lesser - b), lead);
    }
    return lead;
}

typedef struct {
    FN(point) first, second;
} FN(beta_points);

SG_IMPL_FN FN(beta_points) FN(beta_points_of)(const FN(proportion) *draw, real a, real b)
{
    real n = a + b;
    real log_n = FN(shared_log)(n);
    real lead = FN(beta_lead)(draw, a, b);
    FN(beta_points) at = {{a, mul(n, draw->x.high), -lead, draw->log_x + log_n},
                          {b, mul(n, draw->y.high), lead, draw->log_y + log_n}};
    return at;
}

/* Below this sum of shapes the plain formula's terms are as small as the regrouped ones. */
#define SG_IMPL_BETA_PLAIN_BELOW 16

SG_IMPL_FN real FN(beta_log_density)(const FN(proportion) *draw, const FN(beta_points) *at,
                                     real order)
{
    real a = at->first.a;
    real b = at->second.a;
    real n = a + b;
    mask plain = n < K(SG_IMPL_BETA_PLAIN_BELOW);
    real value = K(0);
    if (any(plain)) {
        real powers = FN(times_log)(a - order, draw->log_x) + FN(times_log)(b - order, draw->log_y);
        value = powers - FN(lbeta_value)(a, b);
    }
    if (any(invert(plain))) {
        real both = FN(log_density_at)(&at->first, order) + FN(log_density_at)(&at->second, order);
        real of_sum = fma(order + order, FN(shared_log)(n), FN(lgamma_remainder)(n));
        value = select(plain, value, both + of_sum);
    }
    return value;
}

/* log x - psi(a) + psi(a + others), at the point (a + others) x. */
SG_IMPL_FN real FN(score_of_share)(const FN(point) *at, real others)
{
    return FN(departure_of)(at).log_ratio + FN(digamma_remainder_rise)(at->a, others);
}

SG_IMPL_SHARED_FN FN(graded) FN(beta_log_prob)(real x, real a, real b, sg_impl_request request)
{
    mask valid = FN(is_beta_draw)(x, request.variate) & FN(both_positive_finite)(a, b);
    a = FN(summable_shape)(a);
    b = FN(summable_shape)(b);
    real order = FN(order_of)(request.variate);
    FN(proportion) draw = FN(proportion_of)(x, request.variate);
    FN(beta_points) at = FN(beta_points_of)(&draw, a, b);

    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request))
        f.value = FN(beta_log_density)(&draw, &at, order);
    if (SG_IMPL_WANTS_SLOPE(request, 0) && request.variate == SG_X)
        f.slope[0] = FN(pair_difference)(FN(slope_of_times_log)(a, order, draw.x),
                                         FN(slope_of_times_log)(b, order, draw.y));
    else if (SG_IMPL_WANTS_SLOPE(request, 0))
        f.slope[0] = FN(beta_lead_at_logit)(&draw, x, a - order, b - order);
    if (SG_IMPL_WANTS_SLOPE(request, 1))
        f.slope[1] = FN(score_of_share)(&at.first, b);
    if (SG_IMPL_WANTS_SLOPE(request, 2))
        f.slope[2] = FN(score_of_share)(&at.second, a);
    return FN(graded_if)(valid, f);
}
#endif
