/* Exponentials, by x = k log 2 + r and a polynomial in r (Cody and Waite's reduction). */
#ifndef SG_IMPL_MATH_EXP_H
#define SG_IMPL_MATH_EXP_H
#include "../coefficients/elementary.h"
#include "binary.h"
#include "pair.h"
#include "polynomial.h"

#define SG_IMPL_LOG2_E 0x1.71547652b82fep+0
#define SG_IMPL_LN2 BY_FORMAT(0x1.62e43p-1, 0x1.62e42fefa39efp-1)
#define SG_IMPL_LN2_LOW BY_FORMAT(-0x1.05c61p-29, 0x1.abc9e3b39803fp-56)

/* From here on e^-x rounds to 0, even times a few powers of x. */
#define SG_IMPL_EXP_VANISHES BY_FORMAT(120, 770)

/* From here on e^-x rounds to 0, and e^x to infinity, even times three finite numbers. */
#define SG_IMPL_EXP_SATURATES BY_FORMAT(400, 3000)

/* From here on e^-x - 1 rounds to -1. */
#define SG_IMPL_EXPM1_SATURATES BY_FORMAT(18, 38)

/* A number as k log 2 + r, or as 2^k (1 + r), with k whole and r small. */
typedef struct {
    real k;
    real r;
} FN(reduced);

/* For |x| up to a few thousand. The first step is exact, by the fma. */
SG_IMPL_FN FN(reduced) FN(exp_reduce)(real x)
{
    real k = fma(x, K(SG_IMPL_LOG2_E), K(SG_IMPL_ROUNDER)) - K(SG_IMPL_ROUNDER);
    FN(reduced) parts = {k, fma(k, K(-SG_IMPL_LN2_LOW), fma(k, K(-SG_IMPL_LN2), x))};
    return parts;
}

/* The exponential multiplies its argument's relative error by the argument, so a large one that
 * is not exact comes in two parts. */
SG_IMPL_FN FN(reduced) FN(exp_reduce_sum)(real high, real low)
{
    real k = FN(exp_reduce)(high).k;
    FN(reduced) parts = {k, fma(k, K(-SG_IMPL_LN2), high) + fma(k, K(-SG_IMPL_LN2_LOW), low)};
    return parts;
}

/* The same for any x, which is held between `least` and SG_IMPL_EXP_SATURATES. */
SG_IMPL_FN FN(reduced) FN(exp_reduce_pair)(FN(pair) x, number least)
{
    real high = min(K(SG_IMPL_EXP_SATURATES), max(K(least), x.high));
    return FN(exp_reduce_sum)(high, select(high == x.high, x.low, K(0)));
}

/* (e^r - 1 - r) / r^2 for a reduced r. */
SG_IMPL_FN real FN(exp_remainder)(real r)
{
    static const number coefficients[] = {TABLE(EXPM1)};
    return FN(horner)(r, coefficients, SG_IMPL_COUNT(coefficients));
}

SG_IMPL_FN FN(scaled) FN(exp_of_reduced)(FN(reduced) x)
{
    return FN(scaled_of)(fma(fma(FN(exp_remainder)(x.r), x.r, K(1)), x.r, K(1)), x.k);
}

SG_IMPL_FN real FN(expm1_reduced)(real r)
{
    return fma(FN(exp_remainder)(r), mul(r, r), r);
}

SG_IMPL_FN FN(scaled) FN(exp_scaled)(real x)
{
    real held = min(K(SG_IMPL_EXP_SATURATES), max(K(-SG_IMPL_EXP_SATURATES), x));
    return FN(exp_of_reduced)(FN(exp_reduce)(held));
}

SG_IMPL_FN FN(scaled) FN(exp_of_pair)(FN(pair) x)
{
    return FN(exp_of_reduced)(FN(exp_reduce_pair)(x, -SG_IMPL_EXP_SATURATES));
}

/* e^-|x|, in the range of join_down. */
SG_IMPL_FN FN(scaled) FN(decay_scaled)(real x)
{
    return FN(exp_of_reduced)(FN(exp_reduce)(max(K(-SG_IMPL_EXP_VANISHES), FN(minus_abs)(x))));
}

SG_IMPL_FN real FN(decay)(real x)
{
    return FN(join_down)(FN(decay_scaled)(x));
}

/* e^-|a b| */
SG_IMPL_FN FN(scaled) FN(decay_of_product)(real a, real b)
{
    return FN(exp_of_pair)(FN(exact_product)(abs(a), FN(minus_abs)(b)));
}

/* e^x - 1 = 2^k ((e^r - 1) + (1 - 2^-k)), for x >= -SG_IMPL_EXPM1_SATURATES. */
SG_IMPL_FN FN(scaled) FN(expm1_scaled)(FN(reduced) x)
{
    real one = FN(pow2)(max(K(-64), -x.k), 0);
    return FN(scaled_of)(FN(expm1_reduced)(x.r) + (K(1) - one), x.k);
}

/* e^x - 1 for x <= 0. */
SG_IMPL_FN real FN(expm1_nonpositive)(real x)
{
    FN(reduced) parts = FN(exp_reduce)(max(K(-SG_IMPL_EXPM1_SATURATES), x));
    real power = FN(pow2)(parts.k, 0);
    return fma(power, FN(expm1_reduced)(parts.r), power - K(1));
}

SG_IMPL_FN real FN(exponential)(real x)
{
    return FN(join)(FN(exp_scaled)(x));
}
#endif
