/* The divergence of divergence.h along rows, and the entropy, which is that of the uniform
 * distribution less the divergence from it:
 *
 *   H(alpha) = -lgamma K - KL(alpha || 1, ..., 1),  for rows of K. */
#if SG_IMPL_FORMAT_BITS == SG_IMPL_RESULT_BITS && !defined(SG_IMPL_DIRICHLET_DIVERGENCE_ROWS_H)
#define SG_IMPL_DIRICHLET_DIVERGENCE_ROWS_H
#include "../special/polygamma.h"
#include "../special/ranges.h"
#include "divergence.h"
#include "totals.h"

/* The component with the greatest p is kept apart. Its slopes need the others' sums to more digits
 * than it would leave them in a pair. */
typedef struct {
    real top_p, top_q;
    FN(shape_sums) others;
} FN(dirichlet_kl_summary);

typedef struct {
    real term, counts_sum; /* as in kl_part */
} FN(dirichlet_kl_terms);

SG_IMPL_FN FN(shape_sums) FN(add_shape_sums)(FN(shape_sums) a, FN(shape_sums) b)
{
    FN(shape_sums) sums = {FN(pair_sum)(a.p, b.p), FN(pair_sum)(a.q, b.q),
                           FN(pair_sum)(a.step, b.step)};
    return sums;
}

SG_IMPL_FN FN(shape_sums) FN(sums_of_row)(FN(dirichlet_kl_summary) row)
{
    return FN(add_shape_sums)(row.others, FN(shape_sums_of)(row.top_p, row.top_q));
}

SG_IMPL_FN FN(dirichlet_kl_summary)
    FN(dirichlet_kl_summarise)(real p, real q, SG_IMPL_UNUSED sg_impl_request request)
{
    FN(pair) zero = {K(0), K(0)};
    FN(pair) unless_bad = {select(FN(both_positive_finite)(p, q), K(0), K(NAN)), K(0)};
    FN(dirichlet_kl_summary) row = {FN(row_shape)(p), FN(row_shape)(q), {unless_bad, zero, zero}};
    return row;
}

SG_IMPL_FN FN(dirichlet_kl_summary)
    FN(dirichlet_kl_merge)(FN(dirichlet_kl_summary) earlier, FN(dirichlet_kl_summary) later)
{
    mask overtaken = later.top_p > earlier.top_p;
    FN(shape_sums) lesser = FN(shape_sums_of)(select(overtaken, earlier.top_p, later.top_p),
                                              select(overtaken, earlier.top_q, later.top_q));
    FN(dirichlet_kl_summary) row = {
        select(overtaken, later.top_p, earlier.top_p),
        select(overtaken, later.top_q, earlier.top_q),
        FN(add_shape_sums)(FN(add_shape_sums)(earlier.others, lesser), later.others)};
    return row;
}

/* One of the sums over all components but one. */
SG_IMPL_FN FN(pair) FN(sum_beside)(mask is_top, FN(pair) others, FN(pair) all, FN(pair) own)
{
    return FN(pair_select)(is_top, FN(pair_normalised)(others), FN(total_without)(all, own));
}

SG_IMPL_FN FN(dirichlet_kl_terms)
    FN(dirichlet_kl_component)(real p, real q, FN(dirichlet_kl_summary) row,
                               sg_impl_request request, real *slopes)
{
    FN(shape_sums) own = FN(shape_sums_of)(FN(row_shape)(p), FN(row_shape)(q));
    FN(shape_sums) all = FN(sums_of_row)(row);
    mask is_top = (own.p.high == row.top_p) & (own.q.high == row.top_q);
    FN(shape_sums) rest = {FN(sum_beside)(is_top, row.others.p, all.p, own.p),
                           FN(sum_beside)(is_top, row.others.q, all.q, own.q),
                           FN(sum_beside)(is_top, row.others.step, all.step, own.step)};
    FN(kl_part) part = FN(kl_part_of)(own.p.high, own.q.high, &rest, request);
    slopes[0] = FN(unless_bad_row)(all.p, part.d_dp);
    slopes[1] = FN(unless_bad_row)(all.p, part.d_dq);
    FN(dirichlet_kl_terms) terms = {part.term, part.counts_sum};
    return terms;
}

SG_IMPL_FN real FN(dirichlet_kl_value)(FN(dirichlet_kl_summary) row, FN(dirichlet_kl_terms) sums)
{
    FN(shape_sums) all = FN(sums_of_row)(row);
    FN(segment) sum =
        FN(segment_of)(FN(pair_value)(all.p), FN(pair_value)(all.q), FN(pair_value)(all.step));
    return FN(unless_bad_row)(all.p, FN(kl_of_parts)(sums.term, sums.counts_sum, sum));
}

typedef FN(dirichlet_kl_summary) FN(dirichlet_entropy_summary);
typedef FN(dirichlet_kl_terms) FN(dirichlet_entropy_terms);

SG_IMPL_FN FN(dirichlet_kl_summary)
    FN(dirichlet_entropy_summarise)(real alpha, sg_impl_request request)
{
    return FN(dirichlet_kl_summarise)(alpha, K(1), request);
}

SG_IMPL_FN FN(dirichlet_kl_summary)
    FN(dirichlet_entropy_merge)(FN(dirichlet_kl_summary) earlier, FN(dirichlet_kl_summary) later)
{
    return FN(dirichlet_kl_merge)(earlier, later);
}

SG_IMPL_FN FN(dirichlet_kl_terms)
    FN(dirichlet_entropy_component)(real alpha, FN(dirichlet_kl_summary) row,
                                    sg_impl_request request, real *slopes)
{
    real of_divergence[2];
    FN(dirichlet_kl_terms) terms =
        FN(dirichlet_kl_component)(alpha, K(1), row, request, of_divergence);
    slopes[0] = K(0) - of_divergence[0];
    return terms;
}

SG_IMPL_FN real FN(dirichlet_entropy_value)(FN(dirichlet_kl_summary) row,
                                            FN(dirichlet_kl_terms) sums)
{
    real length = row.top_q + row.others.q.high; /* every q is 1 */
    return (K(0) - FN(shared_lgamma)(length)) - FN(dirichlet_kl_value)(row, sums);
}
#endif
