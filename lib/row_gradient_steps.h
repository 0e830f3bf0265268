/* Part of row_steps.h: the two backward passes of a Dirichlet draw.
 *
 * Component i is a Beta draw against the others, and its gradient is that draw's logit gradient h
 * times a factor that comes from the upstream gradient g. Each component wants sums over the
 * others. Subtracting its own term from a total would cancel where it dominates, so a summary keeps
 * the greatest term apart from the rest. A NaN in place of g marks a bad row. */

#ifndef SG_IMPL_LIB_ROW_GRADIENT_STEPS_H
#define SG_IMPL_LIB_ROW_GRADIENT_STEPS_H

/* What is held of a component. Only the log backward has the last two, which are x. */
enum { HELD_X, HELD_ALPHA, HELD_G, HELD_FRACTION, HELD_EXPONENT };

/* The parts of the summaries. Each TOP is followed by the sum of the others. */
enum { TOP_ALPHA, REST_ALPHA, TOP_X, REST_X, COMMON_PARTS };
enum { G_OF_TOP_X = COMMON_PARTS, REST_XG, REST_XG_LIFTED };
enum { REST_X_EXPONENT = COMMON_PARTS, TOP_G, REST_G };

/* A component's Beta draw, and the factor as a fraction and an exponent. alpha is 0 where the
 * factor alone decides the result. */
enum {
    MARGINAL_X,
    MARGINAL_Y,
    MARGINAL_ALPHA,
    MARGINAL_OTHERS,
    MARGINAL_LOG_X,
    MARGINAL_FRACTION,
    MARGINAL_EXPONENT,
    MARGINAL_SIZE
};

/* Sparse draws are so small that x g can underflow while its effect on the result does not. The
 * products are therefore also summed times 2^512, and that sum is used unless it overflows. */
#define ROW_LIFT 0x1p512
#define ROW_LIFT_EXPONENT 512

/* Sums of g that could overflow are taken times this. */
#define ROW_DROP 0x1p-64
#define ROW_DROP_EXPONENT (-64)

#endif

/* These take a TOP and its rest. */

SG_IMPL_FN void FN(merge_apart)(real *earlier, const real *later)
{
    mask leads = abs(earlier[0]) > abs(later[0]);
    earlier[1] = earlier[1] + later[1] + select(leads, later[0], earlier[0]);
    earlier[0] = select(leads, earlier[0], later[0]);
}

SG_IMPL_FN real FN(sum_of_others)(const real *apart, real own)
{
    return apart[1] + (apart[0] - own);
}

SG_IMPL_FN void FN(describe_marginal)(real alpha, const real *row, FN(scaled) factor,
                                      real *marginal)
{
    marginal[MARGINAL_ALPHA] = select(FN(is_positive_finite)(abs(factor.fraction)), alpha, K(0));
    marginal[MARGINAL_OTHERS] = FN(sum_of_others)(row + TOP_ALPHA, alpha);
    marginal[MARGINAL_FRACTION] = factor.fraction;
    marginal[MARGINAL_EXPONENT] = factor.exponent;
}

/* Takes h, and then the factor. Each can be far out of range while the product is not. */
APPLY(marginal_product)
{
    out[0] = FN(join)(FN(times)(FN(split)(in[0]), FN(scaled_of)(in[1], in[2])));
}

/* The plain backward. The factor is x_i times the sum of x_j (g_i - g_j). */

NOTHING_TO_PREPARE(dirichlet_backward)

APPLY(dirichlet_backward_summarise)
{
    real x = in[HELD_X];
    mask valid = (x >= K(0)) & (x <= K(1)) & FN(is_positive_finite)(in[HELD_ALPHA]);
    out[TOP_ALPHA] = in[HELD_ALPHA];
    out[TOP_X] = x;
    out[G_OF_TOP_X] = select(valid, in[HELD_G], K(NAN));
    out[REST_ALPHA] = out[REST_X] = out[REST_XG] = out[REST_XG_LIFTED] = K(0);
}

MERGE(dirichlet_backward)
{
    mask leads = abs(earlier[TOP_X]) > abs(later[TOP_X]);
    real x = select(leads, later[TOP_X], earlier[TOP_X]);
    real g = select(leads, later[G_OF_TOP_X], earlier[G_OF_TOP_X]);
    earlier[G_OF_TOP_X] = select(leads, earlier[G_OF_TOP_X], later[G_OF_TOP_X]);
    earlier[REST_XG] = earlier[REST_XG] + later[REST_XG] + mul(x, mul(g, K(ROW_DROP)));
    earlier[REST_XG_LIFTED] =
        earlier[REST_XG_LIFTED] + later[REST_XG_LIFTED] + mul(mul(x, K(ROW_LIFT)), g);
    FN(merge_apart)(earlier + TOP_X, later + TOP_X);
    FN(merge_apart)(earlier + TOP_ALPHA, later + TOP_ALPHA);
}

