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

APPLY(gamma_log_grad)
{
    out[0] = FN(gamma_log_grad)(in[0], in[1]);
}

APPLY(beta_logit_grad_a)
{
    out[0] = FN(beta_logit_grad_a)(in[0], in[1], in[2]);
}

APPLY(beta_logit_grad_b)
{
    out[0] = FN(beta_logit_grad_b)(in[0], in[1], in[2]);
}

APPLY(beta_logit_grad_both)
{
    out[0] = FN(beta_logit_grad_a)(in[0], in[1], in[2]);
    out[1] = FN(beta_logit_grad_b)(in[0], in[1], in[2]);
}

APPLY(lgamma)
{
    out[0] = FN(lgamma)(in[0]);
}

APPLY(digamma)
{
    out[0] = FN(digamma)(in[0]);
}

#endif

#if SG_IMPL_RESULT_BITS == 64

APPLY(trigamma)
{
    out[0] = FN(trigamma)(in[0]);
}

APPLY(tetragamma)
{
    out[0] = FN(tetragamma)(in[0]);
}

#define APPLY_GRADED(name, inputs, outputs, options)                                               \
    APPLY(name)                                                                                    \
    {                                                                                              \
        FN(graded) result = FN(name)(SG_IMPL_SPREAD_##inputs(in), settings->request);              \
        out[0] = result.value;                                                                     \
        SG_IMPL_UNROLL                                                                             \
        for (int i = 0; i < (inputs); i++)                                                         \
            out[1 + i] = result.slope[i];                                                          \
    }
SG_IMPL_FUNCTIONS(APPLY_GRADED)

#endif
