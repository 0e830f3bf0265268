/* References for the calls of calls.h, to a relative 1e-20. One evaluation gives every output. */
#ifndef ORACLE_DISTRIBUTIONS_H
#define ORACLE_DISTRIBUTIONS_H

#include "oracle/calls.h"
#include "oracle/reference/big.h"

#include <stddef.h>

/* The right value of one output. */
typedef struct {
    sg_tail tail; /* 0 unless the call has tails */
    int output;
    size_t component;
    big value;
    /* For a result that crosses zero, the size below which its error counts as absolute; or NULL.
     * doc/accuracy-distributions.md lists them. */
    big window;
    /* The log of the smaller tail, if the bound grows with that; or NULL. */
    big log_tail;
    /* If not NULL, how far an ULP of the arguments moves the value. Within that it has no sign. */
    big jitter;
} answer;

/* One element or one row, with valid parameters and x inside its support. The special functions
 * of one argument take any x, and the value of a density takes the ends of the support. */
typedef struct {
    sg_variate variate;
    size_t length;
    const double *arg[MAX_ARGUMENTS];
    /* Hears each answer, whose numbers last until it returns. */
    void (*hear)(void *listener, const answer *a);
    void *listener;
} question;

/* Of a long row of dirichlet_log_backward, only the largest component and a few others. */
void answer_call(call_id id, const question *q);

#endif
