/* The terms of the Dirichlet-multinomial log mass, and of the beta-binomial's. Category i has the
 * count k_i and the shape a_i, whose sums are N and A. The mass is a product of negative binomials
 * with p = N / (A + N), over that of the total, whose deviances vanish:
 *
 *   sum of [C(a_i, k_i) - D(a_i, n_i q) - D(k_i, n_i p)] - C(A, N),    n_i = a_i + k_i. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_COUNTS_CATEGORY_H)
#define SG_IMPL_COUNTS_CATEGORY_H
#include "../dirichlet/totals.h"
#include "../math/all.h"
#include "../math/fine.h"
#include "../math/graded.h"
#include "../special/deviance.h"
#include "double_difference.h"
#include "terms.h"
#include "textbook.h"

/* One category against the rest. */
typedef struct {
    FN(pair) count, other_counts;
    FN(pair) shape, other_shapes;
} FN(category);

SG_IMPL_FN real FN(total_count_of)(const FN(category) *own)
{
    return own->count.high + own->other_counts.high;
}

/* The slope in a is psi(a + k) - psi(a) - psi(A + N) + psi(A). */
SG_IMPL_FN FN(corners) FN(corners_of_shape)(const FN(category) *own)
{
    real shapes = own->shape.high + own->other_shapes.high;
    FN(corners) c = {own->shape,       own->shape.high + own->count.high,
                     shapes,           shapes + FN(total_count_of)(own),
                     own->count,       own->other_shapes,
                     own->other_counts};
    return c;
}

/* That in k is psi(a + k) - psi(k + 1) - psi(A + N) + psi(N + 1). */
SG_IMPL_FN FN(corners) FN(corners_of_count)(const FN(category) *own)
{
    FN(corners) c = FN(corners_of_shape)(own);
    c.x = FN(pair_plus)(own->count, K(1));
    c.y = FN(total_count_of)(own) + K(1);
    c.u = FN(exact_sum)(own->shape.high, K(-1));
    c.v = own->other_counts;
    c.w = own->other_shapes;
    return c;
}

/* C(a, k) - C(A, N) for k = N: F cancels on paper, and leaves a double difference of H. */
SG_IMPL_FN real FN(sole_coefficients)(const FN(corners) *c)
{
    FN(sides) along = FN(shorter_sides)(c);
    return FN(lgamma_remainder_rise)(along.near.from, along.near.step) -
           FN(lgamma_remainder_rise)(along.far.from, along.far.step);
}

/* A category's term, and its slopes in k and in a. One that has the whole count may be nearly
 * certain, so its term includes the total's. */
SG_IMPL_SHARED_FN FN(graded) FN(category_term)(const FN(category) *own, sg_impl_request request)
{
    FN(corners) c = FN(corners_of_shape)(own);
    FN(point) failures = FN(cross_ratio_point)(&c);
    FN(departure) from_mean = FN(departure_of)(&failures);

    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request)) {
        real k = own->count.high;
        mask sole = (own->other_counts.high == K(0)) & (k > K(0));
        real coefficients = FN(coefficient_remainder)(c.x.high, select(sole, K(0), k));
        if (any(sole))
            coefficients = select(sole, FN(sole_coefficients)(&c), coefficients);
        FN(point) successes =
            FN(point_at_share)(k, -failures.gap, c.x_end, FN(total_count_of)(own), c.y_end);
        f.value = coefficients - (from_mean.deviance + FN(count_deviance)(successes));
    }
    if (SG_IMPL_WANTS_SLOPE(request, 0)) {
        FN(corners) of_count = FN(corners_of_count)(own);
        f.slope[0] = FN(digamma_double_difference)(&of_count);
    }
    if (SG_IMPL_WANTS_SLOPE(request, 1))
        f.slope[1] = from_mean.log_ratio + FN(remainder_double_difference)(&c);
    return f;
}

/* For f32 results, a category's term is first tried as the negative binomial's log mass that it is.
 * That gives no slope in k. The odds are sums, and so are rounded. */
SG_IMPL_FN FN(count_estimate)
    FN(category_estimate)(const FN(category) *own, real drift, bool wants_value, bool wants_slope)
{
    sg_impl_request request = {(wants_value ? 1U : 0U) | (wants_slope ? 4U : 0U), SG_CDF, SG_X,
                               true};
    FN(odds) odds = {FN(total_count_of)(own), own->shape.high + own->other_shapes.high, K(1)};
    return FN(negative_binomial_estimate)(own->count.high, own->shape.high, odds, drift, request);
}

/* What the total's term adds to the slope in any shape. */
SG_IMPL_FN real FN(total_drift)(const FN(category) *own)
{
    return -FN(digamma_remainder_rise)(own->shape.high + own->other_shapes.high,
                                       FN(total_count_of)(own));
}

/* C(A, N), unless a category has taken it. */
SG_IMPL_FN real FN(total_term)(real shapes, real counts, mask is_shared)
{
    return FN(coefficient_remainder)(shapes, select(is_shared, counts, K(0)));
}

/* A count whose sum with a row of others is finite. */
SG_IMPL_FN real FN(row_count)(real k)
{
    return min(K(SG_IMPL_GREATEST_SHAPE), FN(held_count)(k));
}
#endif
