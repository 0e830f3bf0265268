/* The CDFs of Gamma and Beta. tail.h gives the nearer tail, and the other is its complement.
 *
 * A draw's CDF stays fixed as it moves with a shape. So a CDF's slope in a shape is minus its slope
 * in the draw's log or logit, times the pathwise gradient of that. */

typedef struct {
    real value;
    mask is_near;     /* the tail asked for is the nearer one */
    FN(scaled) slope; /* in the log or logit */
    mask flat;        /* the slope is 0, even times an infinite pathwise gradient */
} FN(answer);

SG_IMPL_FN bool FN(is_log_tail)(sg_tail tail)
{
    return tail == SG_LOG_CDF || tail == SG_LOG_SF;
}

SG_IMPL_FN bool FN(is_lower_tail)(sg_tail tail)
{
    return tail == SG_CDF || tail == SG_LOG_CDF;
}

SG_IMPL_SHARED_FN FN(answer)
    FN(answer_of)(FN(tail_mass) near, mask lower, real log_density, sg_tail tail)
{
    bool wants_lower = FN(is_lower_tail)(tail);
    real mass = FN(exponential)(near.log);
    real complement = K(0) - FN(expm1_nonpositive)(near.log);

    FN(answer) got;
    got.is_near = wants_lower ? lower : invert(lower);
    got.value = select(got.is_near, mass, complement);
    got.slope = FN(exp_scaled)(log_density);
    got.flat = log_density <= K(-SG_IMPL_EXP_SATURATES);
    if (FN(is_log_tail)(tail)) {
        real far = select(mass < K(0.5), FN(log1p_unit)(-mass), FN(shared_log)(complement));
        FN(scaled) of_far = FN(over)(got.slope, FN(split)(complement));
        FN(scaled) of_near = FN(split)(near.hazard);
        got.value = select(got.is_near, near.log, far);
        got.slope = FN(scaled_of)(select(got.is_near, of_near.fraction, of_far.fraction),
                                  select(got.is_near, of_near.exponent, of_far.exponent));
        got.flat &= invert(got.is_near);
    }
    got.slope.fraction = wants_lower ? got.slope.fraction : -got.slope.fraction;
    return got;
}

/* The slope times the pathwise gradient h of a draw z with shape p. Where h has overflowed it is
 * -log z / p, and the product may still be in range. */
SG_IMPL_SHARED_FN real FN(slope_times)(const FN(answer) *got, real h, real log_z, real p)
{
    mask overflowed = (h == K(INFINITY)) & (log_z < K(SG_IMPL_LOG_OF_LEAST_DRAW));
    FN(scaled) factor = FN(split)(select(got->flat, K(0), select(overflowed, -log_z, h)));
    factor = FN(over)(factor, FN(split)(select(overflowed, p, K(1))));
    return FN(join)(FN(times)(got->slope, factor));
}

/* The slope in the draw as it is held. `jacobian` is x or x y. Where that is 0, the density is
 * infinite, `density_at_one` or 0, as the shape p at that end is below, at or above 1. */
SG_IMPL_FN real FN(slope_in_draw)(const FN(answer) *got, real jacobian, real p, real density_at_one,
                                  sg_impl_request request)
{
    if (request.variate != SG_X)
        return FN(slope_times)(got, K(1), K(0), p);
    real at_end = select(p < K(1), K(INFINITY), select(p == K(1), density_at_one, K(0)));
    return select(got->flat & (jacobian == K(0)), FN(with_sign_of)(at_end, got->slope.fraction),
                  FN(join)(FN(over)(got->slope, FN(split)(jacobian))));
}

/* All the mass goes to one end of the support as that end's own shape goes to 0, or the other shape
 * to infinity. The lower end's own shape is a. */
typedef struct {
    bool is_lower;
    mask own_is_zero, other_is_infinite;
    mask draw_is_there;
    real decay; /* the slope of the empty tail's log in an infinite shape */
} FN(point_mass);

/* The shape at which a limit is evaluated. The empty tail is proportional to a shape this small, so
 * the slopes that stay finite have converged. No limit depends on what stands for infinity. */
