/* Powers of x. Constant factors go in first, so that nothing overflows or underflows before the
 * result does. Where the domain ends at 0, -0 counts as 0. */
#ifndef SG_IMPL_ACTIVATIONS_POWER_H
#define SG_IMPL_ACTIVATIONS_POWER_H
#include "../math/all.h"
#include "pieces.h"

SG_IMPL_FN real FN(square_value)(real x)
{
    return mul(x, x);
}

SG_IMPL_FN real FN(square_slope)(real x)
{
    return x + x;
}

SG_IMPL_FN real FN(square_curvature)(real x)
{
    return FN(unless_nan)(x, K(2));
}

SG_IMPL_FN real FN(sqrt_value)(real x)
{
    return FN(lane_sqrt)(x);
}

/* c / sqrt(x) */
SG_IMPL_FN real FN(over_root)(number c, real x)
{
    return K(c) / abs(FN(lane_sqrt)(x));
}

SG_IMPL_FN real FN(sqrt_slope)(real x)
{
    return FN(over_root)((number)0.5, x);
}

SG_IMPL_FN real FN(sqrt_slope_from_output)(real y)
{
    return FN(only_if)(y >= K(0), K(0.5) / abs(y));
}

SG_IMPL_FN real FN(sqrt_curvature)(real x)
{
    return FN(over_root)((number)-0.25, x) / abs(x);
}

SG_IMPL_FN real FN(rsqrt_value)(real x)
{
    return FN(over_root)(1, x);
}

SG_IMPL_FN real FN(rsqrt_slope)(real x)
{
    return FN(over_root)((number)-0.5, x) / abs(x);
}

SG_IMPL_FN real FN(rsqrt_slope_from_output)(real y)
{
    return FN(only_if)(y >= K(0), mul(mul(mul(K(-0.5), y), y), y));
}

SG_IMPL_FN real FN(rsqrt_curvature)(real x)
{
    return FN(over_root)((number)0.75, x) / x / x;
}

SG_IMPL_FN real FN(reciprocal_value)(real x)
{
    return K(1) / x;
}

SG_IMPL_FN real FN(reciprocal_slope_from_output)(real y)
{
    return mul(-y, y);
}

SG_IMPL_FN real FN(reciprocal_slope)(real x)
{
    return FN(reciprocal_slope_from_output)(K(1) / x);
}

SG_IMPL_FN real FN(reciprocal_curvature)(real x)
{
    real y = K(1) / x;
    return mul(mul(y + y, y), y);
}

/* The derivative of x^p of order 0, 1 or 2, for a p that is not a whole number from 0 to `order`.
 *
 * It is p (p - 1) ... e^t with t = (p - order) log |x|. The exponential multiplies the relative
 * error of t by t, so both factors of t come in two parts. The coefficient goes in before the
 * power of two, since it can bring an e^t beyond the format's range back within it. */
SG_IMPL_FN real FN(power_derivative)(real x, real p, int order)
{
    FN(pair) t = FN(pair_product)(FN(exact_sum)(p, K(-order)), FN(logarithm_pair)(abs(x)));
    FN(scaled) power = FN(exp_of_pair)(t);
    if (order >= 1)
        power = FN(times)(power, FN(split)(p));
    if (order == 2)
        power = FN(times)(power, FN(split)(p - K(1)));
    real at_size = FN(join)(power);

    /* Parity comes from p, since p - order is rounded if p is large. */
    mask whole = FN(lane_floor)(p) == p;
    mask odd = fma(K(-2), FN(lane_floor)(mul(K(0.5), p)), p) != K(order % 2);
    return FN(only_if)(whole | (x >= K(0)),
                       select(whole & odd, FN(times_sign_of)(at_size, x), at_size));
}

/* Common exponents take a few operations in place of a hundred. */

SG_IMPL_FN real FN(pow_value)(real x, number p)
{
    if (p == 1)
        return x;
    if (p == 2)
        return FN(square_value)(x);
    if (p == 3)
        return mul(mul(x, x), x);
    if (p == 0)
        return FN(unless_nan)(x, K(1));
    if (p == -1)
        return FN(reciprocal_value)(x);
    if (p == -2)
        return -FN(reciprocal_slope)(x);
    if (p == (number)0.5)
        return FN(sqrt_value)(x);
    if (p == (number)-0.5)
        return FN(rsqrt_value)(x);
    return FN(power_derivative)(x, K(p), 0);
}

SG_IMPL_FN real FN(pow_slope)(real x, number p)
{
    if (p == 0 || p == 1)
        return FN(unless_nan)(x, K(p));
    if (p == 2)
        return FN(square_slope)(x);
    if (p == 3)
        return mul(mul(K(3), x), x);
    if (p == -1)
        return FN(reciprocal_slope)(x);
    if (p == -2)
        return -FN(reciprocal_curvature)(x);
    if (p == (number)0.5)
        return FN(sqrt_slope)(x);
    if (p == (number)-0.5)
        return FN(rsqrt_slope)(x);
    return FN(power_derivative)(x, K(p), 1);
}

SG_IMPL_FN real FN(pow_curvature)(real x, number p)
{
    if (p == 0 || p == 1)
        return FN(unless_nan)(x, K(0));
    if (p == 2)
        return FN(square_curvature)(x);
    if (p == 3)
        return mul(K(6), x);
    return FN(power_derivative)(x, K(p), 2);
}
#endif
