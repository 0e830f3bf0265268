/* Logarithms of densities. `order` is 1 for the density of x and 0 for that of its log or logit, so
 * that x enters to the power a - order. */

SG_IMPL_FN real FN(order_of)(sg_variate variate)
{
    return variate == SG_LOG_X ? K(0) : K(1);
}

/* 0 log 0 is 0, and so is its slope. */

SG_IMPL_FN real FN(times_log)(real power, real logarithm)
{
    return select(power == K(0), K(0), mul(power, logarithm));
}

SG_IMPL_FN FN(pair) FN(slope_of_times_log)(real shape, real order, FN(pair) x)
{
    FN(pair) power = FN(exact_sum)(shape, -order);
    return FN(pair_select)(shape == order, power, FN(pair_quotient)(power, x));
}

/* (a - order) log z - z - lgamma a. The terms grow as a log a, so beyond small shapes they are
 * regrouped as the deviance and the remainder H. */
SG_IMPL_SHARED_FN real FN(log_density_at)(const FN(point) *at, real order)
{
    real log_z = FN(log_of_point)(at);
    mask small = at->a < K(SG_IMPL_STIRLING_FROM);
    real value = K(0);
    if (any(small))
        value = (FN(times_log)(at->a - order, log_z) - at->z) - FN(shared_lgamma)(at->a);
    if (any(invert(small))) {
        real peak = fma(order, max(K(-DBL_MAX), log_z), FN(lgamma_remainder)(at->a));
        value = select(small, value, -(FN(departure_of)(at).deviance + peak));
    }
    return select(at->z == K(INFINITY), K(-INFINITY), value);
}

SG_IMPL_SHARED_FN FN(graded) FN(gamma_log_prob)(real x, real a, real rate, sg_impl_request request)
{
    bool plain = request.variate == SG_X;
    real order = FN(order_of)(request.variate);
    real log_rate = FN(shared_log)(rate);
    FN(pair) z = FN(draw_times)(x, request.variate, rate);
    FN(point) at = FN(point_of)(a, z, FN(log_of_draw)(x, request.variate) + log_rate);

    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request))
        f.value = fma(order, log_rate, FN(log_density_at)(&at, order));
    if (SG_IMPL_WANTS_SLOPE(request, 0) && plain) {
        FN(pair) pull = FN(slope_of_times_log)(a, order, FN(pair_of)(abs(x), K(0)));
        f.slope[0] =
            select(x == K(INFINITY), -rate, FN(pair_difference)(pull, FN(pair_of)(rate, K(0))));
    } else if (SG_IMPL_WANTS_SLOPE(request, 0)) {
        f.slope[0] = FN(pair_difference)(FN(exact_sum)(a, -order), z);
    }
    if (SG_IMPL_WANTS_SLOPE(request, 1)) {
        /* The log of 0 outweighs a 1 / a that has merely overflowed. */
        real log_ratio = FN(departure_of)(&at).log_ratio;
        f.slope[1] =
            select(log_ratio == K(-INFINITY), log_ratio, log_ratio - FN(digamma_remainder)(a));
    }
    if (SG_IMPL_WANTS_SLOPE(request, 2)) {
        f.slope[2] = -at.gap / rate;
        if (any(at.z == K(INFINITY))) {
            real draw = plain ? x : FN(exponential)(x);
            f.slope[2] = select(at.z == K(INFINITY), min(K(DBL_MAX), a / rate) - draw, f.slope[2]);
        }
    }
    return FN(graded_if)(FN(is_gamma_draw)(x, request.variate) & FN(both_positive_finite)(a, rate),
                         f);
}

/* Below this sum of shapes the plain formula's terms are as small as the regrouped ones. */
#define SG_IMPL_BETA_PLAIN_BELOW 16

SG_IMPL_FN real FN(beta_log_density)(const FN(proportion) *draw, const FN(beta_points) *at,
                                     real order)
{
    real a = at->first.a;
    real b = at->second.a;
    real n = a + b;
    mask plain = n < K(SG_IMPL_BETA_PLAIN_BELOW);
    real value = K(0);
    if (any(plain)) {
        real powers = FN(times_log)(a - order, draw->log_x) + FN(times_log)(b - order, draw->log_y);
        value = powers - FN(lbeta_value)(a, b);
    }
    if (any(invert(plain))) {
        real both = FN(log_density_at)(&at->first, order) + FN(log_density_at)(&at->second, order);
        real of_sum = fma(order + order, FN(shared_log)(n), FN(lgamma_remainder)(n));
        value = select(plain, value, both + of_sum);
    }
    return value;
}

/* log x - psi(a) + psi(a + others), at the point (a + others) x. */
SG_IMPL_FN real FN(score_of_share)(const FN(point) *at, real others)
{
    return FN(departure_of)(at).log_ratio + FN(digamma_remainder_rise)(at->a, others);
}

SG_IMPL_SHARED_FN FN(graded) FN(beta_log_prob)(real x, real a, real b, sg_impl_request request)
{
    mask valid = FN(is_beta_draw)(x, request.variate) & FN(both_positive_finite)(a, b);
    a = FN(summable_shape)(a);
    b = FN(summable_shape)(b);
    real order = FN(order_of)(request.variate);
    FN(proportion) draw = FN(proportion_of)(x, request.variate);
    FN(beta_points) at = FN(beta_points_of)(&draw, a, b);

    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request))
        f.value = FN(beta_log_density)(&draw, &at, order);
    if (SG_IMPL_WANTS_SLOPE(request, 0) && request.variate == SG_X)
        f.slope[0] = FN(pair_difference)(FN(slope_of_times_log)(a, order, draw.x),
                                         FN(slope_of_times_log)(b, order, draw.y));
    else if (SG_IMPL_WANTS_SLOPE(request, 0))
        f.slope[0] = FN(beta_lead)(&draw, a - order, b - order);
    if (SG_IMPL_WANTS_SLOPE(request, 1))
        f.slope[1] = FN(score_of_share)(&at.first, b);
    if (SG_IMPL_WANTS_SLOPE(request, 2))
        f.slope[2] = FN(score_of_share)(&at.second, a);
    return FN(graded_if)(valid, f);
}
