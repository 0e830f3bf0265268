/* The second derivatives of the truncated normal's log density. Its slopes are in density.h, and
 * moments.h says how a mean moves. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_TRUNCATED_NORMAL_HESSIAN_H)
#define SG_IMPL_TRUNCATED_NORMAL_HESSIAN_H
#include "../math/hessian.h"
#include "moments.h"

SG_IMPL_FN FN(hessian) FN(truncated_normal_log_prob_hessian)(real x, real loc, real scale, real low,
                                                             real high, sg_impl_request request)
{
    (void)request;
    FN(covariances) c = FN(covariances_of)(loc, scale, low, high);
    const FN(frame) *f = &c.frame;
    FN(scores) at_x = FN(scores_at)(f, &c.whole, FN(past_mode)(f, x));
    FN(scores) at_low = FN(scores_at)(f, &c.whole, FN(past_mode)(f, low));
    FN(scores) at_high = FN(scores_at)(f, &c.whole, FN(past_mode)(f, high));
    FN(scaled) inverse = FN(split)(f->inverse.high), twice = FN(times)(inverse, inverse);
    FN(scaled) of_low = FN(times)(c.at_low, inverse), of_high = FN(times)(c.at_high, inverse);

    real loc_low = FN(weighted)(of_low, at_low.of_z);
    real loc_high = FN(weighted)(of_high, -at_high.of_z);
    real low_high = K(0) - FN(join)(FN(times)(c.at_low, c.at_high));
    real z_with_square = mul(c.r, FN(join)(c.y_with_square));
    const real second[] = {
        -FN(join)(twice),
        FN(join)(twice),
        FN(weighted_per_scale)(f, FN(scaled_of)(twice.fraction, twice.exponent + K(1)), x - loc, 1),
        K(0),
        K(0),
        FN(weighted)(twice, -mul(mul(c.r, c.whole.variance), c.r)),
        FN(weighted)(twice, fma(K(-2), at_x.of_z, -z_with_square)),
        loc_low,
        loc_high,
        FN(weighted)(twice, fma(K(-3), at_x.of_square, -c.square_variance)),
        FN(weighted)(of_low, at_low.of_square),
        FN(weighted)(of_high, -at_high.of_square),
        (K(0) - loc_low) - low_high, /* since a shift of all the inputs changes nothing */
        low_high,
        (K(0) - loc_high) - low_high,
    };

    FN(hessian) h = FN(hessian_zero)();
    SG_IMPL_UNROLL
    for (int i = 0; i < SG_IMPL_COUNT(second); i++)
        h.second[i] = select((x < low) | (x > high), K(0), second[i]);
    return FN(hessian_if)(f->valid & invert(FN(is_nan)(x)), h);
}
#endif
