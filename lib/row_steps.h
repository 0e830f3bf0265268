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

/* The functions of dirichlet_rows.h, whose summaries are sums kept as pairs. */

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

SG_IMPL_FN void FN(add_pairs)(real *earlier, const real *later, int count)
{
    SG_IMPL_UNROLL
    for (int i = 0; i < count; i += 2) {
        FN(pair) sum = FN(pair_sum)(FN(pair_of)(earlier[i], earlier[i + 1]),
                                    FN(pair_of)(later[i], later[i + 1]));
        FN(parts_from_pairs)(&sum, 2, earlier + i);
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
        FN(add_pairs)(earlier, later, parts);                                                      \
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

#if BY_RESULT(0, 1)
ROW_FUNCTIONS(FUNCTION_STEPS)
#endif

#endif
