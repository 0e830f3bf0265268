/* Beta's CDF, the regularised incomplete beta function I_x(a, b) of DLMF 8.17.2. */
#include "gradient.h" /* outside the guard, since its wide form is called too */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_BETA_CDF_H)
#define SG_IMPL_BETA_CDF_H
#include "../math/binary.h"
#include "../math/graded.h"
#include "../special/cdf.h"
#include "../special/deviance.h"
#include "../special/lbeta.h"
#include "../special/ranges.h"
#include "../special/remainders.h"
#include "../special/tail.h"
#include "density.h"

SG_IMPL_FN mask FN(within_series_reach)(real s, real q)
{
    return (s <= K(0.5)) & (mul(q, s) <= K(SG_IMPL_TAIL_SERIES_REACH));
}

SG_IMPL_FN mask FN(beta_lower_is_near)(real x, real y, real a, real b, real lead)
{
    mask small_a = a <= K(1);
    mask small_b = invert(small_a) & (b <= K(1));
    mask below_mean = fma(K(SG_IMPL_TAIL_REACH), y - x, lead) > K(0);
    return (small_a & FN(within_series_reach)(x, b)) |
           (small_b & invert(FN(within_series_reach)(y, a))) |
           (invert(small_a | small_b) & below_mean);
}

SG_IMPL_FN FN(tail) FN(beta_tail)(const FN(proportion) *draw, const FN(beta_points) *at, mask lower)
{
    real a = at->first.a;
    real b = at->second.a;
    real q = select(lower, b, a);
    FN(tail) t;
    t.p = select(lower, a, b);
    t.s = select(lower, draw->x.high, draw->y.high);
    t.r = select(lower, draw->y.high, draw->x.high);
    t.qs = mul(q, t.s);
    t.lead = select(lower, at->second.gap, at->first.gap);
    t.ns = select(lower, at->first.z, at->second.z);
    t.nr = select(lower, at->second.z, at->first.z);
    t.over_n = K(1) / (a + b);
    t.q_share = mul(q, t.over_n);
    t.lesser_shape = min(a, b);
    return t;
}

/* log(s^p Gamma(p + q) / Gamma(q)), from terms that are all as small as p. */
SG_IMPL_FN real FN(beta_log_head)(const FN(tail) *t, real q, real rough_log_of_ns)
{
    FN(point) at = {t->p, t->ns, -t->lead, rough_log_of_ns};
    real growth = fma(q, FN(log1p_of_quotient)(t->p, q), -t->p);
    return fma(t->p, FN(log_of_point)(&at), growth + FN(lgamma_remainder_rise)(q, t->p));
}

/* The gradient of the logit in a, or where `in_b` that in b, negated. */
SG_IMPL_FN real FN(beta_pathwise)(const FN(proportion) *draw, real a, real b, mask in_b, mask live,
                                  bool coarse)
{
    real x = select(in_b, draw->y.high, draw->x.high);
    real y = select(in_b, draw->x.high, draw->y.high);
    real log_x = select(in_b, draw->log_y, draw->log_x);
    real p = select(in_b, b, a), q = select(in_b, a, b);
    return coarse ? sg_impl_shared_beta_logit_slope_wide(x, y, log_x, p, q, live)
                  : FN(shared_beta_logit_slope)(x, y, log_x, p, q, live);
}

typedef struct {
    real in_a, in_b;
} FN(pathwise_pair);

/* Those that are wanted. A vector pays for every method that any of its lanes needs. So if both
 * are, each lane takes them in the order that puts like methods together: first the greater of
 * large shapes, and else the nearer tail's own. */
SG_IMPL_FN FN(pathwise_pair) FN(beta_pathwise_pair)(const FN(proportion) *draw, real a, real b,
                                                    mask lower, mask live, sg_impl_request request)
{
    bool wants_a = SG_IMPL_WANTS_SLOPE(request, 1), wants_b = SG_IMPL_WANTS_SLOPE(request, 2);
    mask large = max(a, b) >= K(SG_IMPL_BETA_MEAN_FROM);
    mask b_first = (large & (b > a)) | invert(large | lower);
    b_first = wants_a && wants_b ? b_first : K(wants_b) > K(0);

    real first = K(0), second = K(0);
    if (wants_a || wants_b)
        first = FN(beta_pathwise)(draw, a, b, b_first, live, request.coarse);
    if (wants_a && wants_b)
        second = FN(beta_pathwise)(draw, a, b, invert(b_first), live, request.coarse);
    FN(pathwise_pair) h = {select(b_first, second, first), select(b_first, first, second)};
    return h;
}

