/* Part of a body for instantiate.h: the elementwise calls of the catalogue, as operations. */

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

#define APPLY_WITH_SLOPES(name, inputs)                                                            \
    APPLY(name)                                                                                    \
    {                                                                                              \
        FN(graded) result = FN(name)(SG_IMPL_MEMBERS(in, inputs), settings->request);              \
        out[0] = result.value;                                                                     \
        SG_IMPL_UNROLL                                                                             \
        for (int i = 0; i < SG_IMPL_LENGTH(inputs); i++)                                           \
            out[1 + i] = result.slope[i];                                                          \
    }

#define APPLY_GRADED(name, topic, options, precision, methods, inputs, outputs)                    \
    IF_COMPUTED_IN(precision, APPLY_WITH_SLOPES(name, inputs))

SG_IMPL_SINGLE_CALLS(APPLY_SINGLE)
SG_IMPL_TWIN_CALLS(APPLY_TWIN)
SG_IMPL_GRADED_CALLS(APPLY_GRADED)
