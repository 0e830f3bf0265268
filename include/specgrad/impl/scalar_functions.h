/* Defines the public scalar functions of the catalogue's elementwise calls. */
#ifndef SG_IMPL_SCALAR_FUNCTIONS_H
#define SG_IMPL_SCALAR_FUNCTIONS_H

/* clang-format off */
#define SG_IMPL_WIDENED(unused, index, input) (double)SG_IMPL_NAME_OF(input)
#define SG_IMPL_ARGUMENTS(inputs) SG_IMPL_MAP(SG_IMPL_WIDENED, ~, inputs)

/* By a row's precision: keeps the forms in f32 arithmetic, if it has them. */
#define SG_IMPL_IF_IN_F32_wide(...) __VA_ARGS__
#define SG_IMPL_IF_IN_F32_checked(...) __VA_ARGS__
#define SG_IMPL_IF_IN_F32_f64(...)

#define SG_IMPL_SCALAR_OF(function, formula, precision, inputs) \
    SG_IMPL_PUBLIC float function##_f32(SG_IMPL_PARAMETERS(float, inputs)) \
    { \
        return (float)formula##_##precision(SG_IMPL_ARGUMENTS(inputs)); \
    } \
    SG_IMPL_PUBLIC double function##_f64(SG_IMPL_PARAMETERS(double, inputs)) \
    { \
        return formula##_f64(SG_IMPL_ARGUMENTS(inputs)); \
    } \
    SG_IMPL_IF_IN_F32_##precision( \
    SG_IMPL_PUBLIC float function##_in_f32(SG_IMPL_PARAMETERS(float, inputs)) \
    { \
        return formula##_f32(SG_IMPL_NAMES(inputs)); \
    })

