/* The logarithms, and logit. */
#ifndef SG_IMPL_ACTIVATIONS_LOGARITHM_H
#define SG_IMPL_ACTIVATIONS_LOGARITHM_H
#include "../math/all.h"
#include "pieces.h"

/* c / x and -c / x^2 for x >= 0, where -0 counts as 0. */
SG_IMPL_FN real FN(logarithm_slope)(real x, number c)
{
    return FN(only_if)(x >= K(0), K(c) / abs(x));
}

SG_IMPL_FN real FN(logarithm_curvature)(real x, number c)
{
    return -FN(logarithm_slope)(x, c) / abs(x);
}

SG_IMPL_FN real FN(log_value)(real x)
{
    return FN(logarithm)(x);
}

SG_IMPL_FN real FN(log_slope)(real x)
{
    return FN(logarithm_slope)(x, 1);
}

SG_IMPL_FN real FN(log_curvature)(real x)
{
    return FN(logarithm_curvature)(x, 1);
}

SG_IMPL_FN real FN(log2_value)(real x)
{
    FN(reduced) parts = FN(log_reduce)(x);
    return fma(FN(log1p_unit)(parts.r), K(SG_IMPL_LOG2_E), parts.k);
}

SG_IMPL_FN real FN(log2_slope)(real x)
{
    return FN(logarithm_slope)(x, (number)SG_IMPL_LOG2_E);
}

SG_IMPL_FN real FN(log2_curvature)(real x)
{
    return FN(logarithm_curvature)(x, (number)SG_IMPL_LOG2_E);
}

#define SG_IMPL_LOG10_E 0.43429448190325182765
#define SG_IMPL_LOG10_2 0.30102999566398119521
#define SG_IMPL_LOG10_2_LOW BY_FORMAT(-0x1.ec10cp-27, -0x1.9dc1da994fd21p-59)

/* The constant is carried in two parts so that powers of ten give whole numbers. */
SG_IMPL_FN real FN(log10_value)(real x)
{
    FN(reduced) parts = FN(log_reduce)(x);
    real finite_k = FN(clamp)(parts.k, -SG_IMPL_LARGEST, SG_IMPL_LARGEST);
    real rest =
        fma(FN(log1p_unit)(parts.r), K(SG_IMPL_LOG10_E), mul(finite_k, K(SG_IMPL_LOG10_2_LOW)));
    return fma(parts.k, K(SG_IMPL_LOG10_2), rest);
}

SG_IMPL_FN real FN(log10_slope)(real x)
{
    return FN(logarithm_slope)(x, (number)SG_IMPL_LOG10_E);
}

SG_IMPL_FN real FN(log10_curvature)(real x)
{
    return FN(logarithm_curvature)(x, (number)SG_IMPL_LOG10_E);
}

SG_IMPL_FN real FN(log1p_value)(real x)
{
    return FN(with_sign_of)(FN(logarithm_1p)(x), x);
}

SG_IMPL_FN real FN(log1p_slope)(real x)
{
    return FN(logarithm_slope)(K(1) + x, 1);
}

SG_IMPL_FN real FN(log1p_curvature)(real x)
{
    return FN(logarithm_curvature)(K(1) + x, 1);
}

/* With s the smaller of x and 1 - x, which is exact, |logit x| = log1p((1 - 2s) / s). A subnormal
 * s is lifted, or the quotient would overflow. */
SG_IMPL_FN real FN(logit_value)(real x)
{
    real s = min(K(1) - x, x);
    mask subnormal = s < K(SG_IMPL_LEAST_NORMAL);
    real odds = fma(K(-2), s, K(1)) / abs(select(subnormal, mul(s, K(0x1p64)), s));
    real size = FN(logarithm_1p)(odds) + select(subnormal, K(64 * SG_IMPL_LN2), K(0));
    return FN(only_if)(s >= K(0), FN(with_sign_of)(size, x - K(0.5)));
}

SG_IMPL_FN real FN(logit_slope)(real x)
{
    return FN(logarithm_slope)(fma(-x, x, x), 1);
}

SG_IMPL_FN real FN(logit_curvature)(real x)
{
    real slope = FN(logit_slope)(x);
    return mul(mul(fma(K(2), x, K(-1)), slope), slope);
}
#endif
