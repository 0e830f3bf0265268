/* Activations that are x times a gate rising from 0 to 1. In the negative tail the gate underflows
 * before the product does, so its power of two is applied last. */
#ifndef SG_IMPL_ACTIVATIONS_SELF_GATED_H
#define SG_IMPL_ACTIVATIONS_SELF_GATED_H
#include "../coefficients/activations.h"
#include "../math/all.h"
#include "pieces.h"
#include "sigmoid.h"

/* x sigmoid(u) for an odd u(x), from power = e^-|u|. With e for its value,
 *
 *   f'  = (1 + e + e x u') / (1 + e)^2  for u > 0, else  e (1 + e + x u') / (1 + e)^2
 *   f'' = e ((2u' + x u'') (1 + e) - |x| u'^2 (1 - e)) / (1 + e)^3
 *
 * `bounded` is x, held where the power has vanished so that no infinity meets it. The value
 * reads it only for a negative x. */

SG_IMPL_FN real FN(sigmoid_gated_value)(real x, real bounded, FN(scaled) power)
{
    real tail = FN(times_down)(bounded, power);
    return select(FN(has_minus_sign)(x), tail, x) / (K(1) + FN(join_down)(power));
}

SG_IMPL_FN real FN(sigmoid_gated_slope)(real x_du, FN(scaled) power)
{
    real e = FN(join_down)(power);
    real tail = FN(times_down)((K(1) + x_du) + e, power);
    return select(x_du > K(0), fma(e, K(1) + x_du, K(1)), tail) / FN(one_plus_squared)(e);
}

SG_IMPL_FN FN(scaled) FN(sigmoid_gated_curvature)(real lead, real drag, FN(scaled) power)
{
    real e = FN(join)(power);
    real bracket = fma(e, lead + drag, lead - drag);
    real cube = fma(e, fma(e, e + K(3), K(3)), K(1));
    return FN(scaled_of)(mul(bracket, power.fraction) / cube, power.exponent);
}

SG_IMPL_FN real FN(within_decay)(real t)
{
    return FN(clamp)(t, -SG_IMPL_EXP_VANISHES, SG_IMPL_EXP_VANISHES);
}

SG_IMPL_FN real FN(silu_value)(real x)
{
    real bounded = max(K(-SG_IMPL_EXP_VANISHES), FN(minus_abs)(x));
    return FN(sigmoid_gated_value)(x, bounded, FN(decay_scaled)(x));
}

SG_IMPL_FN real FN(silu_slope)(real x)
{
    return FN(sigmoid_gated_slope)(FN(within_decay)(x), FN(decay_scaled)(x));
}

SG_IMPL_FN real FN(silu_curvature)(real x)
{
    return FN(join)(
        FN(sigmoid_gated_curvature)(K(2), abs(FN(within_decay)(x)), FN(decay_scaled)(x)));
}

SG_IMPL_FN real FN(swish_value)(real x, number beta)
{
    if (beta == 1)
        return FN(silu_value)(x);
    FN(scaled) power = FN(decay_of_product)(K(beta), x);
    FN(scaled) finite = FN(split)(FN(clamp)(x, -SG_IMPL_LARGEST, SG_IMPL_LARGEST));
    real tail = select(abs(x) == K(INFINITY), K(0), FN(join)(FN(times)(finite, power)));
    return select(mul(K(beta), x) > K(0), x, tail) / (K(1) + FN(join)(power));
}

SG_IMPL_FN real FN(swish_slope)(real x, number beta)
{
    if (beta == 1)
        return FN(silu_slope)(x);
    FN(pair) t = FN(exact_product)(abs(K(beta)), FN(minus_abs)(x));
    FN(scaled) power = FN(exp_of_reduced)(FN(exp_reduce_pair)(t, -SG_IMPL_EXP_VANISHES));
    return FN(sigmoid_gated_slope)(FN(within_decay)(mul(K(beta), x)), power);
}

SG_IMPL_FN real FN(swish_curvature)(real x, number beta)
{
    real size = min(K(SG_IMPL_EXP_SATURATES), abs(mul(K(beta), x)));
    FN(scaled) bend = FN(sigmoid_gated_curvature)(K(2), size, FN(decay_of_product)(K(beta), x));
    return FN(join)(FN(times)(FN(split)(K(beta)), bend));
}

/* gelu_tanh has u = x (c1 + c3 x^2), with c1 = sqrt(8 / pi) and c3 = 0.044715 c1. */
#define SG_IMPL_GELU_C1 1.5957691216057307118
#define SG_IMPL_GELU_C3 0.071354816272600248776
#define SG_IMPL_GELU_C3_LOW BY_FORMAT(0x1.49b16ap-29, -0x1.6c843a29d1c7p-61)

/* c1 again, as a part short enough to subtract exactly from c1 + c3 x^2, and the rest. */
#define SG_IMPL_GELU_C1_SHORT BY_FORMAT(0x1.98846p+0, 0x1.9884533d4364p+0)
#define SG_IMPL_GELU_C1_REST BY_FORMAT(-0x1.985794p-21, 0x1.08d0fcb3c500cp-48)