#define SG_IMPL_SCALAR_SINGLE(name, topic, options, precision, methods, inputs, outputs) \
    SG_IMPL_SCALAR_OF(sg_##name, sg_impl_##name, precision, inputs)
#define SG_IMPL_SCALAR_TWIN(name, topic, options, precision, methods, inputs, outputs) \
    SG_IMPL_SCALAR_OF(sg_##name##_a, sg_impl_##name##_a, precision, inputs) \
    SG_IMPL_SCALAR_OF(sg_##name##_b, sg_impl_##name##_b, precision, inputs)

/* Declares a `request` for the first `count` outputs, and whether its options are `known`. */
#define SG_IMPL_SCALAR_REQUEST(type, options, count) \
    sg_impl_request request = {(1U << (count)) - 1, SG_IMPL_PASS_##options, \
                               sizeof(type) == sizeof(float)}; \
    bool known = sg_impl_is_tail(request.tail) && sg_impl_is_variate(request.variate)

/* Asks for the value, and for the first `slopes` partial derivatives. */
#define SG_IMPL_SCALAR_CALL(formula, pass, type, options, arguments, slopes) \
    SG_IMPL_SCALAR_REQUEST(type, options, 1 + (slopes)); \
    sg_impl_graded_##pass result = \
        sg_impl_graded_if_##pass(known, formula##_##pass(SG_IMPL_OPEN arguments, request))

#define SG_IMPL_SCALAR_GRADED_IN(name, suffix, type, formula, pass, options, inputs, arguments) \
    SG_IMPL_PUBLIC type sg_##name##suffix(SG_IMPL_PARAMETERS(type, inputs) \
                                          SG_IMPL_DECLARE_##options) \
    { \
        SG_IMPL_SCALAR_CALL(formula, pass, type, options, arguments, 0); \
        return (type)result.value; \
    } \
    SG_IMPL_PUBLIC type sg_##name##_with_grad##suffix( \
        SG_IMPL_PARAMETERS(type, inputs) SG_IMPL_DECLARE_##options, \
        type grad[SG_IMPL_LENGTH(inputs)]) \
    { \
        SG_IMPL_SCALAR_CALL(formula, pass, type, options, arguments, SG_IMPL_LENGTH(inputs)); \
        for (int i = 0; i < SG_IMPL_LENGTH(inputs); i++) \
            grad[i] = (type)result.slope[i]; \
        return (type)result.value; \
    }

#define SG_IMPL_FOR_FLOATS_f64(name) sg_impl_##name
#define SG_IMPL_FOR_FLOATS_checked(name) sg_impl_##name##_checked

#define SG_IMPL_SCALAR_GRADED(name, topic, options, precision, methods, inputs, outputs) \
    SG_IMPL_SCALAR_GRADED_IN(name, _f32, float, SG_IMPL_FOR_FLOATS_##precision(name), f64, \
                             options, inputs, (SG_IMPL_ARGUMENTS(inputs))) \
    SG_IMPL_SCALAR_GRADED_IN(name, _f64, double, sg_impl_##name, f64, \
                             options, inputs, (SG_IMPL_NAMES(inputs))) \
    SG_IMPL_IF_IN_F32_##precision( \
    SG_IMPL_SCALAR_GRADED_IN(name, _in_f32, float, sg_impl_##name##_checked, f32, \
                             options, inputs, (SG_IMPL_NAMES(inputs))))

#define SG_IMPL_SCALAR_HESSIAN_IN(name, suffix, type, options, inputs, pairs) \
    SG_IMPL_PUBLIC void sg_##name##suffix(SG_IMPL_PARAMETERS(type, inputs) \
                                          SG_IMPL_DECLARE_##options, type hessian[pairs]) \
    { \
        SG_IMPL_SCALAR_REQUEST(type, options, pairs); \
        sg_impl_hessian_f64 result = sg_impl_hessian_if_f64( \
            known, sg_impl_##name##_f64(SG_IMPL_ARGUMENTS(inputs), request)); \
        for (int i = 0; i < (pairs); i++) \
            hessian[i] = (type)result.second[i]; \
    }

#define SG_IMPL_SCALAR_HESSIAN(name, topic, options, precision, methods, inputs, outputs) \
    SG_IMPL_SCALAR_HESSIAN_IN(name, _f32, float, options, inputs, SG_IMPL_LENGTH(outputs)) \
    SG_IMPL_SCALAR_HESSIAN_IN(name, _f64, double, options, inputs, SG_IMPL_LENGTH(outputs))

/* A draw's second output, if it has one, goes through a pointer. */
#define SG_IMPL_DECLARE_SECOND_OF_1(type)
#define SG_IMPL_DECLARE_SECOND_OF_2(type) , type *second /* NOLINT: a type */
#define SG_IMPL_STORE_SECOND_OF_1(type)
#define SG_IMPL_STORE_SECOND_OF_2(type) if (second) *second = (type)drawn[1];

#define SG_IMPL_SCALAR_DRAW_IN(name, suffix, type, precision, limits, support, inputs, arguments, \
                               count) \
    SG_IMPL_PUBLIC type sg_##name##suffix(SG_IMPL_PARAMETERS(type, inputs), uint64_t seed, \
        uint64_t index SG_IMPL_PASTE(SG_IMPL_DECLARE_SECOND_OF_, count)(type)) \
    { \
        const sg_impl_limits of_format = SG_IMPL_LIMITS_##limits; \
        const sg_impl_number_##precision given[] = {SG_IMPL_OPEN arguments}; \
        sg_impl_number_##precision drawn[count]; \
        sg_impl_##name##_##precision(given, seed, index, sg_impl_clamps_of(support, of_format), drawn); \
        SG_IMPL_PASTE(SG_IMPL_STORE_SECOND_OF_, count)(type) \
        return (type)drawn[0]; \
    }

#define SG_IMPL_SCALAR_DRAW(name, support, options, precision, method, inputs, outputs) \
    SG_IMPL_SCALAR_DRAW_IN(name, _f32, float, wide, F32, SG_IMPL_DOMAIN_##support, inputs, \
                           (SG_IMPL_ARGUMENTS(inputs)), SG_IMPL_LENGTH(outputs)) \
    SG_IMPL_SCALAR_DRAW_IN(name, _f64, double, f64, F64, SG_IMPL_DOMAIN_##support, inputs, \
                           (SG_IMPL_NAMES(inputs)), SG_IMPL_LENGTH(outputs)) \
    SG_IMPL_IF_IN_F32_##precision( \
    SG_IMPL_SCALAR_DRAW_IN(name, _in_f32, float, f32, F32, SG_IMPL_DOMAIN_##support, inputs, \
                           (SG_IMPL_NAMES(inputs)), SG_IMPL_LENGTH(outputs)))

SG_IMPL_SINGLE_CALLS(SG_IMPL_SCALAR_SINGLE)
SG_IMPL_TWIN_CALLS(SG_IMPL_SCALAR_TWIN)
SG_IMPL_GRADED_CALLS(SG_IMPL_SCALAR_GRADED)
SG_IMPL_HESSIAN_CALLS(SG_IMPL_SCALAR_HESSIAN)
SG_IMPL_DRAW_CALLS(SG_IMPL_SCALAR_DRAW)
/* clang-format on */

#endif
