/* The Dirichlet's density, divergence and entropy, in the four steps that a row driver takes:
 *
 *   summands   the `totals` of a row of one component, as pairs
 *   merge      joins the totals of two parts of a row
 *   component  its slopes, and `terms` that the driver adds over the row
 *   value      of the row
 *
 * A bad value makes the sum of the shapes NaN. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_DIRICHLET_ROWS_H)
#define SG_IMPL_DIRICHLET_ROWS_H
#include "../beta/density.h"
#include "../gamma/density.h"
#include "../math/all.h"
#include "../math/graded.h"
#include "../special/bregman.h"
#include "../special/deviance.h"
#include "../special/polygamma.h"
#include "../special/ranges.h"
#include "../special/remainders.h"
#include "divergence.h"

/* A total less one of its summands. The pair holds what a dominant summand would round away. */
SG_IMPL_FN FN(pair) FN(total_without)(FN(pair) total, FN(pair) own)
{
    return FN(pair_normalised)(FN(pair_sum)(total, FN(pair_times_power)(own, K(-1))));
}

SG_IMPL_FN real FN(unless_bad_row)(FN(pair) sum_of_shapes, real result)
{
    return select(sum_of_shapes.high < K(INFINITY), result, K(NAN));
}

/* Inputs x and alpha; totals of alpha and x. */

SG_IMPL_FN FN(pair) FN(dirichlet_share)(real held, sg_variate variate)
{
    return variate == SG_X ? FN(pair_of)(abs(held), K(0)) : FN(exponential_pair)(held, K(0));
}

SG_IMPL_FN void FN(dirichlet_log_prob_summands)(const real *in, FN(pair) *summands,
                                                sg_impl_request request)
{
    mask inside = request.variate == SG_X ? (in[0] >= K(0)) & (in[0] <= K(1)) : in[0] <= K(0);
    mask valid = inside & FN(is_positive_finite)(in[1]);
    summands[0] = FN(pair_of)(select(valid, FN(bounded_shape)(in[1]), K(NAN)), K(0));
    summands[1] = FN(dirichlet_share)(in[0], request.variate);
}

SG_IMPL_FN void FN(dirichlet_log_prob_merge)(FN(pair) *earlier, const FN(pair) *later)
{
    earlier[0] = FN(pair_sum)(earlier[0], later[0]);
    earlier[1] = FN(pair_sum)(earlier[1], later[1]);
}

/* Stirling's series (DLMF 5.11.1) is good to 2^-70 from here on. */
#define SG_IMPL_PAIR_STIRLING_FROM 16

