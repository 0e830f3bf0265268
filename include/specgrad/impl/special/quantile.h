/* What the quantiles share: the probability that is sought, and a search on a tail's log.
 *
 * Let t be a draw's log or logit, f its density and l the log of a tail. f is log-concave, so l is
 * concave, and nearly straight far out. With t measured towards the mean, l' is the hazard r and
 * l'' = -r (r - g), where g = f' / f is the lead of tail.h. So one tail gives every derivative, and
 * two tails nearly always suffice.
 *
 * The unknown is u, the distance of t from the log or logit of the mean. Near the mean it resolves
 * far less than an ULP of the draw, as the density of a large shape requires. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_SPECIAL_QUANTILE_H)
#define SG_IMPL_SPECIAL_QUANTILE_H
#include "../math/all.h"
#include "../math/graded.h"
#include "cdf.h"
#include "remainders.h"
#include "tail.h"

/* No search takes more tails than this. The slowest valid input takes four. */
#define SG_IMPL_SEARCH_CAP 10
#ifndef SG_IMPL_SEARCH_LIMIT /* a test varies it */
#define SG_IMPL_SEARCH_LIMIT SG_IMPL_SEARCH_CAP
#endif

/* The two tails at the quantile. Each member has its own relative accuracy. */
typedef struct {
    real lower, upper;
    real log_lower, log_upper;
} FN(level);

SG_IMPL_FN mask FN(is_probability)(real held, sg_tail tail)
{
    return FN(is_log_tail)(tail) ? held <= K(0) : (held >= K(0)) & (held <= K(1));
}

SG_IMPL_FN FN(level) FN(level_reflected)(FN(level) p, mask where)
{
    FN(level) reflected = {select(where, p.upper, p.lower), select(where, p.lower, p.upper),
                           select(where, p.log_upper, p.log_lower),
                           select(where, p.log_lower, p.log_upper)};
    return reflected;
}

SG_IMPL_SHARED_FN FN(level) FN(level_of)(real held, sg_tail tail)
{
    bool is_log = FN(is_log_tail)(tail);
    real given = is_log ? FN(exponential)(held) : abs(held);
    real rest = is_log ? K(0) - FN(expm1_nonpositive)(held) : K(1) - held;
    mask is_lesser = given < K(0.5);
    real lesser = select(is_lesser, given, rest);
    real log_lesser = FN(shared_log)(lesser);
    real log_greater = FN(log1p_unit)(-lesser);
    real log_given = is_log ? held : select(is_lesser, log_lesser, log_greater);
    real log_rest = select(is_lesser, log_greater, log_lesser);
    FN(level) of_lower = {given, rest, log_given, log_rest};
    FN(level) of_upper = {rest, given, log_rest, log_given};
    return FN(is_lower_tail)(tail) ? of_lower : of_upper;
}

/* The standard normal's quantile z to 0.4%, for any log-probability. With d = z^2 / 2, it solves
 *
 *   w = -log(4 p (1 - p)) = d (2 m + d) / (pi m / 2 + d),
 *
 * where m makes the first two terms about the median exact (Winitzki, A handy approximation for
 * the error function and its inverse, 2008). */
SG_IMPL_FN real FN(rough_normal_quantile)(const FN(level) *p)
{
    const number quarter_turn = SG_IMPL_HALF_TURN / 2;
    const number m = 0.75 * (4 - SG_IMPL_HALF_TURN) / (SG_IMPL_HALF_TURN - 3);
    real w = max(K(0), K(-2 * SG_IMPL_LN2) - (p->log_lower + p->log_upper));

    /* w - d tends to a constant. */
    real held = min(K(0x1p60), w);
    real centre = fma(K(-0.5), held, K(m));
    real root = FN(lane_sqrt)(fma(centre, centre, mul(K(quarter_turn * m), held)));
    real d = w - mul(K((2 - quarter_turn) * m), held) / (root + fma(K(0.5), held, K(m)));
    return FN(with_sign_of)(mul(K(1.4142135623730951), FN(lane_sqrt)(d)), p->lower - p->upper);
}

/* The nearer tail at one value of u. */
typedef struct {
    mask lower;
    real shortfall; /* of l, from the log of that tail at the quantile */
    real hazard;
    real lead;
    real spread;        /* v = -g', which is x, or (a + b) x y */
    real spread_growth; /* v' / v */
} FN(probe);

SG_IMPL_FN FN(probe)
    FN(probe_of)(const FN(tail) *t, mask lower, FN(tail_mass) near, real log_sought)
{
    real spread = select(t->s < t->r, mul(t->ns, t->r), mul(t->nr, t->s));
    FN(probe) at = {lower, log_sought - near.log, near.hazard, t->lead, spread, t->r - t->s};
    return at;
}

typedef struct {
    FN(pair) u;  /* the last point probed, plus the step from there */
    mask lower;  /* the nearer tail */
    real hazard; /* of that tail, carried along the step */
    mask exact;  /* the start needs no step, which might overflow */
    mask live;   /* the lanes that have not converged */
    int probes;  /* so far */
} FN(search);

SG_IMPL_FN FN(search) FN(search_from)(real start, const FN(level) *p, mask live)
{
    mask exact = (abs(start) == K(INFINITY)) | (min(p->log_lower, p->log_upper) < K(-0x1p1020));
    FN(search) s = {FN(pair_of)(start, K(0)), live, K(1), exact, live, 0};
    return s;
}

SG_IMPL_FN bool FN(search_goes_on)(const FN(search) *s)
{
    return s->probes < SG_IMPL_SEARCH_LIMIT && any(s->live);
}