SG_IMPL_FN real FN(stand_in_shape)(real shape, real other, real held)
{
    real reach = K(1) + select(abs(held) < K(INFINITY), abs(held), K(0));
    real tiny = mul(K(0x1p-70), min(K(1), other)) / reach;
    return select(shape == K(0), tiny, select(shape == K(INFINITY), K(1), shape));
}

/* The limits, from f at the shapes that stand in. */
SG_IMPL_FN FN(graded) FN(at_point_mass)(FN(graded) f, FN(point_mass) end, sg_impl_request request)
{
    int own = end.is_lower ? 1 : 2;
    int other = end.is_lower ? 2 : 1;
    bool is_log = FN(is_log_tail)(request.tail);
    bool is_empty = FN(is_lower_tail)(request.tail) != end.is_lower;
    FN(graded) limit = FN(graded_zero)();
    if (is_empty && is_log) {
        real steep = end.is_lower ? K(-INFINITY) : K(INFINITY);
        limit.value = K(-INFINITY);
        limit.slope[0] = select(end.other_is_infinite, steep, f.slope[0]);
        limit.slope[own] = K(INFINITY);
        limit.slope[other] = select(end.other_is_infinite, end.decay, f.slope[other]);
    } else {
        limit.value = is_empty || is_log ? K(0) : K(1);
        limit.slope[own] = select(end.other_is_infinite, K(0), f.slope[own]);
    }

    /* At the end itself the value is the same for all shapes, and a density is 0 or infinite. */
    FN(graded) there = f;
    there.slope[other] = K(0);
    there.slope[0] = request.variate == SG_X
                         ? select(f.slope[0] == K(0), K(0), mul(f.slope[0], K(INFINITY)))
                         : select(end.own_is_zero, K(0), f.slope[0]);
    limit = FN(graded_select)(end.draw_is_there, there, limit);
    return FN(graded_select)(end.own_is_zero | end.other_is_infinite, limit, f);
}

SG_IMPL_FN FN(tail) FN(gamma_tail)(const FN(point) *at, mask lower)
{
    FN(tail) t;
    t.p = select(lower, at->a, K(INFINITY));
    t.s = select(lower, K(0), K(1));
    t.r = K(1) - t.s;
    t.qs = select(lower, at->z, at->a);
    t.lead = select(lower, -at->gap, min(K(DBL_MAX), at->gap));
    t.ns = select(lower, at->z, K(INFINITY));
    t.nr = select(lower, K(INFINITY), at->z);
    t.q_share = t.r;
    t.over_n = K(0);
    t.lesser_shape = at->a;
    return t;
}

SG_IMPL_SHARED_FN FN(graded) FN(proper_gamma_cdf)(real x, real a, sg_impl_request request)
{
    mask valid = FN(is_gamma_draw)(x, request.variate) & FN(is_positive_finite)(a);
    a = FN(invertible_shape)(a);
    real log_x = FN(log_of_draw)(x, request.variate);
    FN(point) at = FN(point_of)(a, FN(draw_times)(x, request.variate, K(1)), log_x);
    FN(departure) from_mean = FN(departure_of)(&at);
    real log_density = -(from_mean.deviance + FN(lgamma_remainder)(a));

    mask lower = (at.gap <= K(SG_IMPL_TAIL_REACH)) | (at.z <= K(SG_IMPL_TAIL_SERIES_REACH));
    FN(tail) t = FN(gamma_tail)(&at, lower);
    FN(tail_mass) near =
        FN(tail_mass_of)(&t, log_density, mul(a, log_x), -at.z, FN(tail_tolerance)(request), valid);
    FN(answer) got = FN(answer_of)(near, lower, log_density, request.tail);

    FN(graded) f = FN(graded_zero)();
    f.value = got.value;
    if (SG_IMPL_WANTS_SLOPE(request, 0))
        f.slope[0] = FN(slope_in_draw)(&got, at.z, a, K(1), request);
    if (SG_IMPL_WANTS_SLOPE(request, 1)) {
        real h = request.coarse ? sg_impl_gamma_log_grad_from_log_wide(at.z, log_x, a, valid)
                                : FN(gamma_log_grad_from_log)(at.z, log_x, a, valid);
        f.slope[1] = -FN(slope_times)(&got, h, log_x, a);
    }

    /* Far out, the log of the upper tail is the log of the density. */
    mask overflowed = at.z == K(INFINITY);
    if (request.tail == SG_LOG_SF && any(overflowed)) {
        f.slope[0] = select(overflowed, request.variate == SG_X ? K(-1) : K(-INFINITY), f.slope[0]);
        f.slope[1] = select(overflowed, from_mean.log_ratio - FN(digamma_remainder)(a), f.slope[1]);
    }
    return FN(graded_if)(valid, f);
}

