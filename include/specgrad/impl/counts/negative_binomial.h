/* The negative binomial log mass: k successes of chance p before the rth failure, of chance q. With
 * n = r + k,
 *
 *   lgamma n - lgamma r - lgamma(k + 1) + r log q + k log p = C(r, k) - D(r, n q) - D(k, n p).
 *
 * All three terms are negative. Both deviances turn on the gap k q - r p, so p and q are pairs: the
 * x and y of a Beta's draw. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_COUNTS_NEGATIVE_BINOMIAL_H)
#define SG_IMPL_COUNTS_NEGATIVE_BINOMIAL_H
#include "../beta/density.h"
#include "../math/all.h"
#include "../math/fine.h"
#include "../math/graded.h"
#include "../special/bregman.h"
#include "../special/deviance.h"
#include "../special/ranges.h"
#include "terms.h"
#include "textbook.h"

/* A count or a mean whose sum with a shape is finite. */
SG_IMPL_FN real FN(summable_count)(real k)
{
    return min(K(SG_IMPL_LARGEST / 2), FN(held_count)(k));
}

SG_IMPL_FN void FN(set_chances)(FN(proportion) *trial, FN(pair) success, FN(pair) failure)
{
    FN(pair) whole = FN(pair_sum)(success, failure);
    trial->x = FN(pair_quotient)(success, whole);
    trial->y = FN(pair_quotient)(failure, whole);
}

/* exponential_pair has 77 bits. So the gap would err by more than 2^-53 where its terms are beyond
 * this, and by more than that share of itself where they are this many times it. */
#define SG_IMPL_FINE_ODDS_FROM 0x1p24

SG_IMPL_SHARED_FN FN(proportion) FN(trial_at_logit)(real logit, real k, real r)
{
    FN(proportion) trial = FN(proportion_of)(logit, SG_LOG_X);
    real of_failure = mul(k, trial.y.high), of_success = mul(r, trial.x.high);
    real unit = min(K(1), abs(of_failure - of_success));
    mask large = min(of_failure, of_success) > mul(K(SG_IMPL_FINE_ODDS_FROM), unit);
    if (any(large)) {
        FN(pair) one = {K(1), K(0)};
        FN(pair) lesser =
            FN(fine_as_pair)(FN(fine_exp)(FN(fine_of)(select(large, FN(minus_abs)(logit), K(0)))));
        FN(proportion) finer = trial;
        FN(set_chances)(&finer, FN(pair_select)(logit < K(0), lesser, one),
                        FN(pair_select)(logit < K(0), one, lesser));
        trial.x = FN(pair_select)(large, finer.x, trial.x);
        trial.y = FN(pair_select)(large, finer.y, trial.y);
    }
    return trial;
}

SG_IMPL_SHARED_FN FN(proportion) FN(trial_at_mean)(real mean, real r)
{
    FN(proportion) trial;
    FN(set_chances)(&trial, FN(pair_of)(mean, K(0)), FN(pair_of)(r, K(0)));
    trial.log_x = -FN(log1p_of_quotient)(r, mean);
    trial.log_y = -FN(log1p_of_quotient)(mean, r);
    return trial;
}

/* a q - b p. A product may be in range though the lesser chance is not. */
SG_IMPL_SHARED_FN real FN(trial_gap)(const FN(proportion) *trial, FN(pair) a, FN(pair) b)
{
    FN(pair) of_failure = FN(pair_product)(a, trial->y), of_success = FN(pair_product)(b, trial->x);
    mask rare_success = trial->x.high < K(SG_IMPL_LEAST_NORMAL);
    mask rare_failure = trial->y.high < K(SG_IMPL_LEAST_NORMAL);
    if (any(rare_success | rare_failure)) {
        FN(pair) lesser = FN(draw_times)(min(trial->log_x, trial->log_y), SG_LOG_X,
                                         select(rare_success, b.high, a.high));
        of_failure = FN(pair_select)(rare_failure, lesser, of_failure);
        of_success = FN(pair_select)(rare_success, lesser, of_success);
    }
    return FN(pair_difference)(of_failure, of_success);
}

/* The points n p of shape a and n q of shape b, where n = a + b. */
SG_IMPL_FN FN(beta_points) FN(trial_points)(const FN(proportion) *trial, FN(pair) a, real b)
{
    real n = a.high + b;
    real log_n = FN(shared_log)(n);
    real gap = FN(trial_gap)(trial, a, FN(pair_of)(b, K(0)));
    FN(beta_points) at = {{a.high, mul(n, trial->x.high), -gap, trial->log_x + log_n},
                          {b, mul(n, trial->y.high), gap, trial->log_y + log_n}};
    return at;
}

/* The value, and the slopes in k, in r and in the logit. That in r is
 *
 *   H'(n) - H'(r) + log(n q / r)     at a fixed logit,
 *   H'(n) - H'(r) - D(r, n q) / r    at a fixed mean, where it falls as 1 / r^2. */
