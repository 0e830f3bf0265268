/* A Beta draw is g / (g + h), for Gamma draws g and h at its two shapes. Their variates are the
 * shrunk deviations of gamma/draw.h. */
#ifndef SG_IMPL_BETA_DRAW_H
#define SG_IMPL_BETA_DRAW_H
#include "../gamma/draw.h"
#include "../math/all.h"

/* x, before it is clamped. The centres are halved so that their sum is finite. */
SG_IMPL_FN real FN(beta_sample_x)(const real *shapes, const real *variates)
{
    real a = shapes[0], b = shapes[1], lead = variates[0] - variates[1];
    real g = mul(FN(draw_centre)(a), K(0.5));
    real h = mul(FN(draw_centre)(b), K(0.5));
    mask leads = lead > K(0);
    real lagging = FN(times_exp)(select(leads, h, g), FN(minus_abs)(FN(unshrink)(lead)));
    return select(leads, g, lagging) / (lagging + select(leads, g, h));
}

/* At large shapes the logit is far smaller than either log, so the centres are divided first. */
SG_IMPL_FN real FN(beta_sample_logit_x)(const real *shapes, const real *variates)
{
    real a = shapes[0], b = shapes[1], lead = variates[0] - variates[1];
    real g = mul(FN(draw_centre)(a), K(0.25));
    real h = mul(FN(draw_centre)(b), K(0.25));
    real excess = mul(FN(raised_shape)(a) - FN(raised_shape)(b), K(0.25));
    return FN(log_quotient)(g, K(1), h, excess) + FN(unshrink)(lead);
}
#endif
