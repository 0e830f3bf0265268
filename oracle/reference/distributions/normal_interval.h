/* A standard normal that is confined to an interval, by MPFR's erfc and the textbook formulas. */
#ifndef ORACLE_DISTRIBUTIONS_NORMAL_INTERVAL_H
#define ORACLE_DISTRIBUTIONS_NORMAL_INTERVAL_H

#include "oracle/reference/big.h"

/* An interval is short if its width, times 1 plus the size of its ends, is below 2^-this. Its
 * density then counts as constant. */
enum { SHORT_INTERVAL_BITS = 96 };

typedef struct {
    big a, b;
    big peak;       /* the point nearest to 0 */
    big mass;       /* over the density at the peak */
    big at_a, at_b; /* the density, once it is normalised */
    big mean, square;
} normal_interval;

/* The ends are finite, but may be as large as MPFR allows. The width of a short one need not show
 * in them. */
normal_interval normal_interval_of(big a, big b, big width);

/* E z^k, from E z^(k-2). */
big next_normal_moment(const normal_interval *v, int k, big before);

/* (z^2 - from^2) / 2 */
big normal_fall(big z, big from);

#endif
