/* Quantiles, as the roots of the CDFs' references. */
#ifndef ORACLE_DISTRIBUTIONS_QUANTILE_H
#define ORACLE_DISTRIBUTIONS_QUANTILE_H

#include "oracle/reference/distributions/outer_tail.h"

/* A distribution at its shapes, in terms of t, the log or logit of a draw. Gamma has no b. */
typedef struct distribution {
    int quantile; /* the call */
    big a, b;
    big mode;       /* of t */
    big log_normal; /* of the density's divisor */
    draw (*draw_at)(big t);
    big (*log_kernel)(const struct distribution *of, draw d);
    outer_tail (*outer)(const struct distribution *of, draw d); /* its gradient may be NULL */
    big (*pathwise)(const struct distribution *of, draw d, int shape); /* dt/da or dt/db */
} distribution;

distribution gamma_distribution(big a);
distribution beta_distribution(big a, big b);

typedef struct {
    big t;
    draw draw;
    big dt_dp; /* for what p holds */
    big dt_da; /* if the search came by it, or NULL */
} root;

/* The question's first argument is p, and `tail` says what that holds. t is good to 1e-18 of
 * max(1, |t|), and the rest to a relative 1e-18. */
root find_root(const question *q, sg_tail tail, const distribution *of);

/* Answers for both tails that p can be. */
void give_quantiles(const question *q, const distribution *of);

#endif
