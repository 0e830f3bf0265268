/* How the back ends run the catalogue's calls along rows. Each is six steps on lanes, which
 * apply_rows.h makes from its formulas:
 *
 *   prepare    extends a component's inputs to the values that the later steps hold
 *   summarise  makes the summary of a row of that one component
 *   merge      joins two summaries; a back end folds a row with it, in the order of sum_order.h
 *   conclude   takes the row's summary, and gives the totals that all its components need
 *   component  takes what is held, the summary and the totals, and gives the outputs and the terms
 *   value      takes the row's summary and the sums of its terms, and gives the row's one value
 *
 * A row is summarised before any of it is written, so an output may be an input. Scratch memory is
 * bounded, so a component of a long row may be read and prepared twice. An absent input may read as
 * anything.
 *
 * A checked call has a second operation, NAME_estimate, for f32 values. It has no outputs, and
 * without terms it needs neither `conclude` nor `component`. Its value is NaN in the rows that NAME
 * must then mend. */
#ifndef SG_IMPL_LIB_JOBS_ROW_OPERATIONS_H
#define SG_IMPL_LIB_JOBS_ROW_OPERATIONS_H

#include "lib/jobs/operations.h"

#define ROW_CALLS(X)                                                                               \
    SG_IMPL_ROW_DRAW_CALLS(X)                                                                      \
    SG_IMPL_ROW_SINGLE_CALLS(X) SG_IMPL_ROW_GRADED_CALLS(X) SG_IMPL_ROW_HESSIAN_CALLS(X)

enum {
    MAX_ROW_HELD = 5,
    MAX_ROW_PARTS = 8,
    MAX_ROW_TOTALS = 3,
    MAX_ROW_OUTPUTS = 6,
    MAX_ROW_TERMS = 3
};

/* A summary has `parts` numbers. */
typedef struct {
    int inputs;
    int held;
    int parts;
    int totals;
    int outputs;
    int terms;
} row_counts;

SG_IMPL_FN bool has_value(row_counts counts)
{
    return counts.terms > 0 || counts.outputs == 0;
}

SG_IMPL_FN bool has_second_pass(row_counts counts)
{
    return counts.outputs + counts.terms > 0;
}

/* What follows the braces of a row_counts, once apply_rows.h has been instantiated. */
#define ROW_COUNTS(name, pass)                                                                     \
    sg_impl_##name##_inputs_##pass, sg_impl_##name##_helds_##pass, sg_impl_##name##_parts_##pass,  \
        sg_impl_##name##_total_count_##pass, sg_impl_##name##_outputs_##pass,                      \
        sg_impl_##name##_term_count_##pass

#endif
