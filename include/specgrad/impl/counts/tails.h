/* The tails of counts. P(K > k) is the Gamma(k + 1) CDF at a Poisson's rate (DLMF 8.4.10), and the
 * Beta(k + 1, r) CDF at a negative binomial's p (DLMF 8.17.24). */
#include "../beta/cdf.h" /* outside the guard, for the wide forms of the gradients */
#include "../gamma/cdf.h"
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_COUNTS_TAILS_H)
#define SG_IMPL_COUNTS_TAILS_H
#include "../math/all.h"
#include "../math/graded.h"
#include "../special/cdf.h"
#include "dispersion_slope.h"
#include "negative_binomial.h"
#include "poisson.h"
#include "terms.h"

SG_IMPL_FN sg_impl_request FN(for_other_tail)(sg_impl_request request)
{
    bool is_lower = FN(is_lower_tail)(request.tail);
    request.tail = FN(is_log_tail)(request.tail) ? (is_lower ? SG_LOG_SF : SG_LOG_CDF)
                                                 : (is_lower ? SG_SF : SG_CDF);
    return request;
}

/* The shape k + 1. The density at 0 jumps at a shape of 1, so only k = 0 may round to that. */
SG_IMPL_FN real FN(shape_past)(real k)
{
    return select(k > K(0), max(K(1 + 0x1p-52), k + K(1)), K(1));
}

/* No mass lies below 0, or at infinity. */
SG_IMPL_FN FN(graded) FN(tail_in_support)(real k, FN(graded) f, sg_tail tail)
{
    bool is_log = FN(is_log_tail)(tail);
    mask is_empty = FN(is_lower_tail)(tail) ? k < K(0) : k > K(0);
    FN(graded) outside = FN(graded_zero)();
    outside.value = select(is_empty, is_log ? K(-INFINITY) : K(0), is_log ? K(0) : K(1));
    return FN(graded_select)(FN(is_count)(k), f, outside);
}

SG_IMPL_SHARED_FN FN(graded) FN(poisson_cdf)(real count, real rate, sg_impl_request request)
{
    real k = FN(held_count)(count);
    FN(point) at = FN(rate_past_count)(k, rate);
    at.a = FN(shape_past)(k);

    /* Gamma takes its arguments in the other order. */
    sg_impl_request of_gamma = FN(for_other_tail)(request);
    of_gamma.wanted =
        (request.wanted & 1U) | (request.wanted & 2U) << 1 | (request.wanted & 4U) >> 1;
    mask valid = invert(FN(is_nan)(count)) & (rate >= K(0));
    FN(graded) gamma = FN(gamma_cdf_at)(&at, valid, of_gamma);
    FN(graded) f = gamma;
    f.slope[0] = gamma.slope[1];
    f.slope[1] = gamma.slope[0];
    return FN(graded_if)(valid, FN(tail_in_support)(count, f, request.tail));
}

/* A negative binomial's tail, as a Beta's. */
typedef struct {
    FN(beta_points) at;
    FN(answer) got;
    real slope_in_count;
} FN(trials_tail);

SG_IMPL_SHARED_FN FN(trials_tail) FN(trials_tail_of)(real k, real r, const FN(proportion) *trial,
                                                     mask valid, sg_impl_request request)
{
    FN(trials_tail) t;
    t.at = FN(trial_points)(trial, FN(exact_sum)(k, K(1)), r);
    real a = t.at.first.a = FN(shape_past)(k);
    t.got = FN(beta_answer)(trial, &t.at, valid, FN(for_other_tail)(request));
    t.slope_in_count = K(0);
    if (SG_IMPL_WANTS_SLOPE(request, 0)) {
        real h = FN(beta_pathwise)(trial, a, r, invert(valid), valid, request.coarse);
        t.slope_in_count = -FN(slope_times)(&t.got, h, trial->log_x, a);
    }
    return t;
}

