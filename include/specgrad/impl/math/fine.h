/* Numbers of about 100 bits that neither overflow nor underflow, for formulas that cancel further
 * than regrouping can mend. They are slow, so loops use bare pairs wherever the range allows. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_MATH_FINE_H)
#define SG_IMPL_MATH_FINE_H
#include "binary.h"
#include "exp.h"
#include "pair.h"

/* Sums of pairs that may cancel, and then enter a product. */

SG_IMPL_FN FN(pair) FN(pair_add)(FN(pair) a, FN(pair) b)
{
    return FN(pair_normalised)(FN(pair_sum)(a, b));
}

SG_IMPL_FN FN(pair) FN(pair_plus)(FN(pair) a, real b)
{
    return FN(pair_add)(a, FN(pair_of)(b, K(0)));
}

SG_IMPL_FN FN(pair) FN(pair_negated)(FN(pair) a)
{
    return FN(pair_of)(-a.high, -a.low);
}

/* a b + c */
SG_IMPL_FN FN(pair) FN(pair_fma)(FN(pair) a, FN(pair) b, FN(pair) c)
{
    return FN(pair_add)(FN(pair_product)(a, b), c);
}

/* Of two whole numbers. */
SG_IMPL_FN FN(pair) FN(pair_ratio)(number above, number below)
{
    real high = K(above / below);
    return FN(pair_of)(high, mul(fma(-high, K(below), K(above)), K(1 / below)));
}

/* fraction * 2^exponent, which is always finite. The fraction's size is in [1, 2), or it is +0 and
 * the exponent lies below all others. */
typedef struct {
    FN(pair) fraction;
    real exponent;
} FN(fine);

/* x 2^exponent, for |x| < 2^1023. */
SG_IMPL_FN FN(fine) FN(fine_normalised)(FN(pair) x, real exponent)
{
    x = FN(pair_normalised)(x);
    word field = to_word(x.high) & to_word(K(INFINITY));
    real power = from_word(to_word(K(0x1p1023)) - field);
    exponent = exponent + (FN(exponent_field)(field) - K(SG_IMPL_EXPONENT_BIAS));
    FN(fine) f = {{fma(x.high, power, K(0)), mul(x.low, power)},
                  select(x.high == K(0), K(-0x1p40), exponent)};
    return f;
}

SG_IMPL_SHARED_FN FN(fine) FN(fine_of_pair)(FN(pair) x)
{
    return FN(fine_normalised)(x, K(0));
}

SG_IMPL_SHARED_FN FN(fine) FN(fine_of)(real x)
{
    FN(scaled) parts = FN(split)(x);
    return FN(fine_normalised)(FN(pair_of)(parts.fraction, K(0)), parts.exponent);
}

SG_IMPL_FN FN(fine) FN(fine_pow2)(real k)
{
    FN(fine) power = {{K(1), K(0)}, k};
    return power;
}

SG_IMPL_FN real FN(fine_rounded)(FN(fine) x)
{
    return FN(scale)(x.fraction.high, x.exponent);
}

SG_IMPL_FN FN(pair) FN(fine_as_pair)(FN(fine) x)
{
    return FN(pair_scale)(x.fraction, x.exponent);
}

SG_IMPL_FN FN(fine) FN(fine_select)(mask condition, FN(fine) chosen, FN(fine) otherwise)
{
    FN(fine) x = {FN(pair_select)(condition, chosen.fraction, otherwise.fraction),
                  select(condition, chosen.exponent, otherwise.exponent)};
    return x;
}

SG_IMPL_FN FN(fine) FN(fine_neg)(FN(fine) x)
{
    x.fraction = FN(pair_of)(K(0) - x.fraction.high, -x.fraction.low);
    return x;
}

/* A term this many bits below another adds nothing to it. */
#define SG_IMPL_FINE_REACH 200

SG_IMPL_FN FN(pair) FN(fine_aligned)(FN(fine) x, real exponent)
{
    real shift = max(K(-SG_IMPL_FINE_REACH), x.exponent - exponent);
    real power = select(shift > K(-SG_IMPL_FINE_REACH), FN(pow2)(shift, 0), K(0));
    return FN(pair_times_power)(x.fraction, power);
}

SG_IMPL_SHARED_FN FN(fine) FN(fine_add)(FN(fine) a, FN(fine) b)
{
    real top = max(a.exponent, b.exponent);
    return FN(fine_normalised)(FN(pair_sum)(FN(fine_aligned)(a, top), FN(fine_aligned)(b, top)),
                               top);
}

