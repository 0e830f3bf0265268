/* References for the gated product, the GRU cell, and the sums that give PReLU's and the biases'
 * gradients.
 *
 * Each result is a sum of products, so its error counts in ULPs of the sum of their sizes, against
 * sum_of_products_bound. The GRU also rounds the sums that its sigmoids and its activation take,
 * in the type that it computes in, and no later care can undo that. So each such sum is moved by
 * the most that its roundings can move it, and what that changes in a result is not counted. */
#ifndef ORACLE_COMPOSITES_H
#define ORACLE_COMPOSITES_H

#include "harness/subject.h"

#include <stddef.h>

typedef struct {
    double high, low; /* the right value is their sum */
    double size;      /* the sum of the terms' sizes */
    double slack;     /* what the rounding of pre-activation sums explains */
} expectation;

/* In ULPs of the size, beyond the slack. */
double excess_ulps(const float_format *f, double result, const expectation *right);

/* The sum of left[i] right[i]. */
expectation expect_dot_product(const double *left, const double *right, size_t count);

/* In the next two, the format of `f` is the type that the call computes in. */

typedef struct {
    expectation y, da, db;
} gated_expectation;

gated_expectation expect_gated(const subject *f, double a, double b, double dy);

enum { GATE_R, GATE_Z, GATE_N, GATE_COUNT };

/* One hidden unit of one row. An absent bias is 0. */
typedef struct {
    double input[GATE_COUNT], hidden[GATE_COUNT];
    double input_bias[GATE_COUNT], hidden_bias[GATE_COUNT];
    double h, dh_next;
} gru_unit;

enum {
    CELL_H_NEXT,
    CELL_DH,
    CELL_DINPUT,
    CELL_DHIDDEN = CELL_DINPUT + GATE_COUNT,
    CELL_RESULTS = CELL_DHIDDEN + GATE_COUNT
};

void expect_gru(const subject *f, const gru_unit *unit, expectation results[CELL_RESULTS]);

#endif
