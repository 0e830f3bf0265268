/* Beta's quantile: the x, with odds (a / b) e^u, at which a tail of beta/cdf.h takes a given value.
 *
 * If both shapes are small, the CDF is b / n across nearly all of (0, 1), with n = a + b. It moves
 * from there like a shape times the logit, so a rounding of either tail would move the logit by
 * 1e-16 / n. So a tail from a small shape is compared as a multiple of that plateau. */
#include "../gamma/quantile.h" /* outside the guard, for the wide forms of the gradients */
#include "cdf.h"
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_BETA_QUANTILE_H)
#define SG_IMPL_BETA_QUANTILE_H
#include "../math/all.h"
#include "../math/graded.h"
#include "../special/deviance.h"
#include "../special/lbeta.h"
#include "../special/quantile.h"
#include "../special/remainders.h"
#include "../special/tail.h"
#include "density.h"

/* One end of the support, whose own shape is p. For p <= 1, tail.h's series gives the tail there
 * as q / n times s^p (1 + p S) Gamma(1 + n) / (Gamma(1 + q) Gamma(1 + p)). */
typedef struct {
    real log_sought; /* of the tail at the quantile; for p <= 1, over q / n */
    real log_rise;   /* of Gamma(1 + n) / Gamma(1 + q), for p <= 1 */
} FN(beta_end);

/* log(Gamma(1 + n) / Gamma(1 + q)), from terms that are all as small as p. */
SG_IMPL_FN real FN(beta_log_rise)(real p, real q)
{
    real from = K(1) + q;
    real growth = fma(from, FN(log1p_of_quotient)(p, from), -p);
    growth = select(p / from < K(DBL_MIN), K(0), growth);
    return fma(p, FN(shared_log)(K(1) + (p + q)), growth + FN(lgamma_remainder_rise)(from, p));
}

/* A beta_end's log_sought. `excess` is n times the tail, less q. */
SG_IMPL_SHARED_FN real FN(log_over_plateau)(real p, real q, real log_n, real tail, real log_tail,
                                            real excess)
{
    if (!any(p <= K(1)))
        return log_tail;
    real scaled_tail = select(tail < K(DBL_MIN), K(0), mul(p + q, tail));
    FN(point) at = {q, scaled_tail, excess, log_tail + log_n};
    return select(p <= K(1), FN(departure_of)(&at).log_ratio, log_tail);
}

/* a times the lower tail, less b times the upper, to its own relative accuracy. */
SG_IMPL_FN real FN(excess_over_plateau)(real held, sg_tail tail, real a, real b)
{
    FN(pair) given =
        FN(is_log_tail)(tail) ? FN(exponential_pair)(held, K(0)) : FN(pair_of)(held, K(0));
    FN(pair) rest = FN(pair_sum)(FN(pair_of)(K(1), K(0)), FN(pair_times_power)(given, K(-1)));
    rest = FN(pair_normalised)(rest);
    bool is_lower = FN(is_lower_tail)(tail);
    return FN(pair_difference)(FN(pair_product)(is_lower ? given : rest, FN(pair_of)(a, K(0))),
                               FN(pair_product)(is_lower ? rest : given, FN(pair_of)(b, K(0))));
}

/* What stays the same during a search. */
typedef struct {
    real a, b;
    FN(scaled) mean_odds; /* a / b */
    real mean_logit;
    real log_n;
    real remainder; /* of lbeta, if a shape is above 1 */
    FN(beta_end) lower, upper;
} FN(beta_problem);

SG_IMPL_FN FN(beta_problem)
    FN(beta_problem_of)(real held, sg_tail tail, const FN(level) *p, real a, real b)
{
    FN(beta_problem) problem;
    problem.a = a;
    problem.b = b;
    problem.mean_odds = FN(over)(FN(split)(a), FN(split)(b));
    problem.mean_logit =
        fma(problem.mean_odds.exponent, K(SG_IMPL_LN2), FN(shared_log)(problem.mean_odds.fraction));
    problem.log_n = FN(shared_log)(a + b);
    problem.remainder = any(max(a, b) > K(1)) ? FN(lbeta_remainder)(a, b) : K(0);

    real excess = K(0), lesser_rise = K(0), greater_rise = K(0);
    if (any(min(a, b) <= K(1))) {
        excess = FN(excess_over_plateau)(held, tail, a, b);
        lesser_rise = FN(beta_log_rise)(min(a, b), max(a, b));
    }
    if (any(max(a, b) <= K(1)))
        greater_rise = FN(lgamma_1p_plus)(max(a, b), -FN(lgamma_1p_plus)(min(a, b), -lesser_rise));
    problem.lower.log_rise = select(a <= b, lesser_rise, greater_rise);
    problem.upper.log_rise = select(b <= a, lesser_rise, greater_rise);
    problem.lower.log_sought =
        FN(log_over_plateau)(a, b, problem.log_n, p->lower, p->log_lower, excess);
    problem.upper.log_sought =
        FN(log_over_plateau)(b, a, problem.log_n, p->upper, p->log_upper, -excess);
    return problem;
}

