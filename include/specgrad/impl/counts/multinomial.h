/* The Dirichlet-multinomial log mass, and the beta-binomial's, which has two categories. Category i
 * has the count k_i and the shape a_i, whose sums are N and A. The mass is a product of negative
 * binomials with p = N / (A + N), over that of the total, whose deviances vanish:
 *
 *   sum of [C(a_i, k_i) - D(a_i, n_i q) - D(k_i, n_i p)] - C(A, N),    n_i = a_i + k_i. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_COUNTS_MULTINOMIAL_H)
#define SG_IMPL_COUNTS_MULTINOMIAL_H
#include "../dirichlet/totals.h"
#include "../math/all.h"
#include "../math/fine.h"
#include "../math/graded.h"
#include "../special/deviance.h"
#include "double_difference.h"
#include "terms.h"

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

typedef struct {
    FN(category) first, second;
    mask valid, inside;
} FN(two_categories);

SG_IMPL_FN FN(two_categories) FN(two_categories_of)(real k, real total_count, real a, real b)
{
    mask inside = (k >= K(0)) & (k <= total_count);
    FN(pair) successes = {FN(row_count)(select(inside, k, K(0))), K(0)};
    FN(pair) failures = FN(exact_sum)(FN(row_count)(total_count), -successes.high);
    FN(pair) first = {FN(row_shape)(a), K(0)}, second = {FN(row_shape)(b), K(0)};
    FN(two_categories) both = {{successes, failures, first, second},
                               {failures, successes, second, first},
                               invert(FN(is_nan)(k)) & FN(is_count)(total_count) &
                                   FN(both_positive_finite)(a, b),
                               inside};
    return both;
}

/* At a fixed total, with j = N - k, the slope in k is psi(a + k) - psi(k + 1) - psi(b + j) +
 * psi(j + 1). */
SG_IMPL_FN FN(corners) FN(corners_of_exchange)(const FN(category) *own)
{
    FN(corners) c = FN(corners_of_count)(own);
    c.y = own->other_counts.high + K(1);
    c.y_end = own->other_counts.high + own->other_shapes.high;
    c.v = FN(pair_plus)(own->other_counts, -own->count.high);
    c.w = FN(exact_sum)(own->other_shapes.high, -own->shape.high);
    return c;
}

SG_IMPL_SHARED_FN FN(graded)
    FN(beta_binomial_log_prob)(real k, real total_count, real a, real b, sg_impl_request request)
{
    FN(two_categories) both = FN(two_categories_of)(k, total_count, a, b);

    /* The total moves the second category's count. */
    sg_impl_request of_first = request, of_second = request;
    of_first.wanted = (request.wanted & 1U) | (SG_IMPL_WANTS_SLOPE(request, 2) ? 4U : 0U);
    of_second.wanted = (request.wanted & 1U) | (SG_IMPL_WANTS_SLOPE(request, 1) ? 2U : 0U) |
                       (SG_IMPL_WANTS_SLOPE(request, 3) ? 4U : 0U);
    FN(graded) first = FN(category_term)(&both.first, of_first);
    FN(graded) second = FN(category_term)(&both.second, of_second);

    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request)) {
        mask is_shared = min(both.first.count.high, both.second.count.high) > K(0);
        f.value = (first.value + second.value) -
                  FN(total_term)(both.first.shape.high + both.second.shape.high,
                                 FN(total_count_of)(&both.first), is_shared);
    }
    if (SG_IMPL_WANTS_SLOPE(request, 0)) {
        FN(corners) c = FN(corners_of_exchange)(&both.first);
        f.slope[0] = FN(digamma_double_difference)(&c);
    }
    f.slope[1] = second.slope[0];
    f.slope[2] = first.slope[1];
    f.slope[3] = second.slope[1];
    return FN(graded_if)(both.valid, FN(mass_in_support)(both.inside, f));
}

/* A sum with its largest term kept apart, so that taking out any one term cancels nothing. */
typedef struct {
    real largest;
    FN(pair) rest;
} FN(tally);

SG_IMPL_FN FN(tally) FN(tally_sum)(FN(tally) a, FN(tally) b)
{
    FN(pair) lesser = {min(a.largest, b.largest), K(0)};
    FN(tally) sum = {max(a.largest, b.largest), FN(pair_sum)(FN(pair_sum)(a.rest, b.rest), lesser)};
    return sum;
}

SG_IMPL_FN FN(pair) FN(tally_without)(FN(tally) all, real own)
{
    return FN(pair_add)(all.rest, FN(exact_sum)(all.largest, -own));
}

/* A bad value makes the rest of the shapes NaN. A count outside the support makes the largest count
 * infinite. */
typedef struct {
    FN(tally) counts, shapes;
} FN(dirichlet_multinomial_log_prob_summary);
typedef FN(dirichlet_multinomial_log_prob_summary) FN(tallies);

typedef struct {
    real mass;
} FN(dirichlet_multinomial_log_prob_terms);

SG_IMPL_FN FN(tallies)
    FN(dirichlet_multinomial_log_prob_summarise)(real k, real alpha,
                                                 SG_IMPL_UNUSED sg_impl_request request)
{
    mask valid = invert(FN(is_nan)(k)) & FN(is_positive_finite)(alpha);
    FN(tallies) row = {{select(FN(is_count)(k), FN(row_count)(k), K(INFINITY)), {K(0), K(0)}},
                       {FN(row_shape)(alpha), {select(valid, K(0), K(NAN)), K(0)}}};
    return row;
}

SG_IMPL_FN FN(tallies)
    FN(dirichlet_multinomial_log_prob_merge)(FN(tallies) earlier, FN(tallies) later)
{
    FN(tallies) row = {FN(tally_sum)(earlier.counts, later.counts),
                       FN(tally_sum)(earlier.shapes, later.shapes)};
    return row;
}

SG_IMPL_FN FN(category) FN(category_in_row)(real k, real alpha, FN(tallies) row)
{
    real count = FN(row_count)(k), shape = FN(row_shape)(alpha);
    FN(category) own = {{count, K(0)},
                        FN(tally_without)(row.counts, count),
                        {shape, K(0)},
                        FN(tally_without)(row.shapes, shape)};
    return own;
}

SG_IMPL_FN real FN(result_of_row)(FN(tallies) row, real inside, real outside)
{
    return FN(unless_bad_row)(row.shapes.rest,
                              select(row.counts.largest < K(INFINITY), inside, outside));
}

SG_IMPL_FN FN(dirichlet_multinomial_log_prob_terms)
    FN(dirichlet_multinomial_log_prob_component)(real k, real alpha, FN(tallies) row,
                                                 sg_impl_request request, real *slopes)
{
    FN(category) own = FN(category_in_row)(k, alpha, row);
    FN(graded) f = FN(category_term)(&own, request);
    slopes[0] = FN(result_of_row)(row, f.slope[0], K(0));
    slopes[1] = FN(result_of_row)(row, f.slope[1], K(0));
    FN(dirichlet_multinomial_log_prob_terms) terms = {f.value};
    return terms;
}

SG_IMPL_FN
real FN(dirichlet_multinomial_log_prob_value)(FN(tallies) row,
                                              FN(dirichlet_multinomial_log_prob_terms) sums)
{
    real of_total =
        FN(total_term)(FN(tally_without)(row.shapes, K(0)).high,
                       FN(tally_without)(row.counts, K(0)).high, row.counts.rest.high > K(0));
    return FN(result_of_row)(row, sums.mass - of_total, K(-INFINITY));
}
#endif
