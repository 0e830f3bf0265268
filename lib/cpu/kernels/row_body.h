/* A body for instantiate.h: the steps of the row operations, as kernels on arrays of doubles. */

#include "lib/cpu/kernels/maps.h"

#include <specgrad/impl/distributions.h>

#include "lib/cpu/kernels/grouped_maps.h"

#include "lib/jobs/chain.h"

#include "lib/jobs/apply_rows.h"

SG_IMPL_FN mask FN(first_lanes)(int count)
{
    static const double numbers[MAX_LANES] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return FN(load)(numbers, 0, sizeof(double)) < K(count);
}

/* A constant is one long chain of dependent steps, so the compiler interleaves a granule of them.
 */
#define PREPARE_WAYS BY_FORMAT(WAYS, (LANES > 1 ? 2 * WAYS : 1))

#define PREPARE_KERNEL(name, inputs, held)                                                         \
    static inline SG_IMPL_UNUSED void FN(kernel_prepare_##name)(                                   \
        int count, int64_t first, void *const *columns, const kernel_settings *settings)           \
    {                                                                                              \
        const kernel_settings fixed = *settings;                                                   \
        for (int i = 0; i < count; i += PREPARE_WAYS * LANES) {                                    \
            real values[PREPARE_WAYS][held];                                                       \
            SG_IMPL_UNROLL                                                                         \
            for (int way = 0; way < PREPARE_WAYS; way++) {                                         \
                int at = i + way * LANES;                                                          \
                FN(load_each)(values[way], (const void *const *)columns, inputs, at,               \
                              sizeof(double));                                                     \
                FN(prepare_##name)(values[way], (uint64_t)(first + at), &fixed);                   \
            }                                                                                      \
            SG_IMPL_UNROLL                                                                         \
            for (int way = 0; way < PREPARE_WAYS; way++)                                           \
                FN(store_each)(values[way] + (inputs), columns + (inputs), (held) - (inputs),      \
                               i + way * LANES, sizeof(double));                                   \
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

SG_IMPL_FN void FN(merge_terms)(real *earlier, const real *later)
{
    earlier[0] = earlier[0] + later[0];
}

MERGE_KERNEL(terms, 1)

#define STEP_KERNEL(step, inputs, outputs)                                                         \
    MAP(kernel_##step, step, inputs, outputs, sizeof(double), 1)

#define COMMON_KERNELS(name)                                                                       \
    PREPARE_KERNEL(name, FN(name##_inputs), FN(name##_helds))                                      \
    STEP_KERNEL(name##_summarise, FN(name##_helds), FN(name##_parts))                              \
    MERGE_KERNEL(name, FN(name##_parts))

#define COMPONENT_KERNEL(name)                                                                     \
    STEP_KERNEL(name##_component, FN(name##_helds) + FN(name##_parts) + FN(name##_total_count),    \
                FN(name##_outputs) + FN(name##_term_count))

#define VALUE_KERNEL(name) STEP_KERNEL(name##_value, FN(name##_parts) + FN(name##_term_count), 1)

#define DRAW_KERNELS(name, ...) COMMON_KERNELS(name) COMPONENT_KERNEL(name)
SG_IMPL_ROW_DRAW_CALLS(DRAW_KERNELS)

#define HESSIAN_KERNELS(name, topic, options, precision, ...)                                      \
    IF_COMPUTED_IN(precision, COMMON_KERNELS(name) COMPONENT_KERNEL(name))
SG_IMPL_ROW_HESSIAN_CALLS(HESSIAN_KERNELS)

#define ONE_PASS_KERNELS(name) COMMON_KERNELS(name) VALUE_KERNEL(name)
#define TWO_PASS_KERNELS(name)                                                                     \
    ONE_PASS_KERNELS(name)                                                                         \
    STEP_KERNEL(name##_conclude, FN(name##_parts), FN(name##_total_count))                         \
    COMPONENT_KERNEL(name)
#define ESTIMATE_KERNELS_DENSITY TWO_PASS_KERNELS
#define ESTIMATE_KERNELS_ENTROPY ONE_PASS_KERNELS
#define ESTIMATE_KERNELS_KL ONE_PASS_KERNELS
#define GRADED_KERNELS_f64(name, topic) ONE_PASS_KERNELS(name) COMPONENT_KERNEL(name)
#define GRADED_KERNELS_checked(name, topic)                                                        \
    TWO_PASS_KERNELS(name) ESTIMATE_KERNELS_##topic(name##_estimate)
#define GRADED_KERNELS(name, topic, options, precision, ...)                                       \
    IF_COMPUTED_IN(precision, GRADED_KERNELS_##precision(name, topic))
SG_IMPL_ROW_GRADED_CALLS(GRADED_KERNELS)

MAP(kernel_scaled_product, scaled_product, 3, 1, sizeof(double), 1)

/* What is posed goes into the spare columns: a problem of `size` numbers, and then its factor. */
static void FN(run_stages)(kernel *pose, kernel *solve, int size, int64_t count,
                           const void *const *in, void *const *out, const kernel_settings *settings)
{
    void *const *posed = out + 1;
    pose(count, in, posed, settings);
    solve(count, (const void *const *)posed, out, settings);
    const void *factors[] = {out[0], posed[size], posed[size + 1]};
    FN(kernel_scaled_product)(count, factors, out, settings);
}

#define SORTED_KERNELS(name, ...)                                                                  \
    _Static_assert(REALS_IN(name##_problem) + REALS_IN(scaled) <= SPARE_ROW_COLUMNS,               \
                   "the driver has room");                                                         \
    COMMON_KERNELS(name)                                                                           \
    MAP(kernel_##name##_pose, name##_pose, FN(name##_helds) + FN(name##_parts),                    \
        REALS_IN(name##_problem) + REALS_IN(scaled), sizeof(double), 1)                            \
    GROUPED(name##_solve, REALS_IN(name##_problem), sizeof(double))                                \
    static void FN(kernel_##name##_component)(int64_t count, const void *const *in,                \
                                              void *const *out, const kernel_settings *settings)   \
    {                                                                                              \
        FN(run_stages)(FN(kernel_##name##_pose), FN(kernel_##name##_solve),                        \
                       REALS_IN(name##_problem), count, in, out, settings);                        \
    }

SG_IMPL_ROW_SINGLE_CALLS(SORTED_KERNELS)
