/* Calls the library for a subject. */
#ifndef ORACLE_EVALUATE_H
#define ORACLE_EVALUATE_H

#include "oracle/subject.h"

/* The arguments or the outputs of an OP_CALL: elements, or the components of one row. */
typedef struct {
    size_t length;
    double *at[MAX_OUTPUTS];
} column_set;

/* Zeroed. */
column_set allocate_columns(size_t length);
void free_columns(column_set *c);

/* False for a backward from an output that does not determine the slope. */
bool is_supported(const subject *s);

/* Calls the library on views; the arguments of dirichlet_backward are x, alpha and grad_x. A
 * derivative is taken at dy = 1. An OP_CALL must select one result. A refusal is fatal. */
void call_library(const subject *s, const sg_tensor *arguments, const sg_tensor *out);

/* Fills in each sample's result, by one call of an elementwise function. */
void evaluate(const subject *s, sample *samples, size_t count);

/* The same for `rows` dense rows of dirichlet_backward. */
void evaluate_rows(const float_format *f, size_t rows, size_t length, const double *x,
                   const double *alpha, const double *grad_x, double *grad_alpha);

/* The selected outputs of an OP_CALL with one tail. The value of a row is in its first place. */
column_set evaluate_call(const subject *s, const column_set *in);

#endif
