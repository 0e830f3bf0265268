/* The backward pass of log x, for a Dirichlet draw x, in the terms of marginals.h:
 *
 *   f_i = g_i y_i - x_i * sum over j != i of g_j,
 *
 * where x_i, or y_i = 1 - x_i, may lie far below the least number. */
#ifndef SG_IMPL_DIRICHLET_LOG_BACKWARD_H
#define SG_IMPL_DIRICHLET_LOG_BACKWARD_H
#include "marginals.h"

typedef struct {
    real log_x, alpha, g;
    FN(scaled) x;
} FN(dirichlet_log_backward_held);

/* The rest of the g is scaled only if one of its own terms is huge. Scaled for the sake of the top,
 * it could underflow, and it is all that the top's component sees. */
typedef struct {
    FN(apart) sum;
    real rest_exponent; /* 0, or that of 1 / SG_IMPL_ROW_DROP */
} FN(g_apart);

typedef struct {
    FN(apart) alpha;
    real major_x;      /* the x above 1/2, or 0 */
    FN(scaled) rest_x; /* the sum of the others */
    FN(g_apart) g;     /* a NaN marks a bad row */
} FN(dirichlet_log_backward_summary);

typedef struct {
    FN(marginal) beta;
    real log_x;
} FN(dirichlet_log_backward_problem);

SG_IMPL_FN FN(scaled) FN(scaled_sum)(FN(scaled) a, FN(scaled) b)
{
    real below_all = K(-0x1p20);
    real negligible = K(BY_FORMAT(-64, -256));
    real of_a = select(a.fraction == K(0), below_all, a.exponent);
    real of_b = select(b.fraction == K(0), below_all, b.exponent);
    real exponent = max(of_a, of_b);
    real sum = mul(a.fraction, FN(pow2)(max(negligible, of_a - exponent), 0)) +
               mul(b.fraction, FN(pow2)(max(negligible, of_b - exponent), 0));
    return FN(scaled_of)(sum, exponent);
}

/* For a positive x. Nearly subnormal values, which are slow and leave h as it is, become 0. */
SG_IMPL_FN real FN(join_or_flush)(FN(scaled) x)
{
    real least = K(3 - SG_IMPL_EXPONENT_BIAS);
    return select(x.exponent < least, K(0), mul(x.fraction, FN(pow2)(max(least, x.exponent), 0)));
}

/* Whether x > 1/2. The constant is a little less than log 2. */
SG_IMPL_FN mask FN(is_log_of_major)(real log_x)
{
    return log_x >= K(-SG_IMPL_LN2);
}

SG_IMPL_FN mask FN(is_huge_g)(real g)
{
    return abs(g) > K(SG_IMPL_LARGEST * (number)SG_IMPL_ROW_DROP);
}

SG_IMPL_FN real FN(dropped_rest)(FN(g_apart) g)
{
    return mul(g.sum.rest, select(g.rest_exponent > K(0), K(1), K(SG_IMPL_ROW_DROP)));
}

SG_IMPL_FN FN(g_apart) FN(merge_g_apart)(FN(g_apart) earlier, FN(g_apart) later)
{
    FN(g_apart) both = {FN(merge_apart)(earlier.sum, later.sum), K(0)};
    if (SG_IMPL_IS_WIDENED)
        return both;
    real lesser = select(abs(earlier.sum.top) > abs(later.sum.top), later.sum.top, earlier.sum.top);
    mask huge = FN(is_huge_g)(lesser) | (earlier.rest_exponent + later.rest_exponent > K(0));
    if (any(huge)) {
        real dropped =
            FN(dropped_rest)(earlier) + FN(dropped_rest)(later) + mul(lesser, K(SG_IMPL_ROW_DROP));
        both.sum.rest = select(huge, dropped, both.sum.rest);
        both.rest_exponent = select(huge, K(-SG_IMPL_ROW_DROP_EXPONENT), K(0));
    }
    return both;
}

SG_IMPL_FN FN(scaled) FN(sum_of_other_g)(FN(g_apart) g, real own)
{
    mask beside_huge = FN(is_huge_g)(g.sum.top) & (own != g.sum.top);
    if (!SG_IMPL_IS_WIDENED && any(beside_huge)) {
        real unit = select(beside_huge, K(SG_IMPL_ROW_DROP), K(1));
        g.sum = FN(apart_of)(mul(g.sum.top, unit),
                             select(beside_huge, FN(dropped_rest)(g), g.sum.rest));
        g.rest_exponent = select(beside_huge, K(-SG_IMPL_ROW_DROP_EXPONENT), g.rest_exponent);
        own = mul(own, unit);
    }
    FN(scaled) sum = FN(split)(FN(sum_of_others)(g.sum, own));
    sum.exponent = sum.exponent + g.rest_exponent;
    return sum;
}

