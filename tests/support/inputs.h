/* Inputs that reach every branch of an operation: everyday values, far tails, special values and
 * invalid ones. They come from integers and exact IEEE operations, never from libm, so a seed
 * gives the same inputs on every platform. */
#ifndef SPECGRAD_TESTS_INPUTS_H
#define SPECGRAD_TESTS_INPUTS_H

#include "harness/random.h"
#include "tests/support/operations.h"

/* A stream that depends on the operation's name alone, and not on its place in the list. */
random_state random_for(const operation *op);
random_state random_named(const char *name);

/* Mostly near 1 in size and below 16, so that sums and products stay in range. */
double inputs_draw_moderate(random_state *rng, bool with_specials);

/* Sets every element of the input operands. */
void inputs_fill(const operation *op, const sg_tensor *operands, random_state *rng);

/* The same, quickly, for dense matrices: the first three rows repeat. */
void inputs_fill_repeating(const operation *op, const sg_tensor *operands, random_state *rng);

/* The same with moderate values inside the domain, for a call that is not an activation. */
void inputs_fill_tame(const operation *op, const sg_tensor *operands, random_state *rng);

/* Any tail and variate, and at times fewer outputs, though never a row's value alone. */
operation operation_draw_options(const operation *op, random_state *rng);

#endif
