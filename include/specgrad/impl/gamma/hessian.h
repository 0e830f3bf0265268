/* The second derivatives of Gamma's log density, entropy and divergence, in the T, Q and E of
 * special/curvature.h. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_GAMMA_HESSIAN_H)
#define SG_IMPL_GAMMA_HESSIAN_H
#include "../math/all.h"
#include "../math/hessian.h"
#include "../special/curvature.h"
#include "../special/trigamma.h"
#include "density.h"
#include "divergence.h"

/* A quotient that is subnormal on the way would lose digits. */
SG_IMPL_SHARED_FN real FN(over_square)(real numerator, real x)
{
    FN(scaled) root = FN(split)(x);
    return FN(join)(FN(over)(FN(split)(numerator), FN(times)(root, root)));
}

/* Of (shape - 1) log x, with 0 log 0 = 0. */
SG_IMPL_FN real FN(curvature_of_times_log)(real shape, real x)
{
    return select(shape == K(1), K(0), (K(1) - shape) / x / x);
}

/* Of (a - order) log x + a log rate - rate x - lgamma a. */
SG_IMPL_SHARED_FN FN(hessian)
    FN(gamma_log_prob_hessian)(real x, real a, real rate, sg_impl_request request)
{
    enum { X_X, X_A, X_RATE, A_A, A_RATE, RATE_RATE };
    FN(hessian) h = FN(hessian_zero)();
    if (request.variate == SG_X) {
        h.second[X_X] = FN(curvature_of_times_log)(a, x);
        h.second[X_A] = K(1) / abs(x);
        h.second[X_RATE] = K(-1);
    } else {
        if (SG_IMPL_WANTS_PAIR(request, X_X))
            h.second[X_X] = -FN(draw_times)(x, SG_LOG_X, rate).high;
        h.second[X_A] = K(1);
        h.second[X_RATE] = -FN(exponential)(x);
    }
    if (SG_IMPL_WANTS_PAIR(request, A_A))
        h.second[A_A] = -FN(trigamma_of_positive)(a);
    h.second[A_RATE] = K(1) / rate;
    h.second[RATE_RATE] = -FN(over_square)(a, rate);
    return FN(hessian_if)(FN(is_gamma_draw)(x, request.variate) & FN(both_positive_finite)(a, rate),
                          h);
}

/* In a, the entropy is a line less the Bregman divergence from a to 1. */
SG_IMPL_SHARED_FN FN(hessian) FN(gamma_entropy_hessian)(real a, real rate, sg_impl_request request)
{
    enum { A_A, A_RATE, RATE_RATE };
    FN(hessian) h = FN(hessian_zero)();
    if (SG_IMPL_WANTS_PAIR(request, A_A))
        h.second[A_A] = -FN(bregman_curvature)(a, K(1), FN(curvatures_at)(a));
    h.second[RATE_RATE] = K(1) / rate / rate;
    return FN(hessian_if)(FN(both_positive_finite)(a, rate), h);
}

/* (2 p_a q_rate / p_rate - q_a) / p_rate^2, whose difference is exact. */
SG_IMPL_FN real FN(gamma_kl_curvature_in_rate)(real p_a, real p_rate, real q_a, real q_rate)
{
    FN(scaled) doubled = FN(split)(p_a);
    doubled.exponent = doubled.exponent + K(1);
    FN(scaled) rate = FN(split)(p_rate);
    FN(scaled) gap = FN(gap_of_means)(doubled, rate, FN(split)(q_a), FN(split)(q_rate));
    return FN(join)(FN(over)(gap, FN(times)(rate, rate)));
}

/* Of the first form in divergence.h. */
SG_IMPL_SHARED_FN FN(hessian)
    FN(gamma_kl_hessian)(real p_a, real p_rate, real q_a, real q_rate, sg_impl_request request)
{
    enum { PA_PA, PA_PRATE, PA_QA, PA_QRATE, PRATE_PRATE, PRATE_QA, PRATE_QRATE };
    enum { QA_QA = PRATE_QRATE + 1, QA_QRATE, QRATE_QRATE };
    FN(hessian) h = FN(hessian_zero)();
    if (SG_IMPL_WANTS_PAIR(request, PA_PA))
        h.second[PA_PA] = FN(bregman_curvature)(p_a, q_a, FN(curvatures_at)(p_a));
    if (SG_IMPL_WANTS_PAIR(request, PA_QA))
        h.second[PA_QA] = -FN(trigamma_of_positive)(p_a);
    if (SG_IMPL_WANTS_PAIR(request, PRATE_PRATE))
        h.second[PRATE_PRATE] = FN(gamma_kl_curvature_in_rate)(p_a, p_rate, q_a, q_rate);
    if (SG_IMPL_WANTS_PAIR(request, QA_QA))
        h.second[QA_QA] = FN(trigamma_of_positive)(q_a);
    h.second[PA_PRATE] = -FN(over_square)(q_rate, p_rate);
    h.second[PA_QRATE] = h.second[PRATE_QA] = K(1) / p_rate;
    h.second[PRATE_QRATE] = -FN(over_square)(p_a, p_rate);
    h.second[QA_QRATE] = K(-1) / q_rate;
    h.second[QRATE_QRATE] = FN(over_square)(q_a, q_rate);
    return FN(hessian_if)(
        FN(both_positive_finite)(p_a, p_rate) & FN(both_positive_finite)(q_a, q_rate), h);
}
#endif
