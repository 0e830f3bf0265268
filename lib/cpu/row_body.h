/* A body for instantiate.h: the steps of the row operations, as kernels on arrays of doubles. */

#if SG_IMPL_FORMAT_BITS == 64

#include "lib/cpu/maps.h"

#include <specgrad/impl/distributions.h>

#include "lib/cpu/grouped_maps.h"
#include "lib/row_steps.h"

SG_IMPL_FN mask FN(first_lanes)(int count)
{
    static const double numbers[MAX_ROW_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    return FN(load)(numbers, 0, sizeof(double)) < K(count);
}

#define PREPARE_KERNEL(name, inputs, held)                                                         \
    static inline SG_IMPL_UNUSED void FN(kernel_prepare_##name)(                                   \
        int count, int64_t first, void *const *columns, const kernel_settings *settings)           \
    {                                                                                              \
        for (int i = 0; i < count; i += LANES) {                                                   \
            real values[held];                                                                     \
            FN(load_each)(values, (const void *const *)columns, inputs, i, sizeof(double));        \
            FN(prepare_##name)(values, FN(count_from)(first + i), settings);                       \
            FN(store_each)                                                                         \
            (values + (inputs), columns + (inputs), (held) - (inputs), i, sizeof(double));         \
        }                                                                                          \
    }

#define MERGE_KERNEL(name, parts)                                                                  \
    static inline SG_IMPL_UNUSED void FN(kernel_merge_##name)(int count, int distance,             \
                                                              void *const *columns)                \
    {                                                                                              \
        void *at[parts];                                                                           \
        memcpy(at, columns, sizeof at);                                                            \
        for (int i = 0; i < count; i += LANES) {                                                   \
            real earlier[parts], later[parts];                                                     \
            FN(load_each)(earlier, (const void *const *)at, parts, i, sizeof(double));             \
            FN(load_each)(later, (const void *const *)at, parts, i + distance, sizeof(double));    \
            FN(merge_##name)(earlier, later);                                                      \
            if (count - i < LANES)                                                                 \
                FN(restore_lanes)(earlier, at, parts, i, count - i);                               \
            FN(store_each)(earlier, at, parts, i, sizeof(double));                                 \
        }                                                                                          \
    }

/* Sets all lanes but the first `kept` back to what the columns hold. */
SG_IMPL_FN void FN(restore_lanes)(real *values, void *const *columns, int count, int index,
                                  int kept)
{
    SG_IMPL_UNROLL
    for (int j = 0; j < count; j++)
        values[j] =
            select(FN(first_lanes)(kept), values[j], FN(load)(columns[j], index, sizeof(double)));
}

MERGE(terms)
{
    earlier[0] = earlier[0] + later[0];
}

MERGE_KERNEL(terms, 1)

#define COMMON_KERNELS(name, inputs, held, parts, outputs, terms, precision)                       \
    _Static_assert((held) <= MAX_ROW_HELD && (parts) <= MAX_ROW_PARTS &&                           \
                       (outputs) <= MAX_ROW_OUTPUTS && (terms) <= MAX_ROW_TERMS,                   \
                   "the driver has room");                                                         \
    PREPARE_KERNEL(name, inputs, held)                                                             \
    MAP(kernel_##name##_summarise, name##_summarise, held, parts, sizeof(double), 1)               \
    MERGE_KERNEL(name, parts)                                                                      \
    MAP(kernel_##name##_value, name##_value, (parts) + (terms), 1, sizeof(double), 1)

#define ROW_KERNELS(name, inputs, held, parts, outputs, terms, precision)                          \
    COMMON_KERNELS(name, inputs, held, parts, outputs, terms, precision)                           \
    MAP(kernel_##name##_component, name##_component, (held) + (parts), (outputs) + (terms),        \
        sizeof(double), 1)

ROW_DRAWS(ROW_KERNELS)

#if SG_IMPL_RESULT_BITS == 64
ROW_FUNCTIONS(ROW_KERNELS)
#endif

/* The gradients sort their components by the method that h needs. */

SG_IMPL_FN real FN(group_dirichlet_backward_logit)(const real *in)
{
    return FN(beta_method)(in[MARGINAL_X], in[MARGINAL_Y], in[MARGINAL_ALPHA], in[MARGINAL_OTHERS]);
}

SG_IMPL_FN real FN(group_dirichlet_log_backward_logit)(const real *in)
{
    return FN(group_dirichlet_backward_logit)(in);
}

GROUPED(dirichlet_backward_logit, MARGINAL_OTHERS + 1, sizeof(double))
GROUPED(dirichlet_log_backward_logit, MARGINAL_LOG_X + 1, sizeof(double))
MAP(kernel_marginal_product, marginal_product, 3, 1, sizeof(double), 1)

static void FN(pull_back)(kernel *describe, kernel *logit, int64_t count, const void *const *in,
                          void *const *out, const kernel_settings *settings)
{
    _Static_assert((int)MARGINAL_SIZE <= (int)SPARE_ROW_COLUMNS, "the driver has room");
    void *const *marginal = out + 1;
    describe(count, in, marginal, settings);
    logit(count, (const void *const *)marginal, out, settings);
    const void *factors[] = {out[0], marginal[MARGINAL_FRACTION], marginal[MARGINAL_EXPONENT]};
    FN(kernel_marginal_product)(count, factors, out, settings);
}

#define GRADIENT_KERNELS(name, inputs, held, parts, outputs, terms, precision)                     \
    COMMON_KERNELS(name, inputs, held, parts, outputs, terms, precision)                           \
    MAP(kernel_##name##_marginal, name##_marginal, (held) + (parts), MARGINAL_SIZE,                \
        sizeof(double), 1)                                                                         \
    static void FN(kernel_##name##_component)(int64_t count, const void *const *in,                \
                                              void *const *out, const kernel_settings *settings)   \
    {                                                                                              \
        FN(pull_back)                                                                              \
        (FN(kernel_##name##_marginal), FN(kernel_##name##_logit), count, in, out, settings);       \
    }

ROW_GRADIENTS(GRADIENT_KERNELS)

#endif
