/* The terms of the log densities, entropies and KL divergences that the families share. They are
 * the textbook's. Like terms are subtracted first, so equal distributions give exactly 0. */
#ifndef ORACLE_DISTRIBUTIONS_TERMS_H
#define ORACLE_DISTRIBUTIONS_TERMS_H

#include "oracle/reference/distributions/common.h"

typedef struct {
    big digamma, trigamma;
} total_shape;

typedef struct {
    big z, lgamma, digamma;
} shape_terms;

/* The power of x in the density. */
big power_of(const question *q, big shape);

big gamma_log_density(const question *q, draw d, big a, big lgamma_a, big rate, big log_rate);

/* 0 log 0 is 0. */
big log_of_power(big power, big log_x);

/* A sixteenth of the standard deviation. */
big score_window(big variance);

/* For the derivative in log x or logit x, which is the difference of these. */
big slope_window(big first, big second);

total_shape total_shape_of(big n);
void give_score(const question *q, int output, size_t component, big log_x, big shape,
                total_shape n);

shape_terms shape_of(big z);

/* The KL between Gammas of rate 1. */
big unit_rate_kl(shape_terms p, shape_terms q);

/* r(q) - r(p), where r(z) = digamma(z) - log z. */
big remainder_gap(shape_terms p, shape_terms q);

#endif
