/* The second derivatives of the von Mises log density, in the terms of moments.h. */
#include "bearing.h" /* outside the guard, since these exist in every precision */
#include "moments.h"
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_VON_MISES_HESSIAN_H)
#define SG_IMPL_VON_MISES_HESSIAN_H
#include "../math/hessian.h"

/* From the nearest zero of the cosine, since 1 - v cancels there. */
SG_IMPL_FN real FN(cosine_of)(FN(pair) angle)
{
    real whole = FN(lane_floor)(mul(angle.high, K(SG_IMPL_TWO_OVER_PI / 2)));
    FN(chords) chords = FN(chords_of)(FN(less_half_turns)(angle, whole + K(0.5)));
    real sine = max(K(-1), min(K(1), mul(mul(K(0.5), chords.other), chords.own)));
    return select(FN(quarters_have_bit)(whole, 1), sine, -sine);
}

SG_IMPL_FN FN(hessian)
    FN(von_mises_log_prob_hessian)(real x, real loc, real k, sg_impl_request request)
{
    FN(pair) angle = FN(angle_between)(x, loc);
    FN(bearing) at = FN(bearing_of)(angle);
    real sine = FN(times_sign_of)(FN(sine_size)(&at), at.side);
    real bend = mul(k, FN(cosine_of)(angle));

    FN(hessian) h = {{-bend, bend, -sine, -bend, sine}};
    if (SG_IMPL_WANTS_PAIR(request, 5))
        h.second[5] = FN(versine_variance_times)(FN(von_mises_breadth)(k), K(-1));
    return FN(hessian_if)(FN(are_angles)(x, loc) & FN(is_concentration)(k), h);
}
#endif
