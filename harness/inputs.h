/* Seeded inputs, which follow from the domains of a call's arguments. Every value is exact in the
 * subject's dtype. */
#ifndef HARNESS_INPUTS_H
#define HARNESS_INPUTS_H

#include "harness/evaluate.h"
#include "harness/ranges.h"

/* A part of a function's domain. `a` is for the first parameter and `b` for the others: a second
 * shape, a rate, or what a total adds. In a row, one shape comes from `b` if that is set. */
typedef struct {
    const char *name;
    range x, a, b;
    size_t row_length;
} regime;

/* Whether the parameters are valid and x is inside its support, in every element or component. */
bool is_valid_input(const subject *s, const column_set *in);

/* Fills in element `index`, or the whole row. It draws again, a bounded number of times, while the
 * input is not valid; false if it still is not. */
bool draw_input(const subject *s, const regime *r, random_state *rng, column_set *in, size_t index);

/* The same for one element, which is returned either way. */
sample draw_sample(const subject *s, const regime *r, random_state *rng);

/* Turns the logs of weights into a point of the simplex, in the subject's variate. */
void normalise_log_weights(const subject *s, size_t length, double *x);

#endif
