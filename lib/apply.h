/* Part of a body for instantiate.h: every operation of operations.h under one signature, so that
 * a back end needs only one kind of kernel. */

#define APPLY(name)                                                                                \
    SG_IMPL_FN void FN(apply_##name)(const real *in, real *out,                                    \
                                     __attribute__((unused)) const kernel_settings *settings)

#define NUMBERS(settings) ((settings)->BY_FORMAT(f32, f64))

#define PASS_PARAM(settings, index, name, fallback, rule) , NUMBERS(settings).param[index]
#define WITH_PARAMS(formula, x, ...)                                                               \
    FN(formula)(x SG_IMPL_EACH_PARAM(PASS_PARAM, settings, __VA_ARGS__))

#define APPLY_ACTIVATION(KIND, name, precision, source, traits, ...)                               \
    APPLY(name##_forward)                                                                          \
    {                                                                                              \
        out[0] = WITH_PARAMS(name##_value, in[0], __VA_ARGS__);                                    \
    }                                                                                              \
    APPLY(name##_backward)                                                                         \
    {                                                                                              \
        out[0] = mul(in[1], WITH_PARAMS(name##_slope, in[0], __VA_ARGS__));                        \
    }                                                                                              \
    APPLY(name##_backward2)                                                                        \
    {                                                                                              \
        out[0] = mul(in[1], WITH_PARAMS(name##_curvature, in[0], __VA_ARGS__));                    \
    }                                                                                              \
    SG_IMPL_IF_##source(APPLY(name##_backward_from_output) {                                       \
        out[0] = mul(in[1], WITH_PARAMS(name##_slope_from_output, in[0], __VA_ARGS__));            \
    })

SG_IMPL_ACTIVATIONS(APPLY_ACTIVATION)

/* `prior` is ignored, and so need not have been read, when its scale is 0. */
SG_IMPL_FN real FN(blend)(real result, real prior, const kernel_settings *settings)
{
    real scaled = mul(K(NUMBERS(settings).result_scale), result);
    number prior_scale = NUMBERS(settings).prior_scale;
    return prior_scale == 0 ? scaled : fma(K(prior_scale), prior, scaled);
}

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
