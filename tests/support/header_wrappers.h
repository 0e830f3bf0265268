/* Macros that turn the rows of the catalogue and of the activations into functions of one
 * signature, which call <specgrad/scalar.h>. The includer defines WRAPPER as their qualifier. */
#ifndef SPECGRAD_TESTS_HEADER_WRAPPERS_H
#define SPECGRAD_TESTS_HEADER_WRAPPERS_H

#include <specgrad/impl/call_description.h>
#include <specgrad/scalar.h>

typedef struct {
    const double *arguments; /* SG_IMPL_MAX_CALL_INPUTS of them; f32 rounds them */
    const double *addends;   /* one for each output */
    unsigned wanted;         /* a bit for each output; the others may be given too */
    sg_tail tail;
    sg_variate variate;
    uint64_t seed, index;
} header_input;

typedef void header_wrapper(const header_input *given, double *results);

/* clang-format off */
#define WRAP_IN(type, suffix, wrapper, BODY, ...) \
    WRAPPER void wrapper##suffix(const header_input *given, double *results) \
    { \
        typedef type number; \
        number in[SG_IMPL_MAX_CALL_INPUTS]; \
        for (int i = 0; i < SG_IMPL_MAX_CALL_INPUTS; i++) \
            in[i] = (number)given->arguments[i]; \
        BODY(suffix, __VA_ARGS__) \
    }
#define WRAP(wrapper, ...) \
    WRAP_IN(float, _f32, wrapper, __VA_ARGS__) WRAP_IN(double, _f64, wrapper, __VA_ARGS__)
#define WRAP_CALL(precision, wrapper, ...) \
    WRAP(wrapper, __VA_ARGS__) \
    SG_IMPL_IF_IN_F32_##precision(WRAP_IN(float, _in_f32, wrapper, __VA_ARGS__))
#define GIVE(output, value) results[output] = (double)((value) + (number)given->addends[output])

#define SINGLE_BODY(suffix, function, ...) GIVE(0, function##suffix(__VA_ARGS__));
#define WRAP_SINGLE(name, topic, options, precision, methods, inputs, outputs) \
    WRAP_CALL(precision, wrap_##name, SINGLE_BODY, sg_##name, SG_IMPL_MEMBERS(in, inputs))

#define TWIN_BODY(suffix, function, ...) \
    if (given->wanted & 1U) GIVE(0, function##_a##suffix(__VA_ARGS__)); \
    if (given->wanted & 2U) GIVE(1, function##_b##suffix(__VA_ARGS__));
#define WRAP_TWIN(name, topic, options, precision, methods, inputs, outputs) \
    WRAP_CALL(precision, wrap_##name, TWIN_BODY, sg_##name, SG_IMPL_MEMBERS(in, inputs))

#define GIVEN_NONE
#define GIVEN_VARIATE , given->variate
#define GIVEN_TAIL , given->tail, given->variate
#define GIVEN_PLAIN_TAIL , given->tail
#define GRADED_BODY(suffix, function, count, ...) \
    number grad[count] = {0}; \
    GIVE(0, given->wanted == 1 ? function##suffix(__VA_ARGS__) \
                               : function##_with_grad##suffix(__VA_ARGS__, grad)); \
    for (int i = 0; i < (count); i++) \
        GIVE(i + 1, grad[i]);
#define WRAP_GRADED(name, topic, options, precision, methods, inputs, outputs) \
    WRAP_CALL(precision, wrap_##name, GRADED_BODY, sg_##name, SG_IMPL_LENGTH(inputs), \
              SG_IMPL_MEMBERS(in, inputs) GIVEN_##options)

#define HESSIAN_BODY(suffix, function, pairs, ...) \
    number hessian[pairs]; \
    function##suffix(__VA_ARGS__, hessian); \
    for (int i = 0; i < (pairs); i++) \
        GIVE(i, hessian[i]);
#define WRAP_HESSIAN(name, topic, options, precision, methods, inputs, outputs) \
    WRAP(wrap_##name, HESSIAN_BODY, sg_##name, SG_IMPL_LENGTH(outputs), \
         SG_IMPL_MEMBERS(in, inputs) GIVEN_##options)

#define SECOND_OF_1
#define SECOND_OF_2 , given->wanted & 2U ? &second : NULL
#define DRAW_BODY(suffix, function, ...) \
    number second = 0; \
    GIVE(0, function##suffix(__VA_ARGS__)); \
    GIVE(1, second);
#define DRAW_ARGUMENTS(inputs, outputs) \
    SG_IMPL_MEMBERS(in, inputs), given->seed, \
    given->index SG_IMPL_PASTE(SECOND_OF_, SG_IMPL_LENGTH(outputs))
#define WRAP_DRAW(name, support, options, precision, method, inputs, outputs) \
    WRAP_CALL(precision, wrap_##name, DRAW_BODY, sg_##name, DRAW_ARGUMENTS(inputs, outputs))

#define NEXT_PARAMETER(unused, index, ...) , in[1 + (index)]
#define WRAP_PASS(wrapper, function, ...) \
    WRAP(wrapper, SINGLE_BODY, function, in[0] SG_IMPL_EACH_PARAM(NEXT_PARAMETER, ~, __VA_ARGS__))
#define WRAP_ACTIVATION(KIND, name, precision, source, traits, ...) \
    WRAP_PASS(wrap_##name, sg_##name, __VA_ARGS__) \
    WRAP_PASS(wrap_##name##_grad, sg_##name##_grad, __VA_ARGS__) \
    WRAP_PASS(wrap_##name##_grad2, sg_##name##_grad2, __VA_ARGS__) \
    SG_IMPL_IF_##source(WRAP_PASS(wrap_##name##_from_y, sg_##name##_grad_from_output, __VA_ARGS__))

/* All but the draws. */
#define WRAP_FUNCTIONS \
    SG_IMPL_SINGLE_CALLS(WRAP_SINGLE) SG_IMPL_TWIN_CALLS(WRAP_TWIN) \
    SG_IMPL_GRADED_CALLS(WRAP_GRADED) SG_IMPL_HESSIAN_CALLS(WRAP_HESSIAN) \
    SG_IMPL_ACTIVATIONS(WRAP_ACTIVATION)
/* clang-format on */

#endif
