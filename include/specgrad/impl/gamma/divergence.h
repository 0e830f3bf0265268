/* Gamma's Kullback-Leibler divergence (Penny, "KL-divergences of Normal, Gamma, Dirichlet and
 * Wishart densities", 2001) and entropy. With z = p_a q_rate / p_rate, and B and D as in
 * special/bregman.h,
 *
 *   KL = lgamma q_a - lgamma p_a - (q_a - p_a) psi(p_a) + q_a log(p_rate / q_rate) + z - p_a
 *      = B(p_a, q_a) + D(q_a, z). */
#if SG_IMPL_FORMAT_BITS == SG_IMPL_RESULT_BITS && !defined(SG_IMPL_GAMMA_DIVERGENCE_H)
#define SG_IMPL_GAMMA_DIVERGENCE_H
#include "../math/all.h"
#include "../math/graded.h"
#include "../special/bregman.h"
#include "../special/deviance.h"
#include "../special/ranges.h"
#include "../special/remainders.h"

/* z - q_a = (p_a q_rate - q_a p_rate) / p_rate, from exact products, so that it is 0 where the
 * means are equal. It stays scaled, since a slope may be in range though it is not. */
SG_IMPL_FN FN(scaled)
    FN(gap_of_means)(FN(scaled) p_a, FN(scaled) p_rate, FN(scaled) q_a, FN(scaled) q_rate)
{
    real p_exponent = p_a.exponent + q_rate.exponent;
    real q_exponent = q_a.exponent + p_rate.exponent;
    real top = max(p_exponent, q_exponent);
    FN(pair) p = FN(exact_product)(p_a.fraction, q_rate.fraction);
    FN(pair) q = FN(exact_product)(q_a.fraction, p_rate.fraction);
    FN(scaled) cross = FN(split)(FN(pair_difference)(FN(pair_scale)(p, p_exponent - top),
                                                     FN(pair_scale)(q, q_exponent - top)));
    cross.exponent = cross.exponent + top;
    return FN(over)(cross, p_rate);
}

/*   d/dp_a = (z - q_a) / p_a - (q_a - p_a) H''(p_a)    d/dp_rate = -(z - q_a) / p_rate
 *   d/dq_a = H'(q_a) - H'(p_a) - log(z / q_a)          d/dq_rate = (z - q_a) / q_rate */
SG_IMPL_SHARED_FN FN(graded)
    FN(gamma_kl)(real p_a, real p_rate, real q_a, real q_rate, sg_impl_request request)
{
    mask valid = FN(both_positive_finite)(p_a, p_rate) & FN(both_positive_finite)(q_a, q_rate);
    p_a = FN(invertible_shape)(p_a);
    q_a = FN(invertible_shape)(q_a);
    FN(segment) shape = FN(segment_of)(p_a, q_a, q_a - p_a);
    FN(scaled) gap =
        FN(gap_of_means)(FN(split)(p_a), FN(split)(p_rate), FN(split)(q_a), FN(split)(q_rate));
    FN(point) at = FN(rescaled_point)(q_a, FN(join)(gap), p_a, q_rate, p_rate);
    FN(departure) of_mean = FN(departure_of)(&at);

    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request))
        f.value = FN(bregman)(shape) + of_mean.deviance;
    if (SG_IMPL_WANTS_SLOPE(request, 0)) {
        real of_gap = FN(join)(FN(over)(gap, FN(split)(p_a)));
        real j = FN(trigamma_remainder)(p_a);
        f.slope[0] = of_gap - mul(shape.step / p_a, j) / p_a;
        mask finite = abs(f.slope[0]) < K(INFINITY);
        if (any(invert(finite))) {
            FN(scaled) net = FN(less)(gap, FN(times)(FN(split)(shape.step), FN(split)(j / p_a)));
            f.slope[0] = select(finite, f.slope[0], FN(join)(FN(over)(net, FN(split)(p_a))));
        }
    }
    f.slope[1] = -FN(join)(FN(over)(gap, FN(split)(p_rate)));
    if (SG_IMPL_WANTS_SLOPE(request, 2))
        f.slope[2] = FN(bregman_slope)(shape) - of_mean.log_ratio;
    f.slope[3] = FN(join)(FN(over)(gap, FN(split)(q_rate)));
    return FN(graded_if)(valid, f);
}

/* a - log rate + lgamma a + (1 - a) psi(a) = H(a) + (1 - a) H'(a) + log(a / rate), and its slope
 * in a is (1 - a) H''(a) + 1 / a. */
SG_IMPL_SHARED_FN FN(graded) FN(gamma_entropy)(real a, real rate, sg_impl_request request)
{
    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request))
        f.value = fma(K(1) - a, FN(digamma_remainder)(a), FN(lgamma_remainder)(a)) +
                  (FN(shared_log)(a) - FN(shared_log)(rate));
    if (SG_IMPL_WANTS_SLOPE(request, 0))
        f.slope[0] = fma((K(1) - a) / a, FN(trigamma_remainder)(a), K(1)) / a;
    f.slope[1] = K(-1) / rate;
    return FN(graded_if)(FN(both_positive_finite)(a, rate), f);
}
#endif
