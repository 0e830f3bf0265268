/* The Kullback-Leibler divergence of two Dirichlets (Penny, as in gamma/divergence.h). With n and m
 * for the sums of the shapes p_i and q_i, z_i = p_i m / n, and B and D as in special/bregman.h,
 *
 *   KL = lgamma n - lgamma m + sum of [lgamma q_i - lgamma p_i + (p_i - q_i) (psi(p_i) - psi(n))]
 *      = sum of [B(p_i, q_i) + D(q_i, z_i)] - B(n, m).
 *
 * Where a component dominates, its B nearly equals B(n, m), so the two are taken jointly. */
#if SG_IMPL_FORMAT_BITS == SG_IMPL_RESULT_BITS && !defined(SG_IMPL_DIRICHLET_DIVERGENCE_H)
#define SG_IMPL_DIRICHLET_DIVERGENCE_H
#include "../coefficients/special.h"
#include "../math/all.h"
#include "../math/graded.h"
#include "../special/bregman.h"
#include "../special/deviance.h"
#include "../special/remainders.h"

/* B(p, q) - B(n, m) for one component, and its slope in q. */
typedef struct {
    real value;
    real slope;
} FN(joint);

/* Their integrands, where the component's shape has come to a and the others' sum to b:
 *
 *   g^2 J(a) - G^2 J(a + b)   and   g J(a) / a - G J(a + b) / (a + b),
 *
 * with g = (q - p) / a and G = (m - n) / (a + b). These nearly cancel, so they are written in the
 * rise of J, in g, the `growth` of the shape, and in g - G, that of its share a / (a + b). */
SG_IMPL_FN FN(joint) FN(joint_integrand)(real a, real b, real growth, real share_growth)
{
    FN(secant) j = FN(trigamma_remainder_secant)(a, b);
    real of_share = mul(share_growth, j.value + j.rise);
    real n = a + b;
    FN(joint) integrand = {
        fma(of_share, (growth + growth) - share_growth, -mul(mul(growth, growth), j.rise)),
        fma(growth, fma(j.value, (b / n) / a, -j.rise / n), of_share / n)};
    return integrand;
}

/* By Gauss's rule if both segments are short. Otherwise, with R = H'(n) - H'(p), they are
 *
 *   (q - p) R + [H(n) - H(p)] - [H(m) - H(q)] + ((m - q) - (n - p)) H'(n)
 *
 * and R - [H'(m) - H'(q)]. */
SG_IMPL_SHARED_FN FN(joint) FN(joint_bregman)(FN(segment) own, FN(segment) others, FN(segment) sum)
{
    static const number nodes[] = {TABLE(GAUSS_NODES)};
    static const number weights[] = {TABLE(GAUSS_WEIGHTS)};
    mask is_short = FN(is_short)(own) & FN(is_short)(sum);
    FN(joint) both = {K(0), K(0)};
    for (int i = 0; i < SG_IMPL_COUNT(nodes) && any(is_short); i++) {
        real a = fma(K(nodes[i]), own.step, own.from);
        real b = fma(K(nodes[i]), others.step, others.from);
        real growth = own.step / a;
        FN(joint) integrand =
            FN(joint_integrand)(a, b, growth, fma(growth, b, -others.step) / (a + b));
        both.value = fma(mul(K(weights[i]), K(1 - nodes[i])), integrand.value, both.value);
        both.slope = fma(K(weights[i]), integrand.slope, both.slope);
    }
    if (any(invert(is_short))) {
        real slope_rise = FN(digamma_remainder_rise)(own.from, others.from);
        real rises = FN(lgamma_remainder_rise)(own.from, others.from) -
                     FN(lgamma_remainder_rise)(own.to, others.to);
        /* Where this overflows, the other components' B add up to three times as much. */
        real of_others =
            max(K(-SG_IMPL_LARGEST), fma(others.step, FN(digamma_remainder)(sum.from), rises));
        real value = fma(own.step, slope_rise, of_others);
        both.value = select(is_short, both.value, value);
        both.slope = select(is_short, both.slope,
                            slope_rise - FN(digamma_remainder_rise)(own.to, others.to));
    }
    return both;
}

/* The sums over some components of p, of q and of q - p. */
typedef struct {
    FN(pair) p, q, step;
} FN(shape_sums);

SG_IMPL_FN FN(shape_sums) FN(shape_sums_of)(real p, real q)
{
    FN(shape_sums) one = {FN(pair_of)(p, K(0)), FN(pair_of)(q, K(0)), FN(exact_sum)(q, -p)};
    return one;
}

SG_IMPL_FN FN(segment) FN(segment_of_sums)(const FN(shape_sums) *a, const FN(shape_sums) *b)
{
    return FN(segment_of)(a->p.high + b->p.high, a->q.high + b->q.high,
                          FN(pair_value)(FN(pair_sum)(a->step, b->step)));
}

