/* The Dirichlet-multinomial log mass, along rows of categories. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_COUNTS_MULTINOMIAL_H)
#define SG_IMPL_COUNTS_MULTINOMIAL_H
#include "category.h"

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
    real fractions; /* 0 if every count is whole */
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
                       {FN(row_shape)(alpha), {select(valid, K(0), K(NAN)), K(0)}},
                       abs(k - FN(lane_rint)(k))};
    return row;
}

SG_IMPL_FN FN(tallies)
    FN(dirichlet_multinomial_log_prob_merge)(FN(tallies) earlier, FN(tallies) later)
{
    FN(tallies) row = {FN(tally_sum)(earlier.counts, later.counts),
                       FN(tally_sum)(earlier.shapes, later.shapes),
                       earlier.fractions + later.fractions};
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

/* A term cannot see the row's sum, against which its error counts. But whole counts in several
 * categories have a chance of at most 1/2, and the total's term is then below 2^8 times the sum. */
SG_IMPL_FN FN(graded)
    FN(category_textbook)(const FN(category) *own, FN(tallies) row, sg_impl_request request)
{
    bool wants_slope = SG_IMPL_WANTS_SLOPE(request, 1);
    FN(count_estimate) e = FN(category_estimate)(own, wants_slope ? FN(total_drift)(own) : K(0),
                                                 SG_IMPL_WANTS_VALUE(request), wants_slope);
    mask is_uncertain = (row.fractions == K(0)) & (row.counts.rest.high > K(0));
    FN(graded) f = FN(graded_zero)();
    f.value = FN(vouched_at_scale)(FN(rough_if)(is_uncertain, e.value),
                                   mul(abs(e.value.value), K(0x1p-8)));
    f.slope[0] = K(NAN);
    f.slope[1] = FN(vouched)(e.in_r);
    return f;
}

SG_IMPL_FN FN(dirichlet_multinomial_log_prob_terms)
    FN(dirichlet_multinomial_log_prob_component)(real k, real alpha, FN(tallies) row,
                                                 sg_impl_request request, real *slopes)
{
    FN(category) own = FN(category_in_row)(k, alpha, row);
    FN(graded) f = request.coarse ? FN(category_textbook)(&own, row, request)
                                  : FN(category_term)(&own, request);
    if (request.coarse && FN(needs_care)(&f, 2, request))
        f = FN(settled_by)(FN(category_term)(&own, request), f, 2);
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
