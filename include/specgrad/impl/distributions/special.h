/* The special functions that are built on remainders.h. */

SG_IMPL_SHARED_FN real FN(trigamma_of_positive)(real x)
{
    return (K(1) + FN(trigamma_remainder)(x, K(0)).value / x) / x;
}

SG_IMPL_FN real FN(trigamma)(real x)
{
    real value = FN(trigamma_of_positive)(FN(reflected)(x));
    if (any(x < K(0))) {
        real sine = FN(sinpi_over_pi)(FN(from_pole)(x));
        value = select(x < K(0), K(1) / sine / sine - value, value);
    }
    return value;
}

/* psi'' = -(1 + (2 J - x J') / x) / x^2 */
SG_IMPL_FN real FN(tetragamma)(real x)
{
    real z = min(K(DBL_MAX), FN(reflected)(x));
    FN(secant) j = FN(trigamma_remainder_chord)(z, z, z);
    real value = -(K(1) + fma(K(2), j.value, -j.rise) / z) / z / z;
    if (any(x < K(0))) {
        real r = FN(from_pole)(x);
        real sine = FN(sinpi_over_pi)(r);
        real mirrored = fma(K(-2), FN(cospi)(r) / sine / sine / sine, value);
        value = select(x < K(0), select(r == K(0), K(NAN), mirrored), value);
    }
    return value;
}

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

SG_IMPL_SHARED_FN FN(graded) FN(lbeta)(real a, real b, sg_impl_request request)
{
    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request))
        f.value = FN(lbeta_value)(a, b);
    if (SG_IMPL_WANTS_SLOPE(request, 0))
        f.slope[0] = -FN(digamma_rise)(a, b);
    if (SG_IMPL_WANTS_SLOPE(request, 1))
        f.slope[1] = -FN(digamma_rise)(b, a);
    return FN(graded_if)(FN(both_positive_finite)(a, b), f);
}

SG_IMPL_SHARED_FN FN(graded) FN(digamma_difference)(real a, real b, sg_impl_request request)
{
    real n = a + b;
    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request))
        f.value = FN(digamma_rise)(a, b);
    if (SG_IMPL_WANTS_SLOPE(request, 0)) {
        /* psi' = 1 / a + J / a^2, and both terms fall. */
        FN(secant) j = FN(trigamma_remainder)(a, b);
        real fall = (b / n) / a;
        f.slope[0] = j.rise / n / n - (fall + mul(j.value, fall / a + fall / n));
    }
    if (SG_IMPL_WANTS_SLOPE(request, 1))
        f.slope[1] = FN(trigamma_of_positive)(n);
    return FN(graded_if)(FN(is_positive_finite)(a) & (b >= K(0)) & (b < K(INFINITY)), f);
}