SG_IMPL_SHARED_FN FN(graded) FN(negative_binomial_at)(real k, real r, const FN(proportion) *trial,
                                                      bool at_fixed_mean, sg_impl_request request)
{
    FN(beta_points) at = FN(trial_points)(trial, FN(pair_of)(k, K(0)), r);
    FN(departure) failures = FN(departure_of)(&at.second);

    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request))
        f.value =
            FN(coefficient_remainder)(r, k) - (failures.deviance + FN(count_deviance)(at.first));
    if (SG_IMPL_WANTS_SLOPE(request, 0)) {
        /* psi(n) - psi(k + 1) + log p */
        real gap = FN(trial_gap)(trial, FN(exact_sum)(k, K(1)), FN(exact_sum)(r, K(-1)));
        FN(point) past = {k + K(1), at.first.z, -gap, at.first.rough_log};
        f.slope[0] = FN(departure_of)(&past).log_ratio +
                     FN(bregman_slope)(FN(segment_of)(past.a, r + k, r - K(1)));
    }
    if (SG_IMPL_WANTS_SLOPE(request, 1)) {
        real leading = at_fixed_mean ? -failures.deviance / r
                                     : select(k > K(0), failures.log_ratio, trial->log_y);
        f.slope[1] = leading + FN(digamma_remainder_rise)(r, k);
    }
    f.slope[2] = at.second.gap;
    return f;
}

SG_IMPL_FN mask FN(takes_logits)(real k, real total_count, real logits)
{
    return invert(FN(is_nan)(k) | FN(is_nan)(logits)) & FN(is_count)(total_count);
}

SG_IMPL_FN mask FN(takes_mean)(real k, real mean, real concentration)
{
    return invert(FN(is_nan)(k)) & FN(is_count)(mean) & FN(is_positive_finite)(concentration);
}

SG_IMPL_SHARED_FN FN(graded) FN(careful_negative_binomial)(real count, real total_count,
                                                           real logits, sg_impl_request request)
{
    real k = FN(summable_count)(count), r = FN(summable_shape)(total_count);
    FN(proportion) trial = FN(trial_at_logit)(logits, k, r);
    FN(graded) f = FN(negative_binomial_at)(k, r, &trial, false, request);
    if (any(total_count == K(0))) {
        /* All the mass is at 0. */
        FN(graded) limit = f;
        limit.value = select(k > K(0), K(-INFINITY), K(0));
        limit.slope[0] = select(k > K(0), trial.log_x - K(1) / k, K(-INFINITY));
        limit.slope[1] = select(k > K(0), K(INFINITY), trial.log_y);
        limit.slope[2] = mul(k, trial.y.high);
        f = FN(graded_select)(total_count == K(0), limit, f);
    }
    return FN(graded_if)(FN(takes_logits)(count, total_count, logits),
                         FN(mass_in_support)(FN(is_count)(count), f));
}

SG_IMPL_FN FN(graded)
    FN(negative_binomial_log_prob)(real k, real total_count, real logits, sg_impl_request request)
{
    if (!request.coarse)
        return FN(careful_negative_binomial)(k, total_count, logits, request);
    real lesser = FN(decay)(logits);
    FN(odds) odds = {select(logits < K(0), lesser, K(1)), select(logits < K(0), K(1), lesser),
                     K(SG_IMPL_EXP_DOUBT)};
    FN(graded) f = FN(negative_binomial_textbook)(k, total_count, odds, K(0), request);
    return FN(needs_care)(&f, 3, request)
               ? FN(settled_by)(FN(careful_negative_binomial)(k, total_count, logits, request), f,
                                3)
               : f;
}

/* The form with a mean m has p = m / (r + m), and takes r last. This exchanges the two slopes that
 * a request wants. */
SG_IMPL_FN sg_impl_request FN(with_r_first)(sg_impl_request request)
{
    request.wanted =
        (request.wanted & 3U) | (request.wanted & 4U) << 1 | (request.wanted & 8U) >> 1;
    return request;
}

SG_IMPL_SHARED_FN FN(graded)
    FN(careful_negative_binomial2)(real count, real mean, real concentration,
                                   sg_impl_request request)
{
    real k = FN(summable_count)(count), r = FN(summable_shape)(concentration);
    real m = FN(summable_count)(mean);
    FN(proportion) trial = FN(trial_at_mean)(m, r);
    FN(graded) f = FN(negative_binomial_at)(k, r, &trial, true, FN(with_r_first)(request));
    f.slope[2] = f.slope[1];
    f.slope[1] = select(k > K(0), mul(k - m, trial.y.high) / m, -trial.y.high);
    return FN(graded_if)(FN(takes_mean)(count, mean, concentration),
                         FN(mass_in_support)(FN(is_count)(count), f));
}

SG_IMPL_FN FN(graded)
    FN(negative_binomial2_log_prob)(real k, real mean, real concentration, sg_impl_request request)
{
    if (!request.coarse)
        return FN(careful_negative_binomial2)(k, mean, concentration, request);
    FN(odds) odds = {mean, concentration, K(0)};
    FN(graded) f = FN(negative_binomial_textbook)(
        k, concentration, odds, (mean - k) / (mean + concentration), FN(with_r_first)(request));
    real in_logit = f.slope[2];
    f.slope[2] = f.slope[1];
    f.slope[1] = in_logit / mean;
    return FN(needs_care)(&f, 3, request)
               ? FN(settled_by)(FN(careful_negative_binomial2)(k, mean, concentration, request), f,
                                3)
               : f;
}
#endif