/* The tail that the request asks for, and its slope in the logit. */
SG_IMPL_SHARED_FN FN(answer) FN(beta_answer)(const FN(proportion) *draw, const FN(beta_points) *at,
                                             mask valid, sg_impl_request request)
{
    real a = at->first.a;
    real b = at->second.a;
    real deviance = FN(departure_of)(&at->first).deviance + FN(departure_of)(&at->second).deviance;
    real log_density = -(deviance + FN(lbeta_remainder)(a, b));

    mask lower = FN(beta_lower_is_near)(draw->x.high, draw->y.high, a, b, at->second.gap);
    FN(tail) t = FN(beta_tail)(draw, at, lower);
    real q = select(lower, b, a);
    real log_head = K(0);
    if (any(t.p <= K(1)))
        log_head =
            FN(beta_log_head)(&t, q, select(lower, at->first.rough_log, at->second.rough_log));
    real log_decay = mul(q, select(lower, draw->log_y, draw->log_x));
    FN(tail_mass) near =
        FN(tail_mass_of)(&t, log_density, log_head, log_decay, FN(tail_tolerance)(request), valid);
    return FN(answer_of)(near, lower, log_density, request.tail);
}

SG_IMPL_SHARED_FN FN(graded) FN(proper_beta_cdf)(real held, real a, real b, sg_impl_request request)
{
    mask valid = FN(is_beta_draw)(held, request.variate) & FN(both_positive_finite)(a, b);
    a = FN(summable_shape)(a);
    b = FN(summable_shape)(b);
    FN(proportion) draw = FN(proportion_of)(held, request.variate);
    real x = draw.x.high;
    real y = draw.y.high;
    FN(beta_points) at = FN(beta_points_of)(&draw, a, b);
    FN(answer) got = FN(beta_answer)(&draw, &at, valid, request);
    mask lower = FN(beta_lower_is_near)(x, y, a, b, at.second.gap);

    FN(graded) f = FN(graded_zero)();
    f.value = got.value;
    if (SG_IMPL_WANTS_SLOPE(request, 0))
        f.slope[0] =
            FN(slope_in_draw)(&got, mul(x, y), select(lower, a, b), select(lower, b, a), request);
    FN(pathwise_pair) h = FN(beta_pathwise_pair)(&draw, a, b, lower, valid, request);
    if (SG_IMPL_WANTS_SLOPE(request, 1))
        f.slope[1] = -FN(slope_times)(&got, h.in_a, draw.log_x, a);
    if (SG_IMPL_WANTS_SLOPE(request, 2))
        f.slope[2] = FN(slope_times)(&got, h.in_b, draw.log_y, b);
    return FN(graded_if)(valid, f);
}

SG_IMPL_SHARED_FN FN(graded)
    FN(limiting_beta_cdf)(real held, real a, real b, sg_impl_request request)
{
    FN(graded) f = FN(proper_beta_cdf)(held, FN(stand_in_shape)(a, b, held),
                                       FN(stand_in_shape)(b, a, held), request);
    FN(proportion) draw = FN(proportion_of)(held, request.variate);
    FN(point_mass) lower = {true, a == K(0), b == K(INFINITY), draw.log_x == K(-INFINITY),
                            draw.log_y};
    FN(point_mass) upper = {false, b == K(0), a == K(INFINITY), draw.log_y == K(-INFINITY),
                            draw.log_x};
    f = FN(at_point_mass)(FN(at_point_mass)(f, lower, request), upper, request);
    mask ambiguous = (a == b) & invert(FN(is_positive_finite)(a));
    mask valid = FN(is_beta_draw)(held, request.variate) & (a >= K(0)) & (b >= K(0));
    return FN(graded_if)(valid & invert(ambiguous), f);
}

SG_IMPL_FN FN(graded) FN(beta_cdf)(real held, real a, real b, sg_impl_request request)
{
    return any(invert(FN(both_positive_finite)(a, b))) ? FN(limiting_beta_cdf)(held, a, b, request)
                                                       : FN(proper_beta_cdf)(held, a, b, request);
}
#endif
