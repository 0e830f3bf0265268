/* References for the pathwise gradients, to a relative 1e-20, with the special values that
 * specgrad.h promises. */
#ifndef ORACLE_GRADIENTS_H
#define ORACLE_GRADIENTS_H

#include <stddef.h>

#include <mpfr.h>

/* Enough for a result to keep all the accuracy of any reference. */
enum { REFERENCE_BITS = 128 };

void reference_gamma_grad(mpfr_ptr out, double x, double a);
void reference_beta_grad_a(mpfr_ptr out, double x, double a, double b);
void reference_beta_grad_b(mpfr_ptr out, double x, double a, double b);
void reference_dirichlet_grad(mpfr_ptr out, double x, double alpha, double total);

typedef struct {
    size_t length;
    const double *x, *alpha, *grad_x;
} dirichlet_row;

/* grad_alpha[i], and the sum of the sizes of its terms, in whose ULPs its error counts. */
void reference_dirichlet_backward(mpfr_ptr out, double *size, const dirichlet_row *row, size_t i);

#endif
