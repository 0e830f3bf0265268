/* exp and expm1, and the units that are linear above 0 and exponential below. */
#ifndef SG_IMPL_ACTIVATIONS_EXPONENTIAL_H
#define SG_IMPL_ACTIVATIONS_EXPONENTIAL_H
#include "../math/all.h"
#include "pieces.h"

SG_IMPL_FN real FN(exp_value)(real x)
{
    real held = FN(clamp)(x, -SG_IMPL_EXP_VANISHES, SG_IMPL_EXP_VANISHES);
    FN(scaled) power = FN(exp_of_reduced)(FN(exp_reduce)(held));
    return FN(scale_in_halves)(power.fraction, power.exponent);
}

SG_IMPL_FN real FN(exp_slope)(real x)
{
    return FN(exp_value)(x);
}

SG_IMPL_FN real FN(exp_slope_from_output)(real y)
{
    return FN(only_if)(y >= K(0), y);
}

SG_IMPL_FN real FN(exp_curvature)(real x)
{
    return FN(exp_value)(x);
}

SG_IMPL_FN real FN(expm1_value)(real x)
{
    FN(reduced)
    parts = FN(exp_reduce)(FN(clamp)(x, -SG_IMPL_EXPM1_SATURATES, SG_IMPL_EXP_SATURATES));
    return FN(with_sign_of)(FN(join)(FN(expm1_scaled)(parts)), x);
}

SG_IMPL_FN real FN(expm1_slope)(real x)
{
    return FN(exp_value)(x);
}

SG_IMPL_FN real FN(expm1_slope_from_output)(real y)
{
    return FN(only_if)(y >= K(-1), y + K(1));
}

SG_IMPL_FN real FN(expm1_curvature)(real x)
{
    return FN(exp_value)(x);
}

/* alpha e^x for x <= 0. e^x may underflow where the product does not. */
SG_IMPL_FN real FN(elu_tail)(real x, number alpha)
{
    if (alpha == 1)
        return FN(decay)(x);
    return FN(join)(FN(times)(FN(split)(K(alpha)), FN(exp_scaled)(x)));
}

SG_IMPL_FN real FN(elu_value)(real x, number alpha)
{
    return select(x > K(0), x, mul(K(alpha), FN(expm1_nonpositive)(FN(minus_abs)(x))));
}

SG_IMPL_FN real FN(elu_slope)(real x, number alpha)
{
    return select(x > K(0), K(1), FN(elu_tail)(x, alpha));
}

/* Rounding can put y just below -alpha, so here and in selu and celu its range is not checked. */
SG_IMPL_FN real FN(elu_slope_from_output)(real y, number alpha)
{
    return alpha >= 0 ? select(y > K(0), K(1), y + K(alpha)) : K(NAN);
}

SG_IMPL_FN real FN(elu_curvature)(real x, number alpha)
{
    return select(x > K(0), K(0), FN(elu_tail)(x, alpha));
}

/* lambda and lambda alpha of Klambauer et al. (2017), and what rounding takes from the latter. */
#define SG_IMPL_SELU_SCALE 1.0507009873554804934193349852946
#define SG_IMPL_SELU_DEPTH 1.7580993408473768599402175208123
#define SG_IMPL_SELU_DEPTH_LOW BY_FORMAT(0x1.903c0cp-26, 0x1.05161b045a1fep-56)

SG_IMPL_FN real FN(selu_value)(real x)
{
    return mul(select(x > K(0), K(SG_IMPL_SELU_SCALE), K(SG_IMPL_SELU_DEPTH)), FN(elu_value)(x, 1));
}

SG_IMPL_FN real FN(selu_slope)(real x)
{
    return select(x > K(0), K(SG_IMPL_SELU_SCALE), mul(K(SG_IMPL_SELU_DEPTH), FN(decay)(x)));
}

SG_IMPL_FN real FN(selu_slope_from_output)(real y)
{
    return select(y > K(0), K(SG_IMPL_SELU_SCALE),
                  y + K(SG_IMPL_SELU_DEPTH) + K(SG_IMPL_SELU_DEPTH_LOW));
}

SG_IMPL_FN real FN(selu_curvature)(real x)
{
    return select(x > K(0), K(0), FN(selu_slope)(x));
}

/* x / alpha in two parts. Scaling both first keeps the remainder from underflowing. */
SG_IMPL_FN FN(pair) FN(celu_argument)(real x, number alpha)
{
    FN(scaled) divisor = FN(split)(K(alpha));
    real dividend = FN(scale)(x, -divisor.exponent);
    real high = dividend / divisor.fraction;
    return FN(pair_of)(high, mul(fma(-high, divisor.fraction, dividend), K(1) / divisor.fraction));
}

SG_IMPL_FN real FN(celu_value)(real x, number alpha)
{
    if (alpha == 1)
        return FN(elu_value)(x, 1);
    FN(pair) t = FN(celu_argument)(x, alpha);
    FN(reduced) parts = FN(exp_reduce_pair)(t, -SG_IMPL_EXPM1_SATURATES);
    real tail = FN(join)(FN(times)(FN(split)(K(alpha)), FN(expm1_scaled)(parts)));
    /* A quotient that is negligible may also have underflowed. */
    return select((x > K(0)) | (abs(t.high) < K(SG_IMPL_NEGLIGIBLE)), x, tail);
}

SG_IMPL_FN real FN(celu_slope)(real x, number alpha)
{
    if (alpha == 1)
        return FN(elu_slope)(x, 1);
    return select(x > K(0), K(1), FN(join)(FN(exp_of_pair)(FN(celu_argument)(x, alpha))));
}

SG_IMPL_FN real FN(celu_slope_from_output)(real y, number alpha)
{
    /* With a negative alpha nothing cancels, but the sum could overflow. */
    return select(y > K(0), K(1), alpha > 0 ? (y + K(alpha)) / K(alpha) : y / K(alpha) + K(1));
}

SG_IMPL_FN real FN(celu_curvature)(real x, number alpha)
{
    FN(scaled) power = FN(exp_of_pair)(FN(celu_argument)(x, alpha));
    return select(x > K(0), K(0), FN(join)(FN(over)(power, FN(split)(K(alpha)))));
}
#endif
