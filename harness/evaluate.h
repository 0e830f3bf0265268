/* Calls the library for a subject. */
#ifndef HARNESS_EVALUATE_H
#define HARNESS_EVALUATE_H

#include "harness/subject.h"

/* The arguments or the outputs of a call: elements, or the components of a row. */
typedef struct {
    size_t length;
    double *at[MAX_CALL_OUTPUTS];
} column_set;

/* Zeroed. The columns follow one another in memory. */
column_set allocate_columns(size_t length);
void free_columns(column_set *c);

/* False for a backward from an output that does not determine the slope. */
bool is_supported(const subject *s);

/* Calls the library on views, for a subject that selects one result. A derivative is taken at
 * dy = 1. Here and below, a refusal is fatal. */
void call_library(const subject *s, const sg_tensor *arguments, const sg_tensor *out);

/* The selected outputs of a subject with one tail. The value of a row is in its first place. */
column_set evaluate_call(const subject *s, const column_set *in);

/* The same, where the columns hold several rows. */
column_set evaluate_rows(const subject *s, const column_set *in, size_t rows);

/* Fills in each sample's result, by one call of an elementwise subject that selects one result. */
void evaluate(const subject *s, sample *samples, size_t count);

#endif