/* Here u is a little past SG_IMPL_EXP_VANISHES. */
#define SG_IMPL_GELU_TANH_VANISHES BY_FORMAT(11.3125F, 21.8125)

/* e^u for a bounded x <= 0. The exponential multiplies u's relative error by |u|, so u is carried
 * in two parts. */
SG_IMPL_FN FN(scaled) FN(gelu_tanh_decay)(real negative)
{
    FN(pair) square = FN(exact_product)(negative, negative);
    real high = fma(K(SG_IMPL_GELU_C3), square.high, K(SG_IMPL_GELU_C1_SHORT));
    real low = fma(K(SG_IMPL_GELU_C3), square.high, K(SG_IMPL_GELU_C1_SHORT) - high) +
               fma(K(SG_IMPL_GELU_C3), square.low,
                   fma(K(SG_IMPL_GELU_C3_LOW), square.high, K(SG_IMPL_GELU_C1_REST)));
    FN(pair) u = FN(exact_product)(negative, high);
    FN(reduced) parts = FN(exp_reduce_sum)(u.high, fma(negative, low, u.low));
    return FN(exp_of_reduced)(parts);
}

SG_IMPL_FN real FN(gelu_tanh_bounded)(real x)
{
    return FN(clamp)(x, -SG_IMPL_GELU_TANH_VANISHES, SG_IMPL_GELU_TANH_VANISHES);
}

SG_IMPL_FN real FN(gelu_tanh_value)(real x)
{
    real t = max(K(-SG_IMPL_GELU_TANH_VANISHES), FN(minus_abs)(x));
    return FN(sigmoid_gated_value)(x, t, FN(gelu_tanh_decay)(t));
}

SG_IMPL_FN real FN(gelu_tanh_slope)(real x)
{
    real t = FN(gelu_tanh_bounded)(x);
    real du = fma(K(3 * SG_IMPL_GELU_C3), mul(t, t), K(SG_IMPL_GELU_C1));
    return FN(sigmoid_gated_slope)(mul(t, du), FN(gelu_tanh_decay)(FN(minus_abs)(t)));
}

SG_IMPL_FN real FN(gelu_tanh_curvature)(real x)
{
    real t = FN(gelu_tanh_bounded)(x);
    real du = fma(K(3 * SG_IMPL_GELU_C3), mul(t, t), K(SG_IMPL_GELU_C1));
    real lead = fma(K(12 * SG_IMPL_GELU_C3), mul(t, t), K(2 * SG_IMPL_GELU_C1));
    FN(scaled) power = FN(gelu_tanh_decay)(FN(minus_abs)(t));
    return FN(join)(FN(sigmoid_gated_curvature)(lead, mul(mul(abs(t), du), du), power));
}

/* gelu is x Phi(x), and for a = |x|, Phi(-a) = e^(-a^2 / 2) P(q - 1/2) / (a + 2) with
 * q = a / (a + 2). */
#define SG_IMPL_OVER_ROOT_2PI 0.39894228040143267794

/* Here a^2 / 2 is near SG_IMPL_EXP_VANISHES. */
#define SG_IMPL_GELU_VANISHES BY_FORMAT(15.5, 39.25)

SG_IMPL_FN FN(reduced) FN(gauss_reduce)(real a)
{
    FN(pair) exponent = FN(exact_product)(mul(K(-0.5), a), a);
    return FN(exp_reduce_sum)(exponent.high, exponent.low);
}

/* factor * P(q - 1/2), with the constant term's product left unrounded. */
SG_IMPL_FN real FN(normal_tail_factor)(real factor, real q)
{
    static const number coefficients[] = {TABLE(NORMAL_TAIL)};
    real z = q - K(0.5);
    real rest = FN(horner)(z, coefficients + 1, SG_IMPL_COUNT(coefficients) - 1);
    return fma(factor, K(coefficients[0]), mul(mul(factor, z), rest));
}

#if SG_IMPL_FORMAT_BITS == 32
/* a Phi(-a). In f32 a short rational function serves, and its polynomials and the exponential's
 * need not wait for the division. As n / (L n + R), it hardly feels the roundings in n
 * and R where they are many, at a large a. */
