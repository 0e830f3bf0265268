/* Part of a body for instantiate.h: the steps of row_operations.h, from the formulas. */

#include "lib/jobs/packing.h"

/* `index` is the number in the plan of the first lane's component. */
#define PREPARE(name)                                                                              \
    SG_IMPL_FN void FN(prepare_##name)(SG_IMPL_UNUSED real * held, SG_IMPL_UNUSED uint64_t index,  \
                                       SG_IMPL_UNUSED const kernel_settings *settings)

#define COMMON_STEPS(name, inputs, held, outputs, terms)                                           \
    enum {                                                                                         \
        FN(name##_inputs) = SG_IMPL_LENGTH(inputs),                                                \
        FN(name##_helds) = (held),                                                                 \
        FN(name##_parts) = REALS_IN(name##_summary),                                               \
        FN(name##_outputs) = (outputs),                                                            \
        FN(name##_sums) = (terms)                                                                  \
    };                                                                                             \
    static_assert((held) <= MAX_ROW_HELD && REALS_IN(name##_summary) <= MAX_ROW_PARTS &&           \
                      (outputs) <= MAX_ROW_OUTPUTS && (terms) <= MAX_ROW_TERMS,                    \
                  "the drivers have room");                                                        \
    SG_IMPL_FN void FN(merge_##name)(real * earlier, const real *later)                            \
    {                                                                                              \
        UNPACK(name##_summary, first, earlier);                                                    \
        UNPACK(name##_summary, second, later);                                                     \
        PACK(earlier, name##_summary, FN(name##_merge)(first, second));                            \
    }

/* For the kinds whose formulas hold a struct of each component, and that have no value. */
#define HOLDING_STEPS(name, inputs, outputs)                                                       \
    COMMON_STEPS(name, inputs, REALS_IN(name##_held), SG_IMPL_LENGTH(outputs), 0)                  \
    APPLY(name##_summarise)                                                                        \
    {                                                                                              \
        UNPACK(name##_held, own, in);                                                              \
        PACK(out, name##_summary, FN(name##_summarise)(own));                                      \
    }                                                                                              \
    APPLY(name##_value)                                                                            \
    {                                                                                              \
        out[0] = in[0];                                                                            \
    }

#define ROW_DRAW_STEPS(name, method, inputs, outputs)                                              \
    HOLDING_STEPS(name, inputs, outputs)                                                           \
    PREPARE(name)                                                                                  \
    {                                                                                              \
        const draw_settings *draws = &settings->draws;                                             \
        real variate = FN(method##_variate)(held[0], draws->seed,                                  \
                                            FN(indices_from)(index + draw_index(draws, 0)),        \
                                            SG_IMPL_SUBSTREAM(0));                                 \
        PACK(held, name##_held, FN(name##_hold)(SG_IMPL_MEMBERS(held, inputs), variate));          \
    }                                                                                              \
    APPLY(name##_component)                                                                        \
    {                                                                                              \
        UNPACK(name##_held, own, in);                                                              \
        UNPACK(name##_summary, row, in + FN(name##_helds));                                        \
        FN(name##_component)(own, row, out);                                                       \
        out[0] = FN(clamp_draw)(out[0], settings->draws.clamps);                                   \
    }

#if SG_IMPL_FORMAT_BITS == 64
/* Takes a solution, and then a scaled factor. Each can be far out of range while their product is
 * not. */
APPLY(scaled_product)
{
    out[0] = FN(join)(FN(times)(FN(split)(in[0]), FN(scaled_of)(in[1], in[2])));
}
#endif

/* A component is posed, solved and scaled. The CPU runs these stages a block at a time, so that it
 * can sort for the second. What is posed is the problem, and then the factor. */
#define ROW_SINGLE_STEPS(name, inputs, outputs)                                                    \
    HOLDING_STEPS(name, inputs, outputs)                                                           \
    PREPARE(name)                                                                                  \
    {                                                                                              \
        PACK(held, name##_held, FN(name##_hold)(SG_IMPL_MEMBERS(held, inputs)));                   \
    }                                                                                              \
    APPLY(name##_pose)                                                                             \
    {                                                                                              \
        UNPACK(name##_held, own, in);                                                              \
        UNPACK(name##_summary, row, in + FN(name##_helds));                                        \
        FN(scaled) factor;                                                                         \
        PACK(out, name##_problem, FN(name##_pose)(own, row, &factor));                             \
        FN(copy_reals)(out + REALS_IN(name##_problem), &factor, REALS_IN(scaled));                 \
    }                                                                                              \
    APPLY(name##_solve)                                                                            \
    {                                                                                              \
        UNPACK(name##_problem, problem, in);                                                       \
        out[0] = FN(name##_solve)(problem);                                                        \
    }                                                                                              \
    SG_IMPL_FN real FN(group_##name##_solve)(const real *in)                                       \
    {                                                                                              \
        UNPACK(name##_problem, problem, in);                                                       \
        return FN(name##_method)(problem);                                                         \
    }                                                                                              \
    APPLY(name##_component)                                                                        \
    {                                                                                              \
        enum { SIZE = REALS_IN(name##_problem) };                                                  \
        real posed[SIZE + REALS_IN(scaled)];                                                       \
        FN(apply_##name##_pose)(in, posed, settings);                                              \
        real factors[] = {K(0), posed[SIZE], posed[SIZE + 1]};                                     \
        FN(apply_##name##_solve)(posed, factors, settings);                                        \
        FN(apply_scaled_product)(factors, out, settings);                                          \
    }

#define ROW_GRADED_STEPS(name, inputs)                                                             \
    COMMON_STEPS(name, inputs, SG_IMPL_LENGTH(inputs), SG_IMPL_LENGTH(inputs),                     \
                 REALS_IN(name##_terms))                                                           \
    PREPARE(name)                                                                                  \
    {                                                                                              \
    }                                                                                              \
    APPLY(name##_summarise)                                                                        \
    {                                                                                              \
        PACK(out, name##_summary,                                                                  \
             FN(name##_summarise)(SG_IMPL_MEMBERS(in, inputs), settings->request));                \
    }                                                                                              \
    APPLY(name##_component)                                                                        \
    {                                                                                              \
        UNPACK(name##_summary, row, in + FN(name##_helds));                                        \
        PACK(out + FN(name##_outputs), name##_terms,                                               \
             FN(name##_component)(SG_IMPL_MEMBERS(in, inputs), row, settings->request, out));      \
    }                                                                                              \
    APPLY(name##_value)                                                                            \
    {                                                                                              \
        UNPACK(name##_summary, row, in);                                                           \
        UNPACK(name##_terms, sums, in + FN(name##_parts));                                         \
        out[0] = FN(name##_value)(row, sums);                                                      \
    }

#define APPLY_ROW_DRAW(name, support, options, precision, method, inputs, outputs)                 \
    IF_COMPUTED_IN(precision, ROW_DRAW_STEPS(name, method, inputs, outputs))
#define APPLY_ROW_SINGLE(name, topic, options, precision, methods, inputs, outputs)                \
    IF_COMPUTED_IN(precision, ROW_SINGLE_STEPS(name, inputs, outputs))
#define APPLY_ROW_GRADED(name, topic, options, precision, methods, inputs, outputs)                \
    IF_COMPUTED_IN(precision, ROW_GRADED_STEPS(name, inputs))

SG_IMPL_ROW_DRAW_CALLS(APPLY_ROW_DRAW)
SG_IMPL_ROW_SINGLE_CALLS(APPLY_ROW_SINGLE)
SG_IMPL_ROW_GRADED_CALLS(APPLY_ROW_GRADED)
