/* Draws of Student's t, by Bailey, "Polar generation of random variates with the t-distribution",
 * 1994. For an exponential variate E and a uniform angle,
 *
 *   x = sqrt(v (e^(2E / v) - 1)) sin(angle),
 *
 * which is Box and Muller's transform at infinite v. No attempt is rejected. */
#ifndef SG_IMPL_STUDENT_T_DRAW_H
#define SG_IMPL_STUDENT_T_DRAW_H
#include "../gamma/draw.h"
#include "../math/all.h"
#include "../random/uniforms.h"

/* With h = 2E / v, the radius is e^(h / 2) sqrt(2E (1 - e^-h) / h). */
SG_IMPL_FN real FN(student_t_proposal)(real df, real angle, real log_radial)
{
    real h =
        min(K(2 * SG_IMPL_EXP_SATURATES), max(K(SG_IMPL_NEGLIGIBLE), mul(K(-2), log_radial) / df));
    real four_squares = mul(mul(K(8), log_radial), FN(expm1_nonpositive)(-h) / h);
    real x = mul(FN(lane_sqrt)(four_squares), FN(half_sine_of)(angle));
    return FN(join)(FN(times)(FN(split)(x), FN(exp_scaled)(mul(K(0.5), h))));
}

SG_IMPL_FN real FN(student_t_verdict)(real df, real x, SG_IMPL_UNUSED real log_verdict)
{
    return select(df > K(0), x, K(NAN));
}

SG_IMPL_WHOLE_METHOD(student_t)

/* x, before it is clamped. */
SG_IMPL_FN real FN(student_t_sample_x)(SG_IMPL_UNUSED const real *df, const real *x)
{
    return *x;
}
#endif