/* The lanes that need all of f64's digits. An f32 result does where it is a log that nears 0. */
SG_IMPL_FN mask FN(needs_every_digit)(real t, sg_impl_request request)
{
    real reach = request.variate == SG_X ? K(0) : K(0.125);
    return request.coarse ? abs(t) < reach : K(0) < K(1);
}

/* The first probe need only bring the second within reach of the root. */
SG_IMPL_FN real FN(probe_tolerance)(const FN(search) *s, mask fine)
{
    return s->probes == 0 ? K(0x1p-13) : select(fine, K(0x1p-54), K(0x1p-32));
}

/* e = r - g. Far out that cancels, and the first term of its expansion serves. */
SG_IMPL_FN real FN(hazard_fall)(const FN(probe) *at)
{
    mask far = mul(mul(at->lead, K(0x1p-26)), at->lead) > at->spread;
    return select(far, at->spread / (at->lead + K(1)), at->hazard - at->lead);
}

/* Takes the Taylor series of t in l. With Newton's step N, and since r' = -r e and e' = v - r e,
 *
 *   step = N (1 + A / 2 + B / 6 + C / 24),   r / (r at the root) = 1 + A + B / 2 + C / 6,
 *   A = e N,   B = (e' + 2 e^2) N^2,   C = (e'' + 7 e e' + 6 e^3) N^3.
 *
 * The rounding errors of B and C grow like powers of the shortfall, so they are left out where that
 * is large. A step is the last if the first term left out is negligible. */
SG_IMPL_SHARED_FN void FN(search_step)(FN(search) *s, const FN(probe) *at, mask fine)
{
    real fall = select(s->exact, K(0), FN(hazard_fall)(at));
    real newton = select(s->exact, K(0), at->shortfall / at->hazard);
    real size = mul(abs(newton), max(K(1), fall));
    mask is_near = (abs(at->shortfall) < K(4)) & (size < K(0.5));

    real a = mul(fall, newton);
    real square = mul(a, a);
    real spread = mul(mul(at->spread, newton), newton);
    real slope = fma(-at->shortfall, a, spread); /* e' N^2, and next e'' N^3 */
    real bend = fma(at->shortfall, square - slope, mul(mul(spread, at->spread_growth), newton));
    real b = select(is_near, fma(K(2), square, slope), K(0));
    real c = select(is_near, fma(fma(K(6), square, mul(K(7), slope)), a, bend), K(0));
    real stretch = fma(K(0.5), a, fma(K(1.0 / 6), b, fma(K(1.0 / 24), c, K(1))));
    real step = mul(newton, max(K(0.5), min(K(2), stretch)));
    real hazard = at->hazard / (K(1) + fma(K(0.5), b, fma(K(1.0 / 6), c, a)));

    s->u = FN(pair_select)(s->live, FN(exact_sum)(s->u.high, select(at->lower, step, -step)), s->u);
    s->hazard = select(s->live, hazard, s->hazard);
    s->lower = (s->live & at->lower) | (invert(s->live) & s->lower);

    real reach = select(fine, K(0x1p-12), K(0x1p-7));
    real resolution = min(K(DBL_MAX), mul(K(0x1p-40), abs(s->u.high)));
    if (s->probes++ > 0)
        s->live &= invert(size <= max(select(is_near, reach, mul(reach, reach)), resolution));
}

/* e^u, where u may be infinite. */
SG_IMPL_SHARED_FN FN(scaled) FN(exp_of_offset)(FN(pair) u)
{
    return FN(exp_of_pair)(u);
}

/* dt/dp, for what p holds. The density f is the hazard times the tail that was asked for, and not
 * the tail that was found: so no exponential magnifies an error. */
SG_IMPL_FN FN(scaled) FN(slope_in_level)(const FN(search) *s, const FN(level) *p, sg_tail tail)
{
    bool is_lower = FN(is_lower_tail)(tail);
    real near = select(s->lower, p->lower, p->upper);
    real given = K(1);
    if (FN(is_log_tail)(tail)) {
        mask is_near = is_lower ? s->lower : invert(s->lower);
        given = select(is_near, K(1), is_lower ? p->lower : p->upper);
        near = select(is_near, K(1), near);
    }
    FN(scaled) density = FN(times)(FN(split)(near), FN(split)(s->hazard));
    return FN(over)(FN(split)(is_lower ? given : -given), density);
}

/* dx/dp from dt/dp. `jacobian` is x or x y. If dt/dp is infinite at an end of the support, dx/dp is
 * 0, 1 / `density_at_one` or infinite, as that end's shape is below, at or above 1. */
SG_IMPL_FN real FN(draw_slope_in_level)(FN(scaled) slope, FN(scaled) jacobian, real shape,
                                        real density_at_one)
{
    real at_end =
        select(shape < K(1), K(0), select(shape == K(1), K(1) / density_at_one, K(INFINITY)));
    return select(abs(slope.fraction) == K(INFINITY), FN(with_sign_of)(at_end, slope.fraction),
                  FN(join)(FN(times)(slope, jacobian)));
}

/* The quantile's slope in a shape, from the pathwise gradient h of t. Where h has overflowed, the
 * jacobian has vanished. */
SG_IMPL_FN real FN(slope_in_shape)(real h, FN(scaled) jacobian, sg_variate variate)
{
    return variate == SG_X ? FN(join)(FN(times)(FN(split)(min(K(DBL_MAX), h)), jacobian)) : h;
}
#endif
