/* The variate of a draw by inversion. It is the log of the nearer tail of a uniform probability:
 * log p if p < 1/2, and otherwise -log(1 - p). So both tails are drawn equally finely, and the
 * variate's size is at least log 2. No attempt fails, and the parameters play no part. */
#ifndef SG_IMPL_RANDOM_INVERSION_H
#define SG_IMPL_RANDOM_INVERSION_H
#include "uniforms.h"

SG_IMPL_FN real FN(inversion_proposal)(SG_IMPL_UNUSED real shape, real angle, real log_radial)
{
    real log_tail = log_radial - K(SG_IMPL_LN2);
    return select(angle < K(0), log_tail, -log_tail);
}

SG_IMPL_FN real FN(inversion_verdict)(SG_IMPL_UNUSED real shape, real proposal,
                                      SG_IMPL_UNUSED real log_verdict)
{
    return proposal;
}

SG_IMPL_WHOLE_METHOD(inversion)
#endif
