/* What the two backward passes of a Dirichlet draw share (Jankowiak and Obermeyer, 2018).
 *
 * Component i is a Beta(alpha_i, sum of the other alphas) draw. Its gradient is h_i f_i, where
 * h_i = d(logit x_i)/d(alpha_i), and the factor f_i comes from the upstream gradient g. */
#ifndef SG_IMPL_DIRICHLET_MARGINALS_H
#define SG_IMPL_DIRICHLET_MARGINALS_H
#include "../beta/gradient.h"
#include "../math/all.h"

/* Sums of g that could overflow are taken times this. */
#define SG_IMPL_ROW_DROP BY_FORMAT(0x1p-40, 0x1p-64)
#define SG_IMPL_ROW_DROP_EXPONENT BY_FORMAT(-40, -64)

/* A sum with its greatest term kept apart. Each component wants the sum over the others, and
 * subtracting its own term from a total would cancel where it dominates. */
typedef struct {
    real top;
    real rest;
} FN(apart);

SG_IMPL_FN FN(apart) FN(apart_of)(real top, real rest)
{
    FN(apart) sum = {top, rest};
    return sum;
}

SG_IMPL_FN FN(apart) FN(merge_apart)(FN(apart) earlier, FN(apart) later)
{
    mask leads = abs(earlier.top) > abs(later.top);
    return FN(apart_of)(select(leads, earlier.top, later.top),
                        earlier.rest + later.rest + select(leads, later.top, earlier.top));
}

SG_IMPL_FN real FN(sum_of_others)(FN(apart) sum, real own)
{
    return sum.rest + (sum.top - own);
}

/* A component's Beta draw x, with y = 1 - x. alpha is 0 where the factor alone decides. */
typedef struct {
    real x, y, alpha, others;
} FN(marginal);

SG_IMPL_FN FN(marginal)
    FN(marginal_of)(real x, real y, real alpha, FN(apart) alphas, FN(scaled) factor)
{
    mask matters = FN(is_positive_finite)(abs(factor.fraction));
    FN(marginal) beta = {x, y, select(matters, alpha, K(0)), FN(sum_of_others)(alphas, alpha)};
    return beta;
}

SG_IMPL_FN real FN(marginal_method)(FN(marginal) beta)
{
    return FN(beta_method)(beta.x, beta.y, beta.alpha, beta.others);
}
#endif
