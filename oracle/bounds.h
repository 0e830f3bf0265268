/* The promised accuracy. The sweep and the tests both read it from here. */
#ifndef ORACLE_BOUNDS_H
#define ORACLE_BOUNDS_H

#include "oracle/subject.h"

/* f64 gradients are bounded for shapes in this range; beyond it, only their sign is promised. */
#define SMALLEST_BOUNDED_SHAPE 1e-100
#define LARGEST_BOUNDED_SHAPE 1e100

/* In ULPs of the stored result. */
double bound_of(const subject *s);

/* For a sum of products of `term`, in ULPs of the sum of their sizes. */
double sum_of_products_bound(const subject *term);

#endif
