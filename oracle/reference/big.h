/* MPFR as expressions, so that a reference reads like its formula. Results live in a pool of the
 * calling thread until its next big_begin. */
#ifndef ORACLE_BIG_H
#define ORACLE_BIG_H

#include <stdbool.h>

#include <mpfr.h>

typedef mpfr_srcptr big;

enum { BIG_MAX_BITS = 2560 };

/* Empties the pool and sets the precision of later results. */
void big_begin(mpfr_prec_t precision);

big big_of(double value);
big big_add(big left, big right);
big big_sub(big left, big right);
big big_mul(big left, big right);
big big_div(big left, big right);
big big_neg(big value);

/* Any one-argument function of MPFR: big_fn(mpfr_erfc, x). */
big big_fn(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), big value);

/* Exact, and false for a NaN. */
bool big_above(big value, double limit);
bool big_below(big value, double limit);

#endif
