/* The second derivatives of the counts' log masses, in the trigamma function T. Outside the support
 * they are 0. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_COUNTS_HESSIAN_H)
#define SG_IMPL_COUNTS_HESSIAN_H
#include "../gamma/hessian.h"
#include "../math/all.h"
#include "../math/hessian.h"
#include "../special/curvature.h"
#include "../special/trigamma.h"
#include "beta_binomial.h"
#include "double_difference.h"
#include "multinomial.h"
#include "negative_binomial.h"
#include "terms.h"

SG_IMPL_FN FN(hessian) FN(hessian_in_support)(mask valid, mask inside, FN(hessian) h)
{
    SG_IMPL_UNROLL
    for (int i = 0; i < SG_IMPL_COUNT(h.second); i++)
        h.second[i] = select(inside, h.second[i], K(0));
    return FN(hessian_if)(valid, h);
}

/* T(r + k) - T(k + 1), the second derivative in k of a log binomial coefficient. */
SG_IMPL_FN real FN(coefficient_curvature)(FN(pair) r, real k)
{
    real lack = (K(1) - r.high) - r.low;
    return FN(times_sign_of)(FN(trigamma_drop)(k + min(K(1), r.high), abs(lack)), lack);
}

/* The rise of H'' = T(a) - 1 / a = J(a) / a^2, times the square of a unit that keeps it finite. */
SG_IMPL_SHARED_FN real FN(remainder_curvature_rise)(FN(segment) along, real unit)
{
    real a = min(along.from, along.to), b = abs(along.step);
    FN(powers_of_share) share = FN(powers_of_share_in)(a, b);
    FN(secant) j = FN(trigamma_remainder_secant)(a, b);
    real rise = fma(-j.value, share.fall[1], mul(j.rise, share.square)), units = a / unit;
    return FN(times_sign_of)(rise / units / units, along.step);
}

SG_IMPL_SHARED_FN FN(hessian)
    FN(poisson_log_prob_hessian)(real count, real rate, sg_impl_request request)
{
    enum { K_K, K_RATE, RATE_RATE };
    real k = FN(held_count)(count);
    FN(hessian) h = FN(hessian_zero)();
    if (SG_IMPL_WANTS_PAIR(request, K_K))
        h.second[K_K] = -FN(trigamma_of_positive)(k + K(1));
    h.second[K_RATE] = K(1) / abs(rate);
    h.second[RATE_RATE] = select(k > K(0), -FN(over_square)(k, rate), K(0));
    return FN(hessian_in_support)(invert(FN(is_nan)(count)) & (rate >= K(0)), FN(is_count)(count),
                                  h);
}

SG_IMPL_SHARED_FN FN(hessian)
    FN(negative_binomial_log_prob_hessian)(real count, real total_count, real logits,
                                           sg_impl_request request)
{
    enum { K_K, K_R, K_LOGIT, R_R, R_LOGIT, LOGIT_LOGIT };
    real k = FN(summable_count)(count), r = FN(summable_shape)(total_count);
    FN(hessian) h = FN(hessian_zero)();
    if (SG_IMPL_WANTS_PAIR(request, K_K))
        h.second[K_K] = FN(coefficient_curvature)(FN(pair_of)(r, K(0)), k);
    if (SG_IMPL_WANTS_PAIR(request, K_R))
        h.second[K_R] = FN(trigamma_of_positive)(r + k);
    if (SG_IMPL_WANTS_PAIR(request, R_R))
        h.second[R_R] = K(0) - FN(trigamma_drop)(r, k);

    FN(scaled) odds = FN(exp_scaled)(FN(minus_abs)(logits));
    real greater = K(1) / (K(1) + FN(join)(odds));
    real lesser = mul(FN(join)(odds), greater);
    h.second[K_LOGIT] = select(logits < K(0), greater, lesser);
    h.second[R_LOGIT] = -select(logits < K(0), lesser, greater);
    real factor = mul(FN(summable_count)(total_count) + k, mul(greater, greater));
    h.second[LOGIT_LOGIT] = -FN(join)(FN(times)(FN(split)(factor), odds));
    return FN(hessian_in_support)(FN(takes_logits)(count, total_count, logits), FN(is_count)(count),
                                  h);
}

