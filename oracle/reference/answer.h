/* How a reference is asked for right values, and how it gives them. */
#ifndef ORACLE_ANSWER_H
#define ORACLE_ANSWER_H

#include "harness/calls.h"
#include "oracle/reference/big.h"

#include <stddef.h>

/* The right value of one output. */
typedef struct {
    sg_tail tail; /* 0 unless the call has tails */
    int output;
    size_t component;
    big value;
    /* For a result that crosses zero, the size below which its error counts as absolute; or NULL.
     * oracle/windows/ lists those of the calls. */
    big window;
    /* The log of the smaller tail, if the bound grows with that; or NULL. */
    big log_tail;
    /* If not NULL, how far an ULP of the arguments moves the value. Within that it has no sign. */
    big jitter;
    /* A plain quantile's log or logit, with which its bound grows; or NULL. */
    big log_draw;
} answer;

/* One element or one row, with valid parameters and x inside its support. The plain gradients and
 * the special functions of one argument take any values, and the value of a density takes the ends
 * of the support. */
typedef struct {
    sg_variate variate;
    size_t length;
    const double *arg[MAX_ARGUMENTS];
    /* Hears each answer, whose numbers last until it returns. */
    void (*hear)(void *listener, const answer *a);
    void *listener;
    int wanted_output; /* negative for all; the others may be answered too */
} question;

/* Of a long row, a backward answers only so many: the largest, and others at even steps from it. */
enum { COMPONENTS_PER_BACKWARD = 8 };

#endif