SG_IMPL_FN real FN(gelu_tail)(real a)
{
    static const number top[] = {TABLE(GELU_TOP)};
    static const number rest[] = {TABLE(GELU_REST)};
    static const number decay[] = {TABLE(GAUSS_DECAY)};
    FN(pair) square = FN(exact_product)(a, a);
    real n = fma(square.high, FN(horner)(a, top, SG_IMPL_COUNT(top)), a);
    real factor = n / fma(n, K(TABLE(GELU_LEAD)), FN(horner)(a, rest, SG_IMPL_COUNT(rest)));

    real k = fma(square.high, K(-0.5 * SG_IMPL_LOG2_E), K(SG_IMPL_ROUNDER)) - K(SG_IMPL_ROUNDER);
    real r = fma(k, K(2 * SG_IMPL_LN2), square.high) + square.low;
    real excess = mul(r, FN(horner)(r, decay, SG_IMPL_COUNT(decay)));
    return FN(scale_down)(fma(factor, excess, factor), k);
}
#else
SG_IMPL_FN real FN(gelu_tail)(real a)
{
    real q = a / (a + K(2));
    real factor = FN(normal_tail_factor)(q, q);
    FN(reduced) parts = FN(gauss_reduce)(a);
    return FN(scale_down)(fma(factor, FN(expm1_reduced)(parts.r), factor), parts.k);
}
#endif

SG_IMPL_FN real FN(gelu_value)(real x)
{
    return max(K(-0.0), x) - FN(gelu_tail)(min(K(SG_IMPL_GELU_VANISHES), abs(x)));
}

SG_IMPL_FN real FN(gelu_slope)(real x)
{
    real a = min(K(SG_IMPL_GELU_VANISHES), abs(x));
    real r = K(1) / (a + K(2));
    real factor = fma(K(-SG_IMPL_OVER_ROOT_2PI), a, FN(normal_tail_factor)(r, mul(a, r)));
    FN(scaled) power = FN(exp_of_reduced)(FN(gauss_reduce)(a));
    real tail = FN(scale_down)(mul(factor, power.fraction), power.exponent);
    return select(x > K(0), K(1) - tail, tail);
}

SG_IMPL_FN real FN(gelu_curvature)(real x)
{
    real a = min(K(SG_IMPL_GELU_VANISHES), abs(x));
    real factor = mul(K(SG_IMPL_OVER_ROOT_2PI), fma(-a, a, K(2)));
    FN(scaled) power = FN(exp_of_reduced)(FN(gauss_reduce)(a));
    return FN(scale_down)(mul(factor, power.fraction), power.exponent);
}

/* mish's gate is w = tanh(log(1 + e^x)), a rational function of e = e^-|x|:
 *
 *   x > 0:   d = 1 + 2e + 2e^2,   w = 1 - 2e^2 / d,            w' = 4e^2 (1 + e) / d^2
 *   x <= 0:  d = 2 + 2e + e^2,    w = e (1 - e (1 + e) / d),   w' = 4e (1 + e) / d^2 */

SG_IMPL_FN real FN(mish_denominator)(mask positive, real e)
{
    return fma(e, fma(select(positive, K(2), K(1)), e, K(2)), select(positive, K(1), K(2)));
}

/* From here on w rounds to 1. */
#define SG_IMPL_MISH_SATURATES 20

/* The value needs fewer choices with e = e^x on both sides, and then w = 1 - 2 / d for x > 0. */
SG_IMPL_FN real FN(mish_value)(real x)
{
    mask negative = FN(has_minus_sign)(x);
    real bounded = FN(clamp)(x, -SG_IMPL_EXP_VANISHES, SG_IMPL_MISH_SATURATES);
    FN(scaled) power = FN(exp_of_reduced)(FN(exp_reduce)(bounded));
    real e = FN(join_down)(power);
    real shortfall = select(negative, fma(e, e, e), K(2)) / fma(e, e + K(2), K(2));
    real lead = select(negative, FN(times_down)(bounded, power), x);
    return fma(-min(K(SG_IMPL_MISH_SATURATES), lead), shortfall, lead);
}

SG_IMPL_FN real FN(mish_slope)(real x)
{
    mask positive = x > K(0);
    FN(scaled) power = FN(decay_scaled)(x);
    real e = FN(join_down)(power);
    real r = K(1) / FN(mish_denominator)(positive, e);
    real four_x = mul(K(4), FN(within_decay)(x));
    real bracket = fma(fma(four_x, e, four_x), r, select(positive, K(-2), e + K(2)));
    real tail = FN(times_down)(mul(bracket, r), power);
    return select(positive, fma(tail, e, K(1)), tail);
}

/* w' (2 + x (1 - s - 2 w s)), where s is the sigmoid. */
SG_IMPL_FN real FN(mish_curvature)(real x)
{
    mask positive = x > K(0);
    FN(scaled) power = FN(decay_scaled)(x);
    real e = FN(join_down)(power);
    real d = FN(mish_denominator)(positive, e);
    real w = select(positive, fma(K(2), e, K(1)), mul(e, e + K(2))) / d;
    real turn = select(positive, fma(K(-2), w, e), fma(K(-2), mul(w, e), K(1)));
    real bracket = fma(FN(within_decay)(x), turn, fma(K(2), e, K(2)));

    FN(scaled)
    bend = FN(scaled_of)(mul(mul(K(4), bracket) / mul(d, d), power.fraction), power.exponent);
    return select(positive, FN(join)(FN(times)(bend, power)), FN(join)(bend));
}
#endif
