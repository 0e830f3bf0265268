/* The variate of a draw by inversion: the log of a uniform probability p. The nearer tail is drawn
 * first, so both are equally fine, and log p keeps the digits of either. No attempt fails, and the
 * parameters play no part. */
#ifndef SG_IMPL_RANDOM_INVERSION_H
#define SG_IMPL_RANDOM_INVERSION_H
#include "uniforms.h"

SG_IMPL_FN real FN(inversion_proposal)(SG_IMPL_UNUSED real shape, real angle, real log_radial)
{
    real log_tail = log_radial - K(SG_IMPL_LN2);
    return select(angle < K(0), log_tail, FN(log1p_unit)(-FN(decay)(log_tail)));
}

/* For f32 results it is rounded to f32, by Veltkamp's splitting, so that it can be kept exactly. */
SG_IMPL_FN real FN(inversion_verdict)(SG_IMPL_UNUSED real shape, real proposal,
                                      SG_IMPL_UNUSED real log_verdict)
{
    real raised = mul(proposal, K(0x1p29 + 1));
    return SG_IMPL_IS_WIDENED ? raised - (raised - proposal) : proposal;
}

SG_IMPL_WHOLE_METHOD(inversion)
#endif