/* The sum of x_j (g - g_j) */
SG_IMPL_FN FN(scaled) FN(pull_of_others)(const real *row, real g)
{
    real lead = g - row[G_OF_TOP_X];
    real low_g = mul(g, K(ROW_DROP));
    real dropped = mul(row[TOP_X], fma(row[G_OF_TOP_X], K(-ROW_DROP), low_g)) +
                   (mul(row[REST_X], low_g) - row[REST_XG]);
    real lifted = mul(mul(row[TOP_X], K(ROW_LIFT)), lead) +
                  (mul(mul(row[REST_X], K(ROW_LIFT)), g) - row[REST_XG_LIFTED]);
    mask fits = abs(lifted) < K(INFINITY);
    mask leaves_support = (row[TOP_X] > K(0.5)) & (row[REST_X] > K(1));
    FN(scaled) pull = FN(split)(select(leaves_support, K(NAN), select(fits, lifted, dropped)));
    pull.exponent = pull.exponent - select(fits, K(ROW_LIFT_EXPONENT), K(ROW_DROP_EXPONENT));
    return pull;
}

APPLY(dirichlet_backward_marginal)
{
    const real *row = in + HELD_G + 1;
    /* Near 1, x has lost the digits that the other components still hold. */
    mask major = in[HELD_X] > K(0.5);
    real y =
        select(major, min(FN(sum_of_others)(row + TOP_X, in[HELD_X]), K(1)), K(1) - in[HELD_X]);
    real x = select(major, K(1) - y, in[HELD_X]);
    out[MARGINAL_X] = x;
    out[MARGINAL_Y] = y;
    out[MARGINAL_LOG_X] = K(0);
    FN(scaled) factor = FN(times)(FN(split)(x), FN(pull_of_others)(row, in[HELD_G]));
    FN(describe_marginal)(in[HELD_ALPHA], row, factor, out);
}

APPLY(dirichlet_backward_logit)
{
    mask live = in[MARGINAL_ALPHA] > K(0);
    real h = FN(beta_logit_slope)(in[MARGINAL_X], in[MARGINAL_Y], in[MARGINAL_ALPHA],
                                  in[MARGINAL_OTHERS], live);
    out[0] = select(live, h, K(1));
}

/* The log backward. The factor is g_i y_i - x_i times the sum of the other g, where x_i or y_i may
 * lie far below the least double. TOP_X is 0 unless it is above 1/2. */

SG_IMPL_FN FN(scaled) FN(scaled_sum)(FN(scaled) a, FN(scaled) b)
{
    real below_all = K(-0x1p20);
    real negligible = K(-256);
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
    real least = K(-1020);
    return select(x.exponent < least, K(0), mul(x.fraction, FN(pow2)(max(least, x.exponent), 0)));
}

/* Whether x > 1/2. The constant is a little less than log 2. */
SG_IMPL_FN mask FN(is_log_of_major)(real log_x)
{
    return log_x >= K(-SG_IMPL_LN2);
}

/* Beside such a TOP_G, REST_G is held times ROW_DROP. */
SG_IMPL_FN mask FN(is_huge_g)(real g)
{
    return abs(g) > K(DBL_MAX * ROW_DROP);
}

SG_IMPL_FN void FN(merge_g_apart)(real *earlier, const real *later)
{
    mask huge = FN(is_huge_g)(earlier[0]) | FN(is_huge_g)(later[0]);
    real lesser = select(abs(earlier[0]) > abs(later[0]), later[0], earlier[0]);
    real dropped = K(0);
    if (any(huge))
        dropped = mul(earlier[1], select(FN(is_huge_g)(earlier[0]), K(1), K(ROW_DROP))) +
                  mul(later[1], select(FN(is_huge_g)(later[0]), K(1), K(ROW_DROP))) +
                  mul(lesser, K(ROW_DROP));
    FN(merge_apart)(earlier, later);
    earlier[1] = select(huge, dropped, earlier[1]);
}

SG_IMPL_FN FN(scaled) FN(sum_of_other_g)(const real *apart, real own)
{
    mask huge = FN(is_huge_g)(apart[0]);
    real unit = select(huge, K(ROW_DROP), K(1));
    real held[] = {mul(apart[0], unit), apart[1]};
    FN(scaled) sum = FN(split)(FN(sum_of_others)(held, mul(own, unit)));
    sum.exponent = sum.exponent - select(huge, K(ROW_DROP_EXPONENT), K(0));
    return sum;
}

PREPARE(dirichlet_log_backward)
{
    FN(scaled) x = FN(exp_scaled)(held[HELD_X]);
    held[HELD_FRACTION] = x.fraction;
    held[HELD_EXPONENT] = x.exponent;
}

