/* The S-shaped activations. All but softsign are functions of e = e^-|t|, which cannot overflow:
 *
 *   sigmoid(t)  = (t > 0 ? 1 : e) / (1 + e)
 *   sigmoid'(t) = e / (1 + e)^2
 *   tanh(|t| / 2) = (1 - e) / (1 + e), with 1 - e from expm1 */
#ifndef SG_IMPL_ACTIVATIONS_SIGMOID_H
#define SG_IMPL_ACTIVATIONS_SIGMOID_H
#include "../coefficients/activations.h"
#include "../math/all.h"
#include "pieces.h"

SG_IMPL_FN real FN(sigmoid_from_decay)(mask positive, real e)
{
    return select(positive, K(1), e) / (K(1) + e);
}

/* The same from t itself. The quotient undoes the lift, which saves a step. */
SG_IMPL_FN real FN(sigmoid_of)(mask negative, real t)
{
    FN(scaled) power = FN(decay_scaled)(t);
    real lifted = mul(power.fraction, FN(pow2)(power.exponent, SG_IMPL_LIFT_BITS));
    return select(negative, lifted, K(SG_IMPL_LIFT)) / (K(SG_IMPL_LIFT) + lifted);
}

/* (1 + e)^2, expanded so that the rounding of 1 + e is not doubled. */
SG_IMPL_FN real FN(one_plus_squared)(real e)
{
    return fma(e, e + K(2), K(1));
}

/* sigmoid'(t), from e with its power of two not yet applied. */
SG_IMPL_FN FN(scaled) FN(sigmoid_slope_scaled)(FN(scaled) power)
{
    return FN(scaled_of)(power.fraction / FN(one_plus_squared)(FN(join)(power)), power.exponent);
}

/* tanh(t / 2) */
SG_IMPL_FN real FN(tanh_of_half)(real t)
{
    real m = FN(expm1_nonpositive)(FN(minus_abs)(t));
    return FN(with_sign_of)(m / (K(2) + m), t);
}

SG_IMPL_FN real FN(sigmoid_value)(real x)
{
    return FN(sigmoid_of)(FN(has_minus_sign)(x), x);
}

SG_IMPL_FN real FN(sigmoid_slope)(real x)
{
    real e = FN(decay)(x);
    return e / FN(one_plus_squared)(e);
}

SG_IMPL_FN real FN(sigmoid_slope_from_output)(real y)
{
    real slope = fma(-y, y, y);
    return FN(only_if)(slope >= K(0), slope);
}

SG_IMPL_FN real FN(sigmoid_curvature)(real x)
{
    return mul(FN(sigmoid_slope)(x), -FN(tanh_of_half)(x));
}

SG_IMPL_FN real FN(tanh_value)(real x)
{
    return FN(tanh_of_half)(x + x);
}

SG_IMPL_FN real FN(tanh_slope)(real x)
{
    FN(scaled) power = FN(decay_scaled)(x + x);
    real quarter = power.fraction / FN(one_plus_squared)(FN(join_down)(power));
    return FN(scale_down)(quarter, power.exponent + K(2));
}

SG_IMPL_FN real FN(tanh_slope_from_output)(real y)
{
    return FN(only_if)(abs(y) <= K(1), fma(-y, y, K(1)));
}

SG_IMPL_FN real FN(tanh_curvature)(real x)
{
    return mul(mul(K(-2), FN(tanh_value)(x)), FN(tanh_slope)(x));
}

/* (t - tanh t) / t^3 for |t| <= 1, given t^2. */
SG_IMPL_FN real FN(tanhshrink_remainder)(real square)
{
    static const number coefficients[] = {TABLE(TANHSHRINK)};
    return FN(horner)(square, coefficients, SG_IMPL_COUNT(coefficients));
}