/* With n = r + k and w = r + m, the second derivative in r is
 *
 *   T(n) - T(r) + 1 / r - 2 / w + n / w^2 = H''(n) - H''(r) + ((k - m) / w)^2 / n.
 *
 * The terms on the left fall as 1 / r, and those on the right, like the result, as 1 / r^3. */
SG_IMPL_SHARED_FN FN(hessian)
    FN(negative_binomial2_log_prob_hessian)(real count, real mean, real concentration,
                                            sg_impl_request request)
{
    enum { K_K, K_M, K_R, M_M, M_R, R_R };
    real k = FN(summable_count)(count), r = FN(summable_shape)(concentration);
    real m = FN(summable_count)(mean);
    real n = r + k, whole = r + m;
    real q = r / whole, excess = (k - m) / whole;
    FN(hessian) h = FN(hessian_zero)();
    if (SG_IMPL_WANTS_PAIR(request, K_K))
        h.second[K_K] = FN(coefficient_curvature)(FN(pair_of)(r, K(0)), k);
    h.second[K_M] = q / m;
    if (SG_IMPL_WANTS_PAIR(request, K_R))
        h.second[K_R] = (FN(trigamma_remainder)(n) / n - excess) / n;
    real of_count = select(k > K(0), FN(over_square)(mul(k, q), m), K(0));
    h.second[M_M] = fma(-of_count, K(2) - q, q / whole);
    h.second[M_R] = excess / whole;
    if (SG_IMPL_WANTS_PAIR(request, R_R)) {
        real gap = select(k > m, mul(k - m, q), mul(excess, r));
        real rise = FN(remainder_curvature_rise)(FN(segment_of)(r, n, k), r);
        h.second[R_R] = fma(gap, gap / n, rise) / r / r;
    }
    return FN(hessian_in_support)(FN(takes_mean)(count, mean, concentration), FN(is_count)(count),
                                  h);
}

/* That of 1 / x is (w x^2 - u v (x + y + t)) / (x (x + u) y (y + t)). */
SG_IMPL_SHARED_FN real FN(trigamma_double_difference)(const FN(corners) *c)
{
    real x = c->x.high;
    FN(sides) along = FN(shorter_sides)(c);
    /* Where both rises could overflow, they outweigh the rest, and are compared in a small unit. */
    real start = max(min(along.near.from, along.near.to), min(along.far.from, along.far.to));
    mask is_tiny = start < K(0x1p-500);
    real unit = select(is_tiny, K(0x1p-570), K(1));
    real rises = FN(remainder_curvature_rise)(along.near, unit) -
                 FN(remainder_curvature_rise)(along.far, unit);
    real of_w = mul(c->w.high / c->y_end, x / c->x_end) / c->y;
    real of_steps = mul(mul(c->u.high / c->x_end, c->v.high / c->y), K(1) + x / c->y_end) / x;
    return select(is_tiny | (abs(rises) == K(INFINITY)), rises / unit / unit,
                  (of_w - of_steps) + rises);
}

/* With both derivatives taken in one category. */

SG_IMPL_FN real FN(within_count)(const FN(category) *own)
{
    FN(corners) c = FN(corners_of_count)(own);
    return FN(trigamma_double_difference)(&c);
}

SG_IMPL_FN real FN(within_count_and_shape)(const FN(category) *own)
{
    return FN(trigamma_drop)(own->shape.high + own->count.high,
                             own->other_shapes.high + own->other_counts.high);
}

SG_IMPL_FN real FN(within_shape)(const FN(category) *own)
{
    FN(corners) c = FN(corners_of_shape)(own);
    return FN(trigamma_double_difference)(&c);
}

