/* Entropies and Kullback-Leibler divergences. With B(s, t) = H(t) - H(s) - (t - s) H'(s) for the
 * convex remainder H of remainders.h, and D for the deviance of points.h,
 *
 *   Gamma:      KL = B(p_a, q_a) + D(q_a, p_a q_rate / p_rate)
 *   Dirichlet:  KL = sum of [B(p_i, q_i) + D(q_i, p_i m / n)] - B(n, m)
 *
 * where n and m are the sums of p and q. Every B and D is positive, and none grows with the shapes
 * as the terms of the textbook formula do. */

/* A shape on its way from p to q. */
typedef struct {
    real from, to;
    real step; /* to - from, to its own relative accuracy */
} FN(move);

SG_IMPL_FN FN(move) FN(move_of)(real from, real to, real step)
{
    FN(move) shape = {from, to, step};
    return shape;
}

/* Over a longer move, differences of H lose less than a factor 16. Over a shorter one, H's pole is
 * far enough for Gauss's rule to integrate H'' exactly. */
SG_IMPL_FN mask FN(is_short)(FN(move) shape)
{
    return abs(shape.step) <= mul(K(0.5), min(shape.from, shape.to));
}

/* B(from, to) */
SG_IMPL_SHARED_FN real FN(bregman)(FN(move) shape)
{
    static const number nodes[] = {SG_IMPL_GAUSS_NODES};
    static const number weights[] = {SG_IMPL_GAUSS_WEIGHTS};
    mask is_short = FN(is_short)(shape);
    real sum = K(0);
    for (int i = 0; i < SG_IMPL_COUNT(nodes) && any(is_short); i++) {
        real a = fma(K(nodes[i]), shape.step, shape.from);
        real growth = shape.step / a;
        real bend = mul(mul(growth, growth), FN(trigamma_remainder)(a, K(0)).value);
        sum = fma(mul(K(weights[i]), K(1 - nodes[i])), bend, sum);
    }
    if (any(invert(is_short))) {
        real rise = FN(lgamma_remainder_rise)(min(shape.from, shape.to), abs(shape.step));
        real far = fma(-shape.step, FN(digamma_remainder)(shape.from),
                       FN(times_sign_of)(rise, shape.step));
        sum = select(is_short, sum, far);
    }
    return sum;
}

/* H'(to) - H'(from) */
SG_IMPL_FN real FN(bregman_slope)(FN(move) shape)
{
    real rise = FN(digamma_remainder_rise)(min(shape.from, shape.to), abs(shape.step));
    return FN(times_sign_of)(rise, shape.step);
}

/* The point of shape a at z = factor * numerator / denominator, which may be out of range. */
SG_IMPL_FN FN(point)
    FN(rescaled_point)(real a, real gap, real factor, real numerator, real denominator)
{
    FN(scaled) ratio = FN(over)(FN(split)(numerator), FN(split)(denominator));
    FN(scaled) z = FN(times)(FN(split)(factor), ratio);
    real rough_log = fma(z.exponent, K(SG_IMPL_LN2), FN(shared_log)(z.fraction));
    FN(point) at = {a, FN(join)(z), gap, rough_log};
    return at;
}

/* p_a q_rate / p_rate - q_a, from exact products, so that it is 0 where the means are equal. It
 * stays scaled, since a slope may be in range though it is not. */
SG_IMPL_FN FN(scaled) FN(gap_of_means)(real p_a, real p_rate, real q_a, real q_rate)
{
    FN(scaled) of_p[] = {FN(split)(p_a), FN(split)(q_rate)};
    FN(scaled) of_q[] = {FN(split)(q_a), FN(split)(p_rate)};
    real p_exponent = of_p[0].exponent + of_p[1].exponent;
    real q_exponent = of_q[0].exponent + of_q[1].exponent;
    real top = max(p_exponent, q_exponent);
    FN(pair) p = FN(exact_product)(of_p[0].fraction, of_p[1].fraction);
    FN(pair) q = FN(exact_product)(of_q[0].fraction, of_q[1].fraction);
    FN(scaled) cross = FN(split)(FN(pair_difference)(FN(pair_scale)(p, p_exponent - top),
                                                     FN(pair_scale)(q, q_exponent - top)));
    cross.exponent = cross.exponent + top;
    return FN(over)(cross, of_q[1]);
}

SG_IMPL_SHARED_FN FN(graded)
    FN(gamma_kl)(real p_a, real p_rate, real q_a, real q_rate, sg_impl_request request)
{
    mask valid = FN(both_positive_finite)(p_a, p_rate) & FN(both_positive_finite)(q_a, q_rate);
    p_a = FN(invertible_shape)(p_a);
    q_a = FN(invertible_shape)(q_a);
    FN(move) shape = FN(move_of)(p_a, q_a, q_a - p_a);
    FN(scaled) gap = FN(gap_of_means)(p_a, p_rate, q_a, q_rate);
    FN(point) at = FN(rescaled_point)(q_a, FN(join)(gap), p_a, q_rate, p_rate);
    FN(departure) of_mean = FN(departure_of)(&at);

    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request))
        f.value = FN(bregman)(shape) + of_mean.deviance;
    if (SG_IMPL_WANTS_SLOPE(request, 0)) {
        real of_gap = FN(join)(FN(over)(gap, FN(split)(p_a)));
        real of_step = mul(shape.step / p_a, FN(trigamma_remainder)(p_a, K(0)).value) / p_a;
        f.slope[0] = select(of_gap == K(INFINITY), of_gap, of_gap - of_step);
    }
    f.slope[1] = -FN(join)(FN(over)(gap, FN(split)(p_rate)));
    if (SG_IMPL_WANTS_SLOPE(request, 2))
        f.slope[2] = FN(bregman_slope)(shape) - of_mean.log_ratio;
    f.slope[3] = FN(join)(FN(over)(gap, FN(split)(q_rate)));
    return FN(graded_if)(valid, f);
}

/* H(a) + (1 - a) H'(a) + log(a / rate) */
SG_IMPL_SHARED_FN FN(graded) FN(gamma_entropy)(real a, real rate, sg_impl_request request)
{
    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request))
        f.value = fma(K(1) - a, FN(digamma_remainder)(a), FN(lgamma_remainder)(a)) +
                  (FN(shared_log)(a) - FN(shared_log)(rate));
    if (SG_IMPL_WANTS_SLOPE(request, 0))
        f.slope[0] = fma((K(1) - a) / a, FN(trigamma_remainder)(a, K(0)).value, K(1)) / a;
    f.slope[1] = K(-1) / rate;
    return FN(graded_if)(FN(both_positive_finite)(a, rate), f);
}