/* Minus the pathwise gradient of the logit in r. */
SG_IMPL_FN real FN(pathwise_in_r)(const FN(proportion) *trial, const FN(beta_points) *at,
                                  mask valid, bool coarse)
{
    return FN(beta_pathwise)(trial, at->first.a, at->second.a, valid, valid, coarse);
}

SG_IMPL_SHARED_FN FN(graded)
    FN(negative_binomial_cdf)(real count, real total_count, real logits, sg_impl_request request)
{
    mask valid = FN(takes_logits)(count, total_count, logits);
    real k = FN(summable_count)(count);
    real r = FN(summable_shape)(FN(stand_in_shape)(total_count, K(1), logits));
    FN(proportion) trial = FN(trial_at_logit)(logits, k, r);
    FN(trials_tail) t = FN(trials_tail_of)(k, r, &trial, valid, request);

    FN(graded) f = FN(graded_zero)();
    f.value = t.got.value;
    f.slope[0] = t.slope_in_count;
    if (SG_IMPL_WANTS_SLOPE(request, 1))
        f.slope[1] = FN(slope_times)(
            &t.got, FN(pathwise_in_r)(&trial, &t.at, valid, request.coarse), trial.log_y, r);
    if (SG_IMPL_WANTS_SLOPE(request, 2))
        f.slope[2] = FN(slope_times)(&t.got, K(1), K(0), r);

    if (any(total_count == K(0))) {
        /* All the mass is at 0. The upper tail is proportional to the r that stands in. */
        FN(graded) limit = FN(tail_in_support)(K(INFINITY), f, request.tail);
        limit.slope[1] = f.slope[1];
        if (request.tail == SG_LOG_SF) {
            limit.slope[0] = f.slope[0];
            limit.slope[1] = K(INFINITY);
            limit.slope[2] = f.slope[2];
        }
        f = FN(graded_select)(total_count == K(0), limit, f);
    }
    return FN(graded_if)(valid, FN(tail_in_support)(count, f, request.tail));
}

/* The h - 1 / r of dispersion_slope.h. At k = 0 the lower tail is q^r, which gives it in closed
 * form. */
SG_IMPL_FN real FN(dispersion_slope)(const FN(proportion) *trial, const FN(beta_points) *at,
                                     mask valid, bool coarse)
{
    real r = at->second.a;
    mask open = valid & (at->first.a > K(1));
    real slope = FN(pathwise_in_r)(trial, at, open, false) - K(1) / r;
    mask cancels = open & (r >= K(1)) & (mul(abs(slope), r) < K(coarse ? 0x1p-18 : 0.5));
    if (any(cancels))
        slope = select(cancels, FN(dispersion_slope_by_quadrature)(trial, at, cancels), slope);
    real at_zero = FN(exp_excess)(trial->log_y) / FN(held_above_underflow)(trial->x.high) / r;
    return select(open, slope, at_zero);
}

SG_IMPL_SHARED_FN FN(graded)
    FN(negative_binomial2_cdf)(real count, real mean, real concentration, sg_impl_request request)
{
    mask valid = FN(takes_mean)(count, mean, concentration);
    real k = FN(summable_count)(count), r = FN(summable_shape)(concentration);
    real m = FN(summable_count)(mean);
    FN(proportion) trial = FN(trial_at_mean)(m, r);
    FN(trials_tail) t = FN(trials_tail_of)(k, r, &trial, valid, request);

    FN(graded) f = FN(graded_zero)();
    f.value = t.got.value;
    f.slope[0] = t.slope_in_count;
    if (SG_IMPL_WANTS_SLOPE(request, 1))
        f.slope[1] = FN(slope_in_draw)(&t.got, m, t.at.first.a, K(1), request);
    if (SG_IMPL_WANTS_SLOPE(request, 2))
        f.slope[2] = FN(slope_times)(
            &t.got, FN(dispersion_slope)(&trial, &t.at, valid, request.coarse), trial.log_y, r);
    return FN(graded_if)(valid, FN(tail_in_support)(count, f, request.tail));
}
#endif