SG_IMPL_SHARED_FN FN(hessian) FN(beta_binomial_log_prob_hessian)(real k, real total_count, real a,
                                                                 real b, sg_impl_request request)
{
    enum { K_K, K_N, K_A, K_B, N_N, N_A, N_B, A_A, A_B, B_B };
    FN(two_categories) both = FN(two_categories_of)(k, total_count, a, b);
    const FN(category) *first = &both.first, *second = &both.second;
    real shapes = first->shape.high + second->shape.high, counts = FN(total_count_of)(first);

    FN(hessian) h = FN(hessian_zero)();
    if (SG_IMPL_WANTS_PAIR(request, K_K) || SG_IMPL_WANTS_PAIR(request, K_N)) {
        real of_second = FN(coefficient_curvature)(second->shape, second->count.high);
        h.second[K_K] = FN(coefficient_curvature)(first->shape, first->count.high) + of_second;
        h.second[K_N] = -of_second;
    }
    if (SG_IMPL_WANTS_PAIR(request, K_A))
        h.second[K_A] = FN(trigamma_of_positive)(first->shape.high + first->count.high);
    if (SG_IMPL_WANTS_PAIR(request, K_B))
        h.second[K_B] = -FN(trigamma_of_positive)(second->shape.high + second->count.high);
    if (SG_IMPL_WANTS_PAIR(request, N_N))
        h.second[N_N] = FN(within_count)(second);
    if (SG_IMPL_WANTS_PAIR(request, N_A))
        h.second[N_A] = -FN(trigamma_of_positive)(shapes + counts);
    if (SG_IMPL_WANTS_PAIR(request, N_B))
        h.second[N_B] = FN(within_count_and_shape)(second);
    if (SG_IMPL_WANTS_PAIR(request, A_A))
        h.second[A_A] = FN(within_shape)(first);
    if (SG_IMPL_WANTS_PAIR(request, A_B))
        h.second[A_B] = FN(trigamma_drop)(shapes, counts);
    if (SG_IMPL_WANTS_PAIR(request, B_B))
        h.second[B_B] = FN(within_shape)(second);
    return FN(hessian_in_support)(both.valid, both.inside, h);
}

typedef FN(tallies) FN(dirichlet_multinomial_log_prob_hessian_summary);

SG_IMPL_FN FN(tallies) FN(dirichlet_multinomial_log_prob_hessian_summarise)(real k, real alpha,
                                                                            sg_impl_request request)
{
    return FN(dirichlet_multinomial_log_prob_summarise)(k, alpha, request);
}

SG_IMPL_FN FN(tallies)
    FN(dirichlet_multinomial_log_prob_hessian_merge)(FN(tallies) earlier, FN(tallies) later)
{
    return FN(dirichlet_multinomial_log_prob_merge)(earlier, later);
}

/* Only the total's term joins two categories. */
SG_IMPL_FN void FN(dirichlet_multinomial_log_prob_hessian_component)(real k, real alpha,
                                                                     FN(tallies) row,
                                                                     sg_impl_request request,
                                                                     FN(block) *blocks)
{
    enum { K_K, K_ALPHA, ALPHA_ALPHA };
    FN(category) own = FN(category_in_row)(k, alpha, row);
    FN(pair) all_shapes = FN(tally_without)(row.shapes, K(0));
    real shapes = all_shapes.high;
    real counts = FN(tally_without)(row.counts, K(0)).high;
    if (SG_IMPL_WANTS_BLOCK(request, K_K))
        blocks[K_K] =
            FN(block_of)(FN(within_count)(&own), -FN(coefficient_curvature)(all_shapes, counts));
    if (SG_IMPL_WANTS_BLOCK(request, K_ALPHA))
        blocks[K_ALPHA] = FN(block_of)(FN(within_count_and_shape)(&own),
                                       -FN(trigamma_of_positive)(shapes + counts));
    if (SG_IMPL_WANTS_BLOCK(request, ALPHA_ALPHA))
        blocks[ALPHA_ALPHA] =
            FN(block_of)(FN(within_shape)(&own), FN(trigamma_drop)(shapes, counts));
    for (int i = K_K; i <= ALPHA_ALPHA; i++)
        blocks[i] = FN(block_of)(FN(result_of_row)(row, blocks[i].within, K(0)),
                                 FN(result_of_row)(row, blocks[i].between, K(0)));
}
#endif
