/* Rounding to whole numbers. Every piece is flat. */
#ifndef SG_IMPL_ACTIVATIONS_ROUNDING_H
#define SG_IMPL_ACTIVATIONS_ROUNDING_H
#include "../math/binary.h"
#include "pieces.h"

SG_IMPL_FN real FN(floor_value)(real x)
{
    return FN(lane_floor)(x);
}

SG_IMPL_FN real FN(ceil_value)(real x)
{
    return -FN(lane_floor)(-x);
}

SG_IMPL_FN real FN(rint_value)(real x)
{
    return FN(lane_rint)(x);
}

/* Adding 1/2 first would round up the number just below it. */
SG_IMPL_FN real FN(round_value)(real x)
{
    real whole = FN(lane_floor)(abs(x));
    return FN(with_sign_of)(select(abs(x) - whole >= K(0.5), whole + K(1), whole), x);
}

#define SG_IMPL_FLAT_DERIVATIVE(formula)                                                           \
    SG_IMPL_FN real FN(formula)(real x)                                                            \
    {                                                                                              \
        return FN(unless_nan)(x, K(0));                                                            \
    }
#define SG_IMPL_FLAT_DERIVATIVES(name)                                                             \
    SG_IMPL_FLAT_DERIVATIVE(name##_slope)                                                          \
    SG_IMPL_FLAT_DERIVATIVE(name##_slope_from_output)                                              \
    SG_IMPL_FLAT_DERIVATIVE(name##_curvature)

SG_IMPL_FLAT_DERIVATIVES(floor)
SG_IMPL_FLAT_DERIVATIVES(ceil)
SG_IMPL_FLAT_DERIVATIVES(rint)
SG_IMPL_FLAT_DERIVATIVES(round)
#endif
