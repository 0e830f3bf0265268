/* Numbers as a fraction and a power of two. Exponents are held in reals, as whole numbers. */
#ifndef SG_IMPL_MATH_BINARY_H
#define SG_IMPL_MATH_BINARY_H

#define SG_IMPL_FRACTION_BITS BY_FORMAT(23, 52)
#define SG_IMPL_EXPONENT_BIAS BY_FORMAT(127, 1023)
#define SG_IMPL_LEAST_NORMAL BY_FORMAT(FLT_MIN, DBL_MIN)
#define SG_IMPL_LARGEST BY_FORMAT(FLT_MAX, DBL_MAX)

/* Whether the inputs were f32, and so are far from the ends of the arithmetic's range. */
#define SG_IMPL_IS_WIDENED BY_FORMAT(false, BY_RESULT(true, false))

/* Adding this rounds a small number to a whole one, and leaves it in the word's low bits. */
#define SG_IMPL_ROUNDER BY_FORMAT(0x1.8p23, 0x1.8p52)

/* Below this, t^2 is lost beside t. */
#define SG_IMPL_NEGLIGIBLE BY_FORMAT(0x1p-26, 0x1p-55)

/* fraction * 2^exponent, with a range far beyond the format's. */
typedef struct {
    real fraction;
    real exponent;
} FN(scaled);

SG_IMPL_FN FN(scaled) FN(scaled_of)(real fraction, real exponent)
{
    FN(scaled) x = {fraction, exponent};
    return x;
}

/* 2^(k + offset), which must be a normal number. */
SG_IMPL_FN real FN(pow2)(real k, int offset)
{
    real biased = k + K(SG_IMPL_ROUNDER + SG_IMPL_EXPONENT_BIAS + offset);
    return from_word(to_word(biased) << SG_IMPL_FRACTION_BITS);
}

/* x 2^k, rounded once, for any k if 2^-60 <= |x| <= 2^60 (or x is 0, infinite or NaN), and for
 * any x if |k| is less than twice the greatest exponent. */
SG_IMPL_FN real FN(scale)(real x, real k)
{
#ifdef SG_IMPL_LANES_SCALE
    return FN(lane_scale)(x, k);
#else
    real least = K(1 - SG_IMPL_EXPONENT_BIAS);
    real most = K(SG_IMPL_EXPONENT_BIAS);
    real last = max(least, min(most, k));
    real first = max(least, min(most, k - last));
    return mul(mul(x, FN(pow2)(first, 0)), FN(pow2)(last, 0));
#endif
}

/* The same in fewer steps, for |k| up to that of e^SG_IMPL_EXP_VANISHES and an x near 1. */
SG_IMPL_FN real FN(scale_in_halves)(real x, real k)
{
#ifdef SG_IMPL_LANES_SCALE
    return FN(lane_scale)(x, k);
#else
    real half = fma(k, K(0.5), K(SG_IMPL_ROUNDER)) - K(SG_IMPL_ROUNDER);
    return mul(mul(x, FN(pow2)(half, 0)), FN(pow2)(k - half, 0));
#endif
}

/* Times 2^this, the least exponential that matters is a normal number. */
#define SG_IMPL_LIFT_BITS BY_FORMAT(64, 128)
#define SG_IMPL_LIFT BY_FORMAT(0x1p64, 0x1p128)

/* In fewer still, for the results of exponentials that hardly grow: k is at most 30, and no lower
 * than e^-SG_IMPL_EXP_VANISHES needs; |x| < 2^30, and |x| > 2^-10 if k < -40. */
SG_IMPL_FN real FN(scale_down)(real x, real k)
{
#ifdef SG_IMPL_LANES_SCALE
    return FN(lane_scale)(x, k);
#else
    return mul(mul(x, FN(pow2)(k, SG_IMPL_LIFT_BITS)), K(1 / SG_IMPL_LIFT));
#endif
}

/* The bits above a word's fraction, read as an unsigned number. */
SG_IMPL_FN real FN(exponent_field)(word bits)
{
    return from_word((bits >> SG_IMPL_FRACTION_BITS) | to_word(K(SG_IMPL_ROUNDER))) -
           K(SG_IMPL_ROUNDER);
}

