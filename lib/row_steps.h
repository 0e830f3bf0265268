/* Part of a body for instantiate.h: the steps of every operation of row_operations.h. */

#if SG_IMPL_FORMAT_BITS == 64

#define NOTHING_TO_PREPARE(name)                                                                   \
    PREPARE(name)                                                                                  \
    {                                                                                              \
    }

#define NO_VALUE(name)                                                                             \
    APPLY(name##_value)                                                                            \
    {                                                                                              \
        out[0] = in[0];                                                                            \
    }

#include "lib/row_draw_steps.h"
#include "lib/row_gradient_steps.h"

/* The functions of dirichlet_rows.h, whose summaries are pairs. */

SG_IMPL_FN void FN(pairs_from_parts)(const real *parts, int count, FN(pair) *pairs)
{
    SG_IMPL_UNROLL
    for (int i = 0; i < count; i += 2)
        pairs[i / 2] = FN(pair_of)(parts[i], parts[i + 1]);
}

SG_IMPL_FN void FN(parts_from_pairs)(const FN(pair) *pairs, int count, real *parts)
{
    SG_IMPL_UNROLL
    for (int i = 0; i < count; i += 2) {
        parts[i] = pairs[i / 2].high;
        parts[i + 1] = pairs[i / 2].low;
    }
}

/* A formula need not set what is not wanted. */
SG_IMPL_FN void FN(clear)(real *values, int count)
{
    SG_IMPL_UNROLL
    for (int i = 0; i < count; i++)
        values[i] = K(0);
}

#define FUNCTION_STEPS(name, inputs, held, parts, outputs, terms, precision)                       \
    NOTHING_TO_PREPARE(name)                                                                       \
    APPLY(name##_summarise)                                                                        \
    {                                                                                              \
        FN(pair) summands[(parts) / 2];                                                            \
        memset(summands, 0, sizeof summands);                                                      \
        FN(name##_summands)(in, summands, settings->request);                                      \
        FN(parts_from_pairs)(summands, parts, out);                                                \
    }                                                                                              \
    MERGE(name)                                                                                    \
    {                                                                                              \
        FN(pair) totals[(parts) / 2];                                                              \
        FN(pair) added[(parts) / 2];                                                               \
        FN(pairs_from_parts)(earlier, parts, totals);                                              \
        FN(pairs_from_parts)(later, parts, added);                                                 \
        FN(name##_merge)(totals, added);                                                           \
        FN(parts_from_pairs)(totals, parts, earlier);                                              \
    }                                                                                              \
    APPLY(name##_component)                                                                        \
    {                                                                                              \
        FN(pair) totals[(parts) / 2];                                                              \
        FN(pairs_from_parts)(in + (held), parts, totals);                                          \
        FN(clear)(out, (outputs) + (terms));                                                       \
        FN(name##_component)(in, totals, out + (outputs), out, settings->request);                 \
    }                                                                                              \
    APPLY(name##_value)                                                                            \
    {                                                                                              \
        FN(pair) totals[(parts) / 2];                                                              \
        FN(pairs_from_parts)(in, parts, totals);                                                   \
        out[0] = FN(name##_value)(totals, in + (parts), settings->request);                        \
    }

#if SG_IMPL_RESULT_BITS == 64
ROW_FUNCTIONS(FUNCTION_STEPS)
#endif

#endif
