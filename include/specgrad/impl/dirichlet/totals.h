/* Sums of shapes over a row, as pairs. A bad value makes one NaN. */
#if SG_IMPL_FORMAT_BITS == SG_IMPL_RESULT_BITS && !defined(SG_IMPL_DIRICHLET_TOTALS_H)
#define SG_IMPL_DIRICHLET_TOTALS_H
#include "../math/pair.h"
#include "../special/ranges.h"

/* A shape whose reciprocal is finite, and its sum with a row of others. */
SG_IMPL_FN real FN(row_shape)(real shape)
{
    return min(K(SG_IMPL_GREATEST_SHAPE), FN(invertible_shape)(shape));
}

/* A total less one of its summands. The pair holds what a dominant summand would round away. */
SG_IMPL_FN FN(pair) FN(total_without)(FN(pair) total, FN(pair) own)
{
    return FN(pair_normalised)(FN(pair_sum)(total, FN(pair_times_power)(own, K(-1))));
}

SG_IMPL_FN real FN(unless_bad_row)(FN(pair) sum_of_shapes, real result)
{
    return select(sum_of_shapes.high < K(INFINITY), result, K(NAN));
}
#endif
