/* The von Mises CDF: the mass from loc - pi to x, which gains 1 with each turn. It is a whole
 * number, plus or minus the mass G between x and the nearest antipode. */
#include "gradient.h" /* outside the guard, for its wide form */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_VON_MISES_CDF_H)
#define SG_IMPL_VON_MISES_CDF_H
#include "../math/all.h"
#include "../math/graded.h"
#include "../special/cdf.h"
#include "../special/remainders.h"

SG_IMPL_FN FN(von_mises_arc) FN(von_mises_coarse_arc)(const FN(bearing) *at, real k, real t)
{
    sg_impl_bearing_wide same = {at->side, at->from_mode, at->to_antipode, at->mode_chord,
                                 at->antipode_chord};
    sg_impl_von_mises_arc_wide wide =
        sg_impl_von_mises_arc_from_wide(&same, k, sg_impl_mean_versine_wide(t));
    FN(von_mises_arc) arc = {wide.inward, wide.span, wide.drift};
    return arc;
}

SG_IMPL_SHARED_FN FN(graded) FN(von_mises_cdf)(real x, real loc, real k, sg_impl_request request)
{
    /* The upper tail is the lower tail of the mirror image. */
    real direction = FN(is_lower_tail)(request.tail) ? K(1) : K(-1);
    FN(bearing) at = FN(bearing_of)(FN(angle_between)(mul(direction, x), mul(direction, loc)));
    real half_angle = mul(direction, fma(K(0.5), x, mul(K(-0.5), loc)));
    real half_antipode = fma(K(0.5), FN(with_sign_of)(at.to_antipode, at.side), half_angle);
    real whole = FN(lane_rint)(fma(half_antipode, K(SG_IMPL_TWO_OVER_PI / 2), K(0.5)));

    real t = FN(von_mises_breadth)(k);
    FN(von_mises_arc) arc = request.coarse ? FN(von_mises_coarse_arc)(&at, k, t)
                                           : FN(von_mises_arc_from)(&at, k, FN(mean_versine)(t));
    real log_density = -fma(k, FN(versine)(&at), FN(von_mises_log_normal)(t));
    real density = FN(exponential)(log_density);
    real mass = mul(density, arc.span);
    real near = select(arc.inward, K(0.5) - mass, mass);
    real part = FN(times_sign_of)(-near, at.side);

    /* The slopes in the angle, and but for its sign in k. */
    real value = whole + part;
    real steepness = density;
    real drift = mul(mul(density, arc.drift), arc.span);
    if (FN(is_log_tail)(request.tail)) {
        mask is_near = (whole == K(0)) & FN(has_minus_sign)(at.side);
        mask is_outer = is_near & invert(arc.inward);
        mask is_empty = (whole < K(1)) & invert(is_near);
        steepness = select(is_empty, K(0), select(is_outer, K(1) / arc.span, density / value));
        drift = select(is_empty, K(0), select(is_outer, arc.drift, drift / value));

        real of_near = FN(shared_log)(select(is_outer, arc.span, near));
        real of_far = select(is_empty, K(-INFINITY), FN(logarithm_1p)((whole - K(1)) + part));
        value = select(is_near, of_near + select(is_outer, log_density, K(0)), of_far);
    }

    FN(graded) f = FN(graded_zero)();
    f.value = value;
    f.slope[0] = mul(direction, steepness);
    f.slope[1] = -f.slope[0];
    f.slope[2] = FN(times_sign_of)(drift, at.side);
    return FN(graded_if)(FN(are_angles)(x, loc) & FN(is_concentration)(k), f);
}
#endif
