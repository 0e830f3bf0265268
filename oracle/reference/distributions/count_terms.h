/* What the references of the counts share. */
#ifndef ORACLE_DISTRIBUTIONS_COUNT_TERMS_H
#define ORACLE_DISTRIBUTIONS_COUNT_TERMS_H

#include "oracle/reference/distributions/common.h"

/* The x and y of the result are the chances of success and of failure. */
static inline draw trial_at_mean(big mean, big r)
{
    return draw_at_logit(big_log(big_div(mean, r)));
}

/* A positive z, with digamma or trigamma there. */
typedef struct {
    big z, psi;
} polygamma_at;

static inline polygamma_at digamma_at(big z)
{
    return (polygamma_at){z, big_digamma(z)};
}

static inline polygamma_at trigamma_at(big z)
{
    return (polygamma_at){z, big_trigamma(z)};
}

/* The rise of digamma(z) - log z. */
static inline big rise_of_digamma_rest(polygamma_at from, polygamma_at to)
{
    return big_sub(big_sub(to.psi, from.psi), big_log(big_div(to.z, from.z)));
}

/* The rise of trigamma(z) - 1 / z. */
static inline big rise_of_trigamma_rest(polygamma_at from, polygamma_at to)
{
    return big_sub(big_sub(to.psi, from.psi), big_sub(big_inverse(to.z), big_inverse(from.z)));
}

/* The window of a sum of two terms, from either. They are equal in size at its zero. */
static inline big window_of_term(big term)
{
    return big_scaled(big_abs(term), -3);
}

#endif
