/* The core of every pathwise gradient: how fast a draw's logit (Beta) or log (Gamma) moves with
 * its first shape. The arguments are MPFR numbers, so that 1 - x and a sum of shapes are exact.
 *
 * The gradient is an integral over one tail. Each function returns true if that is the upper one,
 * and unless `ratio` is NULL gives the tail's mass over the density of the logit or log. */
#ifndef ORACLE_LOGIT_GRADIENT_H
#define ORACLE_LOGIT_GRADIENT_H

#include <stdbool.h>

#include <mpfr.h>

/* d(log x)/da of a Gamma(a) draw, for finite x > 0. */
bool gamma_log_gradient(mpfr_ptr h, mpfr_ptr ratio, mpfr_srcptr x, mpfr_srcptr a);

/* d(logit x)/da of a Beta(a, b) draw, for x > 0, y = 1 - x >= 0 and b >= 0. */
bool beta_logit_gradient(mpfr_ptr h, mpfr_ptr ratio, mpfr_srcptr x, mpfr_srcptr y, mpfr_srcptr a,
                         mpfr_srcptr b);

#endif
