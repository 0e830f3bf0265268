/* Logarithms. */
#ifndef SG_IMPL_MATH_LOG_H
#define SG_IMPL_MATH_LOG_H
#include "../coefficients/elementary.h"
#include "../coefficients/functions.h"
#include "binary.h"
#include "exp.h"
#include "pair.h"
#include "polynomial.h"

/* log(1 + t) = t + s * correction, for -1/2 <= t <= 1. With s = t / (2 + t) the logarithm is 2
 * atanh(s), and 2s = t - s t. Written so, the leading term is exact, and only a correction sees s's
 * rounding. */
SG_IMPL_FN real FN(log1p_correction)(real s, real t)
{
    static const number coefficients[] = {TABLE(LOG1P)};
    real square = mul(s, s);
    return fma(FN(horner)(square, coefficients, SG_IMPL_COUNT(coefficients)), square, -t);
}

SG_IMPL_FN real FN(log1p_unit)(real t)
{
    real s = t / (K(2) + t);
    return fma(s, FN(log1p_correction)(s, t), t);
}

/* log(1 + t) m / t, for an m that is t times a power of two. */
SG_IMPL_FN real FN(log1p_unit_scaled)(real t, real m)
{
    return fma(m / (K(2) + t), FN(log1p_correction)(t / (K(2) + t), t), m);
}

/* A positive normal x as 2^k (1 + r), with 1 + r within a factor sqrt(2) of 1. */
SG_IMPL_FN FN(reduced) FN(log_reduce_normal)(real x)
{
    word bits = to_word(x) + (to_word(K(1)) - to_word(K(0.70710678)));
    word field = bits & to_word(K(INFINITY));
    FN(reduced)
    parts = {FN(exponent_field)(field) - K(SG_IMPL_EXPONENT_BIAS),
             from_word(to_word(x) + to_word(K(1)) - field) - K(1)};
    return parts;
}

SG_IMPL_FN real FN(logarithm_normal)(real x)
{
    FN(reduced) parts = FN(log_reduce_normal)(x);
    return fma(parts.k, K(SG_IMPL_LN2), FN(log1p_unit)(parts.r));
}

/* What the logarithm of x is where x is not positive and finite. */
SG_IMPL_FN real FN(log_limit)(real x)
{
    return select(x == K(0), K(-INFINITY), select(x > K(0), x, K(NAN)));
}

/* The same for any x. Where the logarithm is not finite, k is that logarithm. */
SG_IMPL_FN FN(reduced) FN(log_reduce)(real x)
{
    mask normal = (x >= K(SG_IMPL_LEAST_NORMAL)) & (x < K(INFINITY));
    FN(reduced) parts = FN(log_reduce_normal)(x);
    if (any(invert(normal))) {
        mask finite = FN(is_positive_finite)(x);
        FN(reduced) lifted = FN(log_reduce_normal)(mul(x, K(0x1p64)));
        parts.k = select(normal, parts.k, select(finite, lifted.k - K(64), FN(log_limit)(x)));
        parts.r = select(normal, parts.r, select(finite, lifted.r, K(0)));
    }
    return parts;
}

SG_IMPL_FN real FN(logarithm)(real x)
{
    FN(reduced) parts = FN(log_reduce)(x);
    return fma(parts.k, K(SG_IMPL_LN2), FN(log1p_unit)(parts.r));
}

/* log(1 + x). The rounded sum only chooses k; r = 2^-k x + (2^-k - 1) is then exact, or nearly. */
SG_IMPL_FN real FN(logarithm_1p)(real x)
{
    real sum = K(1) + x;
    real k = FN(log_reduce_normal)(sum).k;
    real r = FN(scale)(x, -k) + (FN(pow2)(max(K(-64), -k), 0) - K(1));
    real logarithm = fma(k, K(SG_IMPL_LN2), FN(log1p_unit)(r));
    mask finite = FN(is_positive_finite)(sum);
    return any(invert(finite)) ? select(finite, logarithm, FN(log_limit)(sum)) : logarithm;
}

/* atanh(s) / s for |s| <= 1/5. */
SG_IMPL_FN real FN(atanh_quotient)(real s)
{
    static const number coefficients[] = {TABLE(ATANH)};
    real square = mul(s, s);
    return fma(FN(horner)(square, coefficients, SG_IMPL_COUNT(coefficients)), square, K(1));
}

/* log(x c / d), for x > 0, c >= 1, d >= 2^-1000 (2^-100 in f32), and x c and 3 d finite.
 * `excess` is x c - d, formed by the caller without cancellation; it is used only where the
 * quotient is near 1.
 *
 * A power of two brings the numerator u within a factor 3/2 of d, and then
 * log(u / d) = 2 atanh((u - d) / (u + d)) needs only one division. */
SG_IMPL_FN real FN(log_quotient)(real x, real c, real d, real excess)
{
    mask subnormal = (SG_IMPL_IS_WIDENED ? K(1) : x) < K(SG_IMPL_LEAST_NORMAL);
    word numerator = to_word(mul(select(subnormal, mul(x, K(0x1p64)), x), c));

    /* The difference of two words is their log2 quotient in fixed point, to within 0.09. */
    word half = to_word(K(1.5)) - to_word(K(1));
    word sign = to_word(K(-0.0));
    word shift = (numerator - to_word(d) + half) & to_word(K(-INFINITY));
    const number sign_weight = 2 * (SG_IMPL_EXPONENT_BIAS + 1);
    real k =
        FN(exponent_field)(shift ^ sign) - select(subnormal, K(sign_weight + 64), K(sign_weight));

    real u = from_word(numerator - shift);
    real s = select(k == K(0), excess, u - d) / (u + d);
    return fma(s + s, FN(atanh_quotient)(s), mul(k, K(SG_IMPL_LN2)));
}

/* What rounding takes from 2/3. */
#define SG_IMPL_TWO_THIRDS_LOW BY_FORMAT(-0x1.555556p-26, 0x1.5555555555555p-55)

/* log x to some ten bits more than the format has, for use as an exponent.
 *
 * For any s, log(1 + r) = 2 atanh(s) + log(1 + (r - 2s - r s) / (1 + s)). With s the rounded
 * r / (2 + r), the last logarithm is its own tiny argument, and r - 2s is exact. Of the series
 * 2s + s^3 (2/3 + ...), only the dots are small enough for plain arithmetic. */
SG_IMPL_FN FN(pair) FN(logarithm_pair)(real x)
{
    static const number coefficients[] = {TABLE(LOG_PAIR)};
    FN(reduced) parts = FN(log_reduce)(x);
    real s = parts.r / (K(2) + parts.r);
    FN(pair) linear = {s + s, fma(-parts.r, s, parts.r - (s + s)) / (K(1) + s)};

    FN(pair) square = FN(exact_product)(s, s);
    FN(pair) cube = FN(pair_product)(square, FN(pair_of)(s, K(0)));
    real dots = FN(horner)(square.high, coefficients, SG_IMPL_COUNT(coefficients));
    FN(pair) factor = FN(exact_sum)(K(2.0 / 3), fma(dots, square.high, K(SG_IMPL_TWO_THIRDS_LOW)));

    FN(pair) ln2 = {K(SG_IMPL_LN2), K(SG_IMPL_LN2_LOW)};
    return FN(pair_sum)(FN(pair_product)(FN(pair_of)(parts.k, K(0)), ln2),
                        FN(pair_sum)(linear, FN(pair_product)(cube, factor)));
}
#endif
