/* log |B(a, b)| and psi(a + b) - psi(a), from the remainders of remainders.h. */
#if SG_IMPL_FORMAT_BITS == SG_IMPL_RESULT_BITS && !defined(SG_IMPL_SPECIAL_LBETA_H)
#define SG_IMPL_SPECIAL_LBETA_H
#include "../math/all.h"
#include "../math/graded.h"
#include "polygamma.h"
#include "remainders.h"
#include "trigamma.h"

/* psi(a + b) - psi(a) */
SG_IMPL_FN real FN(digamma_rise)(real a, real b)
{
    return FN(log1p_of_quotient)(b, a) + FN(digamma_remainder_rise)(a, b);
}

/* H(a) + H(b) - H(a + b) */
SG_IMPL_FN real FN(lbeta_remainder)(real a, real b)
{
    return FN(lgamma_remainder)(min(a, b)) - FN(lgamma_remainder_rise)(max(a, b), min(a, b));
}

SG_IMPL_SHARED_FN real FN(lbeta_value)(real a, real b)
{
    real mixing = fma(a, FN(log1p_of_quotient)(b, a), mul(b, FN(log1p_of_quotient)(a, b)));
    real value = FN(lbeta_remainder)(a, b) - mixing;

    /* About (1, 1), where the function is 0, the plain formula has the smaller terms. */
    mask plain = (min(a, b) >= K(0.5)) & (max(a, b) <= K(2));
    if (any(plain)) {
        real sum = FN(shared_lgamma)(a) + FN(shared_lgamma)(b);
        value = select(plain, sum - FN(shared_lgamma)(a + b), value);
    }
    return value;
}

/* sin(pi (r + s)) / pi for |r|, |s| <= 1/2, with its relative accuracy where the sum is near 1. */
SG_IMPL_FN real FN(sinpi_of_sum)(real r, real s)
{
    FN(pair) sum = FN(exact_sum)(r, s);
    real sine = FN(sinpi_over_pi)(FN(from_pole)(sum.high) + sum.low);
    return select(abs(sum.high) > K(0.5), -sine, sine);
}

SG_IMPL_FN mask FN(is_pole)(real x)
{
    return (x <= K(0)) & (x == FN(lane_rint)(x));
}

/* log |B(a, b)| where a <= b, and a <= 0 or b is infinite. With n = a + b and S(z) = sin(pi z) /
 * pi, DLMF 5.5.3 leaves a B of positive arguments, so that nothing cancels when one is huge:
 *
 *   0 < n        |B(a, b)| = 1 / |a S(a) B(-a, n)|
 *   n <= 0 < b   |B(a, b)| = |S(n) / S(a)| B(b, 1 - n)
 *   b < 0        |B(a, b)| = |n S(n) / (a S(a))| / |b S(b) B(-b, -a)|
 *
 * For a whole b the sines of the second line are equal in size, even where they vanish. */
SG_IMPL_SHARED_FN real FN(lbeta_by_reflection)(real a, real b)
{
    real n = a + b;
    real r = FN(from_pole)(a);
    real s = FN(from_pole)(b);
    mask first = n > K(0);
    mask second = invert(first) & (b > K(0));
    mask removable = second & (s == K(0)) & (a > K(-INFINITY));

    real sines = select(first | removable, K(1), FN(sinpi_of_sum)(r, s) / FN(sinpi_over_pi)(r));
    real of_sines = FN(shared_log)(abs(mul(sines, select(b < K(0), K(1) + b / a, K(1)))));
    real lone = select(first, a, b);
    real of_lone =
        FN(shared_log)(-lone) + FN(shared_log)(abs(FN(sinpi_over_pi)(select(first, r, s))));
    real positive = FN(lbeta_value)(abs(lone), select(first, n, select(second, K(1) - n, -a)));
    real value = of_sines + select(second, positive, -(of_lone + positive));

    real at_infinity = select(a < K(0), b, select(a < b, -b, K(NAN)));
    mask pole = (FN(is_pole)(a) & invert(removable)) | FN(is_pole)(b);
    return select(pole, K(INFINITY), select(b == K(INFINITY), at_infinity, value));
}

