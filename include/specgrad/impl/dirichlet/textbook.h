/* The Dirichlet's log density, entropy and divergence in the manner of special/textbook.h. An
 * output is NaN where it cannot be trusted as an f32 result.
 *
 * A value needs little more than plain sums over its row. A slope needs totals, which come from the
 * careful formula's summary, so that formula can stand in for any one component. `constant` is the
 * part of either that depends on a component's last input alone. */
#if SG_IMPL_FORMAT_BITS == SG_IMPL_RESULT_BITS && !defined(SG_IMPL_DIRICHLET_TEXTBOOK_H)
#define SG_IMPL_DIRICHLET_TEXTBOOK_H
#include "../gamma/textbook.h"
#include "../special/polygamma.h"
#include "../special/textbook.h"
#include "density.h"
#include "divergence_rows.h"

SG_IMPL_FN mask FN(is_textbook_shape)(real a)
{
    return FN(are_textbook_parameters)(a, a);
}

/* The careful summaries hold extreme shapes to a range, which a moderate sum does not notice. */
SG_IMPL_FN real FN(textbook_total)(FN(pair) sum_of_shapes)
{
    real n = sum_of_shapes.high + sum_of_shapes.low;
    return select(FN(is_textbook_shape)(n), n, K(NAN));
}

/* With s = n + 1, h for gamma_height at rate 1, and c as there, the log density of a row is
 *
 *   the sum of [(alpha - c) log(s x / (alpha + 1)) + h(alpha) + c log s + 1] - [h(n) + c log s +
 * 1].
 *
 * So its terms need n first. Without it they would grow as n log n. */

typedef struct {
    real shifted; /* s */
    real lift;    /* c log s */
} FN(dirichlet_log_prob_scale);

typedef struct {
    FN(rough) terms;
#if SG_IMPL_FORMAT_BITS == 32
    real window; /* 16 times the manual's, less its 1, at rate s for n */
#endif
} FN(dirichlet_log_prob_sums);

typedef struct {
    real shifted;    /* n + 1, rounded */
    real rest;       /* psi(n) less the log of that */
    real reciprocal; /* 1 / n */
} FN(dirichlet_log_prob_totals);

SG_IMPL_FN real FN(dirichlet_log_prob_constant)(real alpha, sg_impl_request request)
{
    if (SG_IMPL_WANTS_VALUE(request))
        return FN(gamma_height)(alpha, K(1), FN(loses_a_power)(request));
    return SG_IMPL_WANTS_SLOPE(request, 1) ? FN(digamma_rest)(alpha) : K(0);
}

SG_IMPL_FN mask FN(is_textbook_component)(real held, real alpha, mask is_log)
{
    return FN(is_textbook_draw)(held, is_log, SG_IMPL_LEAST_NORMAL, 1, 0) &
           FN(is_textbook_shape)(alpha);
}

SG_IMPL_FN FN(dirichlet_log_prob_scale)
    FN(dirichlet_log_prob_scale_of)(FN(pair) sum_of_shapes, sg_impl_request request)
{
    FN(dirichlet_log_prob_scale) scale = {FN(textbook_total)(sum_of_shapes) + K(1), K(0)};
    if (FN(loses_a_power)(request))
        scale.lift = FN(logarithm_normal)(scale.shifted);
    return scale;
}

/* h + c log s + 1. The first two cancel, each with a rounding or two, and the rounding of the shape
 * plus 1 counts in full. */
SG_IMPL_FN FN(rough) FN(rough_lifted_height)(real shape, real height, real lift)
{
    real doubt = fma(K(0.25), (abs(height) + lift) + shape, K(SG_IMPL_GAMMA_HEIGHT_DOUBT));
    return FN(rough_with_doubt)((height + lift) + K(1), doubt);
}

SG_IMPL_FN FN(dirichlet_log_prob_sums)
    FN(dirichlet_log_prob_textbook_terms)(real held, real alpha, mask is_log, real height,
                                          FN(dirichlet_log_prob_scale) row, sg_impl_request request)
{
    FN(textbook_draw) x = FN(textbook_draw_of)(held, is_log);
    real power = FN(textbook_power)(alpha, request), shifted = alpha + K(1);
    real gap = fma(x.value, row.shifted, -shifted);
    real log_ratio = FN(log_quotient)(x.value, row.shifted, shifted, gap) + x.shortfall;
    FN(rough) term = FN(rough_fma)(
        power, FN(rough_with_doubt)(log_ratio, select(is_log, K(SG_IMPL_EXP_DOUBT), K(0))),
        FN(rough_lifted_height)(alpha, height, row.lift));

    FN(dirichlet_log_prob_sums) sums;
    sums.terms = FN(rough_if)(FN(is_textbook_component)(held, alpha, is_log), term);
#if SG_IMPL_FORMAT_BITS == 32
    sums.window = abs((term.value - K(1)) - gap);
#endif
    return sums;
}

