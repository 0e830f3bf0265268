/* The second derivatives of Beta's log density, entropy and divergence. In the shapes they are
 * those of dirichlet/hessian.h, for a row of two. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_BETA_HESSIAN_H)
#define SG_IMPL_BETA_HESSIAN_H
#include "../dirichlet/hessian.h"
#include "../gamma/hessian.h"
#include "../math/all.h"
#include "../math/hessian.h"
#include "../special/curvature.h"
#include "../special/ranges.h"
#include "density.h"

SG_IMPL_FN FN(place) FN(place_beside)(real shape, real other)
{
    real own = FN(row_shape)(shape);
    real others = FN(row_shape)(other);
    FN(place) made = {own, others, own + others};
    return made;
}

/* The symmetric matrix of two components. */
typedef struct {
    real a_a, a_b, b_b;
} FN(two_by_two);

SG_IMPL_FN FN(two_by_two) FN(log_beta_matrix)(real a, real b)
{
    FN(two_by_two) made = {FN(trigamma_drop)(a, b), -FN(trigamma_of_positive)(a + b),
                           FN(trigamma_drop)(b, a)};
    return made;
}

SG_IMPL_FN FN(two_by_two) FN(kl_matrix_in_p)(real p_a, real p_b, real q_a, real q_b)
{
    FN(block) of_a = FN(kl_block_in_p)(FN(place_beside)(p_a, p_b), FN(place_beside)(q_a, q_b));
    FN(block) of_b = FN(kl_block_in_p)(FN(place_beside)(p_b, p_a), FN(place_beside)(q_b, q_a));
    FN(two_by_two) made = {of_a.within, of_a.between, of_b.within};
    return made;
}

/* Of (a - order) log x + (b - order) log y - log B(a, b), with y = 1 - x. In the logit, log x and
 * log y have the slopes y and -x, and both have the curvature -x y. */
SG_IMPL_SHARED_FN FN(hessian)
    FN(beta_log_prob_hessian)(real held, real a, real b, sg_impl_request request)
{
    enum { X_X, X_A, X_B, A_A, A_B, B_B };
    FN(hessian) h = FN(hessian_zero)();
    if (request.variate == SG_X) {
        h.second[X_X] =
            FN(curvature_of_times_log)(a, held) + FN(curvature_of_times_log)(b, K(1) - held);
        h.second[X_A] = K(1) / abs(held);
        h.second[X_B] = K(-1) / (K(1) - held);
    } else {
        real odds = FN(exponential)(FN(minus_abs)(held));
        real greater = K(1) / (K(1) + odds);
        real lesser = mul(odds, greater);
        h.second[X_A] = select(held < K(0), greater, lesser);
        h.second[X_B] = -select(held < K(0), lesser, greater);
        if (SG_IMPL_WANTS_PAIR(request, X_X)) {
            /* The product may be in range though the odds are not. */
            real order = FN(order_of)(request.variate);
            real powers =
                FN(pair_difference)(FN(pair_of)(order + order, K(0)),
                                    FN(exact_sum)(FN(summable_shape)(a), FN(summable_shape)(b)));
            real product = FN(draw_times)(FN(minus_abs)(held), SG_LOG_X, powers).high;
            h.second[X_X] = mul(product, mul(greater, greater));
        }
    }
    if (SG_IMPL_WANTS_ANY(request, 1U << A_A | 1U << A_B | 1U << B_B)) {
        FN(two_by_two) of_log_beta = FN(log_beta_matrix)(a, b);
        h.second[A_A] = -of_log_beta.a_a;
        h.second[A_B] = -of_log_beta.a_b;
        h.second[B_B] = -of_log_beta.b_b;
    }
    return FN(hessian_if)(FN(is_beta_draw)(held, request.variate) & FN(both_positive_finite)(a, b),
                          h);
}

SG_IMPL_SHARED_FN FN(hessian)
    FN(beta_entropy_hessian)(real a, real b, SG_IMPL_UNUSED sg_impl_request request)
{
    FN(two_by_two) of_divergence = FN(kl_matrix_in_p)(a, b, K(1), K(1));
    FN(hessian) h = {{-of_divergence.a_a, -of_divergence.a_b, -of_divergence.b_b}};
    return FN(hessian_if)(FN(both_positive_finite)(a, b), h);
}

SG_IMPL_SHARED_FN FN(hessian)
    FN(beta_kl_hessian)(real p_a, real p_b, real q_a, real q_b, sg_impl_request request)
{
    enum { PA_PA, PA_PB, PA_QA, PA_QB, PB_PB, PB_QA, PB_QB, QA_QA, QA_QB, QB_QB };
    FN(hessian) h = FN(hessian_zero)();
    if (SG_IMPL_WANTS_ANY(request, 1U << PA_PA | 1U << PA_PB | 1U << PB_PB)) {
        FN(two_by_two) in_p = FN(kl_matrix_in_p)(p_a, p_b, q_a, q_b);
        h.second[PA_PA] = in_p.a_a;
        h.second[PA_PB] = in_p.a_b;
        h.second[PB_PB] = in_p.b_b;
    }
    if (SG_IMPL_WANTS_ANY(request, 1U << PA_QA | 1U << PA_QB | 1U << PB_QA | 1U << PB_QB)) {
        FN(two_by_two) of_p = FN(log_beta_matrix)(p_a, p_b);
        h.second[PA_QA] = -of_p.a_a;
        h.second[PA_QB] = h.second[PB_QA] = -of_p.a_b;
        h.second[PB_QB] = -of_p.b_b;
    }
    if (SG_IMPL_WANTS_ANY(request, 1U << QA_QA | 1U << QA_QB | 1U << QB_QB)) {
        FN(two_by_two) of_q = FN(log_beta_matrix)(q_a, q_b);
        h.second[QA_QA] = of_q.a_a;
        h.second[QA_QB] = of_q.a_b;
        h.second[QB_QB] = of_q.b_b;
    }
    return FN(hessian_if)(FN(both_positive_finite)(p_a, p_b) & FN(both_positive_finite)(q_a, q_b),
                          h);
}
#endif
