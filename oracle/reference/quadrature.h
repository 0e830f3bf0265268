/* Adaptive quadrature of a smooth positive function that decays from 0 towards infinity. */
#ifndef ORACLE_QUADRATURE_H
#define ORACLE_QUADRATURE_H

#include <stdbool.h>

#include <mpfr.h>

/* The function weight(s) exp(exponent(s)). The exponent is concave, starts at 0, never rises far
 * above it, and falls without bound; the weight is positive and grows no faster than a low power
 * of s or of the exponent. Both are analytic within pi of the real axis. */
typedef struct {
    void (*evaluate)(mpfr_ptr weight, mpfr_ptr exponent, mpfr_srcptr s, const void *data);
    const void *data;
    mpfr_prec_t precision; /* at which `evaluate` is good to QUADRATURE_BITS */
} integrand;

/* The error that is accepted is near 2^-70; the other bits absorb steep exponents. */
enum { QUADRATURE_BITS = 96 };

/* The integral over (0, infinity), and unless `unweighted` is NULL the same with a weight of 1,
 * each to a relative 1e-20. False if that could not be confirmed. */
bool integrate_decaying(mpfr_ptr integral, mpfr_ptr unweighted, const integrand *f);

#endif
