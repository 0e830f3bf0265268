/* A truncated normal's parameters, and distances in standard units z = (x - loc) / scale.
 *
 * Every difference is formed exactly, before it is divided by the scale. So a narrow interval keeps
 * its digits far from loc. Points are pairs, since a quantile may lie within an ULP of an end. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_TRUNCATED_NORMAL_FRAME_H)
#define SG_IMPL_TRUNCATED_NORMAL_FRAME_H
#include "../math/all.h"

/* A point beyond this counts as infinite. It is held there, so that sums of points are finite. */
#define SG_IMPL_FARTHEST_POINT 0x1p1020

/* No valid loc, mode, scale or 1 / scale is greater, and greater standard distances are held. */
#define SG_IMPL_LONGEST 0x1p1000

typedef struct {
    real loc, scale;
    FN(pair) inverse;         /* of the scale */
    FN(pair) low, high, mode; /* the mode is the point of the interval that is nearest to loc */
    real standard_mode;
    mask valid;
} FN(frame);

SG_IMPL_FN real FN(held_within)(real x, number limit)
{
    return min(K(limit), max(K(-limit), x));
}

SG_IMPL_FN FN(pair) FN(point_at)(real x)
{
    return FN(pair_of)(FN(held_within)(x, SG_IMPL_FARTHEST_POINT), K(0));
}

SG_IMPL_FN FN(frame) FN(frame_of)(real loc, real scale, real low, real high)
{
    real inverse = K(1) / scale;
    real mode = min(high, max(low, loc));
    FN(frame) f;
    f.loc = loc;
    f.scale = scale;
    f.inverse = FN(pair_of)(inverse, mul(fma(-inverse, scale, K(1)), inverse));
    f.low = FN(point_at)(low);
    f.high = FN(point_at)(high);
    f.mode = FN(pair_of)(mode, K(0));
    f.standard_mode = mul(mode - loc, inverse);

    /* Far from loc, the density falls by a factor e within scale / |standard mode|. */
    real steepness = mul(abs(f.standard_mode), max(K(1), inverse));
    real longest = max(max(max(abs(loc), abs(mode)), max(scale, inverse)), steepness);
    f.valid = (low < high) & (scale > K(0)) & (longest <= K(SG_IMPL_LONGEST));
    return f;
}

/* p - q */
SG_IMPL_FN FN(pair) FN(gap_between)(FN(pair) p, FN(pair) q)
{
    return FN(pair_sum)(p, FN(pair_of)(-q.high, -q.low));
}

SG_IMPL_FN FN(pair) FN(from_loc)(const FN(frame) *f, FN(pair) p)
{
    FN(pair) gap = FN(exact_sum)(p.high, -f->loc);
    return FN(pair_of)(gap.high, gap.low + p.low);
}

SG_IMPL_FN FN(pair) FN(in_scales)(const FN(frame) *f, FN(pair) length)
{
    FN(pair) z = FN(pair_product)(FN(pair_normalised)(length), f->inverse);
    real held = FN(held_within)(z.high, SG_IMPL_LONGEST);
    return FN(pair_of)(held, select(held == z.high, z.low, K(0)));
}

/* (z_p + z_q) / 2 */
SG_IMPL_FN FN(pair) FN(standard_middle)(const FN(frame) *f, FN(pair) p, FN(pair) q)
{
    FN(pair) sum = FN(pair_sum)(FN(from_loc)(f, p), FN(from_loc)(f, q));
    return FN(pair_times_power)(FN(in_scales)(f, sum), K(0.5));
}

/* log(density at p / density at q) = (z_q - z_p) (z_q + z_p) / 2 */
SG_IMPL_FN FN(pair) FN(log_density_ratio)(const FN(frame) *f, FN(pair) p, FN(pair) q)
{
    return FN(pair_product)(FN(in_scales)(f, FN(gap_between)(q, p)), FN(standard_middle)(f, p, q));
}

/* A weight times a factor, where a weight of 0 outweighs even an infinity. */
SG_IMPL_FN real FN(weighted)(FN(scaled) weight, real factor)
{
    return select(weight.fraction == K(0), K(0), FN(join)(FN(times)(weight, FN(split)(factor))));
}

/* The same over the scale, `times` times. */
SG_IMPL_FN real FN(weighted_per_scale)(const FN(frame) *f, FN(scaled) weight, real factor,
                                       int times)
{
    FN(scaled) inverse = FN(split)(f->inverse.high);
    for (int i = 0; i < times; i++)
        weight = FN(times)(weight, inverse);
    return FN(weighted)(weight, factor);
}

/* For a normal fraction. */
SG_IMPL_FN real FN(log_of_extent)(FN(scaled) extent)
{
    FN(reduced) parts = FN(log_reduce_normal)(extent.fraction);
    return fma(parts.k + extent.exponent, K(SG_IMPL_LN2), FN(log1p_unit)(parts.r));
}
#endif
