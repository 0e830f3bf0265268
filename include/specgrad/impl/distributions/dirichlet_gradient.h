/* The pathwise gradients of a Dirichlet draw, through its Beta marginals (Jankowiak and
 * Obermeyer, 2018): component i is a Beta(alpha_i, total - alpha_i) draw, and when it moves, the
 * others give way in proportion. */

/* dx/dalpha / (1 - x) */
SG_IMPL_FN real FN(dirichlet_grad)(real x, real alpha, real total)
{
    mask valid =
        (x >= K(0)) & (x <= K(1)) & (alpha > K(0)) & (total >= alpha) & (total < K(INFINITY));
    mask inside = valid & (x > K(0));
    real grad = mul(x, FN(beta_logit_grad)(x, K(1) - x, alpha, total - alpha, inside));
    return select(inside, grad, select(valid, K(0), K(NAN)));
}

/* One component of the backward pass: x h times pull = sum of x_j (g_i - g_j), which comes as
 * weight * 2^shift. `others` is the sum of the other concentrations. A NaN weight marks a bad
 * row. Each factor can be far out of range while the product is not. */
SG_IMPL_FN real FN(dirichlet_component)(real x, real y, real alpha, real others, real weight,
                                        real shift)
{
    mask inside = (x > K(0)) & FN(is_positive_finite)(abs(weight));
    FN(scaled) h = FN(split)(FN(beta_logit_grad)(x, y, alpha, others, inside));
    FN(scaled) pull = FN(split)(weight);
    pull.exponent = pull.exponent + shift;
    real grad = FN(join)(FN(times)(FN(times)(FN(split)(x), h), pull));
    return select(inside, grad, mul(x, weight));
}
