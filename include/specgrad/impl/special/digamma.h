/* The digamma function, in the combinations that the gradients need. For z >= 0,
 *
 *   psi(z + 1) = log(z + 5/2) + T(z),   T(z) = E(z + 5/2) - 1 / (z + 1) - 1 / (z + 2),
 *
 * by DLMF 5.5.2, where E(w) = psi(w + 1/2) - log w is a short polynomial in 1 / w^2. The
 * logarithm merges with log x, and differences of T have closed forms, so no two large values
 * are ever subtracted. */
#ifndef SG_IMPL_SPECIAL_DIGAMMA_H
#define SG_IMPL_SPECIAL_DIGAMMA_H
#include "../coefficients/digamma.h"
#include "../math/all.h"

#define SG_IMPL_DIGAMMA_SHIFT 2.5

/* (T(t) - T(s)) / (t - s) */
SG_IMPL_FN real FN(digamma_rest_slope)(real s, real t)
{
    static const number coefficients[] = {TABLE(DIGAMMA_EXCESS)};
    real first = mul(s + K(1), t + K(1));
    real second = mul(s + K(2), t + K(2));
    real poles =
        SG_IMPL_IS_WIDENED ? (first + second) / mul(first, second) : K(1) / first + K(1) / second;

    real ws = s + K(SG_IMPL_DIGAMMA_SHIFT);
    real wt = t + K(SG_IMPL_DIGAMMA_SHIFT);
    real over_both = K(1) / mul(ws, wt);
    real over_ws = mul(over_both, wt);
    real over_wt = mul(over_both, ws);
    real excess = FN(divided_horner)(mul(over_ws, over_ws), mul(over_wt, over_wt), coefficients,
                                     SG_IMPL_COUNT(coefficients));
    return fma(-excess, mul(over_both, over_ws + over_wt), poles);
}

/* psi(a + 1) - log x */
SG_IMPL_FN real FN(digamma_less_log)(real a, real x)
{
    static const number coefficients[] = {TABLE(DIGAMMA_EXCESS)};
    real poles = fma(K(2), a, K(3)) / mul(a + K(1), a + K(2));

    real w = a + K(SG_IMPL_DIGAMMA_SHIFT);
    real v = K(1) / mul(w, w);
    real rest = fma(v, FN(horner)(v, coefficients, SG_IMPL_COUNT(coefficients)), -poles);
    return rest - FN(log_quotient)(x, K(1), w, x - w);
}

/* psi(a + 1) - psi(a + b + 1) - log x, given y = 1 - x and gap = a y - b x. */
SG_IMPL_FN real FN(digamma_ratio_less_log)(real a, real b, real x, real y, real gap)
{
    real n = a + b;
    real shift = K(SG_IMPL_DIGAMMA_SHIFT);
    real logarithm = FN(log_quotient)(x, n + shift, a + shift, -fma(shift, y, gap));
    return -fma(b, FN(digamma_rest_slope)(a, n), logarithm);
}

/* (psi(a + b + 1) - psi(a + 1)) / b for 0 <= b <= 1. */
SG_IMPL_FN real FN(digamma_slope)(real a, real b)
{
    real over_middle = K(1) / fma(K(0.5), b, a + K(SG_IMPL_DIGAMMA_SHIFT));
    real quotient = FN(atanh_quotient)(mul(mul(K(0.5), b), over_middle));
    return fma(over_middle, quotient, FN(digamma_rest_slope)(a, a + b));
}
#endif