SG_IMPL_FN real FN(dirichlet_log_prob_textbook_value)(FN(pair) sum_of_shapes,
                                                      FN(dirichlet_log_prob_sums) sums,
                                                      sg_impl_request request)
{
    real n = FN(textbook_total)(sum_of_shapes);
    FN(rough) of_total =
        FN(rough_lifted_height)(n, FN(dirichlet_log_prob_constant)(n, request),
                                FN(dirichlet_log_prob_scale_of)(sum_of_shapes, request).lift);
    /* The change of rate moves the window's terms by less than 2 in all. */
    return SG_IMPL_VOUCHED_IN_WINDOW(
        FN(rough_difference)(sums.terms, FN(rough_if)(n > K(0), of_total)),
        fma(K(1.0 / 16), sums.window, K(7.0 / 8)));
}

SG_IMPL_FN FN(dirichlet_log_prob_totals)
    FN(dirichlet_log_prob_totals_of)(FN(dirichlet_log_prob_summary) row,
                                     SG_IMPL_UNUSED sg_impl_request request)
{
    real n = FN(textbook_total)(row.alpha);
    real error = FN(shift_error)(n) + ((n - row.alpha.high) - row.alpha.low);
    FN(dirichlet_log_prob_totals) totals = {n + K(1), FN(digamma_rest_at)(n, error), K(1) / n};
    return totals;
}

/* d/dalpha = log(x (n + 1) / (alpha + 1)) - R(alpha) + R(n) */
SG_IMPL_FN void FN(dirichlet_log_prob_textbook_slopes)(real held, real alpha, mask is_log,
                                                       real constant,
                                                       FN(dirichlet_log_prob_totals) row,
                                                       sg_impl_request request, real *slopes)
{
    mask valid = FN(is_textbook_component)(held, alpha, is_log) & (row.shifted > K(0));
    real d_dx = FN(textbook_power)(alpha, request);
    if (SG_IMPL_WANTS_SLOPE(request, 0) && any(invert(is_log)))
        d_dx = d_dx / select(is_log, K(1), held);
    slopes[0] = select(valid, d_dx, K(NAN));
    slopes[1] = K(0);
    if (SG_IMPL_WANTS_SLOPE(request, 1)) {
        FN(textbook_draw) x = FN(textbook_draw_of)(held, is_log);
        real shifted = alpha + K(1);
        real log_ratio =
            FN(log_quotient)(x.value, row.shifted, shifted, fma(x.value, row.shifted, -shifted));
        FN(rough) score = FN(rough_if)(
            valid, FN(rough_sum)(FN(rough_with_doubt)(log_ratio + x.shortfall,
                                                      select(is_log, K(SG_IMPL_EXP_DOUBT), K(0))),
                                 FN(rough_gap)(row.rest, constant)));
        /* The others' share of n, less what rounding may have added to it. */
        slopes[1] = SG_IMPL_VOUCHED_IN_WINDOW(
            score,
            FN(score_window)(constant, max(K(0), fma(-alpha, row.reciprocal, K(1 - 0x1p-22)))));
    }
}

/* With n for the sum of p and m for that of q, KL is the sum of the components' Gamma divergences
 * at equal rates, less that of n from m. */

typedef struct {
    FN(rough) terms;
    real n, m;
} FN(dirichlet_kl_sums);

typedef struct {
    real pull;       /* (m - n) psi'(n) */
    FN(rough) shift; /* psi(m) - psi(n) */
} FN(dirichlet_kl_totals);

SG_IMPL_FN real FN(dirichlet_kl_constant)(real q, sg_impl_request request)
{
    if (SG_IMPL_WANTS_VALUE(request))
        return FN(lgamma_rest)(q);
    return SG_IMPL_WANTS_SLOPE(request, 1) ? FN(digamma_rest)(q) : K(0);
}

SG_IMPL_FN FN(gamma_means) FN(means_at_equal_rates)(real p, real q)
{
    real above = p + K(1), below = q + K(1);
    FN(gamma_means) means = {FN(log_quotient)(above, K(1), below, above - below), p - q};
    return means;
}

SG_IMPL_FN FN(rough) FN(rough_kl_at_equal_rates)(real p, real q, real lgamma_rest_q)
{
    return FN(rough_if)(FN(are_textbook_parameters)(p, q),
                        FN(rough_gamma_kl)(p, q, FN(means_at_equal_rates)(p, q),
                                           FN(digamma_rest)(p), lgamma_rest_q));
}

/* psi(q) - psi(p) */
SG_IMPL_FN FN(rough) FN(rough_digamma_rise)(real p, real q, real digamma_rest_q)
{
    return FN(rough_if)(FN(are_textbook_parameters)(p, q),
                        FN(rough_gamma_kl_slope)(FN(means_at_equal_rates)(p, q).log_ratio,
                                                 FN(digamma_rest)(p), digamma_rest_q));
}

/* (q - p) psi'(p), given q - p. */
SG_IMPL_FN real FN(trigamma_pull)(real p, real step)
{
    return mul(step, (K(1) + FN(trigamma_excess)(p)) / p);
}

