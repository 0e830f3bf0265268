/* Gamma's CDF, the regularised incomplete gamma function P(a, x) of DLMF 8.2.4. */
#include "gradient.h" /* outside the guard, since its wide form is called too */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_GAMMA_CDF_H)
#define SG_IMPL_GAMMA_CDF_H
#include "../math/binary.h"
#include "../math/graded.h"
#include "../special/cdf.h"
#include "../special/deviance.h"
#include "../special/ranges.h"
#include "../special/remainders.h"
#include "../special/tail.h"
#include "density.h"

SG_IMPL_FN FN(tail) FN(gamma_tail)(const FN(point) *at, mask lower)
{
    FN(tail) t;
    t.p = select(lower, at->a, K(INFINITY));
    t.s = select(lower, K(0), K(1));
    t.r = K(1) - t.s;
    t.qs = select(lower, at->z, at->a);
    t.lead = select(lower, -at->gap, min(K(DBL_MAX), at->gap));
    t.ns = select(lower, at->z, K(INFINITY));
    t.nr = select(lower, K(INFINITY), at->z);
    t.q_share = t.r;
    t.over_n = K(0);
    t.lesser_shape = at->a;
    return t;
}

/* At a point whose rough log is the draw's own. The results mean nothing unless `valid`. */
SG_IMPL_SHARED_FN FN(graded)
    FN(gamma_cdf_at)(const FN(point) *given, mask valid, sg_impl_request request)
{
    FN(point) at = *given;
    real a = at.a, log_x = at.rough_log;
    FN(departure) from_mean = FN(departure_of)(&at);
    real log_density = -(from_mean.deviance + FN(lgamma_remainder)(a));

    mask lower = (at.gap <= K(SG_IMPL_TAIL_REACH)) | (at.z <= K(SG_IMPL_TAIL_SERIES_REACH));
    FN(tail) t = FN(gamma_tail)(&at, lower);
    FN(tail_mass) near =
        FN(tail_mass_of)(&t, log_density, mul(a, log_x), -at.z, FN(tail_tolerance)(request), valid);
    FN(answer) got = FN(answer_of)(near, lower, log_density, request.tail);

    FN(graded) f = FN(graded_zero)();
    f.value = got.value;
    if (SG_IMPL_WANTS_SLOPE(request, 0))
        f.slope[0] = FN(slope_in_draw)(&got, at.z, a, K(1), request);
    if (SG_IMPL_WANTS_SLOPE(request, 1)) {
        real h = request.coarse ? sg_impl_gamma_log_slope_from_log_wide(at.z, log_x, a, valid)
                                : FN(gamma_log_slope_from_log)(at.z, log_x, a, valid);
        f.slope[1] = -FN(slope_times)(&got, h, log_x, a);
    }

    /* Far out, the log of the upper tail is the log of the density. */
    mask overflowed = at.z == K(INFINITY);
    if (request.tail == SG_LOG_SF && any(overflowed)) {
        f.slope[0] = select(overflowed, request.variate == SG_X ? K(-1) : K(-INFINITY), f.slope[0]);
        f.slope[1] = select(overflowed, from_mean.log_ratio - FN(digamma_remainder)(a), f.slope[1]);
    }
    return f;
}

SG_IMPL_SHARED_FN FN(graded) FN(proper_gamma_cdf)(real x, real a, sg_impl_request request)
{
    mask valid = FN(is_gamma_draw)(x, request.variate) & FN(is_positive_finite)(a);
    FN(point) at = FN(point_of)(FN(invertible_shape)(a), FN(draw_times)(x, request.variate, K(1)),
                                FN(log_of_draw)(x, request.variate));
    return FN(graded_if)(valid, FN(gamma_cdf_at)(&at, valid, request));
}

SG_IMPL_SHARED_FN FN(graded) FN(limiting_gamma_cdf)(real x, real a, sg_impl_request request)
{
    FN(graded) f = FN(proper_gamma_cdf)(x, FN(stand_in_shape)(a, K(1), x), request);
    mask never = K(0) > K(1);
    mask at_zero = x == (request.variate == SG_X ? K(0) : K(-INFINITY));
    mask at_infinity = x == K(INFINITY);
    FN(point_mass) lower = {true, a == K(0), never, never, K(0)};
    FN(point_mass) upper = {false, never, a == K(INFINITY), never, K(-INFINITY)};
    f = FN(at_point_mass)(FN(at_point_mass)(f, lower, request), upper, request);
    mask ambiguous = (lower.own_is_zero & at_zero) | (upper.other_is_infinite & at_infinity);
    return FN(graded_if)(FN(is_gamma_draw)(x, request.variate) & invert(ambiguous), f);
}

SG_IMPL_FN FN(graded) FN(gamma_cdf)(real x, real a, sg_impl_request request)
{
    return any(invert(FN(is_positive_finite)(a))) ? FN(limiting_gamma_cdf)(x, a, request)
                                                  : FN(proper_gamma_cdf)(x, a, request);
}
#endif
