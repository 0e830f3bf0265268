/* Activations made of straight pieces, and hardswish, which is x times one. */
#ifndef SG_IMPL_ACTIVATIONS_LINEAR_H
#define SG_IMPL_ACTIVATIONS_LINEAR_H
#include "../math/all.h"
#include "pieces.h"

SG_IMPL_FN real FN(identity_value)(real x)
{
    return x;
}

SG_IMPL_FN real FN(identity_slope)(real x)
{
    return FN(unless_nan)(x, K(1));
}

SG_IMPL_FN real FN(identity_slope_from_output)(real y)
{
    return FN(identity_slope)(y);
}

SG_IMPL_FN real FN(identity_curvature)(real x)
{
    return FN(unless_nan)(x, K(0));
}

SG_IMPL_FN real FN(relu_value)(real x)
{
    return select(x <= K(0), K(0), x);
}

SG_IMPL_FN real FN(relu_slope)(real x)
{
    return select(x > K(0), K(1), FN(relu_value)(x));
}

SG_IMPL_FN real FN(relu_slope_from_output)(real y)
{
    return FN(relu_slope)(y);
}

SG_IMPL_FN real FN(relu_curvature)(real x)
{
    return FN(identity_curvature)(x);
}

SG_IMPL_FN real FN(hardtanh_value)(real x, number low, number high)
{
    return FN(clamp)(x, low, high);
}

SG_IMPL_FN real FN(hardtanh_slope)(real x, number low, number high)
{
    return FN(by_piece)(x, FN(is_between)(x, low, high), K(1), K(0));
}

SG_IMPL_FN real FN(hardtanh_slope_from_output)(real y, number low, number high)
{
    return FN(hardtanh_slope)(y, low, high);
}

SG_IMPL_FN real FN(hardtanh_curvature)(real x, SG_IMPL_UNUSED number low,
                                       SG_IMPL_UNUSED number high)
{
    return FN(identity_curvature)(x);
}

SG_IMPL_FN real FN(relu6_value)(real x, number cap)
{
    return min(K(cap), FN(relu_value)(x));
}

SG_IMPL_FN real FN(relu6_slope)(real x, number cap)
{
    return FN(hardtanh_slope)(x, 0, cap);
}

SG_IMPL_FN real FN(relu6_slope_from_output)(real y, number cap)
{
    return FN(hardtanh_slope)(y, 0, cap);
}

SG_IMPL_FN real FN(relu6_curvature)(real x, SG_IMPL_UNUSED number cap)
{
    return FN(identity_curvature)(x);
}

/* leaky_relu with a slope for each element. With a slope of 0, -infinity gives the limit, 0. */
SG_IMPL_FN real FN(prelu_value)(real x, real slope)
{
    mask flat = (slope == K(0)) & (x <= K(0));
    return select(x > K(0), x, select(flat, K(0), mul(slope, x)));
}

SG_IMPL_FN real FN(prelu_slope)(real x, real slope)
{
    return FN(by_piece)(x, x > K(0), K(1), slope);
}

/* One element's share of the gradient in the slope. */
SG_IMPL_FN real FN(prelu_slope_term)(real x, real dy)
{
    return select(x > K(0), K(0), mul(x, dy));
}

SG_IMPL_FN real FN(leaky_relu_value)(real x, number slope)
{
    return FN(prelu_value)(x, K(slope));
}

SG_IMPL_FN real FN(leaky_relu_slope)(real x, number slope)
{
    return FN(prelu_slope)(x, K(slope));
}

SG_IMPL_FN real FN(leaky_relu_slope_from_output)(real y, number slope)
{
    return slope >= 0 ? FN(leaky_relu_slope)(y, slope) : K(NAN);
}

SG_IMPL_FN real FN(leaky_relu_curvature)(real x, SG_IMPL_UNUSED number slope)
{
    return FN(identity_curvature)(x);
}

SG_IMPL_FN real FN(threshold_value)(real x, number threshold, number fill)
{
    return FN(by_piece)(x, FN(is_above)(x, threshold), x, K(fill));
}

SG_IMPL_FN real FN(threshold_slope)(real x, number threshold, SG_IMPL_UNUSED number fill)
{
    return FN(by_piece)(x, FN(is_above)(x, threshold), K(1), K(0));
}

