/* How a gradient passes between a clamped sample and its log or logit. */
#ifndef SG_IMPL_RANDOM_SAMPLE_SLOPE_H
#define SG_IMPL_RANDOM_SAMPLE_SLOPE_H
#include "../math/binary.h"
#include "support.h"

/* A product of the chain rule. An element that the loss does not use adds nothing, even if its
 * partial derivative is not finite. */
SG_IMPL_FN real FN(pulled)(real upstream, real partial)
{
    return select(upstream == K(0), K(0), mul(upstream, partial));
}

/* A sample's slope in its log is the true one, but raised to the floor, so that the backward of a
 * caller's log x, which divides by the clamped x, stays exact.
 *
 * The log of a draw at a tiny shape a moves by about log x / a, so doing so for logs up to L adds
 * at most floor L^2 / 2 to the gradient of E[x]. Beyond the L that makes this 2^-15, the slope is
 * 0, as the true one is. */
SG_IMPL_FN real FN(sample_slope)(real true_slope, real log_x, bool is_f32)
{
    real floor = K(is_f32 ? SG_IMPL_DRAW_FLOOR_F32 : SG_IMPL_DRAW_FLOOR_F64);
    return select(abs(log_x) > K(is_f32 ? 0x1p43 : 0x1p493), K(0), max(floor, true_slope));
}
#endif