APPLY(dirichlet_log_backward_summarise)
{
    real log_x = in[HELD_X];
    mask valid = (log_x > K(-INFINITY)) & (log_x <= K(0)) & FN(is_positive_finite)(in[HELD_ALPHA]);
    mask major = FN(is_log_of_major)(log_x);
    real x = FN(join_or_flush)(FN(scaled_of)(in[HELD_FRACTION], in[HELD_EXPONENT]));
    out[TOP_ALPHA] = in[HELD_ALPHA];
    out[TOP_X] = select(major, x, K(0));
    out[REST_X] = select(major, K(0), in[HELD_FRACTION]);
    out[REST_X_EXPONENT] = in[HELD_EXPONENT];
    out[TOP_G] = select(valid, in[HELD_G], K(NAN));
    out[REST_ALPHA] = out[REST_G] = K(0);
}

MERGE(dirichlet_log_backward)
{
    FN(scaled) rest = FN(scaled_sum)(FN(scaled_of)(earlier[REST_X], earlier[REST_X_EXPONENT]),
                                     FN(scaled_of)(later[REST_X], later[REST_X_EXPONENT]));
    /* Rounding can lift both halves of a row above 1/2. */
    real second = min(earlier[TOP_X], later[TOP_X]);
    if (any(second > K(0)))
        rest = FN(scaled_sum)(rest, FN(scaled_of)(second, K(0)));
    earlier[TOP_X] = max(earlier[TOP_X], later[TOP_X]);
    earlier[REST_X] = rest.fraction;
    earlier[REST_X_EXPONENT] = rest.exponent;
    FN(merge_g_apart)(earlier + TOP_G, later + TOP_G);
    FN(merge_apart)(earlier + TOP_ALPHA, later + TOP_ALPHA);
}

/* Below -2^500, h is proportional to log x, and could overflow. The factor takes the excess. */
SG_IMPL_FN real FN(moderate_log)(real log_x, FN(scaled) *factor)
{
    if (!BY_RESULT(false, any(log_x < K(-0x1p500))))
        return log_x;
    real excess = select(log_x < K(-0x1p500), FN(split)(log_x).exponent - K(500), K(0));
    factor->exponent = factor->exponent + excess;
    return mul(log_x, FN(pow2)(-excess, 0));
}

APPLY(dirichlet_log_backward_marginal)
{
    const real *row = in + HELD_EXPONENT + 1;
    FN(scaled) own = FN(scaled_of)(in[HELD_FRACTION], in[HELD_EXPONENT]);
    FN(scaled) rest = FN(scaled_of)(row[REST_X], row[REST_X_EXPONENT]);
    real apart[] = {row[TOP_X], FN(join_or_flush)(rest)};
    real given = FN(join_or_flush)(own);

    mask major = FN(is_log_of_major)(in[HELD_X]);
    real y = select(major, min(K(1 - 0x1p-53), FN(sum_of_others)(apart, given)), K(1) - given);
    real x = select(major, K(1) - y, given);
    mask top = major & (given == row[TOP_X]);
    FN(scaled) whole_y =
        FN(scaled_of)(select(top, rest.fraction, y), select(top, rest.exponent, K(0)));
    FN(scaled) whole_x =
        FN(scaled_of)(select(major, x, own.fraction), select(major, K(0), own.exponent));

    mask leaves_support = (apart[0] > K(0)) & (apart[1] >= K(1));
    FN(scaled) others_g = FN(sum_of_other_g)(row + TOP_G, in[HELD_G]);
    others_g.fraction = select(leaves_support, K(NAN), -others_g.fraction);
    FN(scaled) factor =
        FN(scaled_sum)(FN(times)(FN(split)(in[HELD_G]), whole_y), FN(times)(others_g, whole_x));
    out[MARGINAL_X] = x;
    out[MARGINAL_Y] = y;
    out[MARGINAL_LOG_X] = FN(moderate_log)(in[HELD_X], &factor);
    FN(describe_marginal)(in[HELD_ALPHA], row, factor, out);
}

APPLY(dirichlet_log_backward_logit)
{
    mask live = in[MARGINAL_ALPHA] > K(0);
    real h = FN(beta_logit_slope_from_log)(in[MARGINAL_X], in[MARGINAL_Y], in[MARGINAL_LOG_X],
                                           in[MARGINAL_ALPHA], in[MARGINAL_OTHERS], live);
    out[0] = select(live, h, K(1));
}

/* The CPU runs the same three stages a block at a time, so that it can sort for the second. */
#define GRADIENT_STEPS(name, ...)                                                                  \
    APPLY(name##_component)                                                                        \
    {                                                                                              \
        real marginal[MARGINAL_SIZE];                                                              \
        FN(apply_##name##_marginal)(in, marginal, settings);                                       \
        real factors[] = {K(0), marginal[MARGINAL_FRACTION], marginal[MARGINAL_EXPONENT]};         \
        FN(apply_##name##_logit)(marginal, factors, settings);                                     \
        FN(apply_marginal_product)(factors, out, settings);                                        \
    }                                                                                              \
    NO_VALUE(name)

ROW_GRADIENTS(GRADIENT_STEPS)
