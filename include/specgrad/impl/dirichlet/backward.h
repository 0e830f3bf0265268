/* The backward pass of a Dirichlet draw x, in the terms of marginals.h:
 *
 *   f_i = x_i * sum over j of x_j (g_i - g_j). */
#ifndef SG_IMPL_DIRICHLET_BACKWARD_H
#define SG_IMPL_DIRICHLET_BACKWARD_H
#include "marginals.h"

/* Sparse draws are so small that x g can underflow while its effect on the result does not. The
 * products are therefore also summed times this, and that sum is used unless it overflows. */
#define SG_IMPL_ROW_LIFT BY_FORMAT(0x1p64, 0x1p512)
#define SG_IMPL_ROW_LIFT_EXPONENT BY_FORMAT(64, 512)

typedef struct {
    real x, alpha, g;
} FN(dirichlet_backward_held);

typedef struct {
    FN(apart) alpha, x;
    real g_of_top;   /* of the greatest x. A NaN marks a bad row */
    real xg_dropped; /* the sum of x g over the rest, times SG_IMPL_ROW_DROP */
    real xg_lifted;  /* the same, times SG_IMPL_ROW_LIFT */
} FN(dirichlet_backward_summary);

typedef FN(marginal) FN(dirichlet_backward_problem);

SG_IMPL_FN FN(dirichlet_backward_held) FN(dirichlet_backward_hold)(real x, real alpha, real g)
{
    FN(dirichlet_backward_held) own = {x, alpha, g};
    return own;
}

SG_IMPL_FN FN(dirichlet_backward_summary)
    FN(dirichlet_backward_summarise)(FN(dirichlet_backward_held) own)
{
    mask valid = (own.x >= K(0)) & (own.x <= K(1)) & FN(is_positive_finite)(own.alpha);
    FN(dirichlet_backward_summary) row = {
        {own.alpha, K(0)}, {own.x, K(0)}, select(valid, own.g, K(NAN)), K(0), K(0)};
    return row;
}

SG_IMPL_FN FN(dirichlet_backward_summary)
    FN(dirichlet_backward_merge)(FN(dirichlet_backward_summary) earlier,
                                 FN(dirichlet_backward_summary) later)
{
    mask leads = abs(earlier.x.top) > abs(later.x.top);
    real x = select(leads, later.x.top, earlier.x.top);
    real g = select(leads, later.g_of_top, earlier.g_of_top);
    FN(dirichlet_backward_summary) row = {
        FN(merge_apart)(earlier.alpha, later.alpha), FN(merge_apart)(earlier.x, later.x),
        select(leads, earlier.g_of_top, later.g_of_top),
        earlier.xg_dropped + later.xg_dropped + mul(x, mul(g, K(SG_IMPL_ROW_DROP))),
        earlier.xg_lifted + later.xg_lifted + mul(mul(x, K(SG_IMPL_ROW_LIFT)), g)};
    return row;
}

/* The sum of x_j (g - g_j) */
SG_IMPL_FN FN(scaled) FN(pull_of_others)(FN(dirichlet_backward_summary) row, real g)
{
    real low_g = mul(g, K(SG_IMPL_ROW_DROP));
    real dropped = mul(row.x.top, fma(row.g_of_top, K(-SG_IMPL_ROW_DROP), low_g)) +
                   (mul(row.x.rest, low_g) - row.xg_dropped);
    real lifted = mul(mul(row.x.top, K(SG_IMPL_ROW_LIFT)), g - row.g_of_top) +
                  (mul(mul(row.x.rest, K(SG_IMPL_ROW_LIFT)), g) - row.xg_lifted);
    mask fits = abs(lifted) < K(INFINITY);
    mask leaves_support = (row.x.top > K(0.5)) & (row.x.rest > K(1));
    FN(scaled) pull = FN(split)(select(leaves_support, K(NAN), select(fits, lifted, dropped)));
    pull.exponent =
        pull.exponent - select(fits, K(SG_IMPL_ROW_LIFT_EXPONENT), K(SG_IMPL_ROW_DROP_EXPONENT));
    return pull;
}

SG_IMPL_FN FN(marginal)
    FN(dirichlet_backward_pose)(FN(dirichlet_backward_held) own, FN(dirichlet_backward_summary) row,
                                FN(scaled) *factor)
{
    /* Near 1, x has lost the digits that the other components still hold. */
    mask major = own.x > K(0.5);
    real y = select(major, min(FN(sum_of_others)(row.x, own.x), K(1)), K(1) - own.x);
    real x = select(major, K(1) - y, own.x);
    *factor = FN(times)(FN(split)(x), FN(pull_of_others)(row, own.g));
    return FN(marginal_of)(x, y, own.alpha, row.alpha, *factor);
}

SG_IMPL_FN real FN(dirichlet_backward_method)(FN(marginal) beta)
{
    return FN(marginal_method)(beta);
}

SG_IMPL_FN real FN(dirichlet_backward_solve)(FN(marginal) beta)
{
    mask live = beta.alpha > K(0);
    return select(live, FN(beta_logit_slope)(beta.x, beta.y, beta.alpha, beta.others, live), K(1));
}
#endif
