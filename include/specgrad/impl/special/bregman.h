/* The Bregman divergence of the convex remainder H of remainders.h, and its form by Taylor's
 * theorem, which has no subtraction. With a = s + u (t - s),
 *
 *   B(s, t) = H(t) - H(s) - (t - s) H'(s)
 *           = integral over 0 < u < 1 of (1 - u) ((t - s) / a)^2 J(a).
 *
 * Kullback-Leibler divergences are sums of B and of the deviance D(a, z) of deviance.h. Each is
 * positive, and none grows with the shapes as the terms of the textbook formulas do. */
#if SG_IMPL_FORMAT_BITS == SG_IMPL_RESULT_BITS && !defined(SG_IMPL_SPECIAL_BREGMAN_H)
#define SG_IMPL_SPECIAL_BREGMAN_H
#include "../coefficients/special.h"
#include "../math/all.h"
#include "deviance.h"
#include "remainders.h"

/* The shapes from s to t. */
typedef struct {
    real from, to;
    real step; /* to - from, to its own relative accuracy */
} FN(segment);

SG_IMPL_FN FN(segment) FN(segment_of)(real from, real to, real step)
{
    FN(segment) shape = {from, to, step};
    return shape;
}

/* Over a longer segment, differences of H lose less than a factor 16. Over a shorter one, H's pole
 * is far enough for Gauss's rule to integrate H'' exactly. */
SG_IMPL_FN mask FN(is_short)(FN(segment) shape)
{
    return abs(shape.step) <= mul(K(0.5), min(shape.from, shape.to));
}

/* B(from, to) */
SG_IMPL_SHARED_FN real FN(bregman)(FN(segment) shape)
{
    static const number nodes[] = {TABLE(GAUSS_NODES)};
    static const number weights[] = {TABLE(GAUSS_WEIGHTS)};
    mask is_short = FN(is_short)(shape);
    real sum = K(0);
    for (int i = 0; i < SG_IMPL_COUNT(nodes) && any(is_short); i++) {
        real a = fma(K(nodes[i]), shape.step, shape.from);
        real growth = shape.step / a;
        real integrand = mul(mul(growth, growth), FN(trigamma_remainder)(a));
        sum = fma(mul(K(weights[i]), K(1 - nodes[i])), integrand, sum);
    }
    if (any(invert(is_short))) {
        real rise = FN(lgamma_remainder_rise)(min(shape.from, shape.to), abs(shape.step));
        real far = fma(-shape.step, FN(digamma_remainder)(shape.from),
                       FN(times_sign_of)(rise, shape.step));
        sum = select(is_short, sum, far);
    }
    return sum;
}

/* dB/dt = H'(to) - H'(from) */
SG_IMPL_FN real FN(bregman_slope)(FN(segment) shape)
{
    real rise = FN(digamma_remainder_rise)(min(shape.from, shape.to), abs(shape.step));
    return FN(times_sign_of)(rise, shape.step);
}

/* The point of shape a at z = factor * numerator / denominator, which may be out of range. */
SG_IMPL_FN FN(point)
    FN(rescaled_point)(real a, real gap, real factor, real numerator, real denominator)
{
    FN(scaled) ratio = FN(over)(FN(split)(numerator), FN(split)(denominator));
    FN(scaled) z = FN(times)(FN(split)(factor), ratio);
    real rough_log = fma(z.exponent, K(SG_IMPL_LN2), FN(shared_log)(z.fraction));
    FN(point) at = {a, FN(join)(z), gap, rough_log};
    return at;
}
#endif
