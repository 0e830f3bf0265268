/* The second derivatives of lbeta.h, in the T and Q of curvature.h. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_SPECIAL_LBETA_HESSIAN_H)
#define SG_IMPL_SPECIAL_LBETA_HESSIAN_H
#include "../math/all.h"
#include "../math/hessian.h"
#include "curvature.h"
#include "lbeta.h"
#include "trigamma.h"

/* T(a + b) for any a and b. Near a pole, the rounded sum has lost the distance from it. */
SG_IMPL_SHARED_FN real FN(trigamma_of_sum)(real a, real b)
{
    real n = a + b;
    real sine = FN(sinpi_of_sum)(FN(from_pole)(a), FN(from_pole)(b));
    real value = FN(trigamma_of_positive)(FN(reflected)(n));
    return select(n <= K(0), select(n == K(0), K(INFINITY), K(1) / sine / sine - value), value);
}

/* T(a) - T(n) for any a and b, with n = a + b and S(z) = sin(pi z) / pi. A negative z has
 * T(z) = 1 / S(z)^2 - T(1 - z) (DLMF 5.15.6). If both are negative, T(1 - z) leaves a drop, and
 *
 *   1 / S(a)^2 - 1 / S(n)^2 = S(b) S(a + n) / (S(a) S(n))^2,
 *
 * which is 0 for a whole b, even at the poles. */
SG_IMPL_SHARED_FN real FN(trigamma_drop_by_reflection)(real a, real b)
{
    real n = a + b;
    mask mirrored = (a < K(0)) & (n <= K(0));
    mask unmirrored = (a > K(0)) & (n > K(0));
    real from = select(mirrored, K(1) - max(a, n), min(a, n));
    real drop = FN(times_sign_of)(FN(trigamma_drop)(from, abs(b)), b);

    real r = FN(from_pole)(a);
    real s = FN(from_pole)(b);
    real sine_a = FN(sinpi_over_pi)(r);
    real sine_n = FN(sinpi_of_sum)(r, s);
    real sine_of_both = FN(sinpi_of_sum)(FN(from_pole)(r + r), s);
    sine_of_both = select(abs(r) > K(0.25), -sine_of_both, sine_of_both);
    real periodic = mul(FN(sinpi_over_pi)(s) / sine_a / sine_n, sine_of_both / sine_a / sine_n);
    drop = drop + select(mirrored & (s != K(0)), periodic, K(0));

    mask finite = (abs(a) < K(INFINITY)) & (abs(b) < K(INFINITY));
    return select((mirrored | unmirrored) & finite, drop,
                  FN(trigamma)(a) - FN(trigamma_of_sum)(a, b));
}

SG_IMPL_SHARED_FN FN(hessian) FN(lbeta_hessian)(real a, real b, sg_impl_request request)
{
    enum { A_A, A_B, B_B };
    FN(hessian) h = FN(hessian_zero)();
    if (SG_IMPL_WANTS_PAIR(request, A_A))
        h.second[A_A] = FN(trigamma_drop)(a, b);
    if (SG_IMPL_WANTS_PAIR(request, A_B))
        h.second[A_B] = -FN(trigamma_of_positive)(a + b);
    if (SG_IMPL_WANTS_PAIR(request, B_B))
        h.second[B_B] = FN(trigamma_drop)(b, a);

    mask usual = FN(both_positive_finite)(a, b);
    if (!any(invert(usual)))
        return h;
    h.second[A_A] = select(usual, h.second[A_A], FN(trigamma_drop_by_reflection)(a, b));
    h.second[A_B] = select(usual, h.second[A_B], -FN(trigamma_of_sum)(a, b));
    h.second[B_B] = select(usual, h.second[B_B], FN(trigamma_drop_by_reflection)(b, a));
    return h;
}

SG_IMPL_SHARED_FN FN(hessian)
    FN(digamma_difference_hessian)(real a, real b, sg_impl_request request)
{
    enum { A_A, A_B, B_B };
    FN(hessian) h = FN(hessian_zero)();
    if (SG_IMPL_WANTS_PAIR(request, A_A))
        h.second[A_A] = FN(from_units_of)(a, FN(curvature_drops)(a, abs(b)).q);
    if (SG_IMPL_WANTS_PAIR(request, A_B) || SG_IMPL_WANTS_PAIR(request, B_B))
        h.second[A_B] = h.second[B_B] = -FN(from_units_of)(a + b, FN(curvatures_at)(a + b).q);
    return FN(hessian_if)(FN(is_positive_finite)(a) & (b >= K(0)) & (b < K(INFINITY)), h);
}
#endif
