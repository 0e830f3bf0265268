/* Part of a body for instantiate.h, after chain.h: the steps of row_operations.h, from the
 * formulas. */

/* `index` is the number in the plan of the first lane's component. */
#define PREPARE(name)                                                                              \
    SG_IMPL_FN void FN(prepare_##name)(SG_IMPL_UNUSED real * held, SG_IMPL_UNUSED uint64_t index,  \
                                       SG_IMPL_UNUSED const kernel_settings *settings)

#define COUNTS(name, inputs, held, parts, totals, outputs, terms)                                  \
    enum {                                                                                         \
        FN(name##_inputs) = (inputs),                                                              \
        FN(name##_helds) = (held),                                                                 \
        FN(name##_parts) = (parts),                                                                \
        FN(name##_total_count) = (totals),                                                         \
        FN(name##_outputs) = (outputs),                                                            \
        FN(name##_term_count) = (terms)                                                            \
    };                                                                                             \
    static_assert((held) <= MAX_ROW_HELD && (parts) <= MAX_ROW_PARTS &&                            \
                      (totals) <= MAX_ROW_TOTALS && (outputs) <= MAX_ROW_OUTPUTS &&                \
                      (terms) <= MAX_ROW_TERMS,                                                    \
                  "the drivers have room");

#define MERGE_STEP(name)                                                                           \
    SG_IMPL_FN void FN(merge_##name)(real * earlier, const real *later)                            \
    {                                                                                              \
        UNPACK(name##_summary, first, earlier);                                                    \
        UNPACK(name##_summary, second, later);                                                     \
        PACK(earlier, name##_summary, FN(name##_merge)(first, second));                            \
    }

/* For a step that no back end runs, so that all operations have the same names. */
#define NO_STEP(name)                                                                              \
    SG_IMPL_FN void FN(apply_##name)(SG_IMPL_UNUSED const real *in, SG_IMPL_UNUSED real *out,      \
                                     SG_IMPL_UNUSED const kernel_settings *settings)               \
    {                                                                                              \
    }

#define VALUE_STEP(name)                                                                           \
    APPLY(name##_value)                                                                            \
    {                                                                                              \
        UNPACK(name##_summary, row, in);                                                           \
        UNPACK(name##_terms, sums, in + FN(name##_parts));                                         \
        out[0] = FN(name##_value)(row, sums);                                                      \
    }

/* For the kinds that hold only their inputs, and have no totals. */
#define UNPREPARED_STEPS(name, inputs)                                                             \
    PREPARE(name)                                                                                  \
    {                                                                                              \
    }                                                                                              \
    MERGE_STEP(name)                                                                               \
    NO_STEP(name##_conclude)                                                                       \
    APPLY(name##_summarise)                                                                        \
    {                                                                                              \
        PACK(out, name##_summary,                                                                  \
             FN(name##_summarise)(SG_IMPL_MEMBERS(in, inputs), settings->request));                \
    }

/* For the kinds whose formulas hold a struct of each component, and that have no value. */
#define HOLDING_STEPS(name, inputs, outputs)                                                       \
    COUNTS(name, SG_IMPL_LENGTH(inputs), REALS_IN(name##_held), REALS_IN(name##_summary), 0,       \
           SG_IMPL_LENGTH(outputs), 0)                                                             \
    MERGE_STEP(name)                                                                               \
    NO_STEP(name##_conclude)                                                                       \
    NO_STEP(name##_value)                                                                          \
    APPLY(name##_summarise)                                                                        \
    {                                                                                              \
        UNPACK(name##_held, own, in);                                                              \
        PACK(out, name##_summary, FN(name##_summarise)(own));                                      \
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

/* Takes a solution, and then a scaled factor. Each can be far out of range while their product is
 * not. */
APPLY(scaled_product)
{
    out[0] = FN(join)(FN(times)(FN(split)(in[0]), FN(scaled_of)(in[1], in[2])));
}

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

/* Whether the slopes may come from the textbook formulas. A call for f32 results asks for its
 * value apart. */
#define TRIES_TEXTBOOK(request) ((request).coarse && !SG_IMPL_WANTS_VALUE(request))

/* After the inputs, a graded call holds what its textbook formulas make of the last one alone,
 * for these outputs. */
#define PREPARE_CONSTANT(step, name, inputs, outputs)                                              \
    PREPARE(step)                                                                                  \
    {                                                                                              \
        enum { INPUTS = SG_IMPL_LENGTH(inputs) };                                                  \
        sg_impl_request request = settings->request;                                               \
        request.wanted = (outputs);                                                                \
        held[INPUTS + CHAIN_INPUTS] = FN(name##_constant)(held[INPUTS - 1], request);              \
    }

/* What the textbook formulas take first, after READ_GIVEN. */
#define TEXTBOOK_ARGUMENTS(topic, inputs)                                                          \
    SG_IMPL_MEMBERS(given, inputs)                                                                 \
    SG_IMPL_IF_DENSITY(topic, , draw.is_log), in[INPUTS + CHAIN_INPUTS]

#define ROW_GRADED_STEPS(name, topic, inputs)                                                      \
    COUNTS(name, SG_IMPL_LENGTH(inputs) + CHAIN_INPUTS, SG_IMPL_LENGTH(inputs) + CHAIN_INPUTS + 1, \
           REALS_IN(name##_summary), REALS_IN(name##_totals),                                      \
           SG_IMPL_LENGTH(inputs) + CHAIN_OUTPUTS, REALS_IN(name##_terms))                         \
    PREPARE_CONSTANT(name, name, inputs, TRIES_TEXTBOOK(request) ? request.wanted & ~1U : 0U)      \
    APPLY(name##_summarise)                                                                        \
    {                                                                                              \
        READ_GIVEN(topic, inputs, in, SG_IMPL_WANTS_VALUE(settings->request));                     \
        FOR_EACH_VARIATE(draw, out, FN(name##_parts), {                                            \
            PACK(own, name##_summary,                                                              \
                 FN(name##_summarise)(SG_IMPL_MEMBERS(given, inputs), request));                   \
        })                                                                                         \
    }                                                                                              \
    MERGE_STEP(name)                                                                               \
    APPLY(name##_conclude)                                                                         \
    {                                                                                              \
        if (!TRIES_TEXTBOOK(settings->request)) {                                                  \
            FN(fill_reals)(out, K(0), FN(name##_total_count));                                     \
            return;                                                                                \
        }                                                                                          \
        UNPACK(name##_summary, row, in);                                                           \
        PACK(out, name##_totals, FN(name##_totals_of)(row, settings->request));                    \
    }                                                                                              \
    APPLY(name##_component)                                                                        \
    {                                                                                              \
        enum { TERMS = FN(name##_term_count) };                                                    \
        READ_GIVEN(topic, inputs, in, true);                                                       \
        real careful[INPUTS + TERMS];                                                              \
        FN(fill_reals)(careful, K(0), INPUTS + TERMS);                                             \
        FN(fill_reals)(out, K(NAN), INPUTS);                                                       \
        bool tries = TRIES_TEXTBOOK(settings->request);                                            \
        if (tries) {                                                                               \
            UNPACK(name##_totals, totals, in + FN(name##_helds) + FN(name##_parts));               \
            FN(name##_textbook_slopes)(TEXTBOOK_ARGUMENTS(topic, inputs), totals,                  \
                                       settings->request, out);                                    \
        }                                                                                          \
        if (!tries || any(FN(is_unsettled)(out, INPUTS, settings->request.wanted >> 1))) {         \
            UNPACK(name##_summary, row, in + FN(name##_helds));                                    \
            FOR_EACH_VARIATE(draw, careful, INPUTS + TERMS, {                                      \
                PACK(own + INPUTS, name##_terms,                                                   \
                     FN(name##_component)(SG_IMPL_MEMBERS(given, inputs), row, request, own));     \
            })                                                                                     \
            FN(settle)(out, careful, INPUTS);                                                      \
        }                                                                                          \
        PASS_ON(topic, inputs, in, out);                                                           \
        FN(copy_reals)(out + FN(name##_outputs), careful + INPUTS, TERMS);                         \
    }                                                                                              \
    /* For a back end that packs the components where this gives NaN, and takes the step above. */ \
    APPLY(name##_textbook_component)                                                               \
    {                                                                                              \
        READ_GIVEN(topic, inputs, in, true);                                                       \
        UNPACK(name##_totals, totals, in + FN(name##_helds) + FN(name##_parts));                   \
        FN(name##_textbook_slopes)(TEXTBOOK_ARGUMENTS(topic, inputs), totals, settings->request,   \
                                   out);                                                           \
        PASS_ON(topic, inputs, in, out);                                                           \
    }                                                                                              \
    VALUE_STEP(name)

/* A density's estimate first sums its last input, and so takes two passes. */
#define ROW_ESTIMATE_STEPS_DENSITY(name, topic, inputs)                                            \
    COUNTS(name##_estimate, (int)FN(name##_inputs), (int)FN(name##_helds), REALS_IN(pair),         \
           REALS_IN(name##_scale), 0, REALS_IN(name##_sums))                                       \
    PREPARE_CONSTANT(name##_estimate, name, inputs, 1U)                                            \
    APPLY(name##_estimate_summarise)                                                               \
    {                                                                                              \
        PACK(out, pair, FN(pair_of)(in[SG_IMPL_LENGTH(inputs) - 1], K(0)));                        \
    }                                                                                              \
    SG_IMPL_FN void FN(merge_##name##_estimate)(real * earlier, const real *later)                 \
    {                                                                                              \
        UNPACK(pair, first, earlier);                                                              \
        UNPACK(pair, second, later);                                                               \
        PACK(earlier, pair, FN(pair_sum)(first, second));                                          \
    }                                                                                              \
    APPLY(name##_estimate_conclude)                                                                \
    {                                                                                              \
        UNPACK(pair, total, in);                                                                   \
        PACK(out, name##_scale, FN(name##_scale_of)(total, settings->request));                    \
    }                                                                                              \
    APPLY(name##_estimate_component)                                                               \
    {                                                                                              \
        READ_GIVEN(topic, inputs, in, true);                                                       \
        UNPACK(name##_scale, scale, in + FN(name##_helds) + REALS_IN(pair));                       \
        PACK(out, name##_sums,                                                                     \
             FN(name##_textbook_terms)(TEXTBOOK_ARGUMENTS(topic, inputs), scale,                   \
                                       settings->request));                                        \
    }                                                                                              \
    APPLY(name##_estimate_value)                                                                   \
    {                                                                                              \
        UNPACK(pair, total, in);                                                                   \
        UNPACK(name##_sums, sums, in + REALS_IN(pair));                                            \
        out[0] = FN(name##_textbook_value)(total, sums, settings->request);                        \
    }

#define ROW_ESTIMATE_STEPS_ENTROPY ROW_ESTIMATE_STEPS_KL
#define ROW_ESTIMATE_STEPS_KL(name, topic, inputs)                                                 \
    COUNTS(name##_estimate, (int)FN(name##_inputs), (int)FN(name##_helds), REALS_IN(name##_sums),  \
           0, 0, 0)                                                                                \
    PREPARE_CONSTANT(name##_estimate, name, inputs, 1U)                                            \
    APPLY(name##_estimate_summarise)                                                               \
    {                                                                                              \
        READ_GIVEN(topic, inputs, in, true);                                                       \
        PACK(out, name##_sums,                                                                     \
             FN(name##_textbook_terms)(TEXTBOOK_ARGUMENTS(topic, inputs), settings->request));     \
    }                                                                                              \
    SG_IMPL_FN void FN(merge_##name##_estimate)(real * earlier, const real *later)                 \
    {                                                                                              \
        SG_IMPL_UNROLL                                                                             \
        for (int i = 0; i < REALS_IN(name##_sums); i++)                                            \
            earlier[i] = earlier[i] + later[i];                                                    \
    }                                                                                              \
    NO_STEP(name##_estimate_conclude)                                                              \
    NO_STEP(name##_estimate_component)                                                             \
    APPLY(name##_estimate_value)                                                                   \
    {                                                                                              \
        UNPACK(name##_sums, row, in);                                                              \
        out[0] = FN(name##_textbook_value)(row);                                                   \
    }

/* A graded call of precision f64 has no textbook formulas, and so no constants, totals or estimate.
 */
#define ROW_CAREFUL_STEPS(name, inputs)                                                            \
    COUNTS(name, SG_IMPL_LENGTH(inputs) + CHAIN_INPUTS, SG_IMPL_LENGTH(inputs) + CHAIN_INPUTS,     \
           REALS_IN(name##_summary), 0, SG_IMPL_LENGTH(inputs) + CHAIN_OUTPUTS,                    \
           REALS_IN(name##_terms))                                                                 \
    UNPREPARED_STEPS(name, inputs)                                                                 \
    VALUE_STEP(name)                                                                               \
    APPLY(name##_component)                                                                        \
    {                                                                                              \
        enum { INPUTS = SG_IMPL_LENGTH(inputs) };                                                  \
        UNPACK(name##_summary, row, in + FN(name##_helds));                                        \
        PACK(out + FN(name##_outputs), name##_terms,                                               \
             FN(name##_component)(SG_IMPL_MEMBERS(in, inputs), row, settings->request, out));      \
        FN(pull_slopes)(out, INPUTS, in[INPUTS + CHAIN_UPSTREAM], settings);                       \
        out[INPUTS + CHAIN_RESIDUAL] = K(0);                                                       \
    }

/* A Hessian holds only its inputs. Its blocks start as zeros. */
#define ROW_HESSIAN_STEPS(name, inputs, outputs)                                                   \
    COUNTS(name, SG_IMPL_LENGTH(inputs), SG_IMPL_LENGTH(inputs), REALS_IN(name##_summary), 0,      \
           SG_IMPL_LENGTH(outputs), 0)                                                             \
    UNPREPARED_STEPS(name, inputs)                                                                 \
    NO_STEP(name##_value)                                                                          \
    APPLY(name##_component)                                                                        \
    {                                                                                              \
        UNPACK(name##_summary, row, in + FN(name##_helds));                                        \
        FN(block) blocks[FN(name##_outputs) / REALS_IN(block)] = {{K(0), K(0)}};                   \
        FN(name##_component)(SG_IMPL_MEMBERS(in, inputs), row, settings->request, blocks);         \
        FN(copy_reals)(out, blocks, FN(name##_outputs));                                           \
    }

#define APPLY_ROW_DRAW(name, support, options, precision, method, inputs, outputs)                 \
    IF_COMPUTED_IN(precision, ROW_DRAW_STEPS(name, method, inputs, outputs))
#define APPLY_ROW_SINGLE(name, topic, options, precision, methods, inputs, outputs)                \
    IF_COMPUTED_IN(precision, ROW_SINGLE_STEPS(name, inputs, outputs))
#define ROW_STEPS_f64(name, topic, inputs) ROW_CAREFUL_STEPS(name, inputs)
#define ROW_STEPS_checked(name, topic, inputs)                                                     \
    ROW_GRADED_STEPS(name, topic, inputs) ROW_ESTIMATE_STEPS_##topic(name, topic, inputs)
#define APPLY_ROW_GRADED(name, topic, options, precision, methods, inputs, outputs)                \
    IF_COMPUTED_IN(precision, ROW_STEPS_##precision(name, topic, inputs))
#define APPLY_ROW_HESSIAN(name, topic, options, precision, methods, inputs, outputs)               \
    IF_COMPUTED_IN(precision, ROW_HESSIAN_STEPS(name, inputs, outputs))

SG_IMPL_ROW_DRAW_CALLS(APPLY_ROW_DRAW)
SG_IMPL_ROW_SINGLE_CALLS(APPLY_ROW_SINGLE)
SG_IMPL_ROW_GRADED_CALLS(APPLY_ROW_GRADED)
SG_IMPL_ROW_HESSIAN_CALLS(APPLY_ROW_HESSIAN)
