/* The circular functions and their inverses. */
#ifndef SG_IMPL_ACTIVATIONS_TRIGONOMETRIC_H
#define SG_IMPL_ACTIVATIONS_TRIGONOMETRIC_H
#include "../coefficients/functions.h"
#include "../math/all.h"
#include "../math/reduce_angle.h"
#include "pieces.h"

/* sin(quarters * pi / 2 + r) */
SG_IMPL_FN real FN(sine_of_reduced)(real quarters, real r)
{
    static const number of_sine[] = {TABLE(SIN)};
    static const number of_cosine[] = {TABLE(COS)};
    real square = mul(r, r);
    real sine = FN(odd_series)(r, square, of_sine, SG_IMPL_COUNT(of_sine));
    real cosine = fma(FN(horner)(square, of_cosine, SG_IMPL_COUNT(of_cosine)), square, K(1));
    real value = select(FN(quarters_have_bit)(quarters, 1), cosine, sine);
    return select(FN(quarters_have_bit)(quarters, 2), -value, value);
}

SG_IMPL_FN real FN(sin_value)(real x)
{
    FN(angle) angle = FN(reduce_angle)(abs(x));
    return FN(times_sign_of)(FN(sine_of_reduced)(angle.quarters, angle.r), x);
}

SG_IMPL_FN real FN(cos_value)(real x)
{
    FN(angle) angle = FN(reduce_angle)(abs(x));
    return FN(sine_of_reduced)(angle.quarters + K(1), angle.r);
}

SG_IMPL_FN real FN(sin_slope)(real x)
{
    return FN(cos_value)(x);
}

SG_IMPL_FN real FN(sin_curvature)(real x)
{
    return -FN(sin_value)(x);
}

SG_IMPL_FN real FN(cos_slope)(real x)
{
    return -FN(sin_value)(x);
}

SG_IMPL_FN real FN(cos_curvature)(real x)
{
    return -FN(cos_value)(x);
}

/* tan(pi / 2 + r) = -1 / tan r */
SG_IMPL_FN real FN(tan_value)(real x)
{
    static const number coefficients[] = {TABLE(TAN)};
    FN(angle) angle = FN(reduce_angle)(abs(x));
    real t =
        FN(odd_series)(angle.r, mul(angle.r, angle.r), coefficients, SG_IMPL_COUNT(coefficients));
    return FN(times_sign_of)(select(FN(quarters_have_bit)(angle.quarters, 1), K(-1) / t, t), x);
}

SG_IMPL_FN real FN(tan_slope)(real x)
{
    real t = FN(tan_value)(x);
    return fma(t, t, K(1));
}

SG_IMPL_FN real FN(tan_curvature)(real x)
{
    real t = FN(tan_value)(x);
    return mul(t + t, fma(t, t, K(1)));
}

/* asin x where `central` says that |x| <= 1/2. Elsewhere acos |x| = 2 asin sqrt((1 - |x|) / 2):
 * the difference is exact, and the root is again at most 1/2. */
SG_IMPL_FN real FN(lesser_arc)(real x, mask central)
{
    static const number coefficients[] = {TABLE(ASIN)};
    real square = select(central, mul(x, x), fma(K(-0.5), abs(x), K(0.5)));
    real leading = select(central, x, mul(K(2), FN(lane_sqrt)(square)));
    return FN(odd_series)(leading, square, coefficients, SG_IMPL_COUNT(coefficients));
}

/* pi / 2 - arc */
SG_IMPL_FN real FN(complement)(real arc)
{
    return (K(SG_IMPL_HALF_PI) - arc) + K(SG_IMPL_HALF_PI_LOW);
}

SG_IMPL_FN real FN(asin_value)(real x)
{
    mask central = abs(x) <= K(0.5);
    real arc = FN(lesser_arc)(x, central);
    return FN(with_sign_of)(select(central, arc, FN(complement)(arc)), x);
}

SG_IMPL_FN real FN(asin_slope)(real x)
{
    return K(1) / FN(lane_sqrt)(fma(-x, x, K(1)));
}

SG_IMPL_FN real FN(asin_curvature)(real x)
{
    return mul(x, FN(asin_slope)(x)) / fma(-x, x, K(1));
}

SG_IMPL_FN real FN(acos_value)(real x)
{
    mask central = abs(x) <= K(0.5);
    real arc = FN(lesser_arc)(x, central);
    return select(central, FN(complement)(arc),
                  select(x > K(0), arc, K(2 * SG_IMPL_HALF_PI) - arc));
}

SG_IMPL_FN real FN(acos_slope)(real x)
{
    return -FN(asin_slope)(x);
}

SG_IMPL_FN real FN(acos_curvature)(real x)
{
    return -FN(asin_curvature)(x);
}

/* atan |x| = pi / 2 - atan(1 / |x|) */
SG_IMPL_FN real FN(atan_value)(real x)
{
    static const number coefficients[] = {TABLE(ATAN)};
    mask central = abs(x) <= K(1);
    real t = select(central, x, K(1) / abs(x));
    real arc = FN(odd_series)(t, mul(t, t), coefficients, SG_IMPL_COUNT(coefficients));
    return FN(with_sign_of)(select(central, arc, FN(complement)(arc)), x);
}

/* 1 / (1 + x^2), in a unit so small that the square overflows only where the result is 0. */
SG_IMPL_FN real FN(atan_slope)(real x)
{
    real unit = K(0x1p-32);
    real t = mul(unit, x);
    return mul(unit, unit) / fma(t, t, mul(unit, unit));
}

SG_IMPL_FN real FN(atan_curvature)(real x)
{
    real slope = FN(atan_slope)(x);
    return mul(mul(FN(nearest_finite)(x), slope), mul(K(-2), slope));
}
#endif
