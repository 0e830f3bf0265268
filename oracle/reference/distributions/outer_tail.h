/* The core of the CDFs and of the gradients in log space. With q the density of log x (Beta: of
 * logit x), it is the tail that leads away from the mean of log x, as a multiple of q. */
#ifndef ORACLE_DISTRIBUTIONS_OUTER_TAIL_H
#define ORACLE_DISTRIBUTIONS_OUTER_TAIL_H

#include "oracle/reference/distributions/common.h"

typedef struct {
    bool is_upper;
    big ratio;    /* of the tail to q */
    big gradient; /* of log x or logit x, in a */
} outer_tail;

outer_tail gamma_outer_tail(draw d, big a);
outer_tail beta_outer_tail(draw d, big a, big b);

/* One tail, and q over it. */
typedef struct {
    big plain, log, hazard;
} tail_forms;

tail_forms tail_on_side(big log_density, outer_tail outer, bool is_upper);

/* The lower tail's derivative in each argument, over q. */
typedef struct {
    int count;
    big at[MAX_ARGUMENTS];
} tail_slopes;

/* Answers for all four tails. One moves with a shape by the density times the draw's gradient. */
void give_tails(const question *q, big log_density, outer_tail outer, const tail_slopes *s);

#endif
