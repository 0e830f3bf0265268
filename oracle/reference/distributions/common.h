/* What the references of the distribution functions share. */
#ifndef ORACLE_DISTRIBUTIONS_COMMON_H
#define ORACLE_DISTRIBUTIONS_COMMON_H

#include "oracle/reference/answer.h"

/* For shapes near 1. Others add the bits that they can cancel. */
enum { LEAST_PRECISION = 208 };

typedef void reference(const question *q);

/* Every call but a draw has a reference named answer_NAME. */
#define EACH_REFERENCE(X)                                                                          \
    SG_IMPL_SINGLE_CALLS(X)                                                                        \
    SG_IMPL_TWIN_CALLS(X)                                                                          \
    SG_IMPL_GRADED_CALLS(X)                                                                        \
    SG_IMPL_ROW_SINGLE_CALLS(X)                                                                    \
    SG_IMPL_ROW_GRADED_CALLS(X) SG_IMPL_HESSIAN_CALLS(X) SG_IMPL_ROW_HESSIAN_CALLS(X)

#define DECLARE_REFERENCE(name, ...) reference answer_##name;
EACH_REFERENCE(DECLARE_REFERENCE)

/* Of the first component. */
big argument(const question *q, int index);

/* The window may be NULL. */
void give(const question *q, int output, size_t component, big value, big window);

/* Answers a Beta's question as a Dirichlet's, with each two arguments as one row. */
void answer_as_dirichlet(const question *q, reference *dirichlet);

big big_abs(big value);
big big_log(big value);
big big_exp(big value);
big big_min(big left, big right);

/* The window of a difference: a sixteenth of the sizes of its terms. */
big window_of_terms(big first, big second);

/* Exact. */
big sum_of(const double *values, size_t length);

/* For z > 0. The last two are differences of MPFR's digamma, and are good to 112 bits fewer than
 * the precision. */
big big_lgamma(big z);
big big_digamma(big z);
big big_trigamma(big z);
big big_tetragamma(big z);

big big_lbeta(big a, big b);

/* A draw in all its forms. Gamma has no y = 1 - x. The logs are always right; x and y may have
 * stopped short of a size that is far beyond every format. */
typedef struct {
    big x, y, log_x, log_y;
} draw;

draw draw_at_log(big log_x);
draw draw_at_logit(big logit);
draw gamma_draw(double x, sg_variate variate);
draw beta_draw(double x, sg_variate variate);

/* y as a draw of Beta(b, a). */
draw reflected(draw d);

#endif
