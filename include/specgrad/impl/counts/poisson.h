/* The Poisson log mass, k log rate - rate - lgamma(k + 1) = -D(k, rate) - F(k). */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_COUNTS_POISSON_H)
#define SG_IMPL_COUNTS_POISSON_H
#include "../math/all.h"
#include "../math/graded.h"
#include "../special/deviance.h"
#include "terms.h"
#include "textbook.h"

/* The rate as a value of Gamma(k + 1). Its gap keeps what k + 1 rounds away. */
SG_IMPL_FN FN(point) FN(rate_past_count)(real k, real rate)
{
    FN(point) at = {k + K(1), abs(rate),
                    FN(pair_difference)(FN(pair_of)(rate, K(0)), FN(exact_sum)(k, K(1))),
                    FN(shared_log)(rate)};
    return at;
}

SG_IMPL_SHARED_FN FN(graded) FN(careful_poisson)(real count, real rate, sg_impl_request request)
{
    real k = FN(held_count)(count);
    FN(point) past = FN(rate_past_count)(k, rate);
    FN(graded) f = FN(graded_zero)();
    if (SG_IMPL_WANTS_VALUE(request)) {
        FN(point) at = {k, past.z, rate - k, past.rough_log};
        f.value = K(0) - (FN(count_deviance)(at) + FN(factorial_remainder)(k));
    }
    if (SG_IMPL_WANTS_SLOPE(request, 0))
        f.slope[0] = FN(departure_of)(&past).log_ratio + FN(factorial_slope_rest)(k);
    f.slope[1] = select((k == K(0)) | (rate == K(INFINITY)), K(-1), (k - rate) / past.z);
    return FN(graded_if)(invert(FN(is_nan)(count)) & (rate >= K(0)),
                         FN(mass_in_support)(FN(is_count)(count), f));
}

SG_IMPL_FN FN(graded) FN(poisson_log_prob)(real k, real rate, sg_impl_request request)
{
    if (!request.coarse)
        return FN(careful_poisson)(k, rate, request);
    FN(graded) f = FN(poisson_textbook)(k, rate, request);
    return FN(needs_care)(&f, 2, request)
               ? FN(settled_by)(FN(careful_poisson)(k, rate, request), f, 2)
               : f;
}
#endif
