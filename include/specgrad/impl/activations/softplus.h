/* softplus(x) = log(1 + e^t) / beta with t = beta x, its relatives and its inverse.
 *
 * log(1 + e^t) = max(t, 0) + log1p(e^-|t|): the exponential cannot overflow, and both terms are
 * non-negative, so nothing cancels. */
#ifndef SG_IMPL_ACTIVATIONS_SOFTPLUS_H
#define SG_IMPL_ACTIVATIONS_SOFTPLUS_H
#include "../coefficients/activations.h"
#include "../math/all.h"
#include "pieces.h"
#include "sigmoid.h"

SG_IMPL_FN real FN(log1pexp)(real t)
{
    return max(t, K(0)) + FN(log1p_unit)(FN(decay)(t));
}

/* Whether beta x > threshold, in exact arithmetic. */
SG_IMPL_FN mask FN(product_exceeds)(real x, number beta, number threshold)
{
    if (threshold == -(number)INFINITY)
        return invert(FN(is_nan)(x));
    if (beta == 1)
        return x > K(threshold);
    /* A negative gap that underflows is -0, while an exact tie is +0. */
    real gap = fma(K(-beta), x, K(threshold) + K(0));
    return (gap < K(0)) | (to_word(gap) == to_word(K(-0.0)));
}

SG_IMPL_FN real FN(softplus_curve)(real x, number beta)
{
    if (beta == 1)
        return FN(log1pexp)(x);
    /* e^-|t| may underflow where its quotient by beta does not. */
    FN(scaled) tail = FN(decay_of_product)(K(beta), x);
    tail.fraction = FN(log1p_unit_scaled)(FN(join)(tail), tail.fraction);
    return select(mul(K(beta), x) > K(0), x, K(0)) + FN(join)(FN(over)(tail, FN(split)(K(beta))));
}

SG_IMPL_FN real FN(softplus_value)(real x, number beta, number threshold)
{
    return select(FN(product_exceeds)(x, beta, threshold), x, FN(softplus_curve)(x, beta));
}

SG_IMPL_FN real FN(softplus_slope)(real x, number beta, number threshold)
{
    real slope = beta == 1 ? FN(sigmoid_value)(x)
                           : FN(sigmoid_from_decay)((beta > 0 ? x : -x) > K(0),
                                                    FN(join)(FN(decay_of_product)(K(beta), x)));
    return select(FN(product_exceeds)(x, beta, threshold), K(1), slope);
}

SG_IMPL_FN real FN(softplus_slope_from_output)(real y, number beta, number threshold)
{
    real slope = abs(FN(expm1_nonpositive)(FN(minus_abs)(mul(K(beta), y))));
    mask in_range = (beta > 0 ? y : -y) >= K(0);
    return select(FN(product_exceeds)(y, beta, threshold), K(1), FN(only_if)(in_range, slope));
}

SG_IMPL_FN real FN(softplus_curvature)(real x, number beta, number threshold)
{
    FN(scaled) bell = FN(sigmoid_slope_scaled)(FN(decay_of_product)(K(beta), x));
    real curvature = FN(join)(FN(times)(FN(split)(K(beta)), bell));
    return select(FN(product_exceeds)(x, beta, threshold), K(0), curvature);
}

SG_IMPL_FN real FN(log_sigmoid_value)(real x)
{
    return min(x, K(-0.0)) - FN(log1p_unit)(FN(decay)(x));
}

SG_IMPL_FN real FN(log_sigmoid_slope)(real x)
{
    return FN(sigmoid_of)(invert(FN(has_minus_sign)(x)), x);
}

SG_IMPL_FN real FN(log_sigmoid_slope_from_output)(real y)
{
    return FN(only_if)(y <= K(0), abs(FN(expm1_nonpositive)(y)));
}

SG_IMPL_FN real FN(log_sigmoid_curvature)(real x)
{
    return -FN(sigmoid_slope)(x);
}

SG_IMPL_FN real FN(soft_relu_value)(real x, number threshold)
{
    return FN(log1pexp)(FN(clamp)(x, -threshold, threshold));
}

SG_IMPL_FN real FN(soft_relu_slope)(real x, number threshold)
{
    return FN(by_piece)(x, FN(is_between)(x, -threshold, threshold), FN(sigmoid_value)(x), K(0));
}

SG_IMPL_FN real FN(soft_relu_curvature)(real x, number threshold)
{
    return FN(by_piece)(x, FN(is_between)(x, -threshold, threshold), FN(sigmoid_slope)(x), K(0));
}

