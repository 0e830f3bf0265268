/* The von Mises log density -k v - N, and the entropy k B + N, in the terms of moments.h. */
#include "bearing.h" /* outside the guard, since these exist in every precision */
#include "moments.h"
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_VON_MISES_DENSITY_H)
#define SG_IMPL_VON_MISES_DENSITY_H
#include "../math/graded.h"

SG_IMPL_FN FN(graded) FN(von_mises_log_prob)(real x, real loc, real k, sg_impl_request request)
{
    FN(bearing) at = FN(bearing_of)(FN(angle_between)(x, loc));
    real v = FN(versine)(&at);
    real t = FN(von_mises_breadth)(k);

    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request))
        f.value = -fma(k, v, FN(von_mises_log_normal)(t));
    f.slope[1] = FN(times_sign_of)(mul(k, min(K(1), FN(sine_size)(&at))), at.side);
    f.slope[0] = -f.slope[1];
    if (SG_IMPL_WANTS_SLOPE(request, 2))
        f.slope[2] = FN(mean_versine)(t) - v;
    return FN(graded_if)(FN(are_angles)(x, loc) & FN(is_concentration)(k), f);
}

SG_IMPL_FN FN(graded) FN(von_mises_entropy)(real k, sg_impl_request request)
{
    real t = FN(von_mises_breadth)(k);
    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request))
        f.value = fma(k, FN(mean_versine)(t), FN(von_mises_log_normal)(t));
    if (SG_IMPL_WANTS_SLOPE(request, 0))
        f.slope[0] = FN(versine_variance_times)(t, -k);
    return FN(graded_if)(FN(is_concentration)(k), f);
}
#endif
