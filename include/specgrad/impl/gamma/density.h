/* The logarithm of Gamma's density. `order` is 1 for the density of x and 0 for that of its log,
 * so that x enters to the power a - order. */
#if SG_IMPL_FORMAT_BITS == SG_IMPL_RESULT_BITS && !defined(SG_IMPL_GAMMA_DENSITY_H)
#define SG_IMPL_GAMMA_DENSITY_H
#include "../math/all.h"
#include "../math/graded.h"
#include "../special/deviance.h"
#include "../special/polygamma.h"
#include "../special/remainders.h"

SG_IMPL_FN mask FN(is_gamma_draw)(real held, sg_variate variate)
{
    return variate == SG_X ? held >= K(0) : invert(FN(is_nan)(held));
}

SG_IMPL_FN real FN(log_of_draw)(real held, sg_variate variate)
{
    return variate == SG_X ? FN(shared_log)(held) : held;
}

/* rate x. From a logarithm, the product may be in range though x is not. */
SG_IMPL_FN FN(pair) FN(draw_times)(real held, sg_variate variate, real rate)
{
    if (variate == SG_X)
        return FN(exact_product)(abs(held), rate);
    FN(scaled) factor = FN(split)(rate);
    return FN(pair_product)(FN(exponential_pair)(held, factor.exponent),
                            FN(pair_of)(factor.fraction, K(0)));
}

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
        real peak = fma(order, max(K(-SG_IMPL_LARGEST), log_z), FN(lgamma_remainder)(at->a));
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
    if (SG_IMPL_WANTS_SLOPE(request, 0))
        f.slope[0] = FN(pair_difference)(FN(exact_sum)(a, -order), z);
    if (SG_IMPL_WANTS_SLOPE(request, 0) && plain) {
        /* (a - 1) / x - rate, unless the quotient alone overflows. */
        FN(pair) pull = FN(slope_of_times_log)(a, order, FN(pair_of)(abs(x), K(0)));
        real slope = FN(pair_difference)(pull, FN(pair_of)(rate, K(0)));
        if (any(slope == K(INFINITY)))
            slope = select(slope == K(INFINITY), f.slope[0] / abs(x), slope);
        f.slope[0] = select(x == K(INFINITY), -rate, slope);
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
            f.slope[2] =
                select(at.z == K(INFINITY), min(K(SG_IMPL_LARGEST), a / rate) - draw, f.slope[2]);
        }
    }
    return FN(graded_if)(FN(is_gamma_draw)(x, request.variate) & FN(both_positive_finite)(a, rate),
                         f);
}
#endif
