/* sinh and cosh, and the inverse hyperbolic functions. tanh is among the sigmoids. */
#ifndef SG_IMPL_ACTIVATIONS_HYPERBOLIC_H
#define SG_IMPL_ACTIVATIONS_HYPERBOLIC_H
#include "../coefficients/functions.h"
#include "../math/all.h"
#include "pieces.h"

/* From here on e^x - e^-x loses less than half a bit by cancelling. */
#define SG_IMPL_SINH_SERIES_ENDS 1

/* From here on 1 is lost beside x, let alone x^2, which has not yet overflowed. */
#define SG_IMPL_ASYMPTOTE_BEGINS (1 / SG_IMPL_NEGLIGIBLE)

/* e^|x| / 2, which is finite a little further than e^|x|. */
SG_IMPL_FN real FN(half_growth)(real x)
{
    FN(scaled) power = FN(exp_scaled)(abs(x));
    return FN(scale)(power.fraction, power.exponent - K(1));
}

SG_IMPL_FN real FN(sinh_value)(real x)
{
    static const number coefficients[] = {TABLE(SINH)};
    real near = FN(odd_series)(x, mul(x, x), coefficients, SG_IMPL_COUNT(coefficients));
    real h = FN(half_growth)(x);
    real far = FN(with_sign_of)(h - K(0.25) / h, x);
    return select(abs(x) < K(SG_IMPL_SINH_SERIES_ENDS), near, far);
}

SG_IMPL_FN real FN(cosh_value)(real x)
{
    real h = FN(half_growth)(x);
    return h + K(0.25) / h;
}

SG_IMPL_FN real FN(sinh_slope)(real x)
{
    return FN(cosh_value)(x);
}

SG_IMPL_FN real FN(sinh_curvature)(real x)
{
    return FN(sinh_value)(x);
}

SG_IMPL_FN real FN(cosh_slope)(real x)
{
    return FN(sinh_value)(x);
}

SG_IMPL_FN real FN(cosh_curvature)(real x)
{
    return FN(cosh_value)(x);
}

/* asinh and acosh are both log(x + root), with root = sqrt(x^2 + c) for c = 1 or -1. */
SG_IMPL_FN real FN(hyperbola_root)(real x, number c)
{
    return select(abs(x) > K(SG_IMPL_ASYMPTOTE_BEGINS), abs(x), FN(lane_sqrt)(fma(x, x, K(c))));
}

/* That logarithm for x >= 0, given x + root - 1 formed without cancellation. On the asymptote the
 * sum could overflow, and the result is log x + log 2. */
SG_IMPL_FN real FN(hyperbola_area)(real x, real excess)
{
    mask far = x > K(SG_IMPL_ASYMPTOTE_BEGINS);
    return FN(logarithm_1p)(select(far, x, excess)) + select(far, K(SG_IMPL_LN2), K(0));
}

/* -x / root^3, from 1 / root. In this order no product underflows before the last does. */
SG_IMPL_FN real FN(hyperbola_curvature)(real x, real slope)
{
    return mul(mul(mul(-FN(nearest_finite)(x), slope), slope), slope);
}

/* root - 1 = x^2 / (root + 1) */
SG_IMPL_FN real FN(asinh_value)(real x)
{
    real size = abs(x);
    real excess = fma(size, size / (FN(hyperbola_root)(x, 1) + K(1)), size);
    return FN(with_sign_of)(FN(hyperbola_area)(size, excess), x);
}

SG_IMPL_FN real FN(asinh_slope)(real x)
{
    return K(1) / FN(hyperbola_root)(x, 1);
}

SG_IMPL_FN real FN(asinh_curvature)(real x)
{
    return FN(hyperbola_curvature)(x, FN(asinh_slope)(x));
}

SG_IMPL_FN real FN(acosh_value)(real x)
{
    real excess = (x - K(1)) + FN(hyperbola_root)(x, -1);
    return FN(only_if)(x >= K(1), FN(hyperbola_area)(x, excess));
}

SG_IMPL_FN real FN(acosh_slope)(real x)
{
    return FN(only_if)(x >= K(1), K(1) / FN(hyperbola_root)(x, -1));
}

SG_IMPL_FN real FN(acosh_curvature)(real x)
{
    return FN(hyperbola_curvature)(x, FN(acosh_slope)(x));
}

/* 2 atanh x = log(1 + 2x / (1 - x)). Beyond 1 that is the logarithm of a negative number. */
SG_IMPL_FN real FN(atanh_value)(real x)
{
    real size = abs(x);
    real excess = size / fma(K(-0.5), size, K(0.5));
    return FN(with_sign_of)(mul(K(0.5), FN(logarithm_1p)(excess)), x);
}

SG_IMPL_FN real FN(atanh_slope)(real x)
{
    return FN(only_if)(abs(x) <= K(1), K(1) / fma(-x, x, K(1)));
}

SG_IMPL_FN real FN(atanh_curvature)(real x)
{
    real slope = FN(atanh_slope)(x);
    return mul(mul(x + x, slope), slope);
}
#endif
