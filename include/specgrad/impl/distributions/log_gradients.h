/* Pathwise gradients in log space. As x goes to 0, a h + log x tends to a constant, so h at a
 * draw that has underflowed follows from h at one that has not. */

#define SG_IMPL_LEAST_DRAW 0x1p-1000
#define SG_IMPL_LOG_OF_LEAST_DRAW (-1000 * SG_IMPL_LN2)

SG_IMPL_FN real FN(held_above_underflow)(real x)
{
    return max(K(SG_IMPL_LEAST_DRAW), x);
}

/* h at x, from h at held_above_underflow(x). log_x is read only where the two differ. */
SG_IMPL_FN real FN(continued_below)(real h, real x, real log_x, real a)
{
    mask below = x < K(SG_IMPL_LEAST_DRAW);
    return any(below) ? select(below, h + (K(SG_IMPL_LOG_OF_LEAST_DRAW) - log_x) / a, h) : h;
}

SG_IMPL_FN real FN(gamma_log_grad_from_log)(real x, real log_x, real a, mask live)
{
    mask overflowed = live & (x == K(INFINITY));
    real h = FN(gamma_log_grad)(FN(held_above_underflow)(x), a, live & invert(overflowed));
    if (any(overflowed)) {
        /* The continued fraction's first term is exact here: h = (log x - psi(a)) / x. */
        real held = min(K(SG_IMPL_EXP_SATURATES), log_x);
        FN(scaled) excess = FN(split)(held - FN(digamma_of_positive)(FN(bounded_shape)(a)));
        h = select(overflowed, FN(join)(FN(times)(excess, FN(exp_scaled)(-held))), h);
    }
    return FN(continued_below)(h, x, log_x, a);
}

SG_IMPL_FN real FN(beta_logit_grad_from_log)(real x, real y, real log_x, real a, real b, mask live)
{
    real h = FN(beta_logit_grad)(FN(held_above_underflow)(x), y, a, b, live);
    return FN(continued_below)(h, x, log_x, a);
}

/* The CDFs call this twice in each precision. */
SG_IMPL_SHARED_FN real FN(shared_beta_logit_grad)(real x, real y, real log_x, real a, real b,
                                                  mask live)
{
    return FN(beta_logit_grad_from_log)(x, y, log_x, a, b, live);
}

SG_IMPL_FN real FN(exponential)(real x)
{
    return FN(join)(FN(exp_scaled)(x));
}

SG_IMPL_FN real FN(gamma_grad_of_log)(real log_x, real a)
{
    mask valid = invert(FN(is_nan)(log_x)) & FN(is_positive_finite)(a);
    real h = FN(gamma_log_grad_from_log)(FN(exponential)(log_x), log_x, a, valid);
    return select(valid, h, K(NAN));
}

/* A draw and its complement, each with its own relative accuracy. */
typedef struct {
    real x, y;
} FN(shares);

SG_IMPL_FN FN(shares) FN(shares_of_logit)(real logit)
{
    real odds = FN(decay)(logit);
    real greater = K(1) / (K(1) + odds);
    real lesser = mul(odds, greater);
    FN(shares) both = {select(logit < K(0), lesser, greater),
                       select(logit < K(0), greater, lesser)};
    return both;
}

SG_IMPL_FN real FN(beta_grad_a_of_logit)(real logit, real a, real b)
{
    mask valid = invert(FN(is_nan)(logit)) & FN(is_positive_finite)(a) & FN(is_positive_finite)(b);
    FN(shares) draw = FN(shares_of_logit)(logit);
    return select(valid, FN(beta_logit_grad_from_log)(draw.x, draw.y, logit, a, b, valid), K(NAN));
}

SG_IMPL_FN real FN(beta_grad_b_of_logit)(real logit, real a, real b)
{
    return -FN(beta_grad_a_of_logit)(-logit, b, a);
}
