/* softplus(x) = log(1 + e^t) / beta with t = beta x, and log_sigmoid(x) = -softplus(-x).
 *
 * Everything is a function of e = e^-|t|, which cannot overflow:
 *
 *   log(1 + e^t) = max(t, 0) + log1p(e)
 *   sigmoid(t)   = (t > 0 ? 1 : e) / (1 + e)
 *   sigmoid'(t)  = e / (1 + e)^2
 *
 * Every term is non-negative, so nothing cancels. */

SG_IMPL_FN real FN(log1pexp)(real t)
{
    return max(t, K(0)) + FN(log1p_unit)(FN(decay)(t));
}

SG_IMPL_FN real FN(logistic_from_decay)(mask positive, real e)
{
    return select(positive, K(1), e) / (K(1) + e);
}

SG_IMPL_FN real FN(logistic)(real t)
{
    return FN(logistic_from_decay)(t > K(0), FN(decay)(t));
}

/* (1 + e)^2, expanded so that the rounding of 1 + e is not doubled. */
SG_IMPL_FN real FN(one_plus_squared)(real e)
{
    return fma(e, e + K(2), K(1));
}

SG_IMPL_FN real FN(logistic_slope)(real t)
{
    real e = FN(decay)(t);
    return e / FN(one_plus_squared)(e);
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
    /* e may underflow where e / beta does not, so both powers of two are applied last. */
    FN(scaled) power = FN(decay_of_product)(K(beta), x);
    FN(scaled) divisor = FN(split)(K(beta));
    real e = FN(scale)(power.fraction, power.exponent);
    real logarithm = FN(log1p_unit_scaled)(e, power.fraction);
    real tail = FN(scale)(logarithm / divisor.fraction, power.exponent - divisor.exponent);
    return select(mul(K(beta), x) > K(0), x, K(0)) + tail;
}

SG_IMPL_FN real FN(softplus_value)(real x, number beta, number threshold)
{
    return select(FN(product_exceeds)(x, beta, threshold), x, FN(softplus_curve)(x, beta));
}

/* sigmoid(beta x) */
SG_IMPL_FN real FN(logistic_of_product)(real x, number beta)
{
    if (beta == 1)
        return FN(logistic)(x);
    FN(scaled) power = FN(decay_of_product)(K(beta), x);
    return FN(logistic_from_decay)(mul(K(beta), x) > K(0),
                                   FN(scale)(power.fraction, power.exponent));
}

SG_IMPL_FN real FN(softplus_slope)(real x, number beta, number threshold)
{
    return select(FN(product_exceeds)(x, beta, threshold), K(1), FN(logistic_of_product)(x, beta));
}

SG_IMPL_FN real FN(softplus_slope_from_output)(real y, number beta, number threshold)
{
    real slope = K(0) - FN(expm1_nonpositive)(FN(minus_abs)(mul(K(beta), y)));
    mask in_range = (beta > 0 ? y : -y) >= K(0);
    return select(FN(product_exceeds)(y, beta, threshold), K(1), select(in_range, slope, K(NAN)));
}

SG_IMPL_FN real FN(softplus_curvature)(real x, number beta, number threshold)
{
    FN(scaled) power = FN(decay_of_product)(K(beta), x);
    FN(scaled) factor = FN(split)(K(beta));
    real e = FN(scale)(power.fraction, power.exponent);
    real curvature = FN(scale)(mul(factor.fraction, power.fraction) / FN(one_plus_squared)(e),
                               factor.exponent + power.exponent);
    return select(FN(product_exceeds)(x, beta, threshold), K(0), curvature);
}

SG_IMPL_FN real FN(log_sigmoid_value)(real x)
{
    return min(x, K(-0.0)) - FN(log1p_unit)(FN(decay)(x));
}

SG_IMPL_FN real FN(log_sigmoid_slope)(real x)
{
    return FN(logistic_from_decay)(x < K(0), FN(decay)(x));
}

SG_IMPL_FN real FN(log_sigmoid_slope_from_output)(real y)
{
    return select(y <= K(0), K(0) - FN(expm1_nonpositive)(y), K(NAN));
}

SG_IMPL_FN real FN(log_sigmoid_curvature)(real x)
{
    return -FN(logistic_slope)(x);
}
