/* Gamma's quantile: the x = a e^u at which a tail of gamma/cdf.h takes a given value. */
#include "cdf.h" /* outside the guard, for the wide form of the gradient */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_GAMMA_QUANTILE_H)
#define SG_IMPL_GAMMA_QUANTILE_H
#include "../math/all.h"
#include "../math/graded.h"
#include "../special/deviance.h"
#include "../special/polygamma.h"
#include "../special/quantile.h"
#include "../special/remainders.h"
#include "../special/tail.h"

/* The u at which the deviance a (e^u - 1 - u) is about z^2 / 2, on the side of z. That is the
 * first term of the quantile for a large shape (Temme, Math. Comp. 58, 1992). */
SG_IMPL_SHARED_FN real FN(gamma_offset_of_score)(real z, real a)
{
    real s = z / FN(lane_sqrt)(a);
    real k = mul(mul(K(0.5), s), s);
    real u = mul(s, fma(s, fma(s, fma(s, K(-1.0 / 270), K(1.0 / 36)), K(-1.0 / 6)), K(1)));
    if (any(s > K(2))) {
        real above = FN(shared_log)(K(1) + k + FN(shared_log)(K(1) + k + mul(K(0.75), s)));
        u = select(s > K(2), above, u);
    }
    if (any(s < K(-2)))
        u = select(s < K(-2), FN(exponential)(K(-1) - k) - (K(1) + k), u);
    return u;
}

/* Temme's second term, about: how far u lies below that. */
SG_IMPL_FN real FN(gamma_skew)(real u, real a)
{
    return K(1) / mul(a, K(3) + max(K(0), u));
}

/* log x for a < 1, from the first terms of the lower tail's series or the upper tail's fraction. */
SG_IMPL_SHARED_FN real FN(sparse_gamma_start)(const FN(level) *p, real a, real log_a)
{
    real lgamma_1p = FN(lgamma_1p_plus)(a, K(0));
    real log_power = (p->log_lower + lgamma_1p) / a;
    real power = FN(exponential)(log_power);
    real w = min(K(DBL_MAX), (log_a - lgamma_1p) - p->log_upper);

    mask low = power < K(0.4);
    real rest = FN(shared_log)(K(1) + select(low, -power / (K(1) + a), mul(K(0.5), w)));
    real high = select(p->log_upper == K(-INFINITY), K(INFINITY), fma(a - K(1), rest, w));
    return select(low, log_power - rest, FN(shared_log)(high));
}

SG_IMPL_FN real FN(gamma_start)(const FN(level) *p, real a, real log_a)
{
    mask sparse = a < K(1);
    real u = K(0);
    if (any(invert(sparse))) {
        u = FN(gamma_offset_of_score)(FN(rough_normal_quantile)(p), a);
        /* So far out, the search may take no step, and the first term is exact. */
        u = select(u > K(512), u, u - FN(gamma_skew)(u, a));
    }
    return any(sparse) ? select(sparse, FN(sparse_gamma_start)(p, a, log_a) - log_a, u) : u;
}

typedef struct {
    FN(point) at; /* its rough_log is log x */
    FN(scaled) x;
} FN(gamma_place);

SG_IMPL_FN FN(gamma_place) FN(gamma_place_of)(FN(pair) u, real a, real log_a)
{
    FN(scaled) x = FN(times)(FN(split)(a), FN(exp_of_offset)(u));
    real z = FN(join)(x);
    real gap = mul(select(u.high < K(0), a, -z), FN(expm1_nonpositive)(FN(minus_abs)(u.high)));
    FN(gamma_place) place = {{a, z, gap, log_a + u.high}, x};
    return place;
}

/* The lower tail serves up to this x, or for a > 1 this far past the mean. That is further than in
 * the CDF: the upper tail's fraction is slow there, and a search takes no complement. */
#define SG_IMPL_GAMMA_SEARCH_REACH SG_IMPL_TAIL_SERIES_REACH

SG_IMPL_FN FN(probe) FN(gamma_probe)(const FN(point) *at, real remainder, const FN(level) *p,
                                     real tolerance, mask live)
{
    mask lower = select(at->a > K(1), at->gap, at->z) <= K(SG_IMPL_GAMMA_SEARCH_REACH);
    FN(tail) t = FN(gamma_tail)(at, lower);
    real log_density = any(t.p > K(1)) ? -(FN(departure_of)(at).deviance + remainder) : K(0);
    FN(tail_mass) near =
        FN(tail_mass_of)(&t, log_density, mul(at->a, at->rough_log), -at->z, tolerance, live);
    return FN(probe_of)(&t, lower, near, select(lower, p->log_lower, p->log_upper));
}

/* The quantile, with all that its derivatives need. The gap of `place` is that of the true root,
 * and not of the rounded x. */
typedef struct {
    FN(level) level;
    FN(search) search;
    FN(gamma_place) place;
    mask valid; /* the arguments are, and the search has ended */
} FN(gamma_root);

SG_IMPL_SHARED_FN FN(gamma_root) FN(gamma_root_of)(real held, real a, sg_impl_request request)
{
    mask valid = FN(is_probability)(held, request.tail) & FN(is_positive_finite)(a);
    FN(level) p = FN(level_of)(held, request.tail);
    real log_a = FN(shared_log)(a);
    real remainder = FN(lgamma_remainder)(a);

    FN(search) s = FN(search_from)(FN(gamma_start)(&p, a, log_a), &p, valid);
    while (FN(search_goes_on)(&s)) {
        FN(point) at = FN(gamma_place_of)(FN(pair_of)(s.u.high, K(0)), a, log_a).at;
        s.exact |= at.z == K(INFINITY);
        mask fine = FN(needs_every_digit)(at.rough_log, request);
        FN(probe) probe =
            FN(gamma_probe)(&at, remainder, &p, FN(probe_tolerance)(&s, fine), s.live);
        FN(search_step)(&s, &probe, fine);
    }
    FN(gamma_root) root = {p, s, FN(gamma_place_of)(s.u, a, log_a), valid & invert(s.live)};
    return root;
}

SG_IMPL_SHARED_FN FN(graded) FN(gamma_quantile)(real held, real a, sg_impl_request request)
{
    bool plain = request.variate == SG_X;
    FN(gamma_root) root = FN(gamma_root_of)(held, a, request);
    real x = root.place.at.z;
    real log_x = root.place.at.rough_log;
    mask endless = x == K(INFINITY);

    FN(graded) f = FN(graded_zero)();
    f.value = plain ? x : log_x;
    if (SG_IMPL_WANTS_SLOPE(request, 0)) {
        FN(scaled) slope = FN(slope_in_level)(&root.search, &root.level, request.tail);
        f.slope[0] = plain
                         ? FN(draw_slope_in_level)(slope, root.place.x, select(endless, x, a), K(1))
                         : FN(join)(slope);
        /* Far out, the log of the upper tail is -x. */
        if (request.tail == SG_LOG_SF)
            f.slope[0] = select(endless, plain ? K(-1) : K(-0.0), f.slope[0]);
    }
    if (SG_IMPL_WANTS_SLOPE(request, 1)) {
        real h = request.coarse ? sg_impl_gamma_log_slope_from_log_wide(x, log_x, a, root.valid)
                                : FN(gamma_log_slope_from_log)(x, log_x, a, root.valid);
        f.slope[1] = FN(slope_in_shape)(h, root.place.x, request.variate);
        f.slope[1] = plain ? select(log_x == K(INFINITY), log_x, f.slope[1]) : f.slope[1];
    }
    return FN(graded_if)(root.valid, f);
}
#endif
