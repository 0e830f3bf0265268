/* What activations that are defined in pieces share. A bound belongs to the flat side. */
#ifndef SG_IMPL_ACTIVATIONS_PIECES_H
#define SG_IMPL_ACTIVATIONS_PIECES_H
#include "../math/binary.h"

/* `value`, but NaN where x is. */
SG_IMPL_FN real FN(unless_nan)(real x, real value)
{
    return select(FN(is_nan)(x), x, value);
}

SG_IMPL_FN real FN(by_piece)(real x, mask first, real on_first, real on_second)
{
    return FN(unless_nan)(x, select(first, on_first, on_second));
}

/* NaN outside a domain, which a NaN is never inside. */
SG_IMPL_FN real FN(only_if)(mask inside, real value)
{
    return select(inside, value, K(NAN));
}

/* An infinite x stands for a limit, which is on the near side of an infinite bound. */
SG_IMPL_FN mask FN(is_above)(real x, number bound)
{
    return (x > K(bound)) | (K(bound) == K(-INFINITY));
}

SG_IMPL_FN mask FN(is_between)(real x, number low, number high)
{
    return FN(is_above)(x, low) & FN(is_above)(-x, -high);
}

SG_IMPL_FN real FN(clamp)(real x, number low, number high)
{
    return min(K(high), max(K(low), x));
}

/* For a factor that may be infinite where the other is 0, and the limit is 0. */
SG_IMPL_FN real FN(nearest_finite)(real x)
{
    return FN(clamp)(x, -SG_IMPL_LARGEST, SG_IMPL_LARGEST);
}
#endif
