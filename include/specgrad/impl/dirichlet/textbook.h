/* The Dirichlet's log density, entropy and divergence as the textbooks have them. An output is NaN
 * where it cannot be trusted as an f32 result.
 *
 * A value needs only plain sums over its row. A slope needs totals, which come from the careful
 * formula's summary, so that formula can stand in for any one component. `constant` is the part of
 * either that depends on a component's last input alone. */
#if SG_IMPL_FORMAT_BITS == SG_IMPL_RESULT_BITS && !defined(SG_IMPL_DIRICHLET_TEXTBOOK_H)
#define SG_IMPL_DIRICHLET_TEXTBOOK_H
#include "../special/textbook.h"
#include "density.h"
#include "divergence_rows.h"

/* The careful summaries hold extreme shapes to a range, which a moderate sum does not notice. */
SG_IMPL_FN real FN(textbook_total)(FN(pair) sum_of_shapes)
{
    real n = sum_of_shapes.high + sum_of_shapes.low;
    return select((n > K(0x1p-24)) & (n < K(0x1p44)), n, K(NAN));
}

SG_IMPL_FN FN(rough) FN(rough_if)(mask valid, FN(rough) sum)
{
    return FN(rough_with_size)(sum.value, select(valid, sum.size, K(NAN)));
}

/* lgamma n + the sum of (alpha - 1) log x - lgamma alpha */

typedef struct {
    FN(rough) terms;
    real n;
} FN(dirichlet_log_prob_sums);

typedef struct {
    FN(rough) digamma; /* of n */
} FN(dirichlet_log_prob_totals);

SG_IMPL_FN real FN(dirichlet_log_prob_constant)(real alpha, sg_impl_request request)
{
    if (SG_IMPL_WANTS_VALUE(request))
        return FN(lgamma_of_positive)(alpha);
    return SG_IMPL_WANTS_SLOPE(request, 1) ? FN(digamma_of_positive)(alpha) : K(0);
}

SG_IMPL_FN mask FN(is_textbook_component)(real held, real alpha, mask is_log)
{
    return FN(is_textbook_draw)(held, is_log, 2) & (held <= select(is_log, K(0), K(1))) &
           FN(is_positive_finite)(alpha);
}

SG_IMPL_FN FN(dirichlet_log_prob_sums)
    FN(dirichlet_log_prob_textbook_terms)(real held, real alpha, mask is_log, real constant,
                                          sg_impl_request request)
{
    FN(rough) term =
        FN(rough_fma)(FN(textbook_power)(alpha, request),
                      FN(rough_of)(FN(textbook_log)(held, is_log)), FN(rough_of)(-constant));
    FN(dirichlet_log_prob_sums) row = {
        FN(rough_if)(FN(is_textbook_component)(held, alpha, is_log), term), alpha};
    return row;
}

SG_IMPL_FN real FN(dirichlet_log_prob_textbook_value)(FN(dirichlet_log_prob_sums) row)
{
    return FN(vouched)(FN(rough_sum)(row.terms, FN(rough_lgamma_of_sum)(row.n)), K(1));
}

SG_IMPL_FN FN(dirichlet_log_prob_totals)
    FN(dirichlet_log_prob_totals_of)(FN(dirichlet_log_prob_summary) row,
                                     SG_IMPL_UNUSED sg_impl_request request)
{
    real n = FN(textbook_total)(row.alpha);
    FN(dirichlet_log_prob_totals) totals = {FN(rough_if)(n > K(0), FN(rough_digamma_of_sum)(n))};
    return totals;
}

SG_IMPL_FN void FN(dirichlet_log_prob_textbook_slopes)(real held, real alpha, mask is_log,
                                                       real constant,
                                                       FN(dirichlet_log_prob_totals) row,
                                                       sg_impl_request request, real *slopes)
{
    mask valid = FN(is_textbook_component)(held, alpha, is_log) & (row.digamma.size > K(0));
    real d_dx = FN(textbook_power)(alpha, request);
    if (SG_IMPL_WANTS_SLOPE(request, 0) && any(invert(is_log)))
        d_dx = mul(d_dx, K(1) / select(is_log, K(1), held));
    slopes[0] = select(valid, d_dx, K(NAN));
    slopes[1] = K(0);
    if (SG_IMPL_WANTS_SLOPE(request, 1)) {
        FN(rough) score =
            FN(rough_sum)(FN(rough_gap)(FN(textbook_log)(held, is_log), constant), row.digamma);
        slopes[1] = FN(vouched)(FN(rough_if)(valid, score), K(0));
    }
}

/* lgamma n - lgamma m - (n - m) psi(n) + the sum of lgamma q - lgamma p + (p - q) psi(p), where n
 * is the sum of p, and m that of q. */

typedef struct {
    FN(rough) terms;
    real n, m;
} FN(dirichlet_kl_sums);

typedef struct {
    real pull;       /* (m - n) psi'(n) */
    FN(rough) shift; /* psi(n) - psi(m) */
} FN(dirichlet_kl_totals);

