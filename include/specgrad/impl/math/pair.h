/* Numbers carried as an unevaluated sum, for the few steps where one rounding is too many. */
#ifndef SG_IMPL_MATH_PAIR_H
#define SG_IMPL_MATH_PAIR_H
#include "binary.h"

typedef struct {
    real high;
    real low;
} FN(pair);

SG_IMPL_FN FN(pair) FN(pair_of)(real high, real low)
{
    FN(pair) sum = {high, low};
    return sum;
}

/* Knuth's two-sum. Exact unless the sum overflows. */
SG_IMPL_FN FN(pair) FN(exact_sum)(real a, real b)
{
    real high = a + b;
    real b_part = high - a;
    return FN(pair_of)(high, (a - (high - b_part)) + (b - b_part));
}

/* Exact unless the product overflows or its low part underflows. */
SG_IMPL_FN FN(pair) FN(exact_product)(real a, real b)
{
    real high = mul(a, b);
    return FN(pair_of)(high, fma(a, b, -high));
}

/* a b - c d, to its own relative accuracy (Kahan's method). */
SG_IMPL_FN real FN(difference_of_products)(real a, real b, real c, real d)
{
    FN(pair) second = FN(exact_product)(c, d);
    return fma(a, b, -second.high) - second.low;
}

/* The next two leave the high part as plain arithmetic gives it, so an infinity stays one. */

SG_IMPL_FN FN(pair) FN(pair_sum)(FN(pair) a, FN(pair) b)
{
    FN(pair) sum = FN(exact_sum)(a.high, b.high);
    return FN(pair_of)(sum.high, sum.low + (a.low + b.low));
}

SG_IMPL_FN FN(pair) FN(pair_product)(FN(pair) a, FN(pair) b)
{
    FN(pair) product = FN(exact_product)(a.high, b.high);
    return FN(pair_of)(product.high, fma(a.high, b.low, fma(a.low, b.high, product.low)));
}

SG_IMPL_FN FN(pair) FN(pair_quotient)(FN(pair) a, FN(pair) b)
{
    real high = a.high / b.high;
    return FN(pair_of)(high, fma(-high, b.low, fma(-high, b.high, a.high) + a.low) / b.high);
}

/* For a power of two, of either sign. */
SG_IMPL_FN FN(pair) FN(pair_times_power)(FN(pair) a, real power)
{
    return FN(pair_of)(mul(a.high, power), mul(a.low, power));
}

SG_IMPL_FN FN(pair) FN(pair_scale)(FN(pair) a, real k)
{
    return FN(pair_of)(FN(scale)(a.high, k), FN(scale)(a.low, k));
}

SG_IMPL_FN FN(pair) FN(pair_select)(mask condition, FN(pair) chosen, FN(pair) otherwise)
{
    return FN(pair_of)(select(condition, chosen.high, otherwise.high),
                       select(condition, chosen.low, otherwise.low));
}

/* After a sum that cancels, the low part may be the larger. */
SG_IMPL_FN FN(pair) FN(pair_normalised)(FN(pair) a)
{
    return FN(exact_sum)(a.high, a.low);
}

/* The sum, rounded. The low part of an infinity means nothing, and a two-sum with the largest
 * number can overflow on the way to its low part. */
SG_IMPL_FN real FN(pair_value)(FN(pair) a)
{
    return select(abs(a.low) < K(INFINITY), a.high + a.low, a.high);
}

SG_IMPL_FN real FN(pair_difference)(FN(pair) a, FN(pair) b)
{
    return FN(pair_value)(FN(pair_sum)(a, FN(pair_of)(-b.high, -b.low)));
}
#endif
