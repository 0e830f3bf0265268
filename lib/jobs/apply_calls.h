/* Part of a body for instantiate.h, after chain.h: the catalogue's elementwise calls, as
 * operations. */

#define APPLY_FORMULA(name, inputs)                                                                \
    APPLY(name)                                                                                    \
    {                                                                                              \
        out[0] = FN(name)(SG_IMPL_MEMBERS(in, inputs));                                            \
    }

#define APPLY_SINGLE(name, topic, options, precision, methods, inputs, outputs)                    \
    IF_COMPUTED_IN(precision, APPLY_FORMULA(name, inputs))

#define APPLY_BOTH(name, inputs)                                                                   \
    APPLY_FORMULA(name##_a, inputs)                                                                \
    APPLY_FORMULA(name##_b, inputs)                                                                \
    APPLY(name)                                                                                    \
    {                                                                                              \
        FN(apply_##name##_a)(in, out, settings);                                                   \
        FN(apply_##name##_b)(in, out + 1, settings);                                               \
    }

#define APPLY_TWIN(name, topic, options, precision, methods, inputs, outputs)                      \
    IF_COMPUTED_IN(precision, APPLY_BOTH(name, inputs))

#define APPLY_CAREFULLY(name, topic, inputs)                                                       \
    APPLY(name)                                                                                    \
    {                                                                                              \
        READ_GIVEN(topic, inputs, in, true);                                                       \
        FOR_EACH_VARIATE(draw, out, 1 + INPUTS, {                                                  \
            FN(graded) f = FN(name)(SG_IMPL_MEMBERS(given, inputs), request);                      \
            FN(copy_reals)(own, &f, 1 + INPUTS);                                                   \
        })                                                                                         \
        PASS_ON(topic, inputs, in, out + 1);                                                       \
    }

/* For f32 results, a checked call has two steps before the careful one:
 *
 *   constants  takes the inputs, of which it reads only the parameters
 *   estimate   takes the operation's inputs and then the constants, and gives its outputs, with NaN
 *              for each that the careful step must give
 *
 * `checked` is all three. */
#define APPLY_CHECKED_f64(name, topic, inputs)
#define APPLY_CHECKED_checked(name, topic, inputs)                                                 \
    enum {                                                                                         \
        FN(name##_first_parameter) = SG_IMPL_FIRST_PARAMETER_##topic(inputs),                      \
        FN(name##_constant_count) = REALS_IN(name##_constants)                                     \
    };                                                                                             \
    static_assert(REALS_IN(name##_constants) <= MAX_CONSTANTS, "the drivers have room");           \
    APPLY(name##_constants)                                                                        \
    {                                                                                              \
        PACK(out, name##_constants,                                                                \
             FN(name##_constants_of)(in + FN(name##_first_parameter), settings->request));         \
    }                                                                                              \
    APPLY(name##_estimate)                                                                         \
    {                                                                                              \
        READ_GIVEN(topic, inputs, in, true);                                                       \
        UNPACK(name##_constants, constants, in + INPUTS + CHAIN_INPUTS);                           \
        FN(graded) f = FN(name##_textbook)(SG_IMPL_MEMBERS(given, inputs)                          \
                                               SG_IMPL_IF_DENSITY(topic, , draw.is_log),           \
                                           constants, settings->request);                          \
        FN(copy_reals)(out, &f, 1 + INPUTS);                                                       \
        PASS_ON(topic, inputs, in, out + 1);                                                       \
    }                                                                                              \
    APPLY(name##_checked)                                                                          \
    {                                                                                              \
        enum { INPUTS = SG_IMPL_LENGTH(inputs), OUTPUTS = 1 + INPUTS + CHAIN_OUTPUTS };            \
        real all[INPUTS + CHAIN_INPUTS + FN(name##_constant_count)], careful[OUTPUTS];             \
        FN(copy_reals)(all, in, INPUTS + CHAIN_INPUTS);                                            \
        FN(apply_##name##_constants)(in, all + INPUTS + CHAIN_INPUTS, settings);                   \
        FN(apply_##name##_estimate)(all, out, settings);                                           \
        if (!any(FN(is_unsettled)(out, 1 + INPUTS, settings->request.wanted)))                     \
            return;                                                                                \
        FN(apply_##name)(in, careful, settings);                                                   \
        FN(settle)(out, careful, OUTPUTS);                                                         \
    }

#define APPLY_GRADED(name, topic, options, precision, methods, inputs, outputs)                    \
    IF_COMPUTED_IN(precision, APPLY_CAREFULLY(name, topic, inputs)                                 \
                                  APPLY_CHECKED_##precision(name, topic, inputs))

SG_IMPL_SINGLE_CALLS(APPLY_SINGLE)
SG_IMPL_TWIN_CALLS(APPLY_TWIN)
SG_IMPL_GRADED_CALLS(APPLY_GRADED)