/* z - q = (p Q - q P) / n, with capitals for the others' sums. Steps may stand for q and Q,
 * and cancel less if they are small. */
SG_IMPL_FN real FN(gap_of_share)(const FN(shape_sums) *own, const FN(shape_sums) *others,
                                 FN(segment) sum)
{
    mask by_steps = FN(is_short)(sum);
    FN(scaled) n = FN(split)(sum.from);
    FN(pair) gained = FN(pair_product)(FN(pair_scale)(own->p, -n.exponent),
                                       FN(pair_select)(by_steps, others->step, others->q));
    FN(pair) lost = FN(pair_product)(FN(pair_scale)(others->p, -n.exponent),
                                     FN(pair_select)(by_steps, own->step, own->q));
    return FN(pair_difference)(gained, lost) / n.fraction;
}

typedef struct {
    real term;
    real counts_sum; /* 1 if the term includes -B(n, m), else 0 */
    real d_dp, d_dq;
} FN(kl_part);

SG_IMPL_FN mask FN(dominates)(real shape, real others)
{
    return shape > others + others;
}

/* d/dp is linear in (q - p) / p and (z - q) / p. This form serves where those overflow. */
SG_IMPL_SHARED_FN real FN(kl_slope_by_exponents)(FN(segment) own, real others, real gap)
{
    real per_gap = K(1) + FN(joint_integrand)(own.from, others, K(0), K(1)).slope;
    real per_step = FN(joint_integrand)(own.from, others, K(1), K(0)).slope;
    FN(scaled) gained = FN(times)(FN(split)(gap), FN(split)(per_gap));
    FN(scaled) lost = FN(times)(FN(split)(own.step), FN(split)(per_step));
    return FN(join)(FN(over)(FN(less)(gained, lost), FN(split)(own.from)));
}

/* One component's term of the sum, and the slopes of KL, which `request` numbers in this order:
 *
 *   d/dp = (z - q) / p - [(q - p) H''(p) - (m - n) H''(n)]
 *   d/dq = [H'(q) - H'(p)] - [H'(m) - H'(n)] - log(z / q) */
SG_IMPL_SHARED_FN FN(kl_part)
    FN(kl_part_of)(real p, real q, const FN(shape_sums) *rest, sg_impl_request request)
{
    FN(shape_sums) alone = FN(shape_sums_of)(p, q);
    FN(segment) own = FN(segment_of)(p, q, q - p);
    FN(segment) others = FN(segment_of)(rest->p.high, rest->q.high, rest->step.high);
    FN(segment) sum = FN(segment_of_sums)(&alone, rest);

    FN(point) at = FN(rescaled_point)(q, FN(gap_of_share)(&alone, rest, sum), p, sum.to, sum.from);
    FN(departure) of_share = FN(departure_of)(&at);

    mask counts_sum = FN(dominates)(p, others.from);
    mask slope_is_joint = counts_sum | FN(dominates)(q, others.to);
    FN(joint) joint = {K(0), K(0)};
    if ((SG_IMPL_WANTS_VALUE(request) && any(counts_sum)) ||
        (SG_IMPL_WANTS_SLOPE(request, 1) && any(slope_is_joint)))
        joint = FN(joint_bregman)(own, others, sum);

    FN(kl_part) part = {K(0), select(counts_sum, K(1), K(0)), K(0), K(0)};
    if (SG_IMPL_WANTS_VALUE(request)) {
        if (any(invert(counts_sum)))
            joint.value = select(counts_sum, joint.value, FN(bregman)(own));
        part.term = joint.value + of_share.deviance;
    }
    if (SG_IMPL_WANTS_SLOPE(request, 0)) {
        real share_growth = -at.gap / p;
        part.d_dp = K(0) - (share_growth +
                            FN(joint_integrand)(p, others.from, own.step / p, share_growth).slope);
        mask finite = abs(part.d_dp) < K(INFINITY);
        if (any(invert(finite)))
            part.d_dp =
                select(finite, part.d_dp, FN(kl_slope_by_exponents)(own, others.from, at.gap));
    }
    if (SG_IMPL_WANTS_SLOPE(request, 1)) {
        if (any(invert(slope_is_joint)))
            joint.slope = select(slope_is_joint, joint.slope,
                                 FN(bregman_slope)(own) - FN(bregman_slope)(sum));
        part.d_dq = joint.slope - of_share.log_ratio;
    }
    return part;
}

/* From the sums of the components' `term` and `counts_sum`. */
SG_IMPL_FN real FN(kl_of_parts)(real terms, real counts_sum, FN(segment) sum)
{
    mask lacks_sum = counts_sum == K(0);
    if (any(lacks_sum))
        terms = select(lacks_sum, terms - min(K(SG_IMPL_LARGEST), FN(bregman)(sum)), terms);
    return max(K(0), terms);
}
#endif
