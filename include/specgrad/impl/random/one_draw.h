/* Part of a body for instantiate.h, on scalars: whole draws. */
#if SG_IMPL_FORMAT_BITS == 64 && !defined(SG_IMPL_RANDOM_ONE_DRAW_H)
#define SG_IMPL_RANDOM_ONE_DRAW_H
#include "../beta/draw.h"
#include "../gamma/draw.h"
#include "uniforms.h"

SG_IMPL_FN void FN(gamma_sample)(real a, uint64_t seed, word index, number least, number greatest,
                                 real *x, real *log_x)
{
    real deviation = FN(gamma_deviation)(a, seed, index, SG_IMPL_FIRST_SUBSTREAM);
    *x = FN(clamp_draw)(FN(gamma_draw)(a, deviation), least, greatest);
    *log_x = FN(gamma_log_draw)(a, deviation);
}

SG_IMPL_FN void FN(beta_sample)(real a, real b, uint64_t seed, word index, number least,
                                number greatest, real *x, real *logit_x)
{
    real lead = FN(gamma_deviation)(a, seed, index, SG_IMPL_FIRST_SUBSTREAM) -
                FN(gamma_deviation)(b, seed, index, SG_IMPL_SECOND_SUBSTREAM);
    *x = FN(clamp_draw)(FN(beta_draw)(a, b, lead), least, greatest);
    *logit_x = FN(beta_logit_draw)(a, b, lead);
}
#endif
