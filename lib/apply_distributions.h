/* Part of a body for instantiate.h: the operations on distributions. */

#if SG_IMPL_FORMAT_BITS == 64

APPLY(gamma_grad)
{
    out[0] = FN(gamma_grad)(in[0], in[1]);
}

APPLY(beta_grad_a)
{
    out[0] = FN(beta_grad_a)(in[0], in[1], in[2]);
}

APPLY(beta_grad_b)
{
    out[0] = FN(beta_grad_b)(in[0], in[1], in[2]);
}

APPLY(beta_grad_both)
{
    out[0] = FN(beta_grad_a)(in[0], in[1], in[2]);
    out[1] = FN(beta_grad_b)(in[0], in[1], in[2]);
}

APPLY(dirichlet_grad)
{
    out[0] = FN(dirichlet_grad)(in[0], in[1], in[2]);
}

#endif
