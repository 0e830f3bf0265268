/* The promised accuracy. The sweep, the tests and the manual all read it from here. */
#ifndef ORACLE_BOUNDS_H
#define ORACLE_BOUNDS_H

#include "oracle/subject.h"

/* f64 gradients are bounded for shapes in this range; beyond it, only their sign is promised. */
#define SMALLEST_BOUNDED_SHAPE 1e-100
#define LARGEST_BOUNDED_SHAPE 1e100

/* The other functions of shapes are bounded in this range, in every dtype. */
#define SMALLEST_USUAL_SHAPE 1e-8
#define LARGEST_USUAL_SHAPE 1e9

/* In ULPs of the stored result, unless it is relative. Beyond the bounded shapes it is DBL_MAX,
 * which only a NaN, an impossible value or a wrong sign exceeds. */
double bound_of(const subject *s);

/* That of a single term, at bounded shapes. */
double plain_bound(const subject *s);

bool has_relative_bound(const subject *s);

/* False if the bound covers every shape that is swept. */
bool has_beyond(const subject *s);

double smallest_bounded_shape(const subject *s);
double largest_bounded_shape(const subject *s);

/* How much of a reference's window counts in the subject's dtype. */
double window_share(const subject *s);

/* The factor by which a CDF's relative bound grows, where the smaller tail is e^log_tail. */
double tail_allowance(double log_tail);

/* For a sum of products of `term`, in ULPs of the sum of their sizes. */
double sum_of_products_bound(const subject *term);

#endif
