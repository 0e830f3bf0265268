/* What a call must write, found by a naive loop over the scalar header. */
#ifndef SPECGRAD_TESTS_REFERENCE_H
#define SPECGRAD_TESTS_REFERENCE_H

#include "tests/support/operations.h"

/* In f64 if `wide`, else in f32. */
double multiply(bool wide, double a, double b);

/* One element of an activation's pass, before any blend. A forward ignores dy. */
double header_pass(const operation *op, bool wide, double x, double dy);

/* Makes the call, and compares every output element with the reference, bit for bit. Prints the
 * first difference. A call on rows has no scalar form: its reference is itself, on one
 * thread and one dense row at a time. */
bool call_matches_reference(const operation *op, const sg_context *ctx, const sg_tensor *operands);

/* Compares the outputs of two calls of the same shape, and prints the first difference. */
bool outputs_match(const operation *op, const sg_tensor *operands, const sg_tensor *right_operands);

/* Whether a call on the same inputs, into new tensors, gives the same outputs. They must be dense.
 */
bool repeat_matches(const operation *op, const sg_context *ctx, const sg_tensor *right_operands);

#endif
