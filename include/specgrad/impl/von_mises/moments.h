/* The von Mises density is exp(-k v - N), where k is the concentration, and v = 1 - cos(x - loc)
 * is the versine. With the Bessel functions I_0 and I_1 of k,
 *
 *   N = log(2 pi e^-k I_0),   B = E v = -N' = 1 - I_1 / I_0,   V = Var v = -B'.
 *
 * B and V cancel like k and k^2, so each of the three has its own polynomials in t = 4 / (4 + k).
 * At a large k, they go as (log t) / 2, t and t^2. */
#ifndef SG_IMPL_VON_MISES_MOMENTS_H
#define SG_IMPL_VON_MISES_MOMENTS_H
#include "../coefficients/von_mises.h"
#include "../math/all.h"

/* The t at which two polynomials meet. It gives them about equal lengths. */
#define SG_IMPL_VON_MISES_SEAM 0.375

/* A concentration of 0 is the uniform distribution. */
SG_IMPL_FN mask FN(is_concentration)(real k)
{
    return (k >= K(0)) & (k < K(INFINITY));
}

/* t */
SG_IMPL_FN real FN(von_mises_breadth)(real k)
{
    return K(4) / (K(4) + k);
}

SG_IMPL_FN real FN(von_mises_fit)(real t, const number *broad, int broad_count,
                                  const number *peaked, int peaked_count)
{
    mask is_broad = t >= K(SG_IMPL_VON_MISES_SEAM);
    real u =
        t - select(is_broad, K((1 + SG_IMPL_VON_MISES_SEAM) / 2), K(SG_IMPL_VON_MISES_SEAM / 2));
    real square = mul(u, u);
    real fit = K(0);
    if (any(is_broad))
        fit = FN(horner_by_parity)(u, square, broad, broad_count);
    if (any(invert(is_broad)))
        fit = select(is_broad, fit, FN(horner_by_parity)(u, square, peaked, peaked_count));
    return fit;
}

/* B */
SG_IMPL_FN real FN(mean_versine)(real t)
{
    static const number broad[] = {TABLE(VON_MISES_MEAN_BROAD)};
    static const number peaked[] = {TABLE(VON_MISES_MEAN_PEAKED)};
    return mul(t, FN(von_mises_fit)(t, broad, SG_IMPL_COUNT(broad), peaked, SG_IMPL_COUNT(peaked)));
}

#if SG_IMPL_RESULT_BITS == 64
/* N */
SG_IMPL_FN real FN(von_mises_log_normal)(real t)
{
    static const number broad[] = {SG_IMPL_VON_MISES_NORMAL_BROAD};
    static const number peaked[] = {SG_IMPL_VON_MISES_NORMAL_PEAKED};
    return fma(K(0.5), FN(logarithm_normal)(t),
               FN(von_mises_fit)(t, broad, SG_IMPL_COUNT(broad), peaked, SG_IMPL_COUNT(peaked)));
}

/* V times a factor, which may be large enough to undo its underflow. */
SG_IMPL_FN real FN(versine_variance_times)(real t, real factor)
{
    static const number broad[] = {SG_IMPL_VON_MISES_VARIANCE_BROAD};
    static const number peaked[] = {SG_IMPL_VON_MISES_VARIANCE_PEAKED};
    real fit = FN(von_mises_fit)(t, broad, SG_IMPL_COUNT(broad), peaked, SG_IMPL_COUNT(peaked));
    return mul(mul(mul(factor, t), fit), t);
}
#endif
#endif
