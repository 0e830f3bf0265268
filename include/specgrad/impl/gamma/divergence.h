/* Gamma's entropy and Kullback-Leibler divergence. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_GAMMA_DIVERGENCE_H)
#define SG_IMPL_GAMMA_DIVERGENCE_H
#include "../math/all.h"
#include "../math/graded.h"
#include "../special/bregman.h"
#include "../special/deviance.h"
#include "../special/ranges.h"
#include "../special/remainders.h"

/* p_a q_rate / p_rate - q_a, from exact products, so that it is 0 where the means are equal. It
 * stays scaled, since a slope may be in range though it is not. */
SG_IMPL_FN FN(scaled) FN(gap_of_means)(real p_a, real p_rate, real q_a, real q_rate)
{
    FN(scaled) of_p[] = {FN(split)(p_a), FN(split)(q_rate)};
    FN(scaled) of_q[] = {FN(split)(q_a), FN(split)(p_rate)};
    real p_exponent = of_p[0].exponent + of_p[1].exponent;
    real q_exponent = of_q[0].exponent + of_q[1].exponent;
    real top = max(p_exponent, q_exponent);
    FN(pair) p = FN(exact_product)(of_p[0].fraction, of_p[1].fraction);
    FN(pair) q = FN(exact_product)(of_q[0].fraction, of_q[1].fraction);
    FN(scaled) cross = FN(split)(FN(pair_difference)(FN(pair_scale)(p, p_exponent - top),
                                                     FN(pair_scale)(q, q_exponent - top)));
    cross.exponent = cross.exponent + top;
    return FN(over)(cross, of_q[1]);
}

SG_IMPL_SHARED_FN FN(graded)
    FN(gamma_kl)(real p_a, real p_rate, real q_a, real q_rate, sg_impl_request request)
{
    mask valid = FN(both_positive_finite)(p_a, p_rate) & FN(both_positive_finite)(q_a, q_rate);
    p_a = FN(invertible_shape)(p_a);
    q_a = FN(invertible_shape)(q_a);
    FN(move) shape = FN(move_of)(p_a, q_a, q_a - p_a);
    FN(scaled) gap = FN(gap_of_means)(p_a, p_rate, q_a, q_rate);
    FN(point) at = FN(rescaled_point)(q_a, FN(join)(gap), p_a, q_rate, p_rate);
    FN(departure) of_mean = FN(departure_of)(&at);

    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request))
        f.value = FN(bregman)(shape) + of_mean.deviance;
    if (SG_IMPL_WANTS_SLOPE(request, 0)) {
        real of_gap = FN(join)(FN(over)(gap, FN(split)(p_a)));
        real of_step = mul(shape.step / p_a, FN(trigamma_remainder)(p_a, K(0)).value) / p_a;
        f.slope[0] = select(of_gap == K(INFINITY), of_gap, of_gap - of_step);
    }
    f.slope[1] = -FN(join)(FN(over)(gap, FN(split)(p_rate)));
    if (SG_IMPL_WANTS_SLOPE(request, 2))
        f.slope[2] = FN(bregman_slope)(shape) - of_mean.log_ratio;
    f.slope[3] = FN(join)(FN(over)(gap, FN(split)(q_rate)));
    return FN(graded_if)(valid, f);
}

/* H(a) + (1 - a) H'(a) + log(a / rate) */
SG_IMPL_SHARED_FN FN(graded) FN(gamma_entropy)(real a, real rate, sg_impl_request request)
{
    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request))
        f.value = fma(K(1) - a, FN(digamma_remainder)(a), FN(lgamma_remainder)(a)) +
                  (FN(shared_log)(a) - FN(shared_log)(rate));
    if (SG_IMPL_WANTS_SLOPE(request, 0))
        f.slope[0] = fma((K(1) - a) / a, FN(trigamma_remainder)(a, K(0)).value, K(1)) / a;
    f.slope[1] = K(-1) / rate;
    return FN(graded_if)(FN(both_positive_finite)(a, rate), f);
}
#endif
