/* What is left of lgamma and its derivatives once the parts that grow are taken out:
 *
 *   H(a) = lgamma a - a log a + a,   H'(a) = psi(a) - log a,   J(a) = a^2 H''(a), in (1/2, 1).
 *
 * The parts taken out cancel exactly, on paper, in every density and divergence. Each remainder
 * also comes as a rise, f(a + b) - f(a) for b >= 0, formed from terms of one sign or of no greater
 * size, so that it keeps its relative accuracy however small b is. */
#if SG_IMPL_FORMAT_BITS == SG_IMPL_RESULT_BITS && !defined(SG_IMPL_SPECIAL_REMAINDERS_H)
#define SG_IMPL_SPECIAL_REMAINDERS_H
#include "../coefficients/special.h"
#include "../math/all.h"
#include "polygamma.h"
#include "ranges.h"

/* These are long and have many callers. */

SG_IMPL_SHARED_FN real FN(shared_log)(real x)
{
    return FN(logarithm)(x);
}

SG_IMPL_SHARED_FN real FN(log1p_of_any_quotient)(real b, real a)
{
    real quotient = b / a;
    return select(quotient == K(INFINITY), FN(shared_log)(b) - FN(shared_log)(a),
                  FN(logarithm_1p)(quotient));
}

/* log(1 + b / a), with one division unless a or a + b is extreme. */
SG_IMPL_FN real FN(log1p_of_quotient)(real b, real a)
{
    real sum = a + b;
    real value = FN(log_quotient)(sum, K(1), a, b);
    mask usual =
        (min(a, sum) >= K(1 / SG_IMPL_GREATEST_SHAPE)) & (a + sum <= K(SG_IMPL_GREATEST_SHAPE));
    return any(invert(usual)) ? select(usual, value, FN(log1p_of_any_quotient)(b, a)) : value;
}

SG_IMPL_SHARED_FN real FN(shared_lgamma)(real a)
{
    return FN(lgamma_of_positive)(a);
}

/* u^power P(v) at a, in the variables of coefficients/special.h. */
SG_IMPL_FN real FN(half_line_value)(real a, const number *coefficients, int count, int power)
{
    real u = K(1) / (a + K(SG_IMPL_HALF_LINE_CENTRE));
    real v = fma(K(-2 * SG_IMPL_HALF_LINE_CENTRE), u, K(1));
    real value = FN(horner_by_parity)(v, mul(v, v), coefficients, count);
    for (int i = 0; i < power; i++)
        value = mul(value, u);
    return value;
}

typedef struct {
    real value;
    real rise;
} FN(secant);

/* The same, and `step` times the slope of its chord from a to `end`. */
SG_IMPL_FN FN(secant) FN(half_line_secant)(real a, real end, real step, const number *coefficients,
                                           int count, int power)
{
    real span = K(2 * SG_IMPL_HALF_LINE_CENTRE);
    real u = K(1) / (a + K(SG_IMPL_HALF_LINE_CENTRE));
    real u_end = K(1) / (end + K(SG_IMPL_HALF_LINE_CENTRE));
    real v = fma(-span, u, K(1));
    real chord = FN(divided_horner)(v, fma(-span, u_end, K(1)), coefficients + 1, count - 1);

    real fall_of_u = mul(mul(step, u_end), u);
    FN(secant) f = {FN(horner_by_parity)(v, mul(v, v), coefficients, count),
                    mul(mul(span, fall_of_u), chord)};
    for (int i = 0; i < power; i++) {
        f.rise = fma(f.rise, u_end, -mul(f.value, fall_of_u));
        f.value = mul(f.value, u);
    }
    return f;
}

/* Stirling's remainder S at a + 1 (DLMF 5.11.1), and its slope. */

SG_IMPL_FN real FN(stirling)(real a)
{
    static const number coefficients[] = {TABLE(STIRLING)};
    return FN(half_line_value)(a, coefficients, SG_IMPL_COUNT(coefficients), 1);
}

SG_IMPL_FN real FN(stirling_rise)(real a, real b)
{
    static const number coefficients[] = {TABLE(STIRLING)};
    return FN(half_line_secant)(a, a + b, b, coefficients, SG_IMPL_COUNT(coefficients), 1).rise;
}

SG_IMPL_FN real FN(stirling_slope)(real a)
{
    static const number coefficients[] = {TABLE(STIRLING_SLOPE)};
    return FN(half_line_value)(a, coefficients, SG_IMPL_COUNT(coefficients), 2);
}

SG_IMPL_FN real FN(stirling_slope_rise)(real a, real b)
{
    static const number coefficients[] = {TABLE(STIRLING_SLOPE)};
    return FN(half_line_secant)(a, a + b, b, coefficients, SG_IMPL_COUNT(coefficients), 2).rise;
}

/* H(a) = (a + 1) log(1 + 1/a) - 1 - log(a + 1) / 2 + log(2 pi) / 2 + S(a + 1) */
SG_IMPL_SHARED_FN real FN(lgamma_remainder)(real a)
{
    real log_of_step = FN(log1p_of_quotient)(K(1), a);
    real near_zero = fma(a, log_of_step, log_of_step - K(1));
    real rest = FN(stirling)(a) + K(SG_IMPL_HALF_LOG_2PI);
    return fma(K(-0.5), FN(shared_log)(a + K(1)), near_zero + rest);
}

/* With n = a + b, (1 + 1/a) / (1 + 1/n) is 1 + w for w = b / (a (n + 1)). */
SG_IMPL_SHARED_FN real FN(lgamma_remainder_rise)(real a, real b)
{
    real n = a + b;
    real log1p_w = FN(log1p_of_quotient)(b / (n + K(1)), a);
    real near_zero = fma(b, FN(log1p_of_quotient)(K(1), n), -fma(a, log1p_w, log1p_w));
    return fma(K(-0.5), FN(log1p_of_quotient)(b, a + K(1)), near_zero + FN(stirling_rise)(a, b));
}

SG_IMPL_SHARED_FN real FN(digamma_remainder)(real a)
{
    real near_zero = FN(log1p_of_quotient)(K(1), a) - K(1) / a;
    return near_zero + (FN(stirling_slope)(a) - K(0.5) / (a + K(1)));
}

SG_IMPL_SHARED_FN real FN(digamma_remainder_rise)(real a, real b)
{
    real n = a + b;
    real share = b / (n + K(1));
    real near_zero = (b / n) / a - FN(log1p_of_quotient)(share, a);
    return near_zero + fma(K(0.5), share / (a + K(1)), FN(stirling_slope_rise)(a, b));
}

SG_IMPL_FN real FN(trigamma_remainder)(real a)
{
    static const number coefficients[] = {TABLE(TRIGAMMA_REMAINDER)};
    return FN(half_line_value)(a, coefficients, SG_IMPL_COUNT(coefficients), 1) + K(0.5);
}

SG_IMPL_FN FN(secant) FN(trigamma_remainder_chord)(real a, real end, real step)
{
    static const number coefficients[] = {TABLE(TRIGAMMA_REMAINDER)};
    FN(secant) j = FN(half_line_secant)(a, end, step, coefficients, SG_IMPL_COUNT(coefficients), 1);
    j.value = j.value + K(0.5);
    return j;
}

/* J(a), and its rise. */
SG_IMPL_FN FN(secant) FN(trigamma_remainder_secant)(real a, real b)
{
    return FN(trigamma_remainder_chord)(a, a + b, b);
}
#endif
