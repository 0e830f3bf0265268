/* Logarithms. */

/* log(1 + t) = t + s * correction, for 0 <= t <= 1. With s = t / (2 + t) the logarithm is 2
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

/* atanh(s) / s for |s| <= 1/5. */
SG_IMPL_FN real FN(atanh_quotient)(real s)
{
    static const number coefficients[] = {TABLE(ATANH)};
    real square = mul(s, s);
    return fma(FN(horner)(square, coefficients, SG_IMPL_COUNT(coefficients)), square, K(1));
}

/* log(x c / d), for x > 0, c >= 1, d >= 1, and x c and 3 d finite. `excess` is x c - d, formed
 * by the caller without cancellation; it is used only where the quotient is near 1.
 *
 * A power of two brings the numerator u within a factor 3/2 of d, and then
 * log(u / d) = 2 atanh((u - d) / (u + d)) needs only one division. */
SG_IMPL_FN real FN(log_quotient)(real x, real c, real d, real excess)
{
    mask subnormal = x < K(SG_IMPL_LEAST_NORMAL);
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
