/* A textbook formula gives NaN for a result that it cannot vouch for, which a careful one fills. */
#ifndef SG_IMPL_MATH_UNSETTLED_H
#define SG_IMPL_MATH_UNSETTLED_H
#include "binary.h"

/* Where any of the first `count` results is wanted and is NaN. Bit i of `wanted` is for the ith. */
SG_IMPL_FN mask FN(is_unsettled)(const real *results, int count, unsigned wanted)
{
    mask unsettled = K(1) < K(0);
    SG_IMPL_UNROLL
    for (int i = 0; i < count; i++)
        if (wanted >> i & 1U)
            unsettled = unsettled | FN(is_nan)(results[i]);
    return unsettled;
}

SG_IMPL_FN void FN(settle)(real *estimates, const real *careful, int count)
{
    SG_IMPL_UNROLL
    for (int i = 0; i < count; i++)
        estimates[i] = select(FN(is_nan)(estimates[i]), careful[i], estimates[i]);
}
#endif