typedef struct {
    FN(proportion) draw; /* without low parts */
    FN(beta_points) at;
    real logit;
    FN(scaled) jacobian; /* x y */
} FN(beta_place);

SG_IMPL_SHARED_FN FN(beta_place) FN(beta_place_of)(FN(pair) u, const FN(beta_problem) *problem)
{
    real a = problem->a;
    real b = problem->b;
    real logit = problem->mean_logit + u.high;
    mask low = logit < K(0);
    FN(scaled) odds = FN(times)(problem->mean_odds, FN(exp_of_offset)(u));
    odds = FN(scaled_of)(select(low, odds.fraction, K(1) / odds.fraction),
                         select(low, odds.exponent, -odds.exponent));
    real lesser_odds = FN(join)(odds);
    real greater = K(1) / (K(1) + lesser_odds);
    real lesser = mul(lesser_odds, greater);
    real log_of_greater = -FN(log1p_unit)(lesser_odds);

    real x = select(low, lesser, greater);
    real y = select(low, greater, lesser);
    real log_x = log_of_greater + min(K(0), logit);
    real log_y = log_of_greater - max(K(0), logit);

    /* n times the lesser share may be in range though that is not. */
    real n_greater = mul(a + b, greater);
    real n_lesser = FN(join)(FN(times)(FN(split)(n_greater), odds));
    real lead = mul(select(u.high < K(0), -mul(a, y), mul(b, x)),
                    FN(expm1_nonpositive)(FN(minus_abs)(u.high)));
    FN(beta_place) place = {
        {FN(pair_of)(x, K(0)), FN(pair_of)(y, K(0)), log_x, log_y},
        {{a, select(low, n_lesser, n_greater), -lead, log_x + problem->log_n},
         {b, select(low, n_greater, n_lesser), lead, log_y + problem->log_n}},
        logit,
        FN(scaled_of)(mul(odds.fraction, mul(greater, greater)), odds.exponent)};
    return place;
}

/* The starts for a <= b. Each takes -b log y for a Gamma(a) draw, as it is for a large b. */

/* a >= 1. The Gamma draw has the deviance z^2 / 2. */
SG_IMPL_FN real FN(dense_beta_start)(real z, real a, real b)
{
    real u = FN(gamma_offset_of_score)(z, a);
    mask above = z > K(0);
    real gap = select(above, fma(mul(K(0.5), z), z / a, u), FN(expm1_nonpositive)(min(K(0), u)));
    real v = mul(a / b, gap);
    real rise = mul(-(b / a), FN(expm1_nonpositive)(FN(minus_abs)(v)));
    real bend = FN(log1p_of_quotient)(select(above, rise, -v), K(1));
    return select(above, v + bend, u - bend);
}

/* a < 1 <= b. This gives the logit. */
SG_IMPL_FN real FN(sparse_beta_start)(const FN(level) *p, real a, real b)
{
    real log_gamma = FN(sparse_gamma_start)(p, a, FN(shared_log)(a));
    /* Far out the search may take no step, and an exponential would lose digits. */
    real gamma = select(p->log_upper < K(-0x1p64), -p->log_upper, FN(exponential)(log_gamma));
    real rate = b + mul(K(0.5), a - K(1)) / fma(K(0.25), gamma / b, K(1));
    real v = gamma / rate;
    mask tiny = v < K(SG_IMPL_NEGLIGIBLE);
    real log_part = FN(shared_log)(select(tiny, rate, -FN(expm1_nonpositive)(-v)));
    return select(tiny, log_gamma - log_part, v + log_part);
}

/* Both below 1. The logit, from the first term of each end's series. */
SG_IMPL_FN real FN(two_poles_start)(const FN(beta_problem) *problem)
{
    real a = problem->a;
    real b = problem->b;
    real log_x = FN(lgamma_1p_plus)(a, problem->lower.log_sought - problem->lower.log_rise) / a;
    real log_y = FN(lgamma_1p_plus)(b, problem->upper.log_sought - problem->upper.log_rise) / b;
    return min(K(0), log_x) - min(K(0), log_y);
}

