/* The promised accuracy. The sweep, the tests and the manual all read it from here. */
#ifndef ORACLE_BOUNDS_H
#define ORACLE_BOUNDS_H

#include "harness/subject.h"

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

/* The same for an output of a quantile, and 1 for other calls. `log_draw` is the log or logit of a
 * plain x, or else 0. */
double quantile_allowance(const subject *s, int output, double log_draw);

/* For a sum of products of `term`, in ULPs of the sum of their sizes. */
double sum_of_products_bound(const subject *term);

#endif
