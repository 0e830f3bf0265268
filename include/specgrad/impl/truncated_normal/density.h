/* The truncated normal's log density: -z^2 / 2, less the log of the mass. So its slope in loc is
 * (z - E z) / scale, that in the scale is (z^2 - E z^2) / scale, and that in an end is the density
 * there. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_TRUNCATED_NORMAL_DENSITY_H)
#define SG_IMPL_TRUNCATED_NORMAL_DENSITY_H
#include "../math/graded.h"
#include "piece.h"

/* How z and z^2 differ from their means, at `from_mode` standard units past the mode. */
typedef struct {
    real of_z, of_square;
} FN(scores);

SG_IMPL_FN FN(scores) FN(scores_at)(const FN(frame) *f, const FN(piece) *whole, real from_mode)
{
    real mean_excess = FN(mean_square_excess)(f, whole, f->standard_mode);
    FN(scores) s = {fma(-FN(standard_unit)(f, whole), whole->shift, from_mode),
                    fma(from_mode, fma(K(2), f->standard_mode, from_mode), -mean_excess)};
    return s;
}

SG_IMPL_FN real FN(past_mode)(const FN(frame) *f, real x)
{
    return mul(x - f->mode.high, f->inverse.high);
}

SG_IMPL_FN FN(graded) FN(truncated_normal_log_prob)(real x, real loc, real scale, real low,
                                                    real high, sg_impl_request request)
{
    (void)request;
    FN(frame) f = FN(frame_of)(loc, scale, low, high);
    FN(piece) whole = FN(piece_of)(&f, f.low, f.high);
    real from_mode = FN(past_mode)(&f, x), inverse = f.inverse.high;
    FN(scores) s = FN(scores_at)(&f, &whole, from_mode);

    FN(graded) g = FN(graded_zero)(), outside = g;
    g.value =
        fma(-from_mode, fma(K(0.5), from_mode, f.standard_mode), -FN(log_of_extent)(whole.extent));
    g.slope[0] = FN(weighted_per_scale)(&f, FN(split)(inverse), loc - x, 1);
    g.slope[1] = mul(s.of_z, inverse);
    g.slope[2] = mul(s.of_square, inverse);
    g.slope[3] = FN(join)(FN(over)(whole.at_low, whole.extent));
    g.slope[4] = K(0) - FN(join)(FN(over)(whole.at_high, whole.extent));

    outside.value = K(-INFINITY);
    g = FN(graded_select)((x < low) | (x > high), outside, g);
    return FN(graded_if)(f.valid & invert(FN(is_nan)(x)), g);
}
#endif
