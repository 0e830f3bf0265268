/* The pathwise gradients of a Beta(a, b) draw.
 *
 * With y = 1 - x and n = a + b, the core is h = d(logit x)/da = (dx/da) / (x y), which solves
 *
 *   x y h' + (a - n x) h = psi(a) - psi(n) - log x.
 *
 * It is positive, and smooth in every argument up to y = 0 and b = 0. The gradient in b is that
 * of y, a Beta(b, a) draw, negated. Each arithmetic has its own beta_logit_slope, which gives h,
 * and its own beta_method. */
#ifndef SG_IMPL_BETA_GRADIENT_H
#define SG_IMPL_BETA_GRADIENT_H
#include "../math/all.h"
#include "../special/ranges.h"
#include "f32_gradient.h"
#include "f64_gradient.h"

/* dx/da, given x and y. */
SG_IMPL_FN real FN(beta_grad_first)(real x, real y, real a, real b)
{
    mask valid = (x >= K(0)) & (y >= K(0)) & FN(is_positive_finite)(a) & FN(is_positive_finite)(b);
    mask inside = valid & (x > K(0)) & (y > K(0));
    /* The smaller factor goes last, so that a subnormal result is rounded once. */
    real grad = mul(min(x, y), mul(max(x, y), FN(beta_logit_slope)(x, y, a, b, inside)));
    return select(inside, grad, select(valid, K(0), K(NAN)));
}

SG_IMPL_FN real FN(beta_grad_a)(real x, real a, real b)
{
    return FN(beta_grad_first)(x, K(1) - x, a, b);
}

SG_IMPL_FN real FN(beta_grad_b)(real x, real a, real b)
{
    return -FN(beta_grad_first)(K(1) - x, x, b, a);
}

SG_IMPL_FN real FN(beta_logit_slope_from_log)(real x, real y, real log_x, real a, real b, mask live)
{
    real h = FN(beta_logit_slope)(FN(held_above_underflow)(x), y, a, b, live);
    return FN(continued_below)(h, x, log_x, a);
}

/* The CDFs call this twice in each precision. */
SG_IMPL_SHARED_FN real FN(shared_beta_logit_slope)(real x, real y, real log_x, real a, real b,
                                                   mask live)
{
    return FN(beta_logit_slope_from_log)(x, y, log_x, a, b, live);
}

/* A draw and its complement, each with its own relative accuracy. */
typedef struct {
    real x, y;
} FN(shares);

SG_IMPL_FN FN(shares) FN(shares_of_logit)(real logit)
{
    real log_odds = FN(minus_abs)(logit);
    real least = K(SG_IMPL_LOG_DRAW_FLOOR);
    real odds = FN(join_down)(FN(exp_of_reduced)(FN(exp_reduce)(max(least, log_odds))));
    odds = select(log_odds < least, K(0), odds);
    real greater = K(1) / (K(1) + odds);
    real lesser = mul(odds, greater);
    FN(shares) both = {select(logit < K(0), lesser, greater),
                       select(logit < K(0), greater, lesser)};
    return both;
}

SG_IMPL_FN real FN(beta_logit_grad_a)(real logit, real a, real b)
{
    mask valid = invert(FN(is_nan)(logit)) & FN(is_positive_finite)(a) & FN(is_positive_finite)(b);
    FN(shares) draw = FN(shares_of_logit)(logit);
    return select(valid, FN(beta_logit_slope_from_log)(draw.x, draw.y, logit, a, b, valid), K(NAN));
}

SG_IMPL_FN real FN(beta_logit_grad_b)(real logit, real a, real b)
{
    return -FN(beta_logit_grad_a)(-logit, b, a);
}

/* What a CPU's kernels sort by. */

SG_IMPL_FN real FN(beta_grad_a_method)(real x, real a, real b)
{
    return FN(beta_method)(x, K(1) - x, a, b);
}

SG_IMPL_FN real FN(beta_grad_b_method)(real x, real a, real b)
{
    return FN(beta_method)(K(1) - x, x, b, a);
}

SG_IMPL_FN real FN(beta_logit_grad_a_method)(real logit, real a, real b)
{
    FN(shares) draw = FN(shares_of_logit)(logit);
    return FN(beta_method)(draw.x, draw.y, a, b);
}

SG_IMPL_FN real FN(beta_logit_grad_b_method)(real logit, real a, real b)
{
    FN(shares) draw = FN(shares_of_logit)(logit);
    return FN(beta_method)(draw.y, draw.x, b, a);
}
#endif
