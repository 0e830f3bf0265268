/* The core of the Hessians of CDFs, draws and quantiles: the log l of the tail that leads away from
 * the mode of t = log x (Beta: logit x), and its derivatives. They are moments of log x and
 * log(1 - x) over that tail, less those over the whole support. */
#ifndef ORACLE_DISTRIBUTIONS_TAIL_MOMENTS_H
#define ORACLE_DISTRIBUTIONS_TAIL_MOMENTS_H

#include "oracle/reference/distributions/common.h"

/* The quadrature is good to 1e-45. At the bounded shapes, the formulas cancel 1e-20 of that. */
enum { MOMENT_PRECISION = 320 };

/* A Gamma has one shape, and a Beta two. Members for shapes i and j stand at i + j. */
typedef struct {
    int count;
    big shape[2];
    big log_normaliser;
    big mean[2], covariance[3]; /* of log x and log(1 - x) */
} family;

family family_of(const question *q, int count);

typedef struct {
    bool is_upper;
    big log, first[2], second[3]; /* l, and its derivatives in the shapes */
    big hazard;                   /* |dl/dt| */
    big score[2];                 /* the slope of the log density in a shape */
    big shift[2];                 /* first - score, which is minus the slope of log hazard */
    big drift;                    /* hazard - |g| - s, where g is the log density's slope in t */
} tail_moments;

/* In the lower tail s is x, and in the upper 1 - x. For a Gamma it is 0 and 1. */
big share_of_tail(const family *f, draw d, bool is_upper);

tail_moments tail_moments_at(const family *f, draw d);

#endif
