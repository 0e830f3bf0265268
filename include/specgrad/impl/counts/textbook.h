/* The Poisson and negative binomial log masses in the manner of special/textbook.h, for f32
 * results. An output is NaN where it cannot be trusted. Throughout, s = k + 1. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_COUNTS_TEXTBOOK_H)
#define SG_IMPL_COUNTS_TEXTBOOK_H
#include "../math/unsettled.h"
#include "../special/textbook.h"

SG_IMPL_FN mask FN(is_textbook_count)(real k)
{
    return (k >= K(0)) & (k < K(SG_IMPL_TEXTBOOK_REACH));
}

/* log(k + 1) - psi(k + 1), which is positive. */
SG_IMPL_FN real FN(factorial_slope_rest)(real k)
{
    return K(0.5) / (k + K(1)) - FN(stirling_slope)(k);
}

/* log p = k log(rate / s) - (rate - s) - log(2 pi s) / 2 - S(s) */
SG_IMPL_FN FN(graded) FN(poisson_textbook)(real k, real rate, sg_impl_request request)
{
    real s = k + K(1);
    real gap = rate - s;
    real log_ratio = K(0);
    if (SG_IMPL_WANTS_VALUE(request) || SG_IMPL_WANTS_SLOPE(request, 0))
        log_ratio = FN(log_quotient)(rate, K(1), s, gap);

    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request)) {
        real peak = fma(K(0.5), FN(logarithm_normal)(s), FN(stirling)(k) + K(SG_IMPL_HALF_LOG_2PI));
        f.value = FN(vouched)(
            FN(rough_difference)(FN(rough_gap)(mul(k, log_ratio), gap), FN(rough_of)(peak)));
    }
    if (SG_IMPL_WANTS_SLOPE(request, 0))
        f.slope[0] = FN(vouched)(FN(rough_gap)(log_ratio, -FN(factorial_slope_rest)(k)));
    if (SG_IMPL_WANTS_SLOPE(request, 1))
        f.slope[1] = (k - rate) / rate;
    return FN(graded_if)(FN(is_textbook_count)(k) & FN(is_positive_finite)(rate), f);
}

/* The chances p and q of a trial, as the ratio of two weights. */
typedef struct {
    real success, failure;
    real doubt; /* the size that stands for the ratio's relative error */
} FN(odds);

typedef struct {
    FN(rough) value, in_k, in_r, in_logit;
} FN(count_estimate);

/* With n = r + k,
 *
 *   log p = r log((n + 1) q / (r + 1)) + k log((n + 1) p / s) + 1 + S(n + 1) - S(r + 1) - S(s)
 *           + log((n + 1) r^2 / (2 pi (r + 1) s n^2)) / 2.
 *
 * `drift` is added to the slope in r. */
SG_IMPL_SHARED_FN FN(count_estimate)
    FN(negative_binomial_estimate)(real k, real r, FN(odds) odds, real drift,
                                   sg_impl_request request)
{
    real n = r + k;
    real s = k + K(1), r_shifted = r + K(1), n_shifted = n + K(1);
    real whole = odds.success + odds.failure;
    real of_failures = K(0), of_successes = K(0), rest_of_n = K(0);
    if (SG_IMPL_WANTS_VALUE(request) || SG_IMPL_WANTS_SLOPE(request, 1))
        of_failures =
            FN(log_quotient)(odds.failure, n_shifted, mul(r_shifted, whole),
                             FN(difference_of_products)(k, odds.failure, r_shifted, odds.success));
    if (SG_IMPL_WANTS_VALUE(request) || SG_IMPL_WANTS_SLOPE(request, 0))
        of_successes =
            FN(log_quotient)(odds.success, n_shifted, mul(s, whole),
                             FN(difference_of_products)(r, odds.success, s, odds.failure));
    if (SG_IMPL_WANTS_SLOPE(request, 0) || SG_IMPL_WANTS_SLOPE(request, 1))
        rest_of_n = FN(digamma_rest_at)(n, K(0));
    real over_whole = K(1) / whole;
    real doubt_of_p = mul(mul(odds.doubt, odds.failure), over_whole);
    real doubt_of_q = mul(mul(odds.doubt, odds.success), over_whole);

    FN(rough) unwanted = FN(rough_of)(K(NAN));
    FN(count_estimate) e = {unwanted, unwanted, unwanted, unwanted};
    if (SG_IMPL_WANTS_VALUE(request)) {
        real spread = mul(mul(mul(K(SG_IMPL_TURN), r_shifted), s), mul(n, n));
        real height = FN(half_log_ratio)(mul(n_shifted, mul(r, r)), spread) +
                      ((FN(stirling)(n) + K(1)) - (FN(stirling)(r) + FN(stirling)(k)));
        e.value = FN(rough_sum)(FN(rough_gap)(mul(r, of_failures), -mul(k, of_successes)),
                                FN(rough_with_doubt)(height, K(2)));
    }
    if (SG_IMPL_WANTS_SLOPE(request, 0))
        e.in_k = FN(rough_sum)(FN(rough_with_doubt)(of_successes, doubt_of_p),
                               FN(rough_gap)(rest_of_n, -FN(factorial_slope_rest)(k)));
    if (SG_IMPL_WANTS_SLOPE(request, 1)) {
        FN(rough) leading =
            FN(rough_sum)(FN(rough_with_doubt)(of_failures, doubt_of_q), FN(rough_of)(drift));
        e.in_r = FN(rough_sum)(leading, FN(rough_gap)(rest_of_n, FN(digamma_rest_at)(r, K(0))));
    }
    if (SG_IMPL_WANTS_SLOPE(request, 2)) {
        real gap = mul(FN(difference_of_products)(k, odds.failure, r, odds.success), over_whole);
        e.in_logit = FN(rough_with_doubt)(gap, mul(r, doubt_of_q));
    }
    mask takes = FN(is_textbook_count)(k) & FN(are_textbook_parameters)(r, r) &
                 FN(are_textbook_parameters)(odds.success, odds.success) &
                 FN(are_textbook_parameters)(odds.failure, odds.failure);
    FN(count_estimate) taken = {FN(rough_if)(takes, e.value), FN(rough_if)(takes, e.in_k),
                                FN(rough_if)(takes, e.in_r), FN(rough_if)(takes, e.in_logit)};
    return taken;
}

SG_IMPL_FN FN(graded) FN(negative_binomial_textbook)(real k, real r, FN(odds) odds, real drift,
                                                     sg_impl_request request)
{
    FN(count_estimate) e = FN(negative_binomial_estimate)(k, r, odds, drift, request);
    FN(graded) f = FN(graded_zero)();
    f.value = FN(vouched)(e.value);
    f.slope[0] = FN(vouched)(e.in_k);
    f.slope[1] = FN(vouched)(e.in_r);
    f.slope[2] = FN(vouched)(e.in_logit);
    return f;
}

/* Whether the textbook formula leaves a result that is wanted, of a call with so many inputs. */
SG_IMPL_FN bool FN(needs_care)(const FN(graded) *f, int inputs, sg_impl_request request)
{
    return any(FN(is_unsettled)(&f->value, 1, request.wanted) |
               FN(is_unsettled)(f->slope, inputs, request.wanted >> 1));
}

SG_IMPL_FN FN(graded) FN(settled_by)(FN(graded) careful, FN(graded) f, int inputs)
{
    FN(settle)(&f.value, &careful.value, 1);
    FN(settle)(f.slope, careful.slope, inputs);
    return f;
}
#endif