SG_IMPL_FN mask FN(is_positive_finite)(real x)
{
    return (x > K(0)) & (x < K(INFINITY));
}

SG_IMPL_FN mask FN(both_positive_finite)(real a, real b)
{
    return FN(is_positive_finite)(a) & FN(is_positive_finite)(b);
}

/* x as a signed fraction, 1 <= |fraction| < 2, and an exponent. 0, infinity and NaN are their own
 * fractions, so products of split numbers follow IEEE's rules. */
SG_IMPL_FN FN(scaled) FN(split)(real x)
{
    mask subnormal = abs(x) < K(SG_IMPL_LEAST_NORMAL);
    word bits = to_word(select(subnormal, mul(x, K(0x1p64)), x));
    word field = bits & to_word(K(INFINITY));
    real fraction = from_word((bits ^ field) | to_word(K(1)));
    real bias = select(subnormal, K(SG_IMPL_EXPONENT_BIAS + 64), K(SG_IMPL_EXPONENT_BIAS));
    return FN(scaled_of)(select(FN(is_positive_finite)(abs(x)), fraction, x),
                         FN(exponent_field)(field) - bias);
}

SG_IMPL_FN FN(scaled) FN(scaled_select)(mask condition, FN(scaled) chosen, FN(scaled) otherwise)
{
    return FN(scaled_of)(select(condition, chosen.fraction, otherwise.fraction),
                         select(condition, chosen.exponent, otherwise.exponent));
}

SG_IMPL_FN FN(scaled) FN(times)(FN(scaled) a, FN(scaled) b)
{
    return FN(scaled_of)(mul(a.fraction, b.fraction), a.exponent + b.exponent);
}

SG_IMPL_FN FN(scaled) FN(over)(FN(scaled) a, FN(scaled) b)
{
    return FN(scaled_of)(a.fraction / b.fraction, a.exponent - b.exponent);
}

SG_IMPL_FN FN(scaled) FN(less)(FN(scaled) a, FN(scaled) b)
{
    real top = max(a.exponent, b.exponent);
    FN(scaled) net = FN(split)(FN(scale)(a.fraction, a.exponent - top) -
                               FN(scale)(b.fraction, b.exponent - top));
    return FN(scaled_of)(net.fraction, net.exponent + top);
}

SG_IMPL_FN real FN(join)(FN(scaled) x)
{
    return FN(scale)(x.fraction, x.exponent);
}

SG_IMPL_FN real FN(join_down)(FN(scaled) x)
{
    return FN(scale_down)(x.fraction, x.exponent);
}

/* scale_down(factor x.fraction, x.exponent), for a product that is normal or exact. It shares a
 * step with join_down(x). */
SG_IMPL_FN real FN(times_down)(real factor, FN(scaled) x)
{
#ifdef SG_IMPL_LANES_SCALE
    return FN(lane_scale)(mul(factor, x.fraction), x.exponent);
#else
    real lifted = mul(x.fraction, FN(pow2)(x.exponent, SG_IMPL_LIFT_BITS));
    return mul(mul(factor, lifted), K(1 / SG_IMPL_LIFT));
#endif
}

/* Whether a parameter is so near 1 that a formula need not split it. */
SG_IMPL_FN bool FN(is_moderate)(number parameter)
{
    number size = parameter < 0 ? -parameter : parameter;
    return size >= (number)0x1p-10 && size <= (number)0x1p10;
}

SG_IMPL_FN real FN(with_sign_of)(real size, real sign)
{
    word bit = to_word(K(-0.0));
    return from_word((to_word(size) & ~bit) | (to_word(sign) & bit));
}

SG_IMPL_FN real FN(times_sign_of)(real value, real sign)
{
    return from_word(to_word(value) ^ (to_word(sign) & to_word(K(-0.0))));
}

SG_IMPL_FN real FN(minus_abs)(real x)
{
    return from_word(to_word(x) | to_word(K(-0.0)));
}

/* Also for -0. Processors have more units that compare words than numbers. */
SG_IMPL_FN mask FN(has_minus_sign)(real x)
{
    return to_word(x) == to_word(FN(minus_abs)(x));
}

SG_IMPL_FN mask FN(is_nan)(real x)
{
    return x != x; /* NOLINT(misc-redundant-expression) */
}
#endif