SG_IMPL_SHARED_FN FN(graded) FN(limiting_gamma_cdf)(real x, real a, sg_impl_request request)
{
    FN(graded) f = FN(proper_gamma_cdf)(x, FN(stand_in_shape)(a, K(1), x), request);
    mask never = K(0) > K(0);
    mask at_zero = x == (request.variate == SG_X ? K(0) : K(-INFINITY));
    mask at_infinity = x == K(INFINITY);
    FN(point_mass) lower = {true, a == K(0), never, never, K(0)};
    FN(point_mass) upper = {false, never, a == K(INFINITY), never, K(-INFINITY)};
    f = FN(at_point_mass)(FN(at_point_mass)(f, lower, request), upper, request);
    mask ambiguous = (lower.own_is_zero & at_zero) | (upper.other_is_infinite & at_infinity);
    return FN(graded_if)(FN(is_gamma_draw)(x, request.variate) & invert(ambiguous), f);
}

SG_IMPL_FN FN(graded) FN(gamma_cdf)(real x, real a, sg_impl_request request)
{
    return any(invert(FN(is_positive_finite)(a))) ? FN(limiting_gamma_cdf)(x, a, request)
                                                  : FN(proper_gamma_cdf)(x, a, request);
}

SG_IMPL_FN mask FN(within_series_reach)(real s, real q)
{
    return (s <= K(0.5)) & (mul(q, s) <= K(SG_IMPL_TAIL_SERIES_REACH));
}

SG_IMPL_FN mask FN(beta_lower_is_near)(real x, real y, real a, real b, real lead)
{
    mask small_a = a <= K(1);
    mask small_b = invert(small_a) & (b <= K(1));
    mask below_mean = fma(K(SG_IMPL_TAIL_REACH), y - x, lead) > K(0);
    return (small_a & FN(within_series_reach)(x, b)) |
           (small_b & invert(FN(within_series_reach)(y, a))) |
           (invert(small_a | small_b) & below_mean);
}

SG_IMPL_FN FN(tail) FN(beta_tail)(const FN(proportion) *draw, const FN(beta_points) *at, mask lower)
{
    real a = at->first.a;
    real b = at->second.a;
    real q = select(lower, b, a);
    FN(tail) t;
    t.p = select(lower, a, b);
    t.s = select(lower, draw->x.high, draw->y.high);
    t.r = select(lower, draw->y.high, draw->x.high);
    t.qs = mul(q, t.s);
    t.lead = select(lower, at->second.gap, at->first.gap);
    t.ns = select(lower, at->first.z, at->second.z);
    t.nr = select(lower, at->second.z, at->first.z);
    t.over_n = K(1) / (a + b);
    t.q_share = mul(q, t.over_n);
    t.lesser_shape = min(a, b);
    return t;
}

/* log(s^p Gamma(p + q) / Gamma(q)), from terms that are all as small as p. */
SG_IMPL_FN real FN(beta_log_head)(const FN(tail) *t, real q, real rough_log_of_ns)
{
    FN(point) at = {t->p, t->ns, -t->lead, rough_log_of_ns};
    real growth = fma(q, FN(log1p_of_quotient)(t->p, q), -t->p);
    return fma(t->p, FN(log_of_point)(&at), growth + FN(lgamma_remainder_rise)(q, t->p));
}

