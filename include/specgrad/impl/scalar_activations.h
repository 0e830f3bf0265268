/* Defines the public scalar functions of every row of the activation table. */
#ifndef SG_IMPL_SCALAR_ACTIVATIONS_H
#define SG_IMPL_SCALAR_ACTIVATIONS_H

#define SG_IMPL_DECLARE_PARAM(type, index, name, fallback, rule) , type name
#define SG_IMPL_PASS_PARAM(type, index, name, fallback, rule) , (type)(name)
#define SG_IMPL_CHECK_PARAM(unused, index, name, fallback, rule)                                   \
    valid = valid && sg_impl_obeys(rule, (double)(name), previous);                                \
    previous = (double)(name);

#define SG_IMPL_SCALAR_FUNCTION(function, type, formula, inner, ...)                               \
    SG_IMPL_PUBLIC type function(                                                                  \
        type x SG_IMPL_EACH_PARAM(SG_IMPL_DECLARE_PARAM, type, __VA_ARGS__))                       \
    {                                                                                              \
        bool valid = true;                                                                         \
        SG_IMPL_UNUSED double previous = 0;                                                        \
        SG_IMPL_EACH_PARAM(SG_IMPL_CHECK_PARAM, ~, __VA_ARGS__)                                    \
        if (!valid)                                                                                \
            return (type)NAN;                                                                      \
        return (type)formula((inner)x SG_IMPL_EACH_PARAM(SG_IMPL_PASS_PARAM, inner, __VA_ARGS__)); \
    }

#define SG_IMPL_SCALAR_PASS(function, formula, suffix, ...)                                        \
    SG_IMPL_SCALAR_FUNCTION(function##_f32, float, formula##suffix, sg_impl_number##suffix,        \
                            __VA_ARGS__)                                                           \
    SG_IMPL_SCALAR_FUNCTION(function##_f64, double, formula##_f64, double, __VA_ARGS__)

#define SG_IMPL_SCALAR_ACTIVATION(KIND, name, precision, source, traits, ...)                      \
    SG_IMPL_SCALAR_PASS(sg_##name, sg_impl_##name##_value, _##precision, __VA_ARGS__)              \
    SG_IMPL_SCALAR_PASS(sg_##name##_grad, sg_impl_##name##_slope, _##precision, __VA_ARGS__)       \
    SG_IMPL_SCALAR_PASS(sg_##name##_grad2, sg_impl_##name##_curvature, _##precision, __VA_ARGS__)  \
    SG_IMPL_IF_##source(SG_IMPL_SCALAR_PASS(sg_##name##_grad_from_output,                          \
                                            sg_impl_##name##_slope_from_output, _##precision,      \
                                            __VA_ARGS__))

SG_IMPL_ACTIVATIONS(SG_IMPL_SCALAR_ACTIVATION)

#endif
