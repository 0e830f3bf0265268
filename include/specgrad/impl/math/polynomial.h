/* Polynomials, with coefficients listed from the constant term up. */
#ifndef SG_IMPL_MATH_POLYNOMIAL_H
#define SG_IMPL_MATH_POLYNOMIAL_H

SG_IMPL_FN real FN(horner)(real x, const number *coefficients, int count)
{
    real sum = K(coefficients[count - 1]);
    SG_IMPL_UNROLL
    for (int i = count - 2; i >= 0; i--)
        sum = fma(sum, x, K(coefficients[i]));
    return sum;
}

/* Horner's rule on the even and the odd powers apart, which halves a long chain. */
SG_IMPL_FN real FN(horner_by_parity)(real x, real square, const number *coefficients, int count)
{
    if (count < 8)
        return FN(horner)(x, coefficients, count);
    real sums[] = {K(coefficients[count - 1]), K(coefficients[count - 2])};
    SG_IMPL_UNROLL
    for (int i = 2; i < count - 1; i++)
        sums[i % 2] = fma(sums[i % 2], square, K(coefficients[count - 1 - i]));
    return fma(fma(sums[(count - 1) % 2], x, sums[count % 2]), x, K(coefficients[0]));
}

/* x (1 + square P(square)), with the leading term exact. */
SG_IMPL_FN real FN(odd_series)(real x, real square, const number *coefficients, int count)
{
    return fma(mul(FN(horner)(square, coefficients, count), square), x, x);
}

/* (p(s) - p(t)) / (s - t) for p(x) = x P(x), with no subtraction, so s may equal t. */
SG_IMPL_FN real FN(divided_horner)(real s, real t, const number *coefficients, int count)
{
    real at_s = K(coefficients[count - 1]);
    real quotient = at_s;
    SG_IMPL_UNROLL
    for (int i = count - 2; i >= 0; i--) {
        at_s = fma(at_s, s, K(coefficients[i]));
        quotient = fma(quotient, t, at_s);
    }
    return quotient;
}
#endif
