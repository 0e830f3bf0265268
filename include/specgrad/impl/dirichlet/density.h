/* The Dirichlet's log density (DLMF 5.14.2 gives its normaliser). With n for the sum of the shapes,
 * and p_a for the density of Gamma(a, 1),
 *
 *   lgamma n + sum of [(alpha_i - 1) log x_i - lgamma alpha_i]
 *     = sum of [log p_alpha_i(n x_i) + log n] + (lgamma n - n log n + n) + n (sum of x_i - 1),
 *
 * whose terms stay small at large shapes, where those on the left cancel. */
#if SG_IMPL_FORMAT_BITS == SG_IMPL_RESULT_BITS && !defined(SG_IMPL_DIRICHLET_DENSITY_H)
#define SG_IMPL_DIRICHLET_DENSITY_H
#include "../beta/density.h"
#include "../gamma/density.h"
#include "../math/all.h"
#include "../special/deviance.h"
#include "../special/ranges.h"
#include "../special/remainders.h"
#include "totals.h"

typedef struct {
    FN(pair) alpha, x;
} FN(dirichlet_log_prob_summary);

typedef struct {
    real density; /* in SG_IMPL_TERM_UNIT */
} FN(dirichlet_log_prob_terms);

SG_IMPL_FN FN(pair) FN(dirichlet_share)(real held, sg_variate variate)
{
    return variate == SG_X ? FN(pair_of)(abs(held), K(0)) : FN(exponential_pair)(held, K(0));
}

SG_IMPL_FN FN(dirichlet_log_prob_summary)
    FN(dirichlet_log_prob_summarise)(real held, real alpha, sg_impl_request request)
{
    mask inside = request.variate == SG_X ? (held >= K(0)) & (held <= K(1)) : held <= K(0);
    mask valid = inside & FN(is_positive_finite)(alpha);
    FN(dirichlet_log_prob_summary) row = {{select(valid, FN(row_shape)(alpha), K(NAN)), K(0)},
                                          {K(0), K(0)}};
    if (SG_IMPL_WANTS_VALUE(request))
        row.x = FN(dirichlet_share)(held, request.variate);
    return row;
}

SG_IMPL_FN FN(dirichlet_log_prob_summary)
    FN(dirichlet_log_prob_merge)(FN(dirichlet_log_prob_summary) earlier,
                                 FN(dirichlet_log_prob_summary) later)
{
    FN(dirichlet_log_prob_summary) row = {FN(pair_sum)(earlier.alpha, later.alpha),
                                          FN(pair_sum)(earlier.x, later.x)};
    return row;
}

/* Stirling's series (DLMF 5.11.1) is good to 2^-70 from here on. */
#define SG_IMPL_PAIR_STIRLING_FROM 16

/* lgamma w - (w - 1/2) log w + w */
SG_IMPL_FN FN(pair) FN(stirling_pair)(FN(pair) w)
{
    static const number series[] = {
        -(number)1 / 360,      (number)1 / 1260, -(number)1 / 1680,      (number)1 / 1188,
        -(number)691 / 360360, (number)1 / 156,  -(number)3617 / 122400, (number)43867 / 244188};
    real v = K(1) / w.high;
    real rest = mul(mul(mul(v, v), v), FN(horner)(mul(v, v), series, SG_IMPL_COUNT(series)));
    FN(pair) first =
        FN(pair_quotient)(FN(pair_of)(K(1), K(0)), FN(pair_product)(FN(pair_of)(K(12), K(0)), w));
    FN(pair) constant = {K(SG_IMPL_HALF_LOG_2PI), K(SG_IMPL_HALF_LOG_2PI_LOW)};
    return FN(pair_sum)(FN(pair_sum)(constant, first), FN(pair_of)(rest, K(0)));
}

/* A component's term, a log(n x) - n x - lgamma a - order log x, in pairs throughout. With w = a +
 * s for a whole s that brings Stirling's series within reach, and S for the function above, it is
 *
 *   a log(n x / w) + (w - n x) + (1/2 - s) log w + log (a)_s - S(w) - order log x. */
