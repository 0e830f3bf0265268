/* How far a draw lies from its mean. Every density here is a product of Gamma densities.
 *
 * At a shape of 1e9, a point's distance from the mean decides its density, and is 1e-4 of either.
 * So that distance is formed from pairs, and all that follows is plain arithmetic. */
#if SG_IMPL_FORMAT_BITS == SG_IMPL_RESULT_BITS && !defined(SG_IMPL_SPECIAL_DEVIANCE_H)
#define SG_IMPL_SPECIAL_DEVIANCE_H
#include "../coefficients/elementary.h"
#include "../math/all.h"
#include "remainders.h"

/* e^x 2^shift, to 2^-77, or 2^-44 in f32: a Dirichlet's density multiplies this error by the sum of
 * its shapes. The argument is reduced until a short Taylor series serves, and e^r - 1 is then
 * squared back. */
SG_IMPL_SHARED_FN FN(pair) FN(exponential_pair)(real x, real shift)
{
    enum { HALVINGS = BY_FORMAT(7, 9) };
    static const number taylor[] = {(number)1 / 6, (number)1 / 24, (number)1 / 120, (number)1 / 720,
                                    (number)1 / 5040};
    x = min(K(SG_IMPL_EXP_SATURATES), max(K(-SG_IMPL_EXP_SATURATES), x));
    real k = FN(exp_reduce)(x).k;
    real unit = K(1.0 / (1 << HALVINGS));
    FN(pair) r = FN(exact_sum)(mul(fma(k, K(-SG_IMPL_LN2), x), unit),
                               mul(mul(k, K(-SG_IMPL_LN2_LOW)), unit));

    FN(pair) square = FN(pair_product)(r, r);
    real rest = mul(mul(square.high, r.high), FN(horner)(r.high, taylor, SG_IMPL_COUNT(taylor)));
    FN(pair) less_one = FN(pair_sum)(r, FN(pair_times_power)(square, K(0.5)));
    less_one = FN(pair_sum)(less_one, FN(pair_of)(rest, K(0)));
    for (int i = 0; i < HALVINGS; i++)
        less_one = FN(pair_sum)(FN(pair_times_power)(less_one, K(2)),
                                FN(pair_product)(less_one, less_one));
    FN(pair) power = FN(pair_normalised)(FN(pair_sum)(FN(pair_of)(K(1), K(0)), less_one));
    return FN(pair_scale)(power, k + shift);
}

/* log x, as accurate: one step of Newton's method on the exponential. */
SG_IMPL_SHARED_FN FN(pair) FN(log_of_pair)(FN(pair) x)
{
    real rough = FN(shared_log)(x.high);
    real exponent = FN(split)(x.high).exponent;
    FN(pair) near_one =
        FN(pair_product)(FN(pair_scale)(x, -exponent), FN(exponential_pair)(-rough, exponent));
    return FN(exact_sum)(rough, (near_one.high - K(1)) + near_one.low);
}

/* A value z of a Gamma(a, 1) variable. */
typedef struct {
    real a;
    real z;         /* may have underflowed or overflowed */
    real gap;       /* z - a, to its own relative accuracy */
    real rough_log; /* log z as a sum of logarithms, which is accurate where z is extreme */
} FN(point);

SG_IMPL_FN FN(point) FN(point_of)(real a, FN(pair) z, real rough_log)
{
    FN(point) at = {a, z.high, FN(pair_value)(FN(pair_of)(z.high - a, z.low)), rough_log};
    return at;
}

/* Below this, z may be the product of a number that has underflowed. */
#define SG_IMPL_LEAST_TRUSTED BY_FORMAT(0x1p-26, 0x1p-600)

SG_IMPL_FN mask FN(is_trusted)(real z)
{
    return (z >= K(SG_IMPL_LEAST_TRUSTED)) & (z < K(INFINITY));
}

SG_IMPL_FN real FN(log_of_point)(const FN(point) *at)
{
    return select(FN(is_trusted)(at->z), FN(shared_log)(at->z), at->rough_log);
}

typedef struct {
    real log_ratio; /* log(z / a) */
    real deviance;  /* z - a - a log(z / a), which is never negative */
} FN(departure);

/* Near the mean, with s = (z - a) / (z + a), the logarithm is 2 atanh s, and its first term cancels
 * on paper (Loader, Fast and accurate computation of binomial probabilities, 2000). */
SG_IMPL_SHARED_FN FN(departure) FN(departure_of)(const FN(point) *at)
{
    static const number coefficients[] = {TABLE(ATANH)};
    real s = mul(K(0.5), at->gap) / fma(K(0.5), at->gap, at->a);
    real square = mul(s, s);
    real rest =
        mul(mul(s + s, square), FN(horner)(square, coefficients, SG_IMPL_COUNT(coefficients)));
    FN(departure) from_mean = {(s + s) + rest, fma(at->gap, s, -mul(at->a, rest))};

    mask near = abs(s) <= K(0.2);
    if (any(invert(near))) {
        real ratio = at->z / at->a;
        real log_ratio = FN(shared_log)(ratio);
        /* Within a factor 2 the deviance cancels, and would show the roundings of z and the ratio.
         * The gap tells what they took. */
        real lost = fma(-at->a, ratio - K(1), at->gap) / at->z;
        log_ratio = select(abs(s) < K(1.0 / 3), log_ratio + lost, log_ratio);
        mask extreme = invert(FN(is_trusted)(at->z) & FN(is_trusted)(ratio));
        if (any(extreme))
            log_ratio = select(extreme, FN(log_of_point)(at) - FN(shared_log)(at->a), log_ratio);
        real deviance = select(at->z == K(INFINITY), at->z, fma(-at->a, log_ratio, at->gap));
        from_mean.log_ratio = select(near, from_mean.log_ratio, log_ratio);
        from_mean.deviance = select(near, from_mean.deviance, deviance);
    }
    return from_mean;
}
#endif
