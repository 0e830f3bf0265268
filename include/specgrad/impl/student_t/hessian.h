/* The second derivatives of density.h. With B its strain, G its pull and r the scale, those of
 * log p in z, v and r are
 *
 *   zz: (1 + 1/v) y (w - y)    zv: -z y B / v^2    zr: 2 G y / r    vr: B w / (v r)
 *   vv: c'' + w^2 / (2v) - w (1 + y) / (2v^2)      rr: -(B + 2 G z y) / r^2,
 *
 * where r is varied at a fixed x, and a derivative in x is one in z over r. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_STUDENT_T_HESSIAN_H)
#define SG_IMPL_STUDENT_T_HESSIAN_H
#include "../math/hessian.h"
#include "density.h"

SG_IMPL_SHARED_FN real FN(product_over)(FN(scaled) first, FN(scaled) second, FN(scaled) divisor)
{
    return FN(join)(FN(over)(FN(times)(first, second), divisor));
}

SG_IMPL_SHARED_FN FN(hessian)
    FN(student_t_log_prob_hessian)(real x, real df, real loc, real scale, sg_impl_request request)
{
    enum { X_X, X_DF, X_LOC, X_SCALE, DF_DF, DF_LOC, DF_SCALE, LOC_LOC, LOC_SCALE, SCALE_SCALE };
    real v = FN(invertible_shape)(df), over_v = K(1) / v;
    FN(student_offset) from = FN(student_offset_of)(x, loc, scale);
    FN(student_site) at = FN(student_site_of)(from.z, v);
    FN(scaled) strain = FN(student_strain)(&from, &at), pull = FN(student_pull)(&at, over_v);
    FN(scaled) y = FN(times)(at.root_y, at.root_y), zy = FN(times)(at.reach, at.root_y);
    FN(scaled) square = FN(times)(from.scale, from.scale), wide_v = FN(split)(v);
    FN(scaled) v_squared_scale = FN(times)(FN(times)(wide_v, wide_v), from.scale);
    FN(scaled) twice_pull = FN(scaled_of)(pull.fraction, pull.exponent + K(1));

    FN(hessian) h = FN(hessian_zero)();
    real *d = h.second;
    d[X_X] = d[LOC_LOC] = FN(product_over)(FN(split)(mul(K(1) + over_v, at.w - at.y)), y, square);
    d[X_LOC] = -d[X_X];
    d[DF_LOC] = FN(times_sign_of)(FN(product_over)(zy, strain, v_squared_scale), from.side);
    d[X_DF] = -d[DF_LOC];
    d[X_SCALE] = FN(times_sign_of)(FN(product_over)(twice_pull, y, square), from.side);
    d[LOC_SCALE] = -d[X_SCALE];
    d[DF_SCALE] = FN(product_over)(FN(times)(at.reach, at.reach), strain, v_squared_scale);
    strain.fraction = -strain.fraction;
    d[SCALE_SCALE] = FN(join)(FN(over)(FN(less)(strain, FN(times)(twice_pull, zy)), square));
    if (SG_IMPL_WANTS_PAIR(request, DF_DF)) {
        real half_w = mul(K(0.5), at.w);
        real fall = fma(FN(student_peak_of)(v, 2).second, over_v, -fma(half_w, at.y, half_w));
        d[DF_DF] = mul(fma(fall, over_v, mul(half_w, at.w)), over_v);
    }
    return FN(hessian_if)(FN(are_student_parameters)(df, loc, scale) & invert(FN(is_nan)(x)), h);
}

/* In v it is c'' + (v + 1) c''' + 1 / v^3. */
SG_IMPL_SHARED_FN FN(hessian)
    FN(student_t_entropy_hessian)(real df, real scale, sg_impl_request request)
{
    enum { DF_DF, DF_SCALE, SCALE_SCALE };
    FN(hessian) h = FN(hessian_zero)();
    if (SG_IMPL_WANTS_PAIR(request, DF_DF)) {
        real v = FN(invertible_shape)(df);
        FN(student_peak) c = FN(student_peak_of)(v, 3);
        h.second[DF_DF] = fma(K(1) + K(1) / v, c.third, c.second + K(1)) / v / v / v;
    }
    h.second[SCALE_SCALE] = K(-1) / scale / scale;
    return FN(hessian_if)(FN(are_student_parameters)(df, K(0), scale), h);
}
#endif
