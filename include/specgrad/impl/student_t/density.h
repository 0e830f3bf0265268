/* The log density and the entropy of Student's t, in the letters of peak.h and site.h:
 *
 *   log p = c(v) - log(scale) - (v + 1) s / 2,
 *   H     = (v + 1) (c'(v) + 1 / (2v)) - c(v) + log(scale). */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_STUDENT_T_DENSITY_H)
#define SG_IMPL_STUDENT_T_DENSITY_H
#include "../math/graded.h"
#include "peak.h"
#include "site.h"

/* (z^2 - 1) y, which is the slope of log p in log(scale). */
SG_IMPL_FN FN(scaled) FN(student_strain)(const FN(student_offset) *from, const FN(student_site) *at)
{
    real z = FN(join)(from->z);
    mask near = z < K(2);
    real factor = select(near, mul(from->past_one, z + K(1)), K(1) - K(1) / mul(z, z));
    FN(scaled) root = FN(scaled_select)(near, at->root_y, at->reach);
    return FN(times)(FN(split)(factor), FN(times)(root, root));
}

/* (1 + 1/v) z y, which is minus the slope of log p in z. */
SG_IMPL_FN FN(scaled) FN(student_pull)(const FN(student_site) *at, real over_v)
{
    return FN(times)(FN(split)(K(1) + over_v), FN(times)(at->reach, at->root_y));
}

SG_IMPL_SHARED_FN FN(graded)
    FN(student_t_log_prob)(real x, real df, real loc, real scale, sg_impl_request request)
{
    real v = FN(invertible_shape)(df), over_v = K(1) / v;
    FN(student_offset) from = FN(student_offset_of)(x, loc, scale);
    FN(student_site) at = FN(student_site_of)(from.z, v);
    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request) || SG_IMPL_WANTS_SLOPE(request, 1)) {
        FN(student_peak) c = FN(student_peak_of)(v, 1);
        f.value =
            FN(student_log_height)(&c, from.scale) - fma(K(0.5), FN(student_depth)(&at), at.decay);
        real half_w = mul(K(0.5), at.w);
        f.slope[1] = fma(over_v, fma(c.first, over_v, half_w), -mul(half_w, at.excess));
    }
    real pull = FN(join)(FN(over)(FN(student_pull)(&at, over_v), from.scale));
    f.slope[2] = FN(times_sign_of)(pull, from.side);
    f.slope[0] = -f.slope[2];
    if (SG_IMPL_WANTS_SLOPE(request, 3))
        f.slope[3] = FN(join)(FN(over)(FN(student_strain)(&from, &at), from.scale));
    return FN(graded_if)(FN(are_student_parameters)(df, loc, scale) & invert(FN(is_nan)(x)), f);
}

SG_IMPL_SHARED_FN FN(graded) FN(student_t_entropy)(real df, real scale, sg_impl_request request)
{
    real v = FN(invertible_shape)(df), over_v = K(1) / v;
    FN(student_peak) c = FN(student_peak_of)(v, SG_IMPL_WANTS_SLOPE(request, 0) ? 2 : 1);
    FN(graded) f = FN(graded_zero)();
    f.value = fma(K(1) + over_v, fma(c.first, over_v, K(0.5)),
                  -FN(student_log_height)(&c, FN(split)(scale)));
    f.slope[0] = mul(mul(fma(K(1) + over_v, c.second, K(-0.5)), over_v), over_v);
    f.slope[1] = K(1) / scale;
    return FN(graded_if)(FN(are_student_parameters)(df, K(0), scale), f);
}
#endif