/* Beyond 1, |x| - tanh |x| = (|x| - 1) + 2e / (1 + e) with e = e^-2|x|: no term is negative. */
SG_IMPL_FN real FN(tanhshrink_value)(real x)
{
    real square = mul(x, x);
    real near = mul(mul(x, FN(tanhshrink_remainder)(square)), square);
    real e = FN(decay)(x + x);
    real far = fma(K(2), e / (K(1) + e), abs(x) - K(1));
    return select(square < K(1), near, FN(with_sign_of)(far, x));
}

SG_IMPL_FN real FN(tanhshrink_slope)(real x)
{
    real t = FN(tanh_value)(x);
    return mul(t, t);
}

SG_IMPL_FN real FN(tanhshrink_curvature)(real x)
{
    return -FN(tanh_curvature)(x);
}

/* e^-2|a x| */
SG_IMPL_FN FN(scaled) FN(stanh_decay)(real x, number a)
{
    FN(pair) t = FN(exact_product)(abs(K(a)), FN(minus_abs)(x));
    return FN(exp_of_pair)(FN(pair_of)(t.high + t.high, t.low + t.low));
}

/* factor * tanh(a x) for an a other than 0. Near 0, a x may underflow where the result does not. */
SG_IMPL_FN FN(scaled) FN(stanh_scaled)(real x, number a, FN(scaled) factor)
{
    real t = mul(K(a), x);
    real square = mul(t, t);
    FN(scaled) line = FN(times)(FN(times)(factor, FN(split)(K(a))), FN(split)(x));
    real shortfall = mul(square, FN(tanhshrink_remainder)(square));
    real near = FN(with_sign_of)(fma(-line.fraction, shortfall, line.fraction), line.fraction);

    real e = FN(join)(FN(stanh_decay)(x, a));
    real limit = mul(factor.fraction, FN(with_sign_of)(K(1), t));
    real far = fma(-limit, (e + e) / (K(1) + e), limit);
    return FN(scaled_of)(select(square < K(1), near, far),
                         select(square < K(1), line.exponent, factor.exponent));
}

/* 4 a b sigmoid'(2 a x) */
SG_IMPL_FN FN(scaled) FN(stanh_slope_scaled)(real x, number a, number b)
{
    FN(scaled) factor = FN(times)(FN(split)(K(a)), FN(split)(K(b)));
    factor.exponent = factor.exponent + K(2);
    return FN(times)(factor, FN(sigmoid_slope_scaled)(FN(stanh_decay)(x, a)));
}

SG_IMPL_FN real FN(stanh_value)(real x, number a, number b)
{
    if (a == 0)
        return FN(unless_nan)(x, K(0));
    return FN(join)(FN(stanh_scaled)(x, a, FN(split)(K(b))));
}

SG_IMPL_FN real FN(stanh_slope)(real x, number a, number b)
{
    if (a == 0)
        return FN(unless_nan)(x, K(0));
    return FN(join)(FN(stanh_slope_scaled)(x, a, b));
}

SG_IMPL_FN real FN(stanh_curvature)(real x, number a, number b)
{
    if (a == 0)
        return FN(unless_nan)(x, K(0));
    FN(scaled) factor = FN(times)(FN(stanh_slope_scaled)(x, a, b), FN(split)(K(-a)));
    factor.exponent = factor.exponent + K(1);
    return FN(join)(FN(stanh_scaled)(x, a, factor));
}

SG_IMPL_FN real FN(softsign_value)(real x)
{
    real finite = FN(clamp)(x, -SG_IMPL_LARGEST, SG_IMPL_LARGEST);
    return finite / (K(1) + abs(finite));
}

SG_IMPL_FN real FN(softsign_slope)(real x)
{
    real r = K(1) / (K(1) + abs(x));
    return mul(r, r);
}

SG_IMPL_FN real FN(softsign_curvature)(real x)
{
    real r = K(1) / (K(1) + abs(x));
    return select(x == K(0), K(0), FN(with_sign_of)(mul(mul(r + r, r), r), -x));
}
#endif
