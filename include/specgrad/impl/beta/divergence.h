/* Beta's Kullback-Leibler divergence and entropy. Beta(a, b) is the Dirichlet with shapes a and b,
 * so KL is the sum of two of the terms of dirichlet/divergence.h. */
#if SG_IMPL_FORMAT_BITS == SG_IMPL_RESULT_BITS && !defined(SG_IMPL_BETA_DIVERGENCE_H)
#define SG_IMPL_BETA_DIVERGENCE_H
#include "../dirichlet/divergence.h"
#include "../math/binary.h"
#include "../math/graded.h"
#include "../special/ranges.h"

SG_IMPL_SHARED_FN FN(graded)
    FN(beta_kl)(real p_a, real p_b, real q_a, real q_b, sg_impl_request request)
{
    mask valid = FN(both_positive_finite)(p_a, p_b) & FN(both_positive_finite)(q_a, q_b);
    FN(shape_sums) shapes[] = {FN(shape_sums_of)(FN(summable_shape)(p_a), FN(summable_shape)(q_a)),
                               FN(shape_sums_of)(FN(summable_shape)(p_b), FN(summable_shape)(q_b))};
    FN(graded) f = FN(graded_zero)();
    real counts_sum = K(0);
    for (int i = 0; i < 2; i++) {
        sg_impl_request of_part = request;
        of_part.wanted = (SG_IMPL_WANTS_VALUE(request) ? 1U : 0U) |
                         (SG_IMPL_WANTS_SLOPE(request, i) ? 2U : 0U) |
                         (SG_IMPL_WANTS_SLOPE(request, 2 + i) ? 4U : 0U);
        FN(kl_part) part =
            FN(kl_part_of)(shapes[i].p.high, shapes[i].q.high, &shapes[1 - i], of_part);
        f.value = f.value + part.term;
        counts_sum = counts_sum + part.counts_sum;
        f.slope[i] = part.d_dp;
        f.slope[2 + i] = part.d_dq;
    }
    if (SG_IMPL_WANTS_VALUE(request))
        f.value = FN(kl_of_parts)(f.value, counts_sum, FN(segment_of_sums)(&shapes[0], &shapes[1]));
    return FN(graded_if)(valid, f);
}

/* -KL(Beta(a, b) || Beta(1, 1)), since the uniform density is 1. Taken so, the entropy keeps its
 * digits near its greatest value too. */
SG_IMPL_FN FN(graded) FN(beta_entropy)(real a, real b, sg_impl_request request)
{
    FN(graded) f = FN(beta_kl)(a, b, K(1), K(1), request);
    f.value = K(0) - f.value;
    f.slope[0] = K(0) - f.slope[0];
    f.slope[1] = K(0) - f.slope[1];
    return f;
}
#endif
