/* Part of a body for instantiate.h: the passes of the activations, of PReLU and of the composites.
 */

#include <specgrad/impl/activations/composites.h>

#define NUMBERS(settings) ((settings)->BY_FORMAT(f32, f64))

#define PASS_PARAM(settings, index, name, fallback, rule) , NUMBERS(settings).param[index]
#define WITH_PARAMS(formula, x, ...)                                                               \
    FN(formula)(x SG_IMPL_EACH_PARAM(PASS_PARAM, settings, __VA_ARGS__))

/* Suppressing a NaN is reading it as 0, where relu and its slope are both 0. */
SG_IMPL_FN real FN(admit)(real x, int traits, const kernel_settings *settings)
{
    return (traits & SG_IMPL_NAN_POLICY) && settings->suppresses_nan
               ? select(FN(is_nan)(x), K(0), x)
               : x;
}

/* dy times a derivative. */
SG_IMPL_FN real FN(chain)(real dy, real derivative, int traits, const kernel_settings *settings)
{
    bool flat =
        (traits & SG_IMPL_FLAT) || ((traits & SG_IMPL_LEAKS) && NUMBERS(settings).param[0] == 0);
    return flat ? select(derivative == K(0), K(0), mul(dy, derivative)) : mul(dy, derivative);
}

#define APPLY_DERIVATIVE(name, formula, traits, ...)                                               \
    APPLY(name)                                                                                    \
    {                                                                                              \
        real derivative = WITH_PARAMS(formula, FN(admit)(in[0], traits, settings), __VA_ARGS__);   \
        out[0] = FN(chain)(in[1], derivative, traits, settings);                                   \
    }

#define APPLY_ACTIVATION(KIND, name, precision, source, traits, ...)                               \
    APPLY(name##_forward)                                                                          \
    {                                                                                              \
        out[0] = WITH_PARAMS(name##_value, FN(admit)(in[0], traits, settings), __VA_ARGS__);       \
    }                                                                                              \
    APPLY_DERIVATIVE(name##_backward, name##_slope, traits, __VA_ARGS__)                           \
    APPLY_DERIVATIVE(name##_backward2, name##_curvature, traits, __VA_ARGS__)                      \
    SG_IMPL_IF_##source(APPLY_DERIVATIVE(name##_backward_from_output, name##_slope_from_output,    \
                                         traits, __VA_ARGS__))

SG_IMPL_ACTIVATIONS(APPLY_ACTIVATION)

APPLY(prelu_forward)
{
    out[0] = FN(prelu_value)(in[0], in[1]);
}

APPLY(prelu_backward)
{
    out[0] = FN(chain)(in[2], FN(prelu_slope)(in[0], in[1]), SG_IMPL_FLAT, settings);
}

APPLY(prelu_backward_both)
{
    FN(apply_prelu_backward)(in, out, settings);
    out[1] = FN(prelu_slope_term)(in[0], in[2]);
}

SG_IMPL_FN real FN(term_of)(sum_term term, real first, real second)
{
    return term == TERM_PRELU_SLOPE ? FN(prelu_slope_term)(first, second) : first;
}

#define APPLY_COMPOSITE(name, ...)                                                                 \
    APPLY(name##_before)                                                                           \
    {                                                                                              \
        FN(name##_before)(in, out);                                                                \
    }                                                                                              \
    APPLY(name##_after)                                                                            \
    {                                                                                              \
        FN(name##_after)(in, out);                                                                 \
    }
COMPOSITES(APPLY_COMPOSITE)

/* `prior` is ignored, and so need not have been read, when its scale is 0. */
SG_IMPL_FN real FN(blend)(real result, real prior, const kernel_settings *settings)
{
    real scaled = mul(K(NUMBERS(settings).result_scale), result);
    number prior_scale = NUMBERS(settings).prior_scale;
    return prior_scale == 0 ? scaled : fma(K(prior_scale), prior, scaled);
}
