/* The operations on rows that back ends have kernels for.
 *
 * Each is five steps on lanes of doubles, which row_steps.h defines:
 *
 *   prepare    extends a component's inputs to the values that the later steps hold
 *   summarise  makes the summary of a row of that one component
 *   merge      joins two summaries; a back end folds a row with it, in the order of sum_order.h
 *   component  takes what is held and the row's summary, and gives the outputs and the terms
 *   value      takes the row's summary and the sums of its terms, and gives the row's one value
 *
 * A row is summarised before any of it is written, so an output may be an input. Scratch memory is
 * bounded, so a component of a long row may be read and prepared twice. */
#ifndef SG_IMPL_LIB_ROW_OPERATIONS_H
#define SG_IMPL_LIB_ROW_OPERATIONS_H

#include "lib/operations.h"

/* Rows are X(name, inputs, held, parts, outputs, terms, precision). A summary has `parts` numbers.
 * Only an operation with terms has a value. f32 computes in `precision`, which is wide or f64. */

/* clang-format off */
#define ROW_GRADIENTS(X) \
    X(dirichlet_backward, 3, 3, 7, 1, 0, wide) \
    X(dirichlet_log_backward, 3, 5, 7, 1, 0, wide)

#define ROW_FUNCTIONS(X) \
    X(dirichlet_log_prob, 2, 2, 4, 2, 1, f64) \
    X(dirichlet_entropy, 1, 1, 8, 1, 2, f64) \
    X(dirichlet_kl, 2, 2, 8, 2, 2, f64)

#define ROW_DRAWS(X) \
    X(dirichlet_sample, 1, 3, 3, 2, 0, wide)

#define ROW_OPERATIONS(X) ROW_DRAWS(X) ROW_GRADIENTS(X) ROW_FUNCTIONS(X)

#define ROW_ENUMERATOR(name, ...) ROW_##name,
typedef enum {
    ROW_OPERATIONS(ROW_ENUMERATOR)
    ROW_OPERATION_COUNT
} row_operation;
/* clang-format on */

enum { MAX_ROW_HELD = 5, MAX_ROW_PARTS = 8, MAX_ROW_OUTPUTS = 2, MAX_ROW_TERMS = 2 };

typedef struct {
    int inputs;
    int held;
    int parts;
    int outputs;
    int terms;
} row_counts;

static inline row_counts counts_of(row_operation op)
{
#define ROW_COUNTS(name, inputs, held, parts, outputs, terms, precision)                           \
    {inputs, held, parts, outputs, terms},
    const row_counts table[] = {ROW_OPERATIONS(ROW_COUNTS)};
#undef ROW_COUNTS
    return table[op];
}

/* The heads of the steps, in a body for instantiate.h. The other three are an APPLY of
 * name_summarise, name_component and name_value. `index` is the component's number in the plan. */

#define PREPARE(name)                                                                              \
    SG_IMPL_FN void FN(prepare_##name)(SG_IMPL_UNUSED real * held, SG_IMPL_UNUSED word index,      \
                                       SG_IMPL_UNUSED const kernel_settings *settings)

#define MERGE(name) SG_IMPL_FN void FN(merge_##name)(real * earlier, const real *later)

#endif
