/* Von Mises draws, by Best and Fisher, "Efficient simulation of the von Mises distribution", 1979.
 *
 * With T a Cauchy variate, the proposal x = 2 atan(b T) has a wrapped Cauchy distribution. For any
 * c0 > 0, let b^2 = c0 / (c0 + 2 k). Then the ratio of the densities is proportional to c e^-c,
 * with
 *
 *   c = c0 + k (1 - cos x) = c0 (1 + T^2) / (1 + b^2 T^2),
 *
 * so a proposal is accepted with probability c e^(1 - c). Nothing here cancels at any k.
 *
 * c0 = (1 + k) / (1 + 2 k) is nearly the best. More than 0.657 of all attempts are then accepted,
 * and all of a draw's fail with probability below 0.343^96 < 2^-148. At k = 0 none fails. */
#ifndef SG_IMPL_VON_MISES_DRAW_H
#define SG_IMPL_VON_MISES_DRAW_H
#include "../activations/trigonometric.h"
#include "../math/all.h"
#include "../random/uniforms.h"
#include "moments.h"

/* c0 / 2 */
SG_IMPL_FN real FN(von_mises_half_floor)(real k)
{
    return K(0.25) + K(0.125) / (K(0.5) + k);
}

/* b^2 */
SG_IMPL_FN real FN(von_mises_squeeze)(real k)
{
    return FN(von_mises_half_floor)(k) / (FN(von_mises_half_floor)(k) + k);
}

/* T, which is finite, since pi / 2 is not a number of the format. */
SG_IMPL_FN real FN(von_mises_proposal)(SG_IMPL_UNUSED real k, real angle,
                                       SG_IMPL_UNUSED real log_radial)
{
    return FN(tan_value)(mul(angle, K(2 * SG_IMPL_HALF_PI)));
}

/* T, or NaN if it is rejected or the concentration is bad. */
SG_IMPL_FN real FN(von_mises_verdict)(real k, real cauchy, real log_verdict)
{
    real square = mul(cauchy, cauchy);
    real c = mul(mul(K(2), FN(von_mises_half_floor)(k)), K(1) + square) /
             fma(FN(von_mises_squeeze)(k), square, K(1));
    mask accepted = FN(is_concentration)(k) & (log_verdict <= FN(logarithm_normal)(c) + (K(1) - c));
    return select(accepted, cauchy, K(NAN));
}

SG_IMPL_WHOLE_METHOD(von_mises)

SG_IMPL_FN real FN(von_mises_sample_x)(const real *k, const real *cauchy)
{
    return mul(K(2), FN(atan_value)(mul(FN(lane_sqrt)(FN(von_mises_squeeze)(*k)), *cauchy)));
}
#endif