/* psi(a) - psi(n), by psi(z) = psi(1 - z) - pi cot(pi z) for those of a and n that are negative.
 * The difference of two cotangents is -S(b) / (S(a) S(n)). */
SG_IMPL_SHARED_FN real FN(lbeta_slope_by_reflection)(real a, real b)
{
    real n = a + b;
    mask a_mirrored = a < K(0);
    mask n_mirrored = n <= K(0);
    real from = FN(reflected)(a);
    real to = select(n_mirrored, K(1) - n, n);
    real step =
        select(a_mirrored, select(n_mirrored, -b, to - from), select(n_mirrored, to - a, b));
    real rise = FN(times_sign_of)(FN(digamma_rise)(min(from, to), abs(step)), step);

    real r = FN(from_pole)(a);
    real s = FN(from_pole)(b);
    real sine_a = FN(sinpi_over_pi)(r);
    real sine_n = FN(sinpi_of_sum)(r, s);
    real of_n = FN(cospi)(FN(from_pole)(r + s)) / select(abs(r + s) > K(0.5), -sine_n, sine_n);
    real of_both = select(s == K(0), K(0), -(FN(sinpi_over_pi)(s) / sine_n) / sine_a);
    real cotangents = select(a_mirrored, select(n_mirrored, of_both, -FN(cospi)(r) / sine_a),
                             select(n_mirrored, of_n, K(0)));

    mask pole = (a_mirrored & (r == K(0))) | (n_mirrored & (sine_n == K(0)));
    mask removable = a_mirrored & n_mirrored & (s == K(0));
    real slope = select(b == K(INFINITY), -b, cotangents - rise);
    slope = select(a == K(0), K(-1) / a, slope);
    slope = select(a == K(INFINITY), select(abs(b) < a, K(0), K(NAN)), slope);
    return select((pole & invert(removable)) | (min(a, b) == K(-INFINITY)), K(NAN), slope);
}

SG_IMPL_SHARED_FN FN(graded) FN(lbeta)(real a, real b, sg_impl_request request)
{
    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request))
        f.value = FN(lbeta_value)(a, b);
    if (SG_IMPL_WANTS_SLOPE(request, 0))
        f.slope[0] = -FN(digamma_rise)(a, b);
    if (SG_IMPL_WANTS_SLOPE(request, 1))
        f.slope[1] = -FN(digamma_rise)(b, a);

    mask usual = FN(both_positive_finite)(a, b);
    if (!any(invert(usual)))
        return f;
    if (SG_IMPL_WANTS_VALUE(request))
        f.value = select(usual, f.value, FN(lbeta_by_reflection)(min(a, b), max(a, b)));
    if (SG_IMPL_WANTS_SLOPE(request, 0))
        f.slope[0] = select(usual, f.slope[0], FN(lbeta_slope_by_reflection)(a, b));
    if (SG_IMPL_WANTS_SLOPE(request, 1))
        f.slope[1] = select(usual, f.slope[1], FN(lbeta_slope_by_reflection)(b, a));
    return FN(graded_if)(invert(FN(is_nan)(a) | FN(is_nan)(b)), f);
}

SG_IMPL_SHARED_FN FN(graded) FN(digamma_difference)(real a, real b, sg_impl_request request)
{
    real n = a + b;
    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request))
        f.value = FN(digamma_rise)(a, b);
    if (SG_IMPL_WANTS_SLOPE(request, 0)) {
        /* psi' = 1 / a + J / a^2, and both terms fall. */
        FN(secant) j = FN(trigamma_remainder_secant)(a, b);
        real fall = (b / n) / a;
        f.slope[0] = j.rise / n / n - fma(j.value, fall / a + fall / n, fall);
    }
    if (SG_IMPL_WANTS_SLOPE(request, 1))
        f.slope[1] = FN(trigamma_of_positive)(n);
    return FN(graded_if)(FN(is_positive_finite)(a) & (b >= K(0)) & (b < K(INFINITY)), f);
}
#endif
