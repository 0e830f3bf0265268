/* Differences of differences, f(x + u) - f(x) - f(y + t) + f(y), where y = x + v and t = u + w. The
 * Dirichlet-multinomial's derivatives are those of digamma and trigamma.
 *
 * The parts of these that fall slowest, log x and 1 / x, are combined on paper. What remains is
 * differenced first along the shorter of u and v, which leaves the smaller terms. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_COUNTS_DOUBLE_DIFFERENCE_H)
#define SG_IMPL_COUNTS_DOUBLE_DIFFERENCE_H
#include "../math/all.h"
#include "../special/bregman.h"
#include "../special/deviance.h"
#include "../special/ranges.h"

/* The four arguments, which are positive, and the steps, which may have either sign. */
typedef struct {
    FN(pair) x;
    real x_end, y, y_end;
    FN(pair) u, v, w;
} FN(corners);

/* The double difference is the rise along `near` less that along `far`. */
typedef struct {
    FN(segment) near, far;
} FN(sides);

SG_IMPL_FN FN(sides) FN(shorter_sides)(const FN(corners) *c)
{
    mask along_u = abs(c->u.high) <= abs(c->v.high);
    FN(pair) step = FN(pair_select)(along_u, c->u, c->v);
    FN(sides) both = {
        {c->x.high, select(along_u, c->x_end, c->y), step.high},
        {select(along_u, c->y, c->x_end), c->y_end, FN(pair_value)(FN(pair_sum)(step, c->w))}};
    return both;
}

/* The point of shape a at z = factor * numerator / denominator. */
SG_IMPL_FN FN(point)
    FN(point_at_share)(real a, real gap, real factor, real numerator, real denominator)
{
    FN(point) at = {a, mul(factor, numerator / denominator), gap, K(0)};
    mask extreme = invert(FN(is_trusted)(at.z)) & (a > K(0));
    if (any(extreme))
        at.rough_log =
            FN(shared_log)(factor) + (FN(shared_log)(numerator) - FN(shared_log)(denominator));
    return at;
}

/* The point of shape x at (x + u) y / (y + t), whose gap is (u v - x w) / (y + t). Its log ratio is
 * the double difference of the logarithm. */
SG_IMPL_SHARED_FN FN(point) FN(cross_ratio_point)(const FN(corners) *c)
{
    /* A power of two near 1 / (y + t) keeps the products in range. */
    real unit = from_word(to_word(K(0x1p1023)) - (to_word(c->y_end) & to_word(K(INFINITY))));
    real excess = FN(pair_difference)(FN(pair_product)(c->u, FN(pair_times_power)(c->v, unit)),
                                      FN(pair_product)(c->x, FN(pair_times_power)(c->w, unit)));
    return FN(point_at_share)(c->x.high, excess / mul(c->y_end, unit), c->x_end, c->y, c->y_end);
}

/* Of H', which is digamma less the logarithm. */
SG_IMPL_FN real FN(remainder_double_difference)(const FN(corners) *c)
{
    FN(sides) along = FN(shorter_sides)(c);
    return FN(bregman_slope)(along.near) - FN(bregman_slope)(along.far);
}

SG_IMPL_SHARED_FN real FN(digamma_double_difference)(const FN(corners) *c)
{
    FN(point) at = FN(cross_ratio_point)(c);
    return FN(departure_of)(&at).log_ratio + FN(remainder_double_difference)(c);
}
#endif