SG_IMPL_FN real FN(threshold_curvature)(real x, SG_IMPL_UNUSED number threshold,
                                        SG_IMPL_UNUSED number fill)
{
    return FN(identity_curvature)(x);
}

SG_IMPL_FN real FN(hardshrink_value)(real x, number lambda)
{
    return select(abs(x) <= K(lambda), K(0), x);
}

SG_IMPL_FN real FN(hardshrink_slope)(real x, number lambda)
{
    return FN(by_piece)(x, abs(x) > K(lambda), K(1), K(0));
}

SG_IMPL_FN real FN(hardshrink_curvature)(real x, SG_IMPL_UNUSED number lambda)
{
    return FN(identity_curvature)(x);
}

SG_IMPL_FN real FN(softshrink_value)(real x, number lambda)
{
    return select(abs(x) <= K(lambda), K(0), x - FN(with_sign_of)(K(lambda), x));
}

SG_IMPL_FN real FN(softshrink_slope)(real x, number lambda)
{
    return FN(hardshrink_slope)(x, lambda);
}

SG_IMPL_FN real FN(softshrink_curvature)(real x, SG_IMPL_UNUSED number lambda)
{
    return FN(identity_curvature)(x);
}

SG_IMPL_FN real FN(abs_value)(real x)
{
    return abs(x);
}

SG_IMPL_FN real FN(abs_slope)(real x)
{
    return select(abs(x) > K(0), FN(with_sign_of)(K(1), x), abs(x));
}

SG_IMPL_FN real FN(abs_curvature)(real x)
{
    return FN(identity_curvature)(x);
}

/* Whether x + offset < width, in exact arithmetic. */
SG_IMPL_FN mask FN(is_below_ramp_top)(real x, number offset, number width)
{
    FN(pair) sum = FN(exact_sum)(x, K(offset));
    return (sum.high < K(width)) | ((sum.high == K(width)) & (sum.low < K(0)));
}

SG_IMPL_FN mask FN(is_on_ramp)(real x, number offset, number width)
{
    return (x > K(-offset)) & FN(is_below_ramp_top)(x, offset, width);
}

SG_IMPL_FN real FN(hardsigmoid_value)(real x, number offset, number width)
{
    return FN(clamp)(x + K(offset), 0, width) / K(width);
}

SG_IMPL_FN real FN(hardsigmoid_slope)(real x, number offset, number width)
{
    return FN(by_piece)(x, FN(is_on_ramp)(x, offset, width), K(1 / width), K(0));
}

SG_IMPL_FN real FN(hardsigmoid_slope_from_output)(real y, SG_IMPL_UNUSED number offset,
                                                  number width)
{
    return FN(by_piece)(y, FN(is_between)(y, 0, 1), K(1 / width), K(0));
}

SG_IMPL_FN real FN(hardsigmoid_curvature)(real x, SG_IMPL_UNUSED number offset,
                                          SG_IMPL_UNUSED number width)
{
    return FN(identity_curvature)(x);
}

SG_IMPL_FN real FN(hardswish_value)(real x, number offset, number width, number scale)
{
    real ramp = FN(clamp)(x + K(offset), 0, width);
    real value = mul(x, ramp / K(scale));
    if (!FN(is_moderate)(width) || !FN(is_moderate)(scale))
        value = FN(join)(FN(over)(FN(times)(FN(split)(x), FN(split)(ramp)), FN(split)(K(scale))));
    return select(ramp == K(0), K(0), value);
}

SG_IMPL_FN real FN(hardswish_slope)(real x, number offset, number width, number scale)
{
    real rise = select(FN(is_below_ramp_top)(x, offset, width), fma(K(2), x, K(offset)), K(width));
    real slope = rise / K(scale);
    /* On the ramp, 2 x + offset is below 2 width - offset, and may overflow where a quarter of it
     * does not. */
    if (width > SG_IMPL_LARGEST / 4 || offset < -SG_IMPL_LARGEST / 4) {
        real quarter = fma(K(0.5), x, mul(K(offset), K(0.25)));
        slope = select(rise == K(INFINITY), mul(K(4), quarter / K(scale)), slope);
    }
    return FN(by_piece)(x, x > K(-offset), slope, K(0));
}

SG_IMPL_FN real FN(hardswish_curvature)(real x, number offset, number width, number scale)
{
    return FN(by_piece)(x, FN(is_on_ramp)(x, offset, width), K(2 / scale), K(0));
}
#endif
