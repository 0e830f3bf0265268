/* Gamma draws, by Marsaglia and Tsang, "A simple method for generating gamma variables", 2000.
 *
 * For a >= 1, let d = a - 1/3, z be normal and t = z / sqrt(9 d). The proposal d (1 + t)^3 is
 * accepted if an exponential variate E exceeds
 *
 *   threshold = 3 d (t - t^2/2 + t^3/3 - log(1 + t)) >= 0.
 *
 * For a < 1, a draw at a + 1 is multiplied by exp(-E' / a), with E' exponential too. Since an
 * exponential has no memory, E - threshold serves as E': given acceptance, it is independent of z.
 *
 * A draw is kept as its deviation log(x / d), which neither underflows at tiny shapes nor loses
 * its digits beside log d at huge ones.
 *
 * An attempt is accepted with probability e^d Gamma(a) d^(1/2 - a) / sqrt(2 pi), which is least at
 * a = 1, where it is 0.9516. So all attempts fail with probability below 0.0484^96 < 2^-419. */
#ifndef SG_IMPL_GAMMA_DRAW_H
#define SG_IMPL_GAMMA_DRAW_H
#include "../coefficients/functions.h"
#include "../math/all.h"
#include "../random/uniforms.h"

/* Deviations are held times this, so that they are finite even at subnormal shapes, and draws
 * whose logs overflow can still be compared. */
#define SG_IMPL_DRAW_SHRINK BY_FORMAT(0x1p-32, 0x1p-64)

/* Below this |t|, the threshold comes from its series, since the terms above would cancel. */
#define SG_IMPL_DRAW_SERIES_REACH 0x1p-5

/* A deviation below this puts a draw under every floor. Its exponential is still normal. */
#define SG_IMPL_DRAW_VANISHES BY_FORMAT(80, 700)

/* The shape that proposals are made for. */
SG_IMPL_FN real FN(raised_shape)(real a)
{
    return select(a < K(1), a + K(1), a);
}

/* d */
SG_IMPL_FN real FN(draw_centre)(real a)
{
    return FN(raised_shape)(a) - K(1.0 / 3);
}

/* sin(pi angle) / 2, for |angle| <= 1/2. */
SG_IMPL_FN real FN(half_sine_of)(real angle)
{
    static const number of_sine[] = {TABLE(SIN)};
    static const number of_cosine[] = {TABLE(COS)};
    real half = mul(angle, K(0x1.921fb54442d18p+0));
    real square = mul(half, half);
    return mul(FN(odd_series)(half, square, of_sine, SG_IMPL_COUNT(of_sine)),
               fma(FN(horner)(square, of_cosine, SG_IMPL_COUNT(of_cosine)), square, K(1)));
}

/* t, with z from Box and Muller's transform. */
SG_IMPL_FN real FN(gamma_proposal)(real a, real angle, real log_radial)
{
    /* The powers of two keep the quotient normal at the greatest shapes. */
    real quotient = mul(log_radial, K(-8.0 / 9 / SG_IMPL_DRAW_SHRINK / SG_IMPL_DRAW_SHRINK)) /
                    FN(draw_centre)(a);
    return mul(FN(lane_sqrt)(quotient), mul(FN(half_sine_of)(angle), K(SG_IMPL_DRAW_SHRINK)));
}

/* threshold / d */
SG_IMPL_FN real FN(gamma_threshold)(real t, real log1p_t)
{
    static const number series[] = {(number)3 / 4, (number)-3 / 5, (number)3 / 6,  (number)-3 / 7,
                                    (number)3 / 8, (number)-3 / 9, (number)3 / 10, (number)-3 / 11};
    real square = mul(t, t);
    real near = mul(mul(square, square), FN(horner)(t, series, BY_RESULT(5, 8)));
    real far = fma(square, t - K(1.5), mul(K(3), t - log1p_t));
    return select(abs(t) < K(SG_IMPL_DRAW_SERIES_REACH), near, far);
}

/* The shrunk deviation, or NaN if the proposal is rejected or the shape is bad. */
SG_IMPL_FN real FN(gamma_verdict)(real a, real t, real log_verdict)
{
    FN(reduced) parts = FN(log_reduce_normal)(K(1) + t);
    real log1p_t =
        fma(parts.k, K(SG_IMPL_LN2), FN(log1p_unit)(select(parts.k == K(0), t, parts.r)));
    real surplus = -fma(FN(draw_centre)(a), FN(gamma_threshold)(t, log1p_t), log_verdict);

    real boost = select(a < K(1), surplus / mul(a, K(1 / SG_IMPL_DRAW_SHRINK)), K(0));
    mask accepted = FN(is_positive_finite)(a) & (t > K(-1)) & (surplus >= K(0));
    return select(accepted, fma(log1p_t, K(3 * SG_IMPL_DRAW_SHRINK), -boost), K(NAN));
}

SG_IMPL_WHOLE_METHOD(gamma)

SG_IMPL_FN real FN(unshrink)(real shrunk)
{
    return mul(shrunk, K(1 / SG_IMPL_DRAW_SHRINK));
}

/* size e^power, for a power below 80. A small power moves the last digits of `size` evenly. */
SG_IMPL_FN real FN(times_exp)(real size, real power)
{
    FN(reduced) parts = FN(exp_reduce)(max(K(-SG_IMPL_DRAW_VANISHES), power));
    return mul(fma(size, FN(expm1_reduced)(parts.r), size), FN(pow2)(parts.k, 0));
}

/* x, before it is clamped. */
SG_IMPL_FN real FN(gamma_sample_x)(const real *a, const real *deviation)
{
    return FN(times_exp)(FN(draw_centre)(*a), FN(unshrink)(*deviation));
}

SG_IMPL_FN real FN(gamma_sample_log_x)(const real *a, const real *deviation)
{
    return FN(logarithm_normal)(FN(draw_centre)(*a)) + FN(unshrink)(*deviation);
}
#endif
