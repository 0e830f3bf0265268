/* Numbers carried as an unevaluated sum, for the few steps where one rounding is too many. */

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