SG_IMPL_FN real FN(beta_pathwise)(real x, real y, real log_x, real a, real b, mask live,
                                  bool coarse)
{
    return coarse ? sg_impl_shared_beta_logit_grad_wide(x, y, log_x, a, b, live)
                  : FN(shared_beta_logit_grad)(x, y, log_x, a, b, live);
}

SG_IMPL_SHARED_FN FN(graded) FN(proper_beta_cdf)(real held, real a, real b, sg_impl_request request)
{
    mask valid = FN(is_beta_draw)(held, request.variate) & FN(both_positive_finite)(a, b);
    a = FN(summable_shape)(a);
    b = FN(summable_shape)(b);
    FN(proportion) draw = FN(proportion_of)(held, request.variate);
    real x = draw.x.high;
    real y = draw.y.high;
    FN(beta_points) at = FN(beta_points_of)(&draw, a, b);
    real deviance = FN(departure_of)(&at.first).deviance + FN(departure_of)(&at.second).deviance;
    real log_density = -(deviance + FN(lbeta_remainder)(a, b));

    mask lower = FN(beta_lower_is_near)(x, y, a, b, at.second.gap);
    FN(tail) t = FN(beta_tail)(&draw, &at, lower);
    real q = select(lower, b, a);
    real log_head = K(0);
    if (any(t.p <= K(1)))
        log_head = FN(beta_log_head)(&t, q, select(lower, at.first.rough_log, at.second.rough_log));
    real log_decay = mul(q, select(lower, draw.log_y, draw.log_x));
    FN(tail_mass) near =
        FN(tail_mass_of)(&t, log_density, log_head, log_decay, FN(tail_tolerance)(request), valid);
    FN(answer) got = FN(answer_of)(near, lower, log_density, request.tail);

    FN(graded) f = FN(graded_zero)();
    f.value = got.value;
    if (SG_IMPL_WANTS_SLOPE(request, 0))
        f.slope[0] = FN(slope_in_draw)(&got, mul(x, y), t.p, q, request);
    if (SG_IMPL_WANTS_SLOPE(request, 1)) {
        real h = FN(beta_pathwise)(x, y, draw.log_x, a, b, valid, request.coarse);
        f.slope[1] = -FN(slope_times)(&got, h, draw.log_x, a);
    }
    if (SG_IMPL_WANTS_SLOPE(request, 2)) {
        real h = FN(beta_pathwise)(y, x, draw.log_y, b, a, valid, request.coarse);
        f.slope[2] = FN(slope_times)(&got, h, draw.log_y, b);
    }
    return FN(graded_if)(valid, f);
}

SG_IMPL_SHARED_FN FN(graded)
    FN(limiting_beta_cdf)(real held, real a, real b, sg_impl_request request)
{
    FN(graded) f = FN(proper_beta_cdf)(held, FN(stand_in_shape)(a, b, held),
                                       FN(stand_in_shape)(b, a, held), request);
    FN(proportion) draw = FN(proportion_of)(held, request.variate);
    FN(point_mass) lower = {true, a == K(0), b == K(INFINITY), draw.log_x == K(-INFINITY),
                            draw.log_y};
    FN(point_mass) upper = {false, b == K(0), a == K(INFINITY), draw.log_y == K(-INFINITY),
                            draw.log_x};
    f = FN(at_point_mass)(FN(at_point_mass)(f, lower, request), upper, request);
    mask ambiguous = (a == b) & invert(FN(is_positive_finite)(a));
    mask valid = FN(is_beta_draw)(held, request.variate) & (a >= K(0)) & (b >= K(0));
    return FN(graded_if)(valid & invert(ambiguous), f);
}

SG_IMPL_FN FN(graded) FN(beta_cdf)(real held, real a, real b, sg_impl_request request)
{
    return any(invert(FN(both_positive_finite)(a, b))) ? FN(limiting_beta_cdf)(held, a, b, request)
                                                       : FN(proper_beta_cdf)(held, a, b, request);
}
