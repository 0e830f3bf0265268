/* Defines the public scalar functions of every row of the function table. */
#ifndef SG_IMPL_SCALAR_FUNCTIONS_H
#define SG_IMPL_SCALAR_FUNCTIONS_H

#define SG_IMPL_DECLARE_2(type) type first, type second
#define SG_IMPL_DECLARE_3(type) SG_IMPL_DECLARE_2(type), type third
#define SG_IMPL_DECLARE_4(type) SG_IMPL_DECLARE_3(type), type fourth
#define SG_IMPL_PASS_2 (double)first, (double)second
#define SG_IMPL_PASS_3 SG_IMPL_PASS_2, (double)third
#define SG_IMPL_PASS_4 SG_IMPL_PASS_3, (double)fourth

#define SG_IMPL_DECLARE_NONE
#define SG_IMPL_DECLARE_VARIATE , sg_variate variate
#define SG_IMPL_DECLARE_TAIL , sg_tail tail, sg_variate variate
#define SG_IMPL_PASS_NONE SG_CDF, SG_X
#define SG_IMPL_PASS_VARIATE SG_CDF, variate
#define SG_IMPL_PASS_TAIL tail, variate

/* Asks for the value, and for the first `slopes` partial derivatives. */
#define SG_IMPL_SCALAR_CALL(name, type, count, options, slopes)                                    \
    sg_impl_request request = {(2U << (slopes)) - 1, SG_IMPL_PASS_##options,                       \
                               sizeof(type) == sizeof(float)};                                     \
    bool known = sg_impl_is_tail(request.tail) && sg_impl_is_variate(request.variate);             \
    sg_impl_graded_f64 result =                                                                    \
        sg_impl_graded_if_f64(known, sg_impl_##name##_f64(SG_IMPL_PASS_##count, request))

#define SG_IMPL_SCALAR_GRADED_IN(name, suffix, type, count, options)                               \
    SG_IMPL_PUBLIC type sg_##name##suffix(SG_IMPL_DECLARE_##count(type) SG_IMPL_DECLARE_##options) \
    {                                                                                              \
        SG_IMPL_SCALAR_CALL(name, type, count, options, 0);                                        \
        return (type)result.value;                                                                 \
    }                                                                                              \
    SG_IMPL_PUBLIC type sg_##name##_with_grad##suffix(                                             \
        SG_IMPL_DECLARE_##count(type) SG_IMPL_DECLARE_##options, type grad[count])                 \
    {                                                                                              \
        SG_IMPL_SCALAR_CALL(name, type, count, options, count);                                    \
        for (int i = 0; i < (count); i++)                                                          \
            grad[i] = (type)result.slope[i];                                                       \
        return (type)result.value;                                                                 \
    }

#define SG_IMPL_SCALAR_GRADED(name, count, outputs, options)                                       \
    SG_IMPL_SCALAR_GRADED_IN(name, _f32, float, count, options)                                    \
    SG_IMPL_SCALAR_GRADED_IN(name, _f64, double, count, options)

SG_IMPL_FUNCTIONS(SG_IMPL_SCALAR_GRADED)

#endif
