/* The slope of a negative binomial's tail in its dispersion r, at a fixed mean m.
 *
 * With a = k + 1 and n = a + r, the upper tail is the mass of a Beta(a, r) below the logit
 * log(m / r). Its slope, over the logit's density f there, is h - 1 / r, where -h is the pathwise
 * gradient in r. That difference cancels by a factor between sqrt r and r.
 *
 * So where it does, the slope is taken under the integral. At a fixed mean, log f has the slope
 *
 *   s = H'(n) - H'(r) - E(log(n q / r)),    E(v) = e^v - 1 - v,
 *
 * whose terms are as small as the result. Its mean is 0, so either tail's integral serves. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_COUNTS_DISPERSION_SLOPE_H)
#define SG_IMPL_COUNTS_DISPERSION_SLOPE_H
#include "../beta/density.h"
#include "../math/all.h"
#include "../math/quadrature.h"
#include "../special/deviance.h"
#include "../special/remainders.h"

/* E(v), for v below 700. With v = j log 2 + z, it is 2^j E(z) + (2^j - 1) z + (2^j - 1 - j log 2).
 */
SG_IMPL_SHARED_FN real FN(exp_excess)(real v)
{
    real held = max(K(-SG_IMPL_EXPM1_SATURATES), min(K(700), v));
    FN(reduced) parts = FN(exp_reduce)(held);
    real power = FN(pow2)(parts.k, 0);
    real linear = fma(power - K(1), parts.r, fma(parts.k, K(-SG_IMPL_LN2), power - K(1)));
    real excess = fma(mul(power, mul(parts.r, parts.r)), FN(exp_remainder)(parts.r), linear);
    return excess + max(K(0), held - v);
}

/* The first panel has this length, in units of the distance over which f falls by about e. */
#define SG_IMPL_DISPERSION_PANEL 3

/* Each is twice as long as the last, but no longer than this in the units at its own start: above
 * the mode, f can fall as an exponential of an exponential. */
#define SG_IMPL_LONGEST_PANEL 24

/* From r = 1 on, f falls at least as e^-|logit| in the end, so this many panels are enough. */
#define SG_IMPL_DISPERSION_PANELS 6

/* A tail ends where f has fallen by e^this. */
#define SG_IMPL_DISPERSION_DEPTH (-40)

/* The integral of s f below the logit, over f there; for r >= 1. It runs away from the mode. A step
 * d of the logit changes log f by (a q - r p) d - n B, and log q by -(p d + B), where
 *
 *   B = log(1 + q E(-p d) + p E(q d))
 *
 * is a sum of positive terms. */
SG_IMPL_SHARED_FN real FN(dispersion_slope_by_quadrature)(const FN(proportion) *trial,
                                                          const FN(beta_points) *at, mask live)
{
    enum { POINTS = 24 };
    real p = trial->x.high, q = trial->y.high;
    real n = at->first.a + at->second.a;
    real lead = at->second.gap;
    real rise = FN(digamma_remainder_rise)(at->second.a, at->first.a);
    real log_ratio = FN(departure_of)(&at->second).log_ratio;

    real steepness = abs(lead) + FN(lane_sqrt)(mul(at->first.z, q));
    real length =
        select(lead > K(0), K(-SG_IMPL_DISPERSION_PANEL), K(SG_IMPL_DISPERSION_PANEL)) / steepness;
    real last_gap =
        FN(gauss_point_of)(POINTS, POINTS - 1).node - FN(gauss_point_of)(POINTS, POINTS - 2).node;
    real start = K(0), integral = K(0);
    for (int panel = 0; panel < SG_IMPL_DISPERSION_PANELS && any(live); panel++) {
        real sum = K(0), fall = K(0), before = K(0);
        for (int i = 0; i < POINTS; i++) {
            FN(gauss_point) point = FN(gauss_point_of)(POINTS, i);
            real step = fma(point.node, length, start);
            real bend = FN(log1p_of_quotient)(
                fma(q, FN(exp_excess)(-mul(p, step)), mul(p, FN(exp_excess)(mul(q, step)))), K(1));
            real score = rise - FN(exp_excess)(log_ratio - fma(p, step, bend));
            before = fall;
            fall = fma(lead, step, -mul(n, bend));
            sum = fma(mul(point.weight, score), FN(decay)(fall), sum);
        }
        integral = select(live, fma(-length, sum, integral), integral);
        live &= fall > K(SG_IMPL_DISPERSION_DEPTH);
        start = start + length;
        length =
            mul(length, min(K(2), mul(K(SG_IMPL_LONGEST_PANEL), last_gap) / abs(before - fall)));
    }
    return integral;
}
#endif
