/* Exponentials, by x = k log 2 + r and a polynomial in r (Cody and Waite's reduction). */

#define SG_IMPL_LOG2_E 0x1.71547652b82fep+0
#define SG_IMPL_LN2 BY_FORMAT(0x1.62e43p-1, 0x1.62e42fefa39efp-1)
#define SG_IMPL_LN2_LOW BY_FORMAT(-0x1.05c61p-29, 0x1.abc9e3b39803fp-56)

/* e^-x rounds to 0 from here on. */
#define SG_IMPL_EXP_VANISHES BY_FORMAT(105, 746)

/* From here on e^-x rounds to 0, and e^x to infinity, even times any finite number but 0. */
#define SG_IMPL_EXP_SATURATES BY_FORMAT(210, 1500)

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

/* (e^r - 1 - r) / r^2 for a reduced r. */
SG_IMPL_FN real FN(exp_remainder)(real r)
{
    static const number coefficients[] = {TABLE(EXPM1)};
    return FN(horner)(r, coefficients, SG_IMPL_COUNT(coefficients));
}

SG_IMPL_FN real FN(exp_reduced)(real r)
{
    return fma(fma(FN(exp_remainder)(r), r, K(1)), r, K(1));
}

SG_IMPL_FN real FN(expm1_reduced)(real r)
{
    return fma(FN(exp_remainder)(r), mul(r, r), r);
}

/* e^-|x| */
SG_IMPL_FN real FN(decay)(real x)
{
    FN(reduced) parts = FN(exp_reduce)(max(K(-SG_IMPL_EXP_VANISHES), FN(minus_abs)(x)));
    return FN(scale_down)(FN(exp_reduced)(parts.r), parts.k);
}

/* e^-|a b|, with its power of two not yet applied. The product is carried in two parts, since
 * the exponential multiplies its relative error by |a b|. */
SG_IMPL_FN FN(scaled) FN(decay_of_product)(real a, real b)
{
    real high = mul(abs(a), abs(b));
    real low = select(high < K(SG_IMPL_EXP_SATURATES), fma(abs(a), abs(b), -high), K(0));
    FN(reduced) parts = FN(exp_reduce)(-min(K(SG_IMPL_EXP_SATURATES), high));
    FN(scaled) power = {FN(exp_reduced)(parts.r - low), parts.k};
    return power;
}

/* e^x - 1 for x <= 0. */
SG_IMPL_FN real FN(expm1_nonpositive)(real x)
{
    const number rounds_to_minus_one = BY_FORMAT(-18, -38);
    FN(reduced) parts = FN(exp_reduce)(max(K(rounds_to_minus_one), x));
    real power = FN(pow2)(parts.k, 0);
    return fma(power, FN(expm1_reduced)(parts.r), power - K(1));
}
