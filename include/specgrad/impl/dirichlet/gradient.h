/* The pathwise gradients of a Dirichlet draw, through its Beta marginals (Jankowiak and
 * Obermeyer, 2018): component i is a Beta(alpha_i, total - alpha_i) draw, and when it moves, the
 * others give way in proportion. */
#ifndef SG_IMPL_DIRICHLET_GRADIENT_H
#define SG_IMPL_DIRICHLET_GRADIENT_H
#include "../beta/gradient.h"

/* dx/dalpha / (1 - x) */
SG_IMPL_FN real FN(dirichlet_grad)(real x, real alpha, real total)
{
    mask valid =
        (x >= K(0)) & (x <= K(1)) & (alpha > K(0)) & (total >= alpha) & (total < K(INFINITY));
    mask inside = valid & (x > K(0));
    real grad = mul(x, FN(beta_logit_slope)(x, K(1) - x, alpha, total - alpha, inside));
    return select(inside, grad, select(valid, K(0), K(NAN)));
}

SG_IMPL_FN real FN(dirichlet_grad_method)(real x, real alpha, real total)
{
    return FN(beta_grad_a_method)(x, alpha, total - alpha);
}
#endif
