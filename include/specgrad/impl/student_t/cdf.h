/* The four tails of Student's t. tail.h gives the one that leads away from loc, and the other is
 * its complement. Each slope is the density times minus the move of x that keeps the tail fixed. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_STUDENT_T_CDF_H)
#define SG_IMPL_STUDENT_T_CDF_H
#include "../math/graded.h"
#include "../special/cdf.h"
#include "tail.h"

SG_IMPL_SHARED_FN FN(graded)
    FN(student_t_cdf)(real x, real df, real loc, real scale, sg_impl_request request)
{
    real v = FN(invertible_shape)(df), height = FN(student_height)(v);
    FN(student_offset) from = FN(student_offset_of)(x, loc, scale);
    FN(student_site) at = FN(student_site_of)(from.z, v);
    FN(student_tail) tail = FN(student_tail_of)(&at, v, height);

    bool is_lower = FN(is_lower_tail)(request.tail);
    mask is_outer = is_lower ? from.side < K(0) : from.side > K(0);
    FN(scaled) fall = FN(exp_scaled)(-at.decay);
    real outer = min(K(0.5), FN(join)(FN(times)(fall, tail.mass)));

    /* The slope of the lower tail in z, over sqrt y. */
    FN(scaled) slope = FN(times)(fall, FN(split)(height));
    mask flat = at.decay >= K(SG_IMPL_EXP_SATURATES);
    FN(graded) f = FN(graded_zero)();
    f.value = select(is_outer, outer, K(1) - outer);
    if (FN(is_log_tail)(request.tail)) {
        slope.fraction = slope.fraction / (K(1) - outer);
        slope = FN(scaled_select)(is_outer, FN(over)(FN(split)(height), tail.mass), slope);
        flat &= invert(is_outer);
        f.value = select(is_outer, FN(student_log_tail)(&at, &tail), FN(log1p_unit)(-outer));
    }
    slope.fraction = is_lower ? slope.fraction : -slope.fraction;

    FN(scaled) in_log_z = FN(times)(slope, at.reach);
    in_log_z.fraction = FN(times_sign_of)(-in_log_z.fraction, from.side);
    f.slope[0] = FN(join)(FN(over)(FN(times)(slope, at.root_y), from.scale));
    f.slope[1] = FN(join)(FN(times)(in_log_z, FN(student_drift)(&tail, v)));
    f.slope[2] = -f.slope[0];
    f.slope[3] = FN(join)(FN(over)(in_log_z, from.scale));
    SG_IMPL_UNROLL
    for (int i = 0; i < 4; i++)
        f.slope[i] = select(flat, K(0), f.slope[i]);
    return FN(graded_if)(FN(are_student_parameters)(df, loc, scale) & invert(FN(is_nan)(x)), f);
}
#endif
