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
mpfr_prec_t big_precision(void);

/* For loops: these free every result since the mark, and big_keep returns a copy of one. */
int big_mark(void);
void big_release(int mark);
big big_keep(int mark, big value);

big big_of(double value);
big big_of_decimal(const char *digits);
big big_pi(void);
big big_add(big left, big right);
big big_sub(big left, big right);
big big_mul(big left, big right);
big big_div(big left, big right);
big big_pow(big base, big exponent);
big big_neg(big value);
big big_square(big value);
big big_inverse(big value);
big big_times(double factor, big value);
big big_plus(double term, big value);
big big_scaled(big value, long binary_exponent);

/* Any one-argument function of MPFR: big_fn(mpfr_erfc, x). */
big big_fn(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), big value);

/* Exact, and false for a NaN. */
bool big_above(big value, double limit);
bool big_below(big value, double limit);

#endif