SG_IMPL_FN FN(dirichlet_kl_sums)
    FN(dirichlet_kl_textbook_terms)(real p, real q, real constant,
                                    SG_IMPL_UNUSED sg_impl_request request)
{
    FN(dirichlet_kl_sums) row = {FN(rough_kl_at_equal_rates)(p, q, constant), p, q};
    return row;
}

SG_IMPL_FN real FN(dirichlet_kl_textbook_value)(FN(dirichlet_kl_sums) row)
{
    return FN(vouched)(FN(rough_difference)(
        row.terms, FN(rough_kl_at_equal_rates)(row.n, row.m, FN(lgamma_rest)(row.m))));
}

SG_IMPL_FN FN(dirichlet_kl_totals)
    FN(dirichlet_kl_totals_of)(FN(dirichlet_kl_summary) row, sg_impl_request request)
{
    FN(shape_sums) all = FN(sums_of_row)(row);
    real n = FN(textbook_total)(all.p), m = FN(textbook_total)(all.q);
    FN(dirichlet_kl_totals) totals = {K(0), {K(0), K(0)}};
    if (SG_IMPL_WANTS_SLOPE(request, 0))
        totals.pull = FN(trigamma_pull)(n, select(m > K(0), FN(pair_value)(all.step), m));
    if (SG_IMPL_WANTS_SLOPE(request, 1)) {
        totals.shift = FN(rough_digamma_rise)(n, m, FN(digamma_rest)(m));
        totals.shift.size = totals.shift.size + K(0.5); /* for the rounding of n and m */
    }
    return totals;
}

SG_IMPL_FN void FN(dirichlet_kl_textbook_slopes)(real p, real q, real constant,
                                                 FN(dirichlet_kl_totals) row,
                                                 sg_impl_request request, real *slopes)
{
    slopes[0] = slopes[1] = K(0);
    if (SG_IMPL_WANTS_SLOPE(request, 0))
        slopes[0] = FN(vouched)(FN(rough_if)(FN(is_textbook_shape)(p),
                                             FN(rough_gap)(row.pull, FN(trigamma_pull)(p, q - p))));
    if (SG_IMPL_WANTS_SLOPE(request, 1))
        slopes[1] =
            FN(vouched)(FN(rough_difference)(FN(rough_digamma_rise)(p, q, constant), row.shift));
}

/* For rows of K: the sum of the components' Gamma entropies, less that of n, less (K - 1) psi(n).
 */

typedef FN(dirichlet_kl_sums) FN(dirichlet_entropy_sums);
typedef FN(rough) FN(dirichlet_entropy_totals);

SG_IMPL_FN real FN(dirichlet_entropy_constant)(SG_IMPL_UNUSED real alpha,
                                               SG_IMPL_UNUSED sg_impl_request request)
{
    return K(0);
}

SG_IMPL_FN FN(rough) FN(rough_entropy_at_unit_rate)(real a)
{
    return FN(rough_if)(FN(is_textbook_shape)(a), FN(rough_gamma_entropy)(a, K(1)));
}

SG_IMPL_FN FN(dirichlet_kl_sums)
    FN(dirichlet_entropy_textbook_terms)(real alpha, SG_IMPL_UNUSED real zero,
                                         SG_IMPL_UNUSED sg_impl_request request)
{
    FN(dirichlet_kl_sums) row = {FN(rough_entropy_at_unit_rate)(alpha), alpha, K(1)};
    return row;
}

SG_IMPL_FN real FN(dirichlet_entropy_textbook_value)(FN(dirichlet_kl_sums) row)
{
    FN(rough) digamma = FN(rough_with_doubt)(FN(digamma_of_positive)(row.n), K(1));
    return FN(vouched)(
        FN(rough_fma)(K(1) - row.m, digamma,
                      FN(rough_difference)(row.terms, FN(rough_entropy_at_unit_rate)(row.n))));
}

/* (a - count) psi'(a) - 1 */
SG_IMPL_FN FN(rough) FN(rough_entropy_pull)(real a, real count)
{
    real excess = FN(trigamma_excess)(a);
    return FN(rough_if)(FN(is_textbook_shape)(a),
                        FN(rough_gap)(excess, mul(count, (K(1) + excess) / a)));
}

SG_IMPL_FN FN(rough) FN(dirichlet_entropy_totals_of)(FN(dirichlet_kl_summary) row,
                                                     SG_IMPL_UNUSED sg_impl_request request)
{
    FN(shape_sums) all = FN(sums_of_row)(row);
    return FN(rough_entropy_pull)(FN(textbook_total)(all.p), FN(pair_value)(all.q));
}

SG_IMPL_FN void FN(dirichlet_entropy_textbook_slopes)(real alpha, SG_IMPL_UNUSED real zero,
                                                      FN(rough) of_total,
                                                      SG_IMPL_UNUSED sg_impl_request request,
                                                      real *slopes)
{
    slopes[0] = FN(vouched)(FN(rough_difference)(of_total, FN(rough_entropy_pull)(alpha, K(1))));
}
#endif
