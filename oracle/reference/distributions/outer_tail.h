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

#endif