SG_IMPL_SHARED_FN FN(fine) FN(fine_sub)(FN(fine) a, FN(fine) b)
{
    return FN(fine_add)(a, FN(fine_neg)(b));
}

SG_IMPL_SHARED_FN FN(fine) FN(fine_plus)(FN(fine) a, real b)
{
    return FN(fine_add)(a, FN(fine_of)(b));
}

SG_IMPL_SHARED_FN FN(fine) FN(fine_mul)(FN(fine) a, FN(fine) b)
{
    return FN(fine_normalised)(FN(pair_product)(a.fraction, b.fraction), a.exponent + b.exponent);
}

SG_IMPL_SHARED_FN FN(fine) FN(fine_div)(FN(fine) a, FN(fine) b)
{
    return FN(fine_normalised)(FN(pair_quotient)(a.fraction, b.fraction), a.exponent - b.exponent);
}

SG_IMPL_SHARED_FN FN(fine) FN(fine_fma)(FN(fine) a, FN(fine) b, FN(fine) c)
{
    return FN(fine_add)(FN(fine_mul)(a, b), c);
}

/* log x, given x - 1 to its own relative accuracy. With x = 2^k m and m within a factor sqrt(2) of
 * 1, it is k log 2 + 2 atanh s for s = (m - 1) / (m + 1), whose series gains 5 bits a term. */
SG_IMPL_SHARED_FN FN(fine) FN(fine_log_of)(FN(fine) x, FN(fine) less_one)
{
    enum { TERMS = 21 };
    real k = x.exponent + select(x.fraction.high > K(1.4142135623730951), K(1), K(0));
    x.exponent = x.exponent - k;
    less_one = FN(fine_select)(k == K(0), less_one, FN(fine_plus)(x, K(-1)));
    FN(fine) s = FN(fine_div)(less_one, FN(fine_plus)(x, K(1)));

    FN(pair) square = FN(fine_aligned)(FN(fine_mul)(s, s), K(0));
    FN(pair) series = FN(pair_of)(K(0), K(0));
    for (int odd = 2 * TERMS - 1; odd > 0; odd -= 2)
        series = FN(pair_sum)(FN(pair_product)(series, square), FN(pair_ratio)(2, odd));
    FN(pair) ln2 = {K(SG_IMPL_LN2), K(SG_IMPL_LN2_LOW)};
    return FN(fine_fma)(s, FN(fine_of_pair)(series),
                        FN(fine_of_pair)(FN(pair_product)(FN(pair_of)(k, K(0)), ln2)));
}

SG_IMPL_FN FN(fine) FN(fine_log)(FN(fine) x)
{
    return FN(fine_log_of)(x, FN(fine_plus)(x, K(-1)));
}

SG_IMPL_FN FN(fine) FN(fine_log1p)(FN(fine) x)
{
    return FN(fine_log_of)(FN(fine_plus)(x, K(1)), x);
}

/* e^x, with x held within SG_IMPL_EXP_SATURATES. The logarithm corrects the plain exponential. */
SG_IMPL_SHARED_FN FN(fine) FN(fine_exp)(FN(fine) x)
{
    FN(pair) power = FN(fine_as_pair)(x);
    FN(scaled) plain = FN(exp_of_pair)(power);
    FN(fine) rough = FN(fine_normalised)(FN(pair_of)(plain.fraction, K(0)), plain.exponent);
    real shortfall = FN(fine_rounded)(FN(fine_sub)(x, FN(fine_log)(rough)));
    shortfall = select(abs(power.high) < K(SG_IMPL_EXP_SATURATES), shortfall, K(0));
    return FN(fine_fma)(rough, FN(fine_of)(shortfall), rough);
}

/* 1 - e^x for x <= 0, given e^x. */
SG_IMPL_SHARED_FN FN(fine) FN(fine_complement)(FN(fine) x, FN(fine) power)
{
    FN(fine) less_one = FN(fine_plus)(power, K(-1));
    mask cancels = x.exponent < K(-4);
    if (any(cancels)) {
        FN(fine) rough = FN(fine_of)(FN(expm1_nonpositive)(FN(fine_rounded)(x)));
        FN(fine) shortfall = FN(fine_sub)(x, FN(fine_log1p)(rough));
        less_one = FN(fine_select)(cancels, FN(fine_fma)(power, shortfall, rough), less_one);
    }
    return FN(fine_neg)(less_one);
}
#endif
