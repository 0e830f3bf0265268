/* The beta-binomial log mass, which is that of two categories. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_COUNTS_BETA_BINOMIAL_H)
#define SG_IMPL_COUNTS_BETA_BINOMIAL_H
#include "category.h"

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
    FN(careful_beta_binomial)(real k, real total_count, real a, real b, sg_impl_request request)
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

SG_IMPL_SHARED_FN FN(graded)
    FN(beta_binomial_log_prob)(real k, real total_count, real a, real b, sg_impl_request request)
{
    if (!request.coarse)
        return FN(careful_beta_binomial)(k, total_count, a, b, request);
    FN(two_categories) both = FN(two_categories_of)(k, total_count, a, b);
    bool wants_value = SG_IMPL_WANTS_VALUE(request);
    bool wants_a = SG_IMPL_WANTS_SLOPE(request, 2), wants_b = SG_IMPL_WANTS_SLOPE(request, 3);
    real drift = wants_a || wants_b ? FN(total_drift)(&both.first) : K(0);
    FN(count_estimate) first = FN(category_estimate)(&both.first, drift, wants_value, wants_a);
    FN(count_estimate) second = FN(category_estimate)(&both.second, drift, wants_value, wants_b);

    FN(graded) f = FN(graded_zero)();
    if (wants_value) {
        real of_total = FN(coefficient_remainder)(both.first.shape.high + both.second.shape.high,
                                                  FN(total_count_of)(&both.first));
        f.value = FN(vouched)(
            FN(rough_difference)(FN(rough_sum)(first.value, second.value), FN(rough_of)(of_total)));
    }
    f.slope[0] = f.slope[1] = K(NAN);
    f.slope[2] = FN(vouched)(first.in_r);
    f.slope[3] = FN(vouched)(second.in_r);
    f = FN(graded_if)(both.valid & both.inside, f);
    return FN(needs_care)(&f, 4, request)
               ? FN(settled_by)(FN(careful_beta_binomial)(k, total_count, a, b, request), f, 4)
               : f;
}
#endif