SG_IMPL_FN real FN(dirichlet_kl_constant)(real q, sg_impl_request request)
{
    return FN(dirichlet_log_prob_constant)(q, request);
}

SG_IMPL_FN FN(dirichlet_kl_sums)
    FN(dirichlet_kl_textbook_terms)(real p, real q, real constant,
                                    SG_IMPL_UNUSED sg_impl_request request)
{
    FN(rough) term = FN(rough_fma)(p - q, FN(rough_digamma)(p),
                                   FN(rough_gap)(constant, FN(lgamma_of_positive)(p)));
    FN(dirichlet_kl_sums) row = {FN(rough_if)(FN(both_positive_finite)(p, q), term), p, q};
    return row;
}

/* KL + lgamma m */
SG_IMPL_FN FN(rough) FN(rough_kl_of_row)(FN(dirichlet_kl_sums) row)
{
    FN(rough) psi = FN(rough_digamma_of_sum)(row.n);
    FN(rough) product = {mul(row.m - row.n, psi.value), mul(max(row.m, row.n), psi.size)};
    return FN(rough_sum)(FN(rough_sum)(row.terms, product), FN(rough_lgamma_of_sum)(row.n));
}

SG_IMPL_FN real FN(dirichlet_kl_textbook_value)(FN(dirichlet_kl_sums) row)
{
    return FN(vouched)(
        FN(rough_difference)(FN(rough_kl_of_row)(row), FN(rough_lgamma_of_sum)(row.m)), K(0));
}

SG_IMPL_FN FN(dirichlet_kl_totals)
    FN(dirichlet_kl_totals_of)(FN(dirichlet_kl_summary) row, sg_impl_request request)
{
    FN(shape_sums) all = FN(sums_of_row)(row);
    real n = FN(textbook_total)(all.p), m = FN(textbook_total)(all.q);
    mask valid = n + m > K(0);
    FN(dirichlet_kl_totals) totals = {K(0), {K(0), K(0)}};
    if (SG_IMPL_WANTS_SLOPE(request, 0))
        totals.pull =
            select(valid, mul(FN(pair_value)(all.step), FN(trigamma_of_positive)(n)), K(NAN));
    if (SG_IMPL_WANTS_SLOPE(request, 1))
        totals.shift = FN(rough_if)(
            valid, FN(rough_difference)(FN(rough_digamma_of_sum)(n), FN(rough_digamma_of_sum)(m)));
    return totals;
}

SG_IMPL_FN void FN(dirichlet_kl_textbook_slopes)(real p, real q, real constant,
                                                 FN(dirichlet_kl_totals) row,
                                                 sg_impl_request request, real *slopes)
{
    slopes[0] = slopes[1] = K(0);
    if (SG_IMPL_WANTS_SLOPE(request, 0))
        slopes[0] =
            FN(vouched)(FN(rough_gap)(row.pull, mul(q - p, FN(trigamma_of_positive)(p))), K(0));
    if (SG_IMPL_WANTS_SLOPE(request, 1))
        slopes[1] = FN(vouched)(
            FN(rough_sum)(FN(rough_gap)(constant, FN(digamma_of_positive)(p)), row.shift), K(0));
}

/* -lgamma K - KL(alpha || 1, ..., 1), for rows of K */

typedef FN(dirichlet_kl_sums) FN(dirichlet_entropy_sums);
typedef FN(dirichlet_kl_totals) FN(dirichlet_entropy_totals);

SG_IMPL_FN real FN(dirichlet_entropy_constant)(SG_IMPL_UNUSED real alpha,
                                               SG_IMPL_UNUSED sg_impl_request request)
{
    return K(0);
}

SG_IMPL_FN FN(dirichlet_kl_sums)
    FN(dirichlet_entropy_textbook_terms)(real alpha, real zero, sg_impl_request request)
{
    return FN(dirichlet_kl_textbook_terms)(alpha, K(1), zero, request);
}

SG_IMPL_FN real FN(dirichlet_entropy_textbook_value)(FN(dirichlet_kl_sums) row)
{
    return K(0) - FN(vouched)(FN(rough_kl_of_row)(row), K(0));
}

SG_IMPL_FN FN(dirichlet_kl_totals)
    FN(dirichlet_entropy_totals_of)(FN(dirichlet_kl_summary) row, sg_impl_request request)
{
    request.wanted &= 3U;
    return FN(dirichlet_kl_totals_of)(row, request);
}

SG_IMPL_FN void FN(dirichlet_entropy_textbook_slopes)(real alpha, real zero,
                                                      FN(dirichlet_kl_totals) row,
                                                      sg_impl_request request, real *slopes)
{
    real of_divergence[2];
    request.wanted &= 3U;
    FN(dirichlet_kl_textbook_slopes)(alpha, K(1), zero, row, request, of_divergence);
    slopes[0] = K(0) - of_divergence[0];
}
#endif