/* lgamma w - (w - 1/2) log w + w */
SG_IMPL_FN FN(pair) FN(stirling_pair)(FN(pair) w)
{
    static const number series[] = {-1.0 / 360,       1.0 / 1260,      -1.0 / 1680,
                                    1.0 / 1188,       -691.0 / 360360, 1.0 / 156,
                                    -3617.0 / 122400, 43867.0 / 244188};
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
#define SG_IMPL_PAIR_TERM_BELOW 0x1p40

/* A term errs by a few roundings of its parts, and a long row of like components adds those errors
 * up. They are harmless while the term is as large, or the component has a large share of the row:
 * the shares sum to 1. The factors leave the error below 1e-13 of 1 + (sum of |term|) / 16. */
SG_IMPL_FN mask FN(dirichlet_term_cancels)(real term, const FN(point) *at, real n, real log_n,
                                           real order)
{
    real power = select(at->a < K(SG_IMPL_STIRLING_FROM), abs(at->a - order), K(1));
    real parts = fma(power, abs(at->rough_log), fma(order, abs(log_n), K(1)));
    return (parts > fma(K(16), abs(term), mul(K(256), at->a / n))) &
           (at->a < K(SG_IMPL_PAIR_TERM_BELOW));
}

/* Terms are summed in this unit. Then no partial sum overflows, and a term that has overflowed can
 * be told from the infinite one of an x of 0. */
#define SG_IMPL_TERM_UNIT 0x1p64

SG_IMPL_FN void FN(dirichlet_log_prob_component)(const real *in, const FN(pair) *totals,
                                                 real *terms, real *out, sg_impl_request request)
{
    real alpha = FN(bounded_shape)(in[1]);
    real order = FN(order_of)(request.variate);
    FN(pair) n = FN(pair_normalised)(totals[0]);
    real log_n = FN(shared_log)(n.high);
    FN(pair) x = FN(dirichlet_share)(in[0], request.variate);
    FN(point) at = FN(point_of)(alpha, FN(pair_normalised)(FN(pair_product)(totals[0], x)),
                                FN(log_of_draw)(in[0], request.variate) + log_n);

    terms[0] = out[1] = K(0);
    if (SG_IMPL_WANTS_VALUE(request)) {
        real term = fma(order, log_n, FN(log_density_at)(&at, order));
        mask cancels = FN(dirichlet_term_cancels)(term, &at, n.high, log_n, order);
        if (any(cancels))
            term = select(cancels, FN(dirichlet_term_in_pairs)(in[0], alpha, n, request.variate),
                          term);
        mask overflowed = (term == K(-INFINITY)) & (at.rough_log > K(-INFINITY));
        terms[0] =
            select(overflowed, K(-SG_IMPL_GREATEST_SHAPE), mul(term, K(1 / SG_IMPL_TERM_UNIT)));
    }
    out[0] = request.variate == SG_X ? FN(slope_of_times_log)(in[1], order, x).high : in[1] - order;
    if (SG_IMPL_WANTS_SLOPE(request, 1))
        out[1] =
            FN(score_of_share)(&at, FN(total_without)(totals[0], FN(pair_of)(alpha, K(0))).high);
    out[0] = FN(unless_bad_row)(totals[0], out[0]);
    out[1] = FN(unless_bad_row)(totals[0], out[1]);
}

/* Each Gamma density has brought a term -n x, which the last term here takes back. */
SG_IMPL_FN real FN(dirichlet_log_prob_value)(const FN(pair) *totals, const real *term_totals,
                                             SG_IMPL_UNUSED sg_impl_request request)
{
    real n = FN(pair_value)(totals[0]);
    real excess = FN(pair_difference)(totals[1], FN(pair_of)(K(1), K(0)));
    real sum = fma(term_totals[0], K(SG_IMPL_TERM_UNIT), FN(lgamma_remainder)(n));
    return FN(unless_bad_row)(totals[0], fma(n, excess, sum));
}

/* Inputs p and q. The first total holds the p and the q of the component with the greatest p, and
 * the next three sum p, q and q - p over the others. That component's slopes need those sums to
 * more digits than it would leave them in a pair. */

SG_IMPL_FN FN(shape_sums) FN(dirichlet_kl_shapes)(const real *in)
{
    return FN(shape_sums_of)(FN(bounded_shape)(in[0]), FN(bounded_shape)(in[1]));
}

SG_IMPL_FN void FN(dirichlet_kl_summands)(const real *in, FN(pair) *summands,
                                          SG_IMPL_UNUSED sg_impl_request request)
{
    FN(shape_sums) own = FN(dirichlet_kl_shapes)(in);
    summands[0] = FN(pair_of)(own.p.high, own.q.high);
    summands[1] = summands[2] = summands[3] = FN(pair_of)(K(0), K(0));
    summands[1].high = select(FN(both_positive_finite)(in[0], in[1]), K(0), K(NAN));
}

/* The sums over the others, and over one more component. */
SG_IMPL_FN FN(shape_sums) FN(others_with)(const FN(pair) *totals, FN(pair) shapes)
{
    FN(shape_sums) one = FN(shape_sums_of)(shapes.high, shapes.low);
    FN(shape_sums) sums = {FN(pair_sum)(totals[1], one.p), FN(pair_sum)(totals[2], one.q),
                           FN(pair_sum)(totals[3], one.step)};
    return sums;
}

SG_IMPL_FN void FN(dirichlet_kl_merge)(FN(pair) *earlier, const FN(pair) *later)
{
    mask overtaken = later[0].high > earlier[0].high;
    FN(shape_sums) joined =
        FN(others_with)(earlier, FN(pair_select)(overtaken, earlier[0], later[0]));
    earlier[0] = FN(pair_select)(overtaken, later[0], earlier[0]);
    earlier[1] = FN(pair_sum)(joined.p, later[1]);
    earlier[2] = FN(pair_sum)(joined.q, later[2]);
    earlier[3] = FN(pair_sum)(joined.step, later[3]);
}

SG_IMPL_FN void FN(dirichlet_kl_component)(const real *in, const FN(pair) *totals, real *terms,
                                           real *out, sg_impl_request request)
{
    FN(shape_sums) own = FN(dirichlet_kl_shapes)(in);
    FN(shape_sums) all = FN(others_with)(totals, totals[0]);
    mask greatest = (own.p.high == totals[0].high) & (own.q.high == totals[0].low);
    FN(shape_sums) rest = {
        FN(pair_select)(greatest, FN(pair_normalised)(totals[1]), FN(total_without)(all.p, own.p)),
        FN(pair_select)(greatest, FN(pair_normalised)(totals[2]), FN(total_without)(all.q, own.q)),
        FN(pair_select)(greatest, FN(pair_normalised)(totals[3]),
                        FN(total_without)(all.step, own.step))};
    FN(kl_part) part = FN(kl_part_of)(own.p.high, own.q.high, &rest, request);
    terms[0] = part.term;
    terms[1] = part.counts_sum;
    out[0] = FN(unless_bad_row)(all.p, part.d_dp);
    out[1] = FN(unless_bad_row)(all.p, part.d_dq);
}

SG_IMPL_FN real FN(dirichlet_kl_value)(const FN(pair) *totals, const real *term_totals,
                                       SG_IMPL_UNUSED sg_impl_request request)
{
    FN(shape_sums) all = FN(others_with)(totals, totals[0]);
    FN(segment) sum =
        FN(segment_of)(FN(pair_value)(all.p), FN(pair_value)(all.q), FN(pair_value)(all.step));
    return FN(unless_bad_row)(all.p, FN(kl_of_parts)(term_totals[0], term_totals[1], sum));
}

/* Input alpha. The entropy is that of the uniform distribution, less the divergence from it. */

SG_IMPL_FN void FN(dirichlet_entropy_summands)(const real *in, FN(pair) *summands,
                                               sg_impl_request request)
{
    real shapes[] = {in[0], K(1)};
    FN(dirichlet_kl_summands)(shapes, summands, request);
}

SG_IMPL_FN void FN(dirichlet_entropy_merge)(FN(pair) *earlier, const FN(pair) *later)
{
    FN(dirichlet_kl_merge)(earlier, later);
}

SG_IMPL_FN void FN(dirichlet_entropy_component)(const real *in, const FN(pair) *totals, real *terms,
                                                real *out, sg_impl_request request)
{
    real shapes[] = {in[0], K(1)};
    real slopes[2];
    FN(dirichlet_kl_component)(shapes, totals, terms, slopes, request);
    out[0] = K(0) - slopes[0];
}

SG_IMPL_FN real FN(dirichlet_entropy_value)(const FN(pair) *totals, const real *term_totals,
                                            sg_impl_request request)
{
    real length = totals[0].low + totals[2].high;
    return (K(0) - FN(shared_lgamma)(length)) -
           FN(dirichlet_kl_value)(totals, term_totals, request);
}
#endif
