/* What the log masses of counts share. After Loader (Fast and accurate computation of binomial
 * probabilities, 2000), each is written in the deviance D of special/deviance.h, the remainder H of
 * special/remainders.h, and
 *
 *   F(k) = lgamma(k + 1) - k log k + k,
 *
 * none of which grows as k log k. A count is any real number from 0 on. */
#if SG_IMPL_RESULT_BITS == 64 && !defined(SG_IMPL_COUNTS_TERMS_H)
#define SG_IMPL_COUNTS_TERMS_H
#include "../math/all.h"
#include "../math/graded.h"
#include "../special/deviance.h"
#include "../special/remainders.h"

/* Also the domain of a mean or a total that may be 0. */
SG_IMPL_FN mask FN(is_count)(real k)
{
    return (k >= K(0)) & (k < K(INFINITY));
}

/* Outside the support, the formulas run on a count of 0. */
SG_IMPL_FN real FN(held_count)(real k)
{
    return select(FN(is_count)(k), abs(k), K(0));
}

/* A log mass is -infinity outside the support, and flat there. */
SG_IMPL_FN FN(graded) FN(mass_in_support)(mask inside, FN(graded) f)
{
    FN(graded) outside = FN(graded_zero)();
    outside.value = K(-INFINITY);
    return FN(graded_select)(inside, f, outside);
}

/* F(k) = k log(1 + 1/k) + log(1 + k) / 2 + S(k + 1) - S(1), which rises from F(0) = 0. */
SG_IMPL_SHARED_FN real FN(factorial_remainder)(real k)
{
    real log_of_step = FN(log1p_of_quotient)(K(1), select(k > K(0), k, K(1)));
    real rest = fma(K(0.5), FN(log1p_of_quotient)(k, K(1)), FN(stirling_rise)(K(0), k));
    return fma(k, log_of_step, rest);
}

/* C(r, k) = H(r + k) - H(r) - F(k), the remainder of the binomial coefficient of k in r + k - 1.
 * H falls, so nothing cancels. */
SG_IMPL_FN real FN(coefficient_remainder)(real r, real k)
{
    if (!any(k > K(0)))
        return K(0);
    return select(k > K(0), FN(lgamma_remainder_rise)(r, k) - FN(factorial_remainder)(k), K(0));
}

/* D(k, z), at a point whose shape is the count. D(0, z) = z. */
SG_IMPL_FN real FN(count_deviance)(FN(point) at)
{
    mask positive = at.a > K(0);
    FN(point) held = {select(positive, at.a, K(1)), select(positive, at.z, K(1)),
                      select(positive, at.gap, K(0)), at.rough_log};
    return select(positive, FN(departure_of)(&held).deviance, at.gap);
}
#endif
