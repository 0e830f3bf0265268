/* Shapes and draws at the ends of the arithmetic's range. */
#ifndef SG_IMPL_SPECIAL_RANGES_H
#define SG_IMPL_SPECIAL_RANGES_H
#include "../math/exp.h"

/* Shapes are held between this and its reciprocal, so that sums and reciprocals stay finite. */
#define SG_IMPL_GREATEST_SHAPE BY_FORMAT(0x1p100, 0x1p1000)

SG_IMPL_FN real FN(bounded_shape)(real shape)
{
    if (SG_IMPL_IS_WIDENED)
        return shape;
    return max(K(1 / SG_IMPL_GREATEST_SHAPE), min(K(SG_IMPL_GREATEST_SHAPE), shape));
}

/* A shape whose reciprocal is finite. */
SG_IMPL_FN real FN(invertible_shape)(real shape)
{
    return max(K(BY_FORMAT(0x1p-125, 1 / SG_IMPL_GREATEST_SHAPE)), shape);
}

/* A shape whose sum with another is finite too. */
SG_IMPL_FN real FN(summable_shape)(real shape)
{
    return min(K(SG_IMPL_LARGEST / 2), FN(invertible_shape)(shape));
}

/* As a draw x goes to 0, a h + log x tends to a constant, where h is the pathwise gradient of its
 * log or logit. So h at a draw that has underflowed follows from h at one that has not. */
#define SG_IMPL_LEAST_DRAW BY_FORMAT(0x1p-100, 0x1p-1000)
#define SG_IMPL_LOG_OF_LEAST_DRAW (BY_FORMAT(-100, -1000) * SG_IMPL_LN2)

SG_IMPL_FN real FN(held_above_underflow)(real x)
{
    return max(K(SG_IMPL_LEAST_DRAW), x);
}

/* A smaller log is held at this, so that its exponential is not subnormal, which is slow. */
#define SG_IMPL_LOG_DRAW_FLOOR (SG_IMPL_LOG_OF_LEAST_DRAW - 1)

SG_IMPL_FN real FN(draw_of_log)(real log_x)
{
    real held = min(K(SG_IMPL_EXP_SATURATES), max(K(SG_IMPL_LOG_DRAW_FLOOR), log_x));
    return FN(join)(FN(exp_of_reduced)(FN(exp_reduce)(held)));
}

/* h at x, from h at held_above_underflow(x). log_x is read only where the two differ. */
SG_IMPL_FN real FN(continued_below)(real h, real x, real log_x, real a)
{
    mask below = x < K(SG_IMPL_LEAST_DRAW);
    return any(below) ? select(below, h + (K(SG_IMPL_LOG_OF_LEAST_DRAW) - log_x) / a, h) : h;
}
#endif