SG_IMPL_SHARED_FN real FN(dirichlet_term_in_pairs)(real held, real a, FN(pair) n,
                                                   sg_variate variate)
{
    mask shifted = a < K(SG_IMPL_PAIR_STIRLING_FROM);
    real shift = select(shifted, K(SG_IMPL_PAIR_STIRLING_FROM), K(0));
    FN(pair) w = FN(exact_sum)(a, shift);
    FN(pair) rising = FN(pair_of)(K(1), K(0));
    for (int k = 0; k < SG_IMPL_PAIR_STIRLING_FROM; k++)
        rising = FN(pair_select)(shifted, FN(pair_product)(rising, FN(exact_sum)(a, K(k))), rising);

    FN(pair) x = FN(dirichlet_share)(held, variate);
    FN(pair) log_x = variate == SG_X ? FN(log_of_pair)(x) : FN(pair_of)(held, K(0));
    FN(pair) z = FN(pair_product)(n, x);
    mask trusted = FN(is_trusted)(z.high);
    FN(pair) log_ratio = FN(log_of_pair)(FN(pair_quotient)(FN(pair_select)(trusted, z, n), w));
    log_ratio = FN(pair_select)(trusted, log_ratio, FN(pair_sum)(log_ratio, log_x));

    FN(pair) gains = FN(pair_sum)(FN(pair_product)(FN(pair_of)(a, K(0)), log_ratio),
                                  FN(pair_sum)(w, FN(pair_times_power)(z, K(-1))));
    gains = FN(pair_sum)(gains, FN(log_of_pair)(rising));
    FN(pair) losses = FN(pair_product)(FN(pair_of)(shift - K(0.5), K(0)), FN(log_of_pair)(w));
    losses = FN(pair_sum)(losses, FN(stirling_pair)(w));
    losses = FN(pair_sum)(losses, FN(pair_times_power)(log_x, FN(order_of)(variate)));
    return FN(pair_difference)(gains, losses);
}

/* Beyond this shape, pairs cancel more than the deviance does. */
#define SG_IMPL_PAIR_TERM_BELOW BY_FORMAT(0x1p18, 0x1p40)

/* A term errs by a few roundings of its parts, and a long row of like components adds those errors
 * up. They are harmless while the term is as large, or the component has a large share of the row:
 * the shares sum to 1. The factors leave the error below 1e-13 of 1 + (sum of |term|) / 16, and
 * in f32 below 3e-5. */
SG_IMPL_FN mask FN(dirichlet_term_cancels)(real term, const FN(point) *at, real n, real log_n,
                                           real order)
{
    real power = select(at->a < K(SG_IMPL_STIRLING_FROM), abs(at->a - order), K(1));
    real parts = fma(power, abs(at->rough_log), fma(order, abs(log_n), K(1)));
    return (parts > fma(K(BY_FORMAT(8, 16)), abs(term), mul(K(BY_FORMAT(96, 256)), at->a / n))) &
           (at->a < K(SG_IMPL_PAIR_TERM_BELOW));
}

/* Terms are summed in this unit. Then no partial sum overflows, and a term that has overflowed can
 * be told from the infinite one of an x of 0. */
#define SG_IMPL_TERM_UNIT 0x1p64

SG_IMPL_FN FN(dirichlet_log_prob_terms)
    FN(dirichlet_log_prob_component)(real held, real shape, FN(dirichlet_log_prob_summary) row,
                                     sg_impl_request request, real *slopes)
{
    real alpha = FN(row_shape)(shape);
    real order = FN(order_of)(request.variate);
    FN(pair) n = FN(pair_normalised)(row.alpha);
    real log_n = FN(shared_log)(n.high);
    FN(pair) x = FN(dirichlet_share)(held, request.variate);
    FN(point) at = FN(point_of)(alpha, FN(pair_normalised)(FN(pair_product)(row.alpha, x)),
                                FN(log_of_draw)(held, request.variate) + log_n);

    FN(dirichlet_log_prob_terms) terms = {K(0)};
    real d_dalpha = K(0);
    if (SG_IMPL_WANTS_VALUE(request)) {
        real term = fma(order, log_n, FN(log_density_at)(&at, order));
        mask cancels = FN(dirichlet_term_cancels)(term, &at, n.high, log_n, order);
        if (any(cancels))
            term =
                select(cancels, FN(dirichlet_term_in_pairs)(held, alpha, n, request.variate), term);
        mask overflowed = (term == K(-INFINITY)) & (at.rough_log > K(-INFINITY));
        terms.density =
            select(overflowed, K(-SG_IMPL_GREATEST_SHAPE), mul(term, K(1 / SG_IMPL_TERM_UNIT)));
    }
    real d_dx =
        request.variate == SG_X ? FN(slope_of_times_log)(shape, order, x).high : shape - order;
    if (SG_IMPL_WANTS_SLOPE(request, 1))
        d_dalpha =
            FN(score_of_share)(&at, FN(total_without)(row.alpha, FN(pair_of)(alpha, K(0))).high);
    slopes[0] = FN(unless_bad_row)(row.alpha, d_dx);
    slopes[1] = FN(unless_bad_row)(row.alpha, d_dalpha);
    return terms;
}

SG_IMPL_FN real FN(dirichlet_log_prob_value)(FN(dirichlet_log_prob_summary) row,
                                             FN(dirichlet_log_prob_terms) sums)
{
    real n = FN(pair_value)(row.alpha);
    real excess = FN(pair_difference)(row.x, FN(pair_of)(K(1), K(0)));
    real sum = fma(sums.density, K(SG_IMPL_TERM_UNIT), FN(lgamma_remainder)(n));
    return FN(unless_bad_row)(row.alpha, fma(n, excess, sum));
}
#endif
