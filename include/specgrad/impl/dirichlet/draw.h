/* A Dirichlet draw is a row of Gamma draws over their sum. Each is held as a fraction in [1, 2) and
 * a shrunk exponent, so that summing them needs no exponential and nothing underflows. */
#ifndef SG_IMPL_DIRICHLET_DRAW_H
#define SG_IMPL_DIRICHLET_DRAW_H
#include "../gamma/draw.h"
#include "../math/all.h"

/* Beyond this, a deviation has too few digits after the point to give a fraction. */
#define SG_IMPL_DRAW_ONLY_EXPONENT BY_FORMAT(0x1p21, 0x1p50)

typedef struct {
    real alpha;
    FN(scaled) draw;
} FN(dirichlet_sample_held);

/* The greatest draw is kept apart, since its log is -log(1 + rest / top). */
typedef struct {
    FN(scaled) top;
    real rest; /* the sum of the others, on the scale of the top's fraction */
} FN(dirichlet_sample_summary);

SG_IMPL_FN FN(dirichlet_sample_held) FN(dirichlet_sample_hold)(real a, real deviation)
{
    real power = FN(unshrink)(deviation);
    mask is_far = power < K(-SG_IMPL_DRAW_ONLY_EXPONENT);
    FN(reduced) parts = FN(exp_reduce)(select(is_far, K(0), power));
    real centre = FN(draw_centre)(a);
    FN(scaled) size = FN(split)(fma(centre, FN(expm1_reduced)(parts.r), centre));
    real exponent = select(is_far, mul(deviation, K(SG_IMPL_LOG2_E)),
                           mul(parts.k + size.exponent, K(SG_IMPL_DRAW_SHRINK)));
    FN(dirichlet_sample_held) own = {a, {size.fraction, exponent}};
    return own;
}

SG_IMPL_FN FN(dirichlet_sample_summary)
    FN(dirichlet_sample_summarise)(FN(dirichlet_sample_held) own)
{
    FN(dirichlet_sample_summary) row = {own.draw, K(0)};
    return row;
}

SG_IMPL_FN FN(dirichlet_sample_summary)
    FN(dirichlet_sample_merge)(FN(dirichlet_sample_summary) p, FN(dirichlet_sample_summary) q)
{
    real gap = FN(unshrink)(p.top.exponent - q.top.exponent);
    mask leads = (gap > K(0)) | ((gap == K(0)) & (p.top.fraction > q.top.fraction));
    real lesser = select(leads, q.top.fraction + q.rest, p.top.fraction + p.rest);
    FN(dirichlet_sample_summary) both;
    both.top = FN(scaled_of)(select(leads, p.top.fraction, q.top.fraction),
                             select(leads, p.top.exponent, q.top.exponent));
    both.rest = select(leads, p.rest, q.rest) + FN(scale)(lesser, FN(minus_abs)(gap));
    return both;
}

/* x, before it is clamped, and its log. */
SG_IMPL_FN void FN(dirichlet_sample_component)(FN(dirichlet_sample_held) held,
                                               FN(dirichlet_sample_summary) row, real *out)
{
    FN(scaled) own = held.draw;
    real per_total = K(1) / (row.top.fraction + row.rest);
    real share = mul(own.fraction, per_total);
    real gap = own.exponent - row.top.exponent;
    out[0] = FN(scale)(share, FN(unshrink)(gap));

    FN(reduced) parts = FN(log_reduce_normal)(share);
    mask dominates = (gap == K(0)) & (own.fraction == row.top.fraction) & (parts.k == K(0));
    real r = select(dominates, mul(-row.rest, per_total), parts.r);
    real log_share = fma(parts.k, K(SG_IMPL_LN2), FN(log1p_unit)(r));
    out[1] =
        select(FN(is_nan)(share), share, fma(gap, K(SG_IMPL_LN2 / SG_IMPL_DRAW_SHRINK), log_share));
}
#endif
