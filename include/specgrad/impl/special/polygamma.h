/* lgamma and digamma on the whole line. Between 1 and 8 each is its zeros times one polynomial, so
 * it keeps its relative accuracy there. DLMF 5.5.1 brings a smaller x into that range, Stirling's
 * series serves above it, and DLMF 5.5.3 reflects a negative x. */
#ifndef SG_IMPL_SPECIAL_POLYGAMMA_H
#define SG_IMPL_SPECIAL_POLYGAMMA_H
#include "../coefficients/special.h"
#include "../math/all.h"

#define SG_IMPL_STIRLING_FROM 8
#define SG_IMPL_HALF_LOG_2PI 0x1.d67f1c864beb5p-1
#define SG_IMPL_HALF_LOG_2PI_LOW BY_FORMAT(0x1.0c97d6p-26, -0x1.65b5a1b7ff5dfp-55)
#define SG_IMPL_HALF_TURN 0x1.921fb54442d18p+1

/* One of the polynomials, at 1 + u. */
SG_IMPL_FN real FN(middle_polynomial)(real u, const number *coefficients, int count)
{
    real v = (u - K(2)) / (u + K(4));
    return FN(horner_by_parity)(v, mul(v, v), coefficients, count);
}

/* lgamma(1 + u) + addend, for 0 <= u <= 7. */
SG_IMPL_FN real FN(lgamma_1p_plus)(real u, real addend)
{
    static const number coefficients[] = {TABLE(LGAMMA_MIDDLE)};
    real ratio = FN(middle_polynomial)(u, coefficients, SG_IMPL_COUNT(coefficients));
    return fma(fma(u, u, -u), ratio, addend);
}

SG_IMPL_FN real FN(lgamma_of_positive)(real x)
{
    static const number coefficients[] = {TABLE(LGAMMA_FAR)};
    mask small = x < K(1);
    mask large = x >= K(SG_IMPL_STIRLING_FROM);
    real log_x = FN(logarithm)(abs(x));

    real value = K(0);
    if (any(invert(large)))
        value = FN(lgamma_1p_plus)(select(small, x, x - K(1)), select(small, -log_x, K(0)));

    /* Branches on the rest would be mispredicted more often than they saved its cost. */
    real w = K(1) / x;
    real series = FN(horner)(mul(w, w), coefficients, SG_IMPL_COUNT(coefficients));
    real rest = fma(w, series, K(SG_IMPL_HALF_LOG_2PI - 0.5));
    return select(large, fma(x - K(0.5), log_x - K(1), rest), value);
}

SG_IMPL_FN real FN(digamma_of_positive)(real x)
{
    static const number root[] = {BY_FORMAT(SG_IMPL_DIGAMMA_ROOT_F32, SG_IMPL_DIGAMMA_ROOT_F64)};
    static const number middle[] = {TABLE(DIGAMMA_MIDDLE)};
    static const number series[] = {TABLE(DIGAMMA_FAR)};
    mask small = x < K(1);
    mask large = x >= K(SG_IMPL_STIRLING_FROM);
    real w = K(1) / x;

    real value = K(0);
    if (any(invert(large))) {
        real u = select(small, x, x - K(1));
        real ratio = FN(middle_polynomial)(u, middle, SG_IMPL_COUNT(middle));
        value = fma((u - K(root[0])) - K(root[1]), ratio, select(small, -w, K(0)));
    }
    if (any(large)) {
        real rest = fma(FN(horner)(mul(w, w), series, SG_IMPL_COUNT(series)), w, K(-0.5));
        value = select(large, fma(rest, w, FN(logarithm)(max(K(1), x))), value);
    }
    return value;
}

/* sin(pi r) / pi for |r| <= 1/2. */
SG_IMPL_FN real FN(sinpi_over_pi)(real r)
{
    static const number coefficients[] = {TABLE(SINPI)};
    return FN(odd_series)(r, mul(r, r), coefficients, SG_IMPL_COUNT(coefficients));
}

/* cos(pi r) for |r| <= 1/2. */
SG_IMPL_FN real FN(cospi)(real r)
{
    return mul(K(SG_IMPL_HALF_TURN), FN(sinpi_over_pi)(K(0.5) - abs(r)));
}

/* The signed distance to the nearest pole. It is exact. */
SG_IMPL_FN real FN(from_pole)(real x)
{
    return x - FN(lane_rint)(x);
}

SG_IMPL_FN real FN(reflected)(real x)
{
    return select(x < K(0), K(1) - x, x);
}

SG_IMPL_FN real FN(lgamma)(real x)
{
    real value = FN(lgamma_of_positive)(FN(reflected)(x));
    if (any(x < K(0))) {
        real r = FN(from_pole)(x);
        real mirrored = -FN(logarithm)(abs(FN(sinpi_over_pi)(r))) - value;
        value = select(x < K(0), select(abs(r) > K(0), mirrored, K(INFINITY)), value);
    }
    return value;
}

SG_IMPL_FN real FN(digamma)(real x)
{
    real value = FN(digamma_of_positive)(FN(reflected)(x));
    if (any(x < K(0))) {
        real r = FN(from_pole)(x);
        real mirrored = value - FN(cospi)(r) / FN(sinpi_over_pi)(r);
        value = select(x < K(0), select(r == K(0), K(NAN), mirrored), value);
    }
    return value;
}
#endif