/* 1 - e^-|t| */
SG_IMPL_FN real FN(one_minus_decay)(real t)
{
    return abs(FN(expm1_nonpositive)(FN(minus_abs)(t)));
}

/* Of e^x and 1 - e^x, the one below 1/2 is known to full relative accuracy. */
SG_IMPL_FN real FN(log1mexp_value)(real x)
{
    real near = FN(logarithm)(FN(one_minus_decay)(x));
    real far = FN(log1p_unit)(-FN(decay)(x));
    return FN(only_if)(x <= K(0), select(x > K(-SG_IMPL_LN2), near, far));
}

SG_IMPL_FN real FN(log1mexp_slope)(real x)
{
    return FN(only_if)(x <= K(0), -FN(decay)(x) / FN(one_minus_decay)(x));
}

SG_IMPL_FN real FN(log1mexp_curvature)(real x)
{
    return FN(log1mexp_slope)(x) / FN(one_minus_decay)(x);
}

/* log(e^t - 1) = log t + t / 2 + log(sinh(t / 2) / (t / 2)) for t = beta x up to 2. It has a root
 * at log 2, so its three large terms are added exactly; and t may underflow, so its logarithm
 * comes from the factors. */
SG_IMPL_FN real FN(log_expm1_of_product)(real x, number beta)
{
    static const number coefficients[] = {TABLE(LOG_SINHC)};
    FN(scaled) first = FN(split)(abs(K(beta)));
    FN(scaled) second = FN(split)(abs(x));
    FN(pair) product = FN(exact_product)(first.fraction, second.fraction);
    FN(reduced) parts = FN(log_reduce_normal)(product.high);
    real k = parts.k + first.exponent + second.exponent;
    real t = mul(K(beta), x);
    real square = mul(t, t);

    FN(pair) inner = FN(exact_sum)(parts.r, mul(K(0.5), t));
    FN(pair) octaves = FN(exact_product)(k, K(SG_IMPL_LN2));
    FN(pair) outer = FN(exact_sum)(octaves.high, inner.high);
    real s = parts.r / (K(2) + parts.r);
    real rest =
        fma(product.low / product.high, fma(K(0.6), t, K(1)), /* t times the slope, nearly */
            fma(k, K(SG_IMPL_LN2_LOW), inner.low + octaves.low + outer.low));
    rest = fma(square, FN(horner)(square, coefficients, SG_IMPL_COUNT(coefficients)), rest);
    return select(x == K(0), K(-INFINITY),
                  outer.high + fma(s, FN(log1p_correction)(s, parts.r), rest));
}

SG_IMPL_FN real FN(inverse_softplus_value)(real x, number beta)
{
    real t = mul(K(beta), x);
    mask near = t < K(2);
    real logarithm = select(near, FN(log_expm1_of_product)(x, beta), FN(log1p_unit)(-FN(decay)(t)));
    return FN(only_if)((beta > 0 ? x : -x) >= K(0), select(near, K(0), x) + logarithm / K(beta));
}

/* 1 - e^-t, which is t itself where t may have underflowed. */
SG_IMPL_FN FN(scaled) FN(one_minus_decay_of_product)(real x, number beta)
{
    real t = mul(K(beta), x);
    FN(scaled) product = FN(times)(FN(split)(abs(K(beta))), FN(split)(abs(x)));
    mask tiny = t < K(SG_IMPL_NEGLIGIBLE);
    FN(scaled) curve = FN(split)(FN(one_minus_decay)(t));
    return FN(scaled_of)(select(tiny, product.fraction, curve.fraction),
                         select(tiny, product.exponent, curve.exponent));
}

SG_IMPL_FN real FN(inverse_softplus_slope)(real x, number beta)
{
    FN(scaled) slope = FN(over)(FN(split)(K(1)), FN(one_minus_decay_of_product)(x, beta));
    return FN(only_if)((beta > 0 ? x : -x) >= K(0), FN(join)(slope));
}

SG_IMPL_FN real FN(inverse_softplus_curvature)(real x, number beta)
{
    FN(scaled) gap = FN(one_minus_decay_of_product)(x, beta);
    FN(scaled) bend = FN(times)(FN(split)(K(-beta)), FN(decay_of_product)(K(beta), x));
    return FN(only_if)((beta > 0 ? x : -x) >= K(0), FN(join)(FN(over)(bend, FN(times)(gap, gap))));
}
#endif
