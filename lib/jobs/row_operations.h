/* How the back ends run the catalogue's calls along rows. Each is five steps on lanes of doubles,
 * which apply_rows.h makes from its formulas:
 *
 *   prepare    extends a component's inputs to the values that the later steps hold
 *   summarise  makes the summary of a row of that one component
 *   merge      joins two summaries; a back end folds a row with it, in the order of sum_order.h
 *   component  takes what is held and the row's summary, and gives the outputs and the terms
 *   value      takes the row's summary and the sums of its terms, and gives the row's one value
 *
 * A row is summarised before any of it is written, so an output may be an input. Scratch memory is
 * bounded, so a component of a long row may be read and prepared twice. */
#ifndef SG_IMPL_LIB_JOBS_ROW_OPERATIONS_H
#define SG_IMPL_LIB_JOBS_ROW_OPERATIONS_H

#include "lib/jobs/operations.h"

#define ROW_CALLS(X)                                                                               \
    SG_IMPL_ROW_DRAW_CALLS(X) SG_IMPL_ROW_SINGLE_CALLS(X) SG_IMPL_ROW_GRADED_CALLS(X)

enum { MAX_ROW_HELD = 5, MAX_ROW_PARTS = 8, MAX_ROW_OUTPUTS = 2, MAX_ROW_TERMS = 2 };

/* A summary has `parts` numbers. Only a call with terms has a value. */
typedef struct {
    int inputs;
    int held;
    int parts;
    int outputs;
    int terms;
} row_counts;

/* What follows the braces of a row_counts, once apply_rows.h has been instantiated. */
#define ROW_COUNTS(name)                                                                           \
    sg_impl_##name##_inputs_f64, sg_impl_##name##_helds_f64, sg_impl_##name##_parts_f64,           \
        sg_impl_##name##_outputs_f64, sg_impl_##name##_sums_f64

#endif