SG_IMPL_FN real FN(beta_start)(const FN(level) *level, const FN(beta_problem) *problem)
{
    mask exchanged = problem->a > problem->b;
    real sign = select(exchanged, K(-1), K(1));
    real a = min(problem->a, problem->b);
    real b = max(problem->a, problem->b);
    FN(level) p = FN(level_reflected)(*level, exchanged);
    mask dense = a >= K(1);
    mask two_poles = b < K(1);

    real logit = K(0);
    if (any(invert(dense | two_poles)))
        logit = mul(sign, FN(sparse_beta_start)(&p, a, b));
    if (any(two_poles))
        logit = select(two_poles, FN(two_poles_start)(problem), logit);
    real u = logit - problem->mean_logit;
    if (any(dense)) {
        real rough = FN(dense_beta_start)(FN(rough_normal_quantile)(&p), a, b);
        real skew = FN(gamma_skew)(rough, a) - FN(gamma_skew)(-rough, b);
        u = select(dense, mul(sign, rough - skew), u);
    }
    return u;
}

SG_IMPL_FN FN(probe) FN(beta_probe)(const FN(beta_place) *place, const FN(beta_problem) *problem,
                                    real tolerance, mask live)
{
    const FN(proportion) *draw = &place->draw;
    mask lower = FN(beta_lower_is_near)(draw->x.high, draw->y.high, problem->a, problem->b,
                                        place->at.second.gap);
    FN(tail) t = FN(beta_tail)(draw, &place->at, lower);
    real log_density = -problem->remainder;
    if (any(t.p > K(1)))
        log_density = log_density - (FN(departure_of)(&place->at.first).deviance +
                                     FN(departure_of)(&place->at.second).deviance);
    real log_head = fma(t.p, select(lower, draw->log_x, draw->log_y),
                        select(lower, problem->lower.log_rise, problem->upper.log_rise));
    real log_decay = select(lower, mul(problem->b, draw->log_y), mul(problem->a, draw->log_x));
    FN(tail_mass) near = FN(tail_mass_of)(&t, log_density, log_head, log_decay, tolerance, live);
    real sought = select(lower, problem->lower.log_sought, problem->upper.log_sought);
    return FN(probe_of)(&t, lower, near, sought);
}

/* As in gamma/quantile.h. */
typedef struct {
    FN(level) level;
    FN(search) search;
    FN(beta_place) place;
    mask valid;
} FN(beta_root);

SG_IMPL_SHARED_FN FN(beta_root) FN(beta_root_of)(real held, real a, real b, sg_impl_request request)
{
    mask valid = FN(is_probability)(held, request.tail) & FN(both_positive_finite)(a, b);
    a = FN(summable_shape)(a);
    b = FN(summable_shape)(b);
    FN(level) p = FN(level_of)(held, request.tail);
    FN(beta_problem) problem = FN(beta_problem_of)(held, request.tail, &p, a, b);

    FN(search) s = FN(search_from)(FN(beta_start)(&p, &problem), &p, valid);
    while (FN(search_goes_on)(&s)) {
        FN(beta_place) place = FN(beta_place_of)(FN(pair_of)(s.u.high, K(0)), &problem);
        mask fine = FN(needs_every_digit)(place.logit, request);
        FN(probe) probe = FN(beta_probe)(&place, &problem, FN(probe_tolerance)(&s, fine), s.live);
        FN(search_step)(&s, &probe, fine);
    }
    FN(beta_root) root = {p, s, FN(beta_place_of)(s.u, &problem), valid & invert(s.live)};
    return root;
}

SG_IMPL_SHARED_FN FN(graded) FN(beta_quantile)(real held, real a, real b, sg_impl_request request)
{
    bool plain = request.variate == SG_X;
    FN(beta_root) root = FN(beta_root_of)(held, a, b, request);
    const FN(proportion) *draw = &root.place.draw;
    real x = draw->x.high;
    real y = draw->y.high;

    FN(graded) f = FN(graded_zero)();
    f.value = plain ? x : root.place.logit;
    if (SG_IMPL_WANTS_SLOPE(request, 0)) {
        FN(scaled) slope = FN(slope_in_level)(&root.search, &root.level, request.tail);
        f.slope[0] = plain ? FN(draw_slope_in_level)(slope, root.place.jacobian,
                                                     select(x < y, a, b), select(x < y, b, a))
                           : FN(join)(slope);
    }
    FN(pathwise_pair) h =
        FN(beta_pathwise_pair)(draw, a, b, root.search.lower, root.valid, request);
    if (SG_IMPL_WANTS_SLOPE(request, 1))
        f.slope[1] = FN(slope_in_shape)(h.in_a, root.place.jacobian, request.variate);
    if (SG_IMPL_WANTS_SLOPE(request, 2))
        f.slope[2] = -FN(slope_in_shape)(h.in_b, root.place.jacobian, request.variate);
    return FN(graded_if)(root.valid, f);
}
#endif