SG_IMPL_FN FN(dirichlet_log_backward_held)
    FN(dirichlet_log_backward_hold)(real log_x, real alpha, real g)
{
    FN(dirichlet_log_backward_held) own = {log_x, alpha, g, FN(exp_scaled)(log_x)};
    return own;
}

SG_IMPL_FN FN(dirichlet_log_backward_summary)
    FN(dirichlet_log_backward_summarise)(FN(dirichlet_log_backward_held) own)
{
    mask valid =
        (own.log_x > K(-INFINITY)) & (own.log_x <= K(0)) & FN(is_positive_finite)(own.alpha);
    mask major = FN(is_log_of_major)(own.log_x);
    FN(dirichlet_log_backward_summary) row = {{own.alpha, K(0)},
                                              select(major, FN(join_or_flush)(own.x), K(0)),
                                              {select(major, K(0), own.x.fraction), own.x.exponent},
                                              {{select(valid, own.g, K(NAN)), K(0)}, K(0)}};
    return row;
}

SG_IMPL_FN FN(dirichlet_log_backward_summary)
    FN(dirichlet_log_backward_merge)(FN(dirichlet_log_backward_summary) earlier,
                                     FN(dirichlet_log_backward_summary) later)
{
    FN(scaled) rest = FN(scaled_sum)(earlier.rest_x, later.rest_x);
    /* Rounding can lift both halves of a row above 1/2. */
    real second = min(earlier.major_x, later.major_x);
    if (any(second > K(0)))
        rest = FN(scaled_sum)(rest, FN(scaled_of)(second, K(0)));
    FN(dirichlet_log_backward_summary) row = {FN(merge_apart)(earlier.alpha, later.alpha),
                                              max(earlier.major_x, later.major_x), rest,
                                              FN(merge_g_apart)(earlier.g, later.g)};
    return row;
}

#define SG_IMPL_MODERATE_LOG_EXPONENT BY_FORMAT(64, 500)

/* Below minus 2 to that power, h is proportional to log x, and could overflow. The factor takes the
 * excess. */
SG_IMPL_FN real FN(moderate_log)(real log_x, FN(scaled) *factor)
{
    real limit = K(SG_IMPL_MODERATE_LOG_EXPONENT);
    mask extreme = log_x < -FN(pow2)(limit, 0);
    if (SG_IMPL_IS_WIDENED || !any(extreme))
        return log_x;
    real excess = select(extreme, FN(split)(log_x).exponent - limit, K(0));
    factor->exponent = factor->exponent + excess;
    return mul(log_x, FN(pow2)(-excess, 0));
}

SG_IMPL_FN FN(dirichlet_log_backward_problem)
    FN(dirichlet_log_backward_pose)(FN(dirichlet_log_backward_held) own,
                                    FN(dirichlet_log_backward_summary) row, FN(scaled) *factor)
{
    FN(apart) shares = {row.major_x, FN(join_or_flush)(row.rest_x)};
    real given = FN(join_or_flush)(own.x);

    mask major = FN(is_log_of_major)(own.log_x);
    real y =
        select(major, min(K(1 - BY_FORMAT(0x1p-24, 0x1p-53)), FN(sum_of_others)(shares, given)),
               K(1) - given);
    real x = select(major, K(1) - y, given);
    mask top = major & (given == row.major_x);
    FN(scaled) whole_y =
        FN(scaled_of)(select(top, row.rest_x.fraction, y), select(top, row.rest_x.exponent, K(0)));
    FN(scaled) whole_x =
        FN(scaled_of)(select(major, x, own.x.fraction), select(major, K(0), own.x.exponent));

    mask leaves_support = (shares.top > K(0)) & (shares.rest >= K(1));
    FN(scaled) others_g = FN(sum_of_other_g)(row.g, own.g);
    others_g.fraction = select(leaves_support, K(NAN), -others_g.fraction);
    *factor = FN(scaled_sum)(FN(times)(FN(split)(own.g), whole_y), FN(times)(others_g, whole_x));
    real log_x = FN(moderate_log)(own.log_x, factor);
    FN(dirichlet_log_backward_problem) problem = {
        FN(marginal_of)(x, y, own.alpha, row.alpha, *factor), log_x};
    return problem;
}

SG_IMPL_FN real FN(dirichlet_log_backward_method)(FN(dirichlet_log_backward_problem) problem)
{
    return FN(marginal_method)(problem.beta);
}

SG_IMPL_FN real FN(dirichlet_log_backward_solve)(FN(dirichlet_log_backward_problem) problem)
{
    FN(marginal) beta = problem.beta;
    mask live = beta.alpha > K(0);
    real h =
        FN(beta_logit_slope_from_log)(beta.x, beta.y, problem.log_x, beta.alpha, beta.others, live);
    return select(live, h, K(1));
}
#endif
